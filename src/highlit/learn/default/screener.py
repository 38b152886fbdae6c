"""The default model for screening."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np

from highlit.learn.default import calibration, hints, words
from highlit.learn.default.pile import Pile, record_vectors
from highlit.learn.default.ridge import Ridge, narrowed, squared_norms
from highlit.learn.protocol import Floats, Lesson, Mask, Rows, State
from highlit.learn.ranking import best, shuffled
from highlit.records import IRRELEVANT, RELEVANT, Evidence, Record
from highlit.text import ngrams
from highlit.text.bm25 import bm25
from highlit.text.corpus import Corpus
from highlit.text.tfidf import Tfidf
from highlit.text.tokens import is_telling, words_of

# Each prior moves a record's score by this much for one standard deviation of what it measures.
TYPICAL = 0.02  # a search is built around its question, so the records at its centre are the likeliest
PHRASES = 0.015
CRITERIA = 0.018
NOISE = 4.0
RELEVANT_WEIGHT = 10.0  # of all relevant examples together, against all irrelevant ones
PATIENCE = 10
EXACT_UP_TO, SHORTLIST = 30_000, 3000
_USUAL_LINE, _DOUBT = np.array([1.5, -3.5]), np.array([0.6, 1.5])


@dataclass(eq=False)
class Screener:
    """A record's score is `weights`·n-grams + `deep`·vector, and sigmoid(`line`·(score, 1)) its chance."""

    tfidf: Tfidf
    weights: Floats
    encoder: str | None
    centre: Floats
    deep: Floats
    line: Floats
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
        weights, deep = _prior(pile, phrases, statements)
        muted = hints.muted(corpus, pile.features, lesson)
        weights[muted] = 0

        full, vectors = pile.features.rows[rows], pile.vectors(rows)
        full.data[np.isin(full.indices, muted) if len(muted) else slice(0)] = 0
        expected = full @ weights + vectors @ deep
        targets = (2.0 * truth - 1 - expected + pile.features.centre @ weights)[:, None]
        sparse, used = narrowed(full)
        dropped = np.maximum(1 - squared_norms(sparse), 0)  # the n-grams that no other record has
        dense = np.column_stack([vectors, np.ones(len(rows), np.float32)])
        ridge = Ridge(sparse, dense, _noise(truth) + dropped, faint=len(deep))
        alpha = ridge.solve(targets)
        weights[used] += sparse.T @ alpha[:, 0]
        deep += vectors.T @ alpha[:, 0]

        held_out = (ridge.held_out(targets, alpha) - alpha.sum())[:, 0] + expected
        line = _line(held_out, truth, pile.sample @ weights + pile.sample_vectors @ deep)
        query = "" if truth.any() else " ".join([*phrases[RELEVANT], *statements])
        model = cls(pile.features.tfidf, weights, pile.encoder, pile.centre, deep, line, seed, query, pile)
        model.relevant = rows[truth].tolist()
        # While the priors find nothing they may be wrong, so half of the choices are left to chance.
        lost = not truth.any() and len(truth) >= PATIENCE
        model.wandering = lost and np.random.default_rng([seed, 2, len(truth)]).random() < 0.5
        return model

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        chance = calibration.sigmoid(self.line[0] * self.scores(corpus, rows).astype(float) + self.line[1])
        return np.column_stack([1 - chance, chance])

    def scores(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        pile = self.pile
        if pile is None or pile.corpus is not corpus:
            records = corpus.records if rows is None else [corpus.records[row] for row in rows]
            return np.concatenate([np.zeros(0), *map(self._scores_of, Corpus(records).chunks(500))])
        if self._all_scores is None and rows is not None and len(rows) < len(corpus) / 5:
            return np.asarray(pile.features.rows[rows] @ self.weights + pile.vectors(rows) @ self.deep)
        if self._all_scores is None:
            self._all_scores = pile.features.rows @ self.weights + pile.all_times(self.deep)
        return self._all_scores if rows is None else self._all_scores[rows]

    def choose(self, corpus: Corpus, candidates: Rows, count: int) -> Rows:
        """The likeliest records. Until one is known to be relevant, BM25 has as much say as the model."""
        scores: Floats
        if self.wandering:
            scores = np.zeros(len(candidates))
        elif self.query:
            matches = corpus.feature(("bm25", self.query), lambda: bm25(corpus, self.query))
            scores = _standard(matches[candidates]) + _standard(self.scores(corpus, candidates))
        else:
            if self.pile and self.pile.corpus is corpus and len(candidates) > max(EXACT_UP_TO, 10 * count):
                rough = self.pile.rough_scores(self.weights)[candidates]
                candidates = candidates[np.argpartition(-rough, size := max(SHORTLIST, 5 * count))[:size]]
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
        return self.tfidf.state() | {name: getattr(self, name) for name in _STATE}

    @classmethod
    def restored(cls, state: State) -> Self:
        return cls(Tfidf.restored(state), **{name: state[name] for name in _STATE})

    def _scores_of(self, records: Sequence[Record]) -> Floats:
        scores = self.tfidf(list(map(ngrams.full_text, records))) @ self.weights
        return np.asarray(
            scores + (record_vectors(self.encoder, self.centre, records) @ self.deep if self.encoder else 0)
        )


_STATE = ("weights", "encoder", "centre", "deep", "line", "seed")


def _prior(pile: Pile, phrases: dict[str, dict[str, float]], statements: list[str]) -> tuple[Floats, Floats]:
    """The weights of n-grams and of the vector before any label is learnt."""
    tfidf = pile.features.tfidf
    weights, deep = np.zeros(len(tfidf.columns), np.float32), np.zeros(len(pile.centre), np.float32)
    typical = TYPICAL
    for label, sign in (RELEVANT, 1), (IRRELEVANT, -1):
        if own := phrases[label]:
            direction = np.sqrt(np.array(list(own.values()), np.float32) @ tfidf(list(own)))
            weights += sign * PHRASES / pile.spread(direction) * direction
    if statements:
        # Criteria describe a typical record too, so only what they add to that is counted.
        direction = (tfidf([" ".join(statements)]).toarray())[0]
        weights += (scale := CRITERIA / pile.spread(direction)) * direction
        typical -= scale * max(pile.overlap(pile.sample @ direction), 0)
        if pile.encoder:
            direction = pile.text_vector(statements)
            scores = pile.sample_vectors @ direction
            deep += (scale := CRITERIA / max(float(scores.std()), 1e-3)) * direction
            typical -= scale * max(pile.overlap(scores), 0)
    if statements or phrases[RELEVANT]:
        # Hints that point away from the centre show that this search is not built around its question.
        hinted = pile.sample @ weights
        typical *= float(np.clip(1 + 2 * pile.overlap(hinted) / max(float(hinted.std()), 1e-6), 0, 1))
    weights += np.float32(max(typical, 0) / pile.typical_spread) * pile.features.centre
    return weights, deep


def _noise(truth: Mask) -> Floats:
    relevant, irrelevant = max(int(truth.sum()), 1), max(int((~truth).sum()), 1)
    shares = np.where(truth, RELEVANT_WEIGHT / relevant, 1 / irrelevant) / (1 + RELEVANT_WEIGHT)
    return np.asarray(NOISE / (shares * (relevant + irrelevant)))


def _line(held_out: Floats, truth: Mask, typical: Floats) -> Floats:
    """Platt's line, whose prior is in standard deviations of the pile's scores."""
    mean, spread = float(typical.mean()), max(float(typical.std()), 1e-6)
    slope, offset = calibration.platt((held_out - mean) / spread, truth, _USUAL_LINE, _DOUBT)
    slope = max(slope, 0.1) / spread  # the order by chance must be the order by score
    return np.array([slope, offset - slope * mean])


def _standard(scores: Floats) -> Floats:
    return np.asarray(scores / (scores.std() or 1))
