"""What the screening model knows of the records before any is read."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from highlit.learn.protocol import Floats, Rows
from highlit.learn.ranking import best
from highlit.text.corpus import Corpus
from highlit.text.deep import Encoded
from highlit.text.features import features_of

DEEP = np.float32(0.6)  # the weight of a record's profile, beside n-grams of length one
SAMPLE = 1000
IN_MEMORY = 200_000  # records whose profiles are kept in full precision
ROUGH_WORDS = 400
SHORTLIST, SHORTLIST_EACH = 1000, 25  # records, and how many more for each one asked for


class Pile:
    def __init__(self, corpus: Corpus, deep: Encoded | None) -> None:
        self.corpus, self.deep, self.features = corpus, deep, features_of(corpus)
        profiles = deep.profiles if deep else None
        self.profiler = profiles.profiler if profiles else None
        self._profiles = profiles.vectors if profiles else np.zeros((len(corpus), 0), np.float16)
        self._asked: dict[tuple[str, ...], Floats] = {}
        self._kept = self._vectors(np.arange(len(corpus))) if len(corpus) <= IN_MEMORY else None
        rows = np.arange(0, len(corpus), 1 + len(corpus) // SAMPLE)
        self.sample, self.sample_vectors = self.features.rows[rows], self.vectors(rows)
        typical = self.sample @ self.features.centre
        self.typical_spread = max(float(typical.std()), 0.1 * float(typical.mean()), 1e-4)
        self._typical = (typical - typical.mean()) / self.typical_spread

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        latest: list[Self] = corpus.feature("pile", list)
        if not latest or latest[0].deep is not corpus.deep:
            latest[:] = [cls(corpus, corpus.deep)]
        return latest[0]

    def vectors(self, rows: Rows) -> Floats:
        """The records' profiles. One that the encoder has not read yet is at the pile's centre."""
        return self._vectors(rows) if self._kept is None else self._kept[rows]

    def scores(self, rows: Rows, weights: Floats, deep: Floats) -> Floats:
        return np.asarray(self.features.rows[rows] @ weights + self.vectors(rows) @ deep)

    def all_scores(self, weights: Floats, deep: Floats) -> Floats:
        if self._kept is not None:
            return np.asarray(self.features.rows @ weights + self._kept @ deep)
        parts = np.array_split(np.arange(len(self.corpus)), len(self.corpus) // 10_000)
        by_vector = np.concatenate([self._vectors(rows) @ deep for rows in parts])
        return np.asarray(self.features.rows @ weights + by_vector)

    def text_vector(self, texts: Sequence[str]) -> Floats | None:
        """The profile of a record with these passages."""
        if self.profiler and (key := tuple(texts)) not in self._asked:
            self._asked = {key: self.profiler([key])[0]}
        return self._asked.get(tuple(texts))

    def spread(self, direction: Floats) -> float:
        """How far scores along it differ. A rare word may be missing from the sample, hence the floor."""
        return max(float((self.sample @ direction).std()), 0.003 * float(direction.max()), 1e-6)

    def overlap(self, scores: Floats) -> float:
        """How much the sample's scores rise with one standard deviation of being typical."""
        return float(scores @ self._typical) / len(scores)

    def shortlist(self, candidates: Rows, count: int, weights: Floats, deep: Floats) -> Rows:
        """Of many candidates, the best by just the words that move scores most, which is far less work."""
        size = SHORTLIST + SHORTLIST_EACH * count
        if len(candidates) < 8 * size:
            return candidates
        words = self.features.words
        top = best(np.abs(weights[: words.shape[1]]) * self._sway, ROUGH_WORDS)
        rough = words[:, top] @ weights[top]
        if self._kept is not None and self.profiler:
            rough += self._kept @ deep
        return candidates[np.argpartition(-rough[candidates], size)[:size]]

    @cached_property
    def _sway(self) -> Floats:
        """How much each word's feature varies; words in most records are slow to read and tell little."""
        own = self.features.tfidf
        share = (own.found_in / own.size)[: self.features.words.shape[1]]
        return np.asarray(own.rarity[: len(share)] * np.sqrt(share * (1 - share)) * (share < 0.3), np.float32)

    def _vectors(self, rows: Rows) -> Floats:
        return np.asarray(DEEP * self._profiles[rows].astype(np.float32))
