"""Tf-idf weights of words and word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from highlit.text import ngrams

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Tfidf:
    """`columns` are the hashed n-grams with a feature, in order, each `found_in` some of `size` texts."""

    columns: Array
    found_in: Array
    size: int

    @cached_property
    def rarity(self) -> Array:
        return self.idf(self.found_in)

    def idf(self, found_in: Any) -> Array:
        return np.asarray(1 + np.log((1 + self.size) / (1 + found_in)), np.float32)

    def __call__(self, texts: Sequence[str]) -> csr_array:
        counts = ngrams.counts(texts)
        return self.weigh(counts, self.places(counts.indices))[0]

    def raw(self, grams: Sequence[str], weights: Array) -> Array:
        """What each word, or each pair of words, adds to a linear score before the text is normalised."""
        counts = ngrams.counts(grams)
        places = self.places(np.append(counts.indices, -1)[counts.indptr[1:] - 1])  # a pair follows its words
        return np.where(places >= 0, weights[places] * self.rarity[places], 0)

    def state(self) -> dict[str, Any]:
        return {"columns": self.columns, "found_in": self.found_in, "size": self.size}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        return cls(state["columns"], state["found_in"], state["size"])

    def places(self, columns: Array) -> Array:
        """The feature of each hashed n-gram, or -1."""
        places = np.searchsorted(self.columns, columns).clip(max=len(self.columns) - 1)
        return np.where(self.columns[places] == columns, places, -1).astype(np.int32)

    def weigh(self, counts: csr_array, places: Array) -> tuple[csr_array, Array]:
        """Rows and their norms. An n-gram with no feature counts in the norm as one that was seen once."""
        known = places >= 0
        values = (1 + np.log(counts.data, dtype=np.float32)) * np.where(
            known, self.rarity[places], self.idf(1)
        )
        sizes = np.diff(counts.indptr)
        norms = np.sqrt(np.add.reduceat(np.append(values**2, np.float32(0)), counts.indptr[:-1]))
        values /= np.repeat(norms, sizes)
        pointers = np.searchsorted(kept := np.flatnonzero(known), counts.indptr).astype(np.int32)
        return csr_array((values[kept], places[kept], pointers), shape=(len(sizes), len(self.columns))), norms
