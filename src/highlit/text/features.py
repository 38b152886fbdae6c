"""A corpus's tf-idf features, built in blocks so that it takes little more memory than they do."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from highlit.records import Record
from highlit.text import cache, ngrams
from highlit.text.corpus import Corpus
from highlit.text.tfidf import Array, Tfidf

LARGE = 2000  # a corpus of more records drops the pairs that occur once, and is kept on disk
_CHUNK = 200  # records whose n-grams fit in the processor's cache
_BLOCK = 50_000  # records whose arrays are so large that the allocator gives them back to the system
_ROWS, _WORDS = ("data", "indices", "indptr"), ("word_data", "word_rows", "word_indptr")
_SAVED = ("columns", "found_in", "norms", "centre", *_ROWS, *_WORDS)

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Features:
    """A corpus as `rows`, and its single words again by column. `centre` is the mean row."""

    tfidf: Tfidf
    rows: csr_array
    words: csc_array
    norms: Array
    centre: Array


def features_of(corpus: Corpus) -> Features:
    return corpus.feature("tfidf", lambda: _features(corpus))


def _features(corpus: Corpus) -> Features:
    key = f"tfidf 1 {corpus.key}" if corpus.key and len(corpus) > LARGE else None
    if not key or (saved := cache.load(key, _SAVED)) is None:
        saved = dict(zip(_SAVED, _arrays(corpus), strict=True))
        if key:
            cache.save(key, saved)
    rows, words = (tuple(saved[name] for name in names) for names in (_ROWS, _WORDS))
    return Features(
        Tfidf(saved["columns"], saved["found_in"], len(corpus)),
        csr_array(rows, shape=(len(corpus), len(saved["columns"]))),
        csc_array(words, shape=(len(corpus), len(saved["word_indptr"]) - 1)),
        saved["norms"],
        saved["centre"],
    )


def _arrays(corpus: Corpus) -> tuple[Array, ...]:
    blocks = deque(_count_blocks(corpus))
    tfidf = _weights(blocks, len(corpus))
    places = np.full(ngrams.COLUMNS, -1, np.int32)
    places[tfidf.columns] = np.arange(len(tfidf.columns))
    rows, norms = _joined(_threaded(lambda c: tfidf.weigh(c, places[c.indices]), _used_up(blocks)), tfidf)
    centre = np.full(len(corpus), 1 / max(len(corpus), 1), np.float32) @ rows
    own = rows.data, rows.indices, rows.indptr
    return tfidf.columns, tfidf.found_in, norms, centre, *own, *_by_word(rows, tfidf)


def _count_blocks(corpus: Corpus) -> Iterator[csr_array]:
    chunks = _threaded(_counts, corpus.chunks(_CHUNK))
    while block := list(islice(chunks, _BLOCK // _CHUNK)):
        yield vstack(block, "csr")


def _counts(records: Sequence[Record]) -> csr_array:
    return ngrams.counts(list(map(ngrams.full_text, records)))


def _weights(blocks: Iterable[csr_array], size: int) -> Tfidf:
    found_in = np.zeros(ngrams.COLUMNS, np.int32)
    for block in blocks:
        np.add.at(found_in, block.indices, np.int32(1))
    kept = found_in > (size > LARGE)
    kept[: ngrams.WORD_COLUMNS] = found_in[: ngrams.WORD_COLUMNS] > 0
    kept[0] = True  # so that a corpus with no words has a feature too
    columns = np.flatnonzero(kept).astype(np.int32)
    return Tfidf(columns, found_in[columns], size)


def _used_up(blocks: deque[csr_array]) -> Iterator[csr_array]:
    """The counts in chunks. Each block is freed as the weights take its place."""
    while blocks:
        block = blocks.popleft()
        yield from (block[start : start + _CHUNK] for start in range(0, block.shape[0], _CHUNK))


def _joined(chunks: Iterable[tuple[csr_array, Array]], tfidf: Tfidf) -> tuple[csr_array, Array]:
    entries = int(tfidf.found_in.sum())
    index = np.int32 if entries < 2**31 else np.int64
    data, indices = np.empty(entries, np.float32), np.empty(entries, index)
    pointers, norms, row = np.zeros(tfidf.size + 1, index), np.empty(tfidf.size, np.float32), 0
    for chunk, own in chunks:
        start, end = pointers[row], row + len(own)
        data[start : start + chunk.nnz], indices[start : start + chunk.nnz] = chunk.data, chunk.indices
        pointers[row : end + 1], norms[row:end], row = start + chunk.indptr, own, end
    return csr_array((data, indices, pointers), shape=(tfidf.size, len(tfidf.columns))), norms


def _by_word(rows: csr_array, tfidf: Tfidf) -> tuple[Array, Array, Array]:
    """The arrays of `rows[:, :words].tocsc()`, which would hold the words twice over."""
    words, index = int(np.searchsorted(tfidf.columns, ngrams.WORD_COLUMNS)), rows.indices.dtype
    pointers = np.append(0, np.cumsum(tfidf.found_in[:words])).astype(index)
    data, owners, free = np.empty(pointers[-1], np.float32), np.empty(pointers[-1], index), pointers[:-1]
    starts = range(0, tfidf.size, step := _BLOCK // 5)
    blocks = _threaded(lambda start: rows[start : start + step, :words].tocsc(), starts)
    for start, block in zip(starts, blocks, strict=True):
        sizes = np.diff(block.indptr)
        places = np.repeat(free - block.indptr[:-1], sizes) + np.arange(block.nnz)
        data[places], owners[places], free = block.data, block.indices + start, free + sizes
    return data, owners, pointers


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
