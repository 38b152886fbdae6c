"""The default model for screening."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import numpy as np

from highlit.learn.default import calibration, hints, weighing, words
from highlit.learn.default.means import Means
from highlit.learn.default.pile import DEEP, Pile
from highlit.learn.default.prior import prior
from highlit.learn.default.ridge import Ridge, narrowed, squared_norms
from highlit.learn.protocol import Floats, Lesson, Mask, Rows, State
from highlit.learn.ranking import best, shuffled
from highlit.records import IRRELEVANT, RELEVANT, Evidence, Record
from highlit.text import ngrams
from highlit.text.bm25 import bm25
from highlit.text.corpus import Corpus
from highlit.text.profiler import Profiler
from highlit.text.sentences import passage_texts
from highlit.text.stop_words import STOP_WORDS
from highlit.text.tfidf import Tfidf
from highlit.text.tokens import is_telling, words_of

PATIENCE = 10
STRONG_AXES = 24  # of the profiles, which the solver treats exactly so as to need fewer steps
LEAST_SPREAD = 0.02  # of scores; those of a tiny pile may not differ at all
_USUAL_LINE, _DOUBT = np.array([1.5, -3.5]), np.array([0.6, 1.5])


@dataclass(eq=False)
class Screener:
    """A record's score is `weights`·n-grams + `deep`·profile, and sigmoid(`line`·(score, 1)) its chance."""

    tfidf: Tfidf
    weights: Floats
    profiler: Profiler | Means | None
    deep: Floats
    calibrate: Callable[[], Floats]
    seed: int
    query: str = ""
    pile: Pile | None = None
    relevant: list[int] = field(default_factory=list)
    wandering: bool = False
    _all_scores: Floats | None = None

    @classmethod
    def fitted(cls, corpus: Corpus, lesson: Lesson, seed: int) -> Self:
        pile, phrases = Pile.of(corpus), hints.phrases(corpus, lesson)
        rows = np.array([example.row for example in lesson.examples], int)
        truth = np.array([RELEVANT in example.labels for example in lesson.examples], bool)
        statements = hints.inclusion_statements(lesson.criteria)
        weights, deep = prior(pile, phrases, statements, int(truth.sum()))
        muted = hints.muted(corpus, pile.features, lesson)
        weights[muted] = 0

        full, vectors = pile.features.rows[rows], pile.vectors(rows)
        full.data[np.isin(full.indices, muted) if len(muted) else slice(0)] = 0
        expected = full @ weights + vectors @ deep
        targets = (2.0 * truth - 1 - expected + pile.features.centre @ weights)[:, None]
        # Narrowing copies every entry, which only pays while they are fewer than the columns.
        sparse, used = narrowed(full) if full.nnz < len(weights) else (full, slice(None))
        norms = squared_norms(sparse)
        dropped = np.maximum(1 - norms, 0)  # the n-grams that no other record has
        dense = np.column_stack([vectors, np.ones(len(rows), np.float32)])
        noise = weighing.noise(truth, sparse, vectors) + dropped
        ridge = Ridge(sparse, dense, noise, max(len(deep) - STRONG_AXES, 0), norms)
        alpha = ridge.solve(targets)
        weights[used] += sparse.T @ alpha[:, 0]
        deep += vectors.T @ alpha[:, 0]

        held_out = (ridge.held_out(targets, alpha) - alpha.sum())[:, 0] + expected
        line = partial(_line, held_out, truth, pile, weights, deep)
        query = "" if truth.any() else " ".join([*phrases[RELEVANT], hints.subject(statements)]).strip()
        model = cls(pile.features.tfidf, weights, pile.profiler, deep, line, seed, query, pile)
        model.relevant = rows[truth].tolist()
        # While the priors find nothing they may be wrong, so half of the choices are left to chance.
        lost = not truth.any() and len(truth) >= PATIENCE
        model.wandering = lost and np.random.default_rng([seed, 2, len(truth)]).random() < 0.5
        return model

    @property
    def encoder(self) -> str | None:
        return self.profiler.model if self.profiler else None

    @cached_property
    def line(self) -> Floats:
        """Worked out on first use, as choosing needs only the order of the scores."""
        return self.calibrate()

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        chance = calibration.sigmoid(self.line[0] * self.scores(corpus, rows).astype(float) + self.line[1])
        return np.column_stack([1 - chance, chance])

    def scores(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        pile = self.pile
        if pile is None or pile.corpus is not corpus:
            records = corpus.records if rows is None else [corpus.records[row] for row in rows]
            return np.concatenate([np.zeros(0), *map(self._scores_of, Corpus(records).chunks(200))])
        if self._all_scores is None and rows is not None and len(rows) < len(corpus) / 5:
            return pile.scores(rows, self.weights, self.deep)
        if self._all_scores is None:
            self._all_scores = pile.all_scores(self.weights, self.deep)
        return self._all_scores if rows is None else self._all_scores[rows]

    def choose(self, corpus: Corpus, candidates: Rows, count: int) -> Rows:
        """The likeliest records. Until one is known to be relevant, BM25 has as much say as the model."""
        scores: Floats
        if self.wandering:
            scores = np.zeros(len(candidates))
        elif self.query:
            matches = bm25(corpus, self.query, STOP_WORDS)
            scores = _standard(matches[candidates]) + _standard(self.scores(corpus, candidates))
        else:
            if self.pile and self.pile.corpus is corpus:
                candidates = self.pile.shortlist(candidates, count, self.weights, self.deep)
            scores = self.scores(corpus, candidates)
        return candidates[best(scores, count, shuffled(corpus, self.seed)[candidates])]

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        """The words for and against. Each has its own weight, and half that of each pair that it is in."""
        record = corpus.records[row]
        own = words_of(record)
        texts = [word.text for word in own]
        alone = self.tfidf.raw(texts, self.weights)
        pairs = self.tfidf.raw(list(map(" ".join, pairwise(texts))), self.weights)
        weights = alone + (np.append(pairs, 0) + np.append(0, pairs))[: len(own)] / 2
        weights *= np.array([is_telling(text) for text in texts], bool)
        bar = words.FAINT * np.abs(weights).max(initial=0)
        found = words.strongest(record, own, weights, RELEVANT, bar) + words.strongest(
            record, own, -weights, IRRELEVANT, bar
        )
        return sorted(found, key=lambda evidence: -evidence.weight)

    def top_words(self, corpus: Corpus, count: int) -> dict[str, list[tuple[str, float]]]:
        known = list(words.vocabulary(corpus, self.relevant))
        weights = self.tfidf.raw(known, self.weights)
        return {
            IRRELEVANT: words.leading(known, -weights, count),
            RELEVANT: words.leading(known, weights, count),
        }

    def state(self) -> State:
        own = {name: getattr(self, name) for name in (*_STATE, "encoder", "line")}
        return self.tfidf.state() | own | (self.profiler.learnt if self.profiler else {})

    @classmethod
    def restored(cls, state: State) -> Self:
        profiler: Profiler | Means | None = None
        if encoder := state["encoder"]:
            profiler = (Means if "centre" in state else Profiler).restored(encoder, state)
        own = {name: state[name] for name in _STATE}
        return cls(Tfidf.restored(state), profiler=profiler, calibrate=state["line"].copy, **own)

    def _scores_of(self, records: Sequence[Record]) -> Floats:
        scores = self.tfidf(list(map(ngrams.full_text, records))) @ self.weights
        if self.profiler:
            scores += DEEP * self.profiler(list(map(passage_texts, records))) @ self.deep
        return np.asarray(scores)


_STATE = ("weights", "deep", "seed")


def _line(held_out: Floats, truth: Mask, pile: Pile, weights: Floats, deep: Floats) -> Floats:
    """Platt's line, whose prior is in standard deviations of the pile's scores."""
    typical = pile.sample @ weights + pile.sample_vectors @ deep
    mean, spread = float(typical.mean()), max(float(typical.std()), LEAST_SPREAD)
    slope, offset = calibration.platt((held_out - mean) / spread, truth, _USUAL_LINE, _DOUBT)
    slope = max(slope, 0.1) / spread  # the order by chance must be the order by score
    return np.array([slope, offset - slope * mean])


def _standard(scores: Floats) -> Floats:
    return np.asarray(scores / (scores.std() or 1))
