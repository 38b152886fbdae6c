"""The default model for classification."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from highlit.learn.default import calibration, variety, words
from highlit.learn.default.linear import Linear, Points
from highlit.learn.default.space import Space, working_set
from highlit.learn.default.teaching import NGRAMS, Teaching
from highlit.learn.protocol import Floats, Lesson, Rows, State
from highlit.learn.ranking import best, likely
from highlit.records import Evidence, Record
from highlit.text import ngrams
from highlit.text.corpus import Corpus
from highlit.text.embedding import embed, unit
from highlit.text.features import features_of
from highlit.text.sentences import passages
from highlit.text.tfidf import Tfidf
from highlit.text.tokens import is_telling, words_of

CHUNK = 500
HARDEST = 0.15  # the share of candidates that is chosen from, once each class may have a few examples
MOST_HERDED = 3000
MOST_KNOWN = 2000  # examples remembered, so as not to ask for their like again
MOST_SENTENCES = 3


@dataclass(eq=False)
class Sorter:
    """`logits` works on the document's vector in `space`, and on the n-gram features in `used`."""

    classes: Sequence[str]
    multilabel: bool
    seed: int
    struck: Sequence[str]
    tfidf: Tfidf
    used: Rows
    known: Floats
    sizes: Floats
    space: Space
    logits: Linear
    corpus: Corpus | None = None

    @classmethod
    def fitted(cls, corpus: Corpus, lesson: Lesson, seed: int) -> Self:
        teaching = Teaching(corpus, lesson, seed)
        known = teaching.vectors[-MOST_KNOWN:]
        return cls(
            lesson.classes,
            lesson.multilabel,
            seed,
            teaching.struck,
            teaching.tfidf,
            teaching.used,
            known,
            teaching.member.sum(axis=0),
            teaching.space,
            teaching.logits(),
            corpus,
        )

    @property
    def encoder(self) -> str | None:
        return self.space.encoder

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        rows = np.arange(len(corpus)) if rows is None else np.asarray(rows, int)
        parts = np.array_split(rows, 1 + len(rows) // CHUNK)
        return np.concatenate([self._chances(self._points(corpus, part)) for part in parts])

    def choose(self, corpus: Corpus, candidates: Rows, count: int) -> Rows:
        """Documents that are typical, unlike those read, and hard for the model: at first a varied sample."""
        rows = working_set(corpus, candidates, self.seed, at_least=count)
        points = self._points(corpus, rows)
        doubt = self._doubt(self._chances(points)).astype(np.float32) + np.float32(1e-6)
        records = (corpus.records[row] for row in rows)
        doubt *= [1 if record.title.strip() or record.text.strip() else 1e-12 for record in records]
        share = max(HARDEST, 1 - len(self.known) / (3 * max(len(self.classes), 1)))
        hard = best(doubt, max(int(share * len(rows)), 5 * count))
        if len(hard) > MOST_HERDED:
            return rows[hard[:count]]
        return rows[hard[variety.herd(points.dense[hard], self.known, doubt[hard], min(count, len(hard)))]]

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        """Whole sentences of a long document, and words of a short one."""
        record, chances = corpus.records[row], self.predict_proba(corpus, np.array([row]))[0]
        if not len(chances):
            return []
        predicted = np.union1d(np.flatnonzero(likely(chances)), [chances.argmax()])
        explain = self._sentences if len(passages(record)) > MOST_SENTENCES else self._words
        found = [
            evidence
            for column in predicted
            for evidence in explain(record, self._for(column), self.classes[column])
        ]
        return sorted(found, key=lambda evidence: -evidence.weight)

    def top_words(self, corpus: Corpus, count: int) -> dict[str, list[tuple[str, float]]]:
        """A word counts by its own push towards the class, and by how common it is."""
        found = words.vocabulary(corpus)
        if not (known := [word for word in found if word not in self.struck]):
            return {label: [] for label in self.classes}
        points = corpus.feature(
            ("words", self.space.encoder, *known), lambda: embed(self.space.encoder, known)
        )
        common = np.log1p([found[word] for word in known]) ** 0.5
        return {
            label: words.leading(known, self._pushes(known, points, self._for(column)) * common, count)
            for column, label in enumerate(self.classes)
        }

    def state(self) -> State:
        own = {name: getattr(self, name) for name in _STATE}
        return own | self.tfidf.state() | vars(self.space) | vars(self.logits)

    @classmethod
    def restored(cls, state: State) -> Self:
        space, logits = (
            {name: state[name] for name in kind.__dataclass_fields__} for kind in (Space, Linear)
        )
        own = {name: state[name] for name in _STATE}
        own["used"] = ngrams.checked(own["used"])
        return cls(**own, tfidf=Tfidf.restored(state), space=Space(**space), logits=Linear(**logits))

    def _points(self, corpus: Corpus, rows: Rows) -> Points:
        if corpus is self.corpus:
            sparse = features_of(corpus).rows[rows]
        else:
            sparse = self.tfidf([ngrams.full_text(corpus.records[row]) for row in rows])
        return Points(NGRAMS * sparse[:, self.used], self.space.documents(self.space.passages(corpus, rows)))

    def _chances(self, points: Points) -> Floats:
        logits = self.logits(points).astype(float)
        return (
            calibration.sigmoid(logits)
            if self.multilabel or not self.classes
            else calibration.softmax(logits)
        )

    def _doubt(self, chances: Floats) -> Floats:
        """How close the call is, once classes with few examples are favoured, so that they catch up."""
        if len(self.classes) < 2 or not len(self.known):
            return np.ones(len(chances))
        if self.multilabel:
            return np.asarray((1 - np.abs(2 * chances - 1)).max(axis=1))
        favoured = chances / np.sqrt(self.sizes + 2)
        second, first = np.partition(favoured, -2, axis=1)[:, -2:].T
        return np.asarray(1 - (first - second) / favoured.sum(axis=1))

    def _for(self, column: int) -> Linear:
        """The logit of one class, against the others where they exclude it."""
        count = len(self.classes)
        others = 0 if self.multilabel or count == 1 else 1 / count
        mix: Floats = np.eye(count)[column] - others
        return self.logits @ mix

    def _pushes(self, texts: Sequence[str], vectors: Floats, logit: Linear) -> Floats:
        """How far each word pushes the logit, beside the other words."""
        pushes = unit(vectors - vectors.mean(axis=0)) @ logit.dense
        return np.asarray(pushes + NGRAMS * self.tfidf(texts)[:, self.used] @ logit.sparse)

    def _words(self, record: Record, logit: Linear, label: str) -> list[Evidence]:
        own = words_of(record)
        texts = [word.text for word in own]
        if not texts:
            return []
        pushes = self._pushes(texts, embed(self.space.encoder, texts), logit)
        pushes *= np.array([text not in self.struck for text in texts])
        if (telling := np.array(list(map(is_telling, texts))) & (pushes > 0)).any():
            pushes *= telling
        return words.strongest(record, own, pushes, label, 0.6 * pushes.max())

    def _sentences(self, record: Record, logit: Linear, label: str) -> list[Evidence]:
        own, vectors = passages(record), self.space.passages(Corpus([record]), [0])
        shares = vectors.attention(self.space.salience).data
        length = np.linalg.norm(shares @ vectors.vectors - self.space.centre)
        pushes = shares * ((vectors.vectors - self.space.centre) @ logit.dense) / max(float(length), 1e-6)
        pushes += NGRAMS * self.tfidf([p.text for p in own])[:, self.used] @ logit.sparse / len(own) ** 0.5
        return [
            Evidence(own[i].start, own[i].end, own[i].field, own[i].text, label, float(pushes[i]))
            for i in best(pushes, MOST_SENTENCES)
            if pushes[i] > max(words.FAINT * pushes.max(), 0)
        ]


_STATE = ("classes", "multilabel", "seed", "struck", "used", "known", "sizes")
