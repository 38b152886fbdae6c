"""Tf-idf weights of words and word pairs."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from highlit.records import Record
from highlit.text import cache, ngrams
from highlit.text.corpus import Corpus

LARGE = 2000  # a corpus of more records drops the pairs that occur once, and is kept on disk
_CHUNK = 200
_SAVED = (
    "columns",
    "found_in",
    "norms",
    "centre",
    "data",
    "indices",
    "indptr",
    "word_data",
    "word_rows",
    "word_indptr",
)

Array = NDArray[Any]
S = TypeVar("S")
T = TypeVar("T")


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


@dataclass(frozen=True, eq=False)
class Features:
    """A corpus as `rows`, and its single words again by column. `centre` is the mean row."""

    tfidf: Tfidf
    rows: csr_array
    words: csc_array
    norms: Array
    centre: Array


def of(corpus: Corpus) -> Features:
    return corpus.feature("tfidf", lambda: _features(corpus))


def _features(corpus: Corpus) -> Features:
    key = f"tfidf 1 {corpus.key}" if corpus.key and len(corpus) > LARGE else None
    if not key or (a := cache.load(key, _SAVED)) is None:
        a = _arrays(corpus)
        if key:
            cache.save(key, a)
    return Features(
        Tfidf(a["columns"], a["found_in"], len(corpus)),
        csr_array((a["data"], a["indices"], a["indptr"]), shape=(len(corpus), len(a["columns"]))),
        csc_array(
            (a["word_data"], a["word_rows"], a["word_indptr"]), shape=(len(corpus), len(a["word_indptr"]) - 1)
        ),
        a["norms"],
        a["centre"],
    )


def _arrays(corpus: Corpus) -> dict[str, Array]:
    chunks = deque(_threaded(_counts, corpus.chunks(_CHUNK)))
    found_in = np.zeros(ngrams.COLUMNS, np.int32)
    for chunk in chunks:
        np.add.at(found_in, chunk.indices, np.int32(1))
    kept = found_in > (len(corpus) > LARGE)
    kept[: ngrams.WORD_COLUMNS] = found_in[: ngrams.WORD_COLUMNS] > 0
    kept[0] = True  # so that a corpus with no words has a feature too
    columns = np.flatnonzero(kept).astype(np.int32)
    tfidf = Tfidf(columns, found_in[columns], len(corpus))
    places = np.full(ngrams.COLUMNS, -1, np.int32)
    places[columns] = np.arange(len(columns))
    used_up = (
        chunks.popleft() for _ in range(len(chunks))
    )  # frees the counts as the weights take their place
    rows, norms = _joined(_threaded(lambda c: tfidf.weigh(c, places[c.indices]), used_up), tfidf)
    words = rows[:, : np.searchsorted(columns, ngrams.WORD_COLUMNS)].tocsc()
    centre = np.full(len(corpus), 1 / max(len(corpus), 1), np.float32) @ rows
    parts = (
        columns,
        tfidf.found_in,
        norms,
        centre,
        rows.data,
        rows.indices,
        rows.indptr,
        words.data,
        words.indices,
        words.indptr,
    )
    return dict(zip(_SAVED, parts, strict=True))


def _counts(records: Sequence[Record]) -> csr_array:
    return ngrams.counts(list(map(ngrams.full_text, records)))


def _joined(chunks: Iterable[tuple[csr_array, Array]], tfidf: Tfidf) -> tuple[csr_array, Array]:
    entries = int(tfidf.found_in.sum())
    index = np.int32 if entries < 2**31 else np.int64
    data, indices, pointers = (
        np.empty(entries, np.float32),
        np.empty(entries, index),
        np.zeros(tfidf.size + 1, index),
    )
    norms, row = np.empty(tfidf.size, np.float32), 0
    for chunk, own in chunks:
        start, end = pointers[row], row + len(own)
        data[start : start + chunk.nnz], indices[start : start + chunk.nnz] = chunk.data, chunk.indices
        pointers[row : end + 1], norms[row:end], row = start + chunk.indptr, own, end
    return csr_array((data, indices, pointers), shape=(tfidf.size, len(tfidf.columns))), norms


def _threaded(work: Callable[[S], T], items: Iterable[S]) -> Iterator[T]:
    """Like `map`. `Executor.map` would read every item into memory first."""
    workers = min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(workers) as threads:
        running: deque[Future[T]] = deque()
        for item in items:
            running.append(threads.submit(work, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (job.result() for job in running)
