"""Documents as vectors for classification: centred on the pool, and pooled by salience."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from highlit.learn.protocol import Floats, Rows
from highlit.learn.ranking import shuffled
from highlit.text.corpus import Corpus
from highlit.text.embedding import Vectors, of_rows, unit

MOST_DOCUMENTS, MOST_CHARACTERS = 1500, 2_500_000  # of the pool that is looked at in one step
STRETCH = 0.125
SALIENCE_NOISE = 5.0


@dataclass(frozen=True, eq=False)
class Passages:
    """The centred passage vectors of some documents, end to end."""

    vectors: Vectors
    pointers: Rows

    @classmethod
    def of(cls, documents: Sequence[Vectors], centre: Floats) -> Self:
        vectors = np.concatenate([np.zeros((0, len(centre)), np.float32), *documents])
        vectors -= centre
        return cls(unit(vectors), np.cumsum([0, *map(len, documents)]))

    def attention(self, salience: Floats) -> csr_array:
        """Each passage's share of its document."""
        weights = np.exp((self.vectors @ salience).clip(-5, 5))
        weights /= np.repeat(np.add.reduceat(weights, self.pointers[:-1]), np.diff(self.pointers))
        return csr_array(
            (weights, np.arange(len(weights)), self.pointers), shape=(len(self.pointers) - 1, len(weights))
        )

    def pooled(self, salience: Floats) -> Floats:
        one_each = len(self.vectors) == len(self.pointers) - 1
        return self.vectors if one_each else np.asarray(self.attention(salience) @ self.vectors)


@dataclass(frozen=True, eq=False)
class Space:
    encoder: str | None
    passage_centre: Floats
    salience: Floats
    centre: Floats

    def passages(self, corpus: Corpus, rows: Sequence[int] | Rows) -> Passages:
        return Passages.of(of_rows(corpus, self.encoder, rows), self.passage_centre)

    def documents(self, passages: Passages) -> Floats:
        return unit(passages.pooled(self.salience) - self.centre)


@dataclass(frozen=True, eq=False)
class Pool:
    """A sample of the corpus. `stretch` favours the directions in which it varies, as classes tend to.

    A text counts once, or a stock answer such as "No comment" would be all that the pool teaches.
    """

    space: Space
    rows: Rows
    passages: Passages
    stretch: Floats

    @classmethod
    def of(cls, corpus: Corpus, seed: int) -> Self:
        encoder = corpus.encoder
        return corpus.feature(("pool", encoder, seed), lambda: cls._sampled(corpus, encoder, seed))

    @classmethod
    def _sampled(cls, corpus: Corpus, encoder: str | None, seed: int) -> Self:
        sample = {
            row: corpus.records[row] for row in working_set(corpus, np.arange(len(corpus)), seed).tolist()
        }
        rows = np.array([*{(record.title, record.text): row for row, record in sample.items()}.values()])
        documents = of_rows(corpus, encoder, rows)
        passage_centre = np.mean([own.mean(axis=0) for own in documents], axis=0)
        passages, even = Passages.of(documents, passage_centre), np.zeros_like(passage_centre)
        space = Space(encoder, passage_centre, even, passages.pooled(even).mean(axis=0))
        vectors = space.documents(passages)
        variances, axes = np.linalg.eigh(vectors.T @ vectors)
        scales = (variances.clip(min=0) / max(float(variances.mean()), 1e-6) + 1) ** STRETCH
        scales /= max(float(np.sqrt((((vectors @ axes) * scales) ** 2).sum(axis=1).mean())), 1.0)
        return cls(space, rows, passages, ((axes * scales) @ axes.T).astype(np.float32))

    def attentive(self, vectors: Floats, highlighted: Floats, strength: float) -> Space:
        """The space in which passages like the highlighted ones count for more.

        `highlighted` is 1 or 0 for each passage of the highlighted documents, less its document's mean.
        """
        salience = np.linalg.solve(
            vectors.T @ vectors + SALIENCE_NOISE * np.eye(vectors.shape[1], dtype=np.float32),
            vectors.T @ highlighted,
        )
        trust = (count := np.count_nonzero(highlighted > 0)) / (count + 3)
        salience *= strength * trust / max(float((self.passages.vectors @ salience).std()), 1e-6)
        return replace(self.space, salience=salience, centre=self.passages.pooled(salience).mean(axis=0))


def working_set(corpus: Corpus, rows: Rows, seed: int, at_least: int = 0) -> Rows:
    """The first of these rows in the corpus's shuffled order: as many as can be read without a wait."""

    def size() -> int:
        sample = [corpus.records[row] for row in range(0, len(corpus), 1 + len(corpus) // 100)]
        length = 1 + np.mean([len(record.title) + len(record.text) for record in sample])
        return int(np.clip(MOST_CHARACTERS / length, 20, MOST_DOCUMENTS))

    count, places = max(corpus.feature("working set", size), at_least), shuffled(corpus, seed)[rows]
    first = np.argpartition(places, count)[:count] if count < len(rows) else np.arange(len(rows))
    return rows[first[np.argsort(places[first])]]
