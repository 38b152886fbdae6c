"""Tf-idf weights of words and word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from highlit.text import ngrams
from highlit.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Tfidf:
    """`columns` are the hashed n-grams that are kept, in order, and `rarity` is their idf."""

    columns: NDArray[np.int32]
    rarity: NDArray[np.float32]

    def __call__(self, texts: Sequence[str]) -> csr_array:
        return self.weigh(ngrams.counts(texts))

    def weigh(self, counts: csr_array) -> csr_array:
        places = np.searchsorted(self.columns, counts.indices).clip(max=len(self.columns) - 1)
        values = (1 + np.log(counts.data)) * self.rarity[places] * (self.columns[places] == counts.indices)
        x = csr_array(
            (values, places.astype(np.int32), counts.indptr.copy()),
            shape=(counts.shape[0], len(self.columns)),
        )
        x.eliminate_zeros()
        x.data /= np.repeat(np.sqrt((x * x).sum(axis=1)), np.diff(x.indptr))
        return x


def of(corpus: Corpus) -> tuple[Tfidf, csr_array]:
    def compute() -> tuple[Tfidf, csr_array]:
        counts = vstack(
            [ngrams.counts([]), *(ngrams.counts(list(map(ngrams.full_text, c))) for c in corpus.chunks(200))],
            "csr",
        )
        columns, found_in = np.unique(np.append(counts.indices, 0), return_counts=True)
        tfidf = Tfidf(columns, (1 + np.log((1 + len(corpus)) / (1 + found_in))).astype(np.float32))
        return tfidf, tfidf.weigh(counts)

    return corpus.feature("tfidf", compute)
