"""A whole corpus through the encoder."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from highlit.records import Progress, Record
from highlit.text import cache, encoder
from highlit.text.profiler import LEARNT, Profiler
from highlit.text.sentences import passage_texts

if TYPE_CHECKING:
    from highlit.text.corpus import Corpus, Mapper

CHUNK = 1500  # passages at a time: enough to fill batches of equal length, few enough to show progress
FIRST_USE = 1000  # records
SAMPLE, SAMPLE_PASSAGES = 2000, 20  # the records that a profiler learns from, and how much of each


class Profiles(NamedTuple):
    """The rows of records that the encoder has not read yet are zero."""

    profiler: Profiler
    vectors: NDArray[np.float16]


@dataclass(frozen=True, eq=False)
class Encoded:
    """The records that are `ready` have their passages' vectors in the cache. `key` is for a whole corpus."""

    model: str
    records: Sequence[Record]
    ready: NDArray[np.bool_]
    key: str | None = None

    @cached_property
    def complete(self) -> bool:
        return bool(self.ready.all())

    def profiles(self) -> Profiles:
        """Worked out on first use, as only screening needs them."""
        return self._profiles

    @cached_property
    def _profiles(self) -> Profiles:
        key = self.key and f"profiles 1 {self.key}"
        if key and (saved := cache.load(key, ["vectors", *LEARNT])):
            return Profiles(Profiler.restored(self.model, saved), saved["vectors"])
        rows = np.flatnonzero(self.ready)
        sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).round().astype(int)].tolist()
        texts = [passage_texts(self.records[row])[:SAMPLE_PASSAGES] for row in sample]
        profiler = Profiler.fitted(self.model, texts)
        vectors = np.zeros((len(self.records), profiler.width), np.float16)
        for chunk in _chunks(self.records, rows.tolist()):
            vectors[list(chunk)] = profiler(list(chunk.values()))
        if key:
            cache.save(key, profiler.learnt | {"vectors": vectors})
        return Profiles(profiler, vectors)


def cached(corpus: "Corpus", model: str) -> Encoded | None:
    """The whole corpus, if every passage has been encoded before."""
    whole, store = _whole(corpus, model), encoder.vector_cache(model)
    if whole.key and cache.load(whole.key, []) is not None:
        return whole
    for records in corpus.chunks(200):
        if store.lacking([text for record in records for text in passage_texts(record)]):
            return None
    return _noted(whole)


def encode_all(
    corpus: "Corpus", model: str, order: Iterable[int] | None, progress: Progress | None, mapper: "Mapper"
) -> Iterator[Encoded]:
    """Yields the records so far each time that their number has doubled, so that they help before the end."""
    store = encoder.vector_cache(model)
    waiting: deque[tuple[list[int], list[str]]] = deque()

    def unknown_texts() -> Iterator[list[str]]:
        rows = dict.fromkeys([*map(int, () if order is None else order), *range(len(corpus))])
        for chunk in _chunks(corpus.records, rows):
            waiting.append((list(chunk), store.lacking([text for own in chunk.values() for text in own])))
            yield waiting[-1][1]

    ready, enough = np.zeros(len(corpus), bool), FIRST_USE
    if progress:
        progress(0, len(corpus))
    for vectors in mapper(partial(encoder.compute, model), unknown_texts()):
        rows, unknown = waiting.popleft()
        store.put(dict(zip(unknown, vectors, strict=True)))
        ready[rows] = True
        done = int(np.count_nonzero(ready))
        if done == len(corpus):
            yield _noted(_whole(corpus, model))
        elif done >= enough:
            yield Encoded(model, corpus.records, ready.copy())
            enough = 2 * done
        if progress:
            progress(done, len(corpus))


def _whole(corpus: "Corpus", model: str) -> Encoded:
    key = corpus.key and f"{encoder.vector_cache(model).name} {corpus.key}"
    return Encoded(model, corpus.records, np.ones(len(corpus), bool), key)


def _noted(whole: Encoded) -> Encoded:
    """An empty entry in the cache saves the next run from looking up every passage."""
    if whole.key:
        cache.save(whole.key, {})
    return whole


def _chunks(records: Sequence[Record], rows: Iterable[int]) -> Iterator[dict[int, list[str]]]:
    chunk: dict[int, list[str]] = {}
    size = 0
    for row in rows:
        chunk[row] = passage_texts(records[row])
        size += len(chunk[row])
        if size >= CHUNK:
            yield chunk
            chunk, size = {}, 0
    if chunk:
        yield chunk
