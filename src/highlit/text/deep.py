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
    """The records that the encoder has read, and their `profiles` if the corpus asks for them."""

    model: str
    ready: NDArray[np.bool_]
    profiles: Profiles | None

    @cached_property
    def complete(self) -> bool:
        return bool(self.ready.all())


def remembered(corpus: "Corpus", model: str) -> Encoded | None:
    """The whole corpus, if an earlier run got that far. This takes no time."""
    names = ["vectors", *LEARNT] if corpus.profiled else []
    if not corpus.key or (saved := cache.load(_key(corpus, model), names)) is None:
        return None
    profiles = Profiles(Profiler.restored(model, saved), saved["vectors"]) if saved else None
    return Encoded(model, np.ones(len(corpus), bool), profiles)


def gathered(corpus: "Corpus", model: str) -> Encoded | None:
    """The whole corpus, if each of its passages has been encoded before."""
    store = encoder.vector_cache(model)
    for records in corpus.chunks(200):
        if store.lacking([text for record in records for text in passage_texts(record)]):
            return None
    return _encoded(corpus, model, np.ones(len(corpus), bool))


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
        if done >= min(enough, len(corpus)):
            yield _encoded(corpus, model, ready.copy())
            enough = 2 * done
        if progress:
            progress(done, len(corpus))


def _encoded(corpus: "Corpus", model: str, ready: NDArray[np.bool_]) -> Encoded:
    profiles = _profiles(corpus.records, model, np.flatnonzero(ready)) if corpus.profiled else None
    if corpus.key and ready.all():
        # Even an empty entry saves the next run from looking up every passage.
        arrays = profiles.profiler.learnt | {"vectors": profiles.vectors} if profiles else {}
        cache.save(_key(corpus, model), arrays)
    return Encoded(model, ready, profiles)


def _profiles(records: Sequence[Record], model: str, rows: NDArray[np.intp]) -> Profiles:
    sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).round().astype(int)].tolist()
    profiler = Profiler.fitted(model, [passage_texts(records[row])[:SAMPLE_PASSAGES] for row in sample])
    vectors = np.zeros((len(records), profiler.width), np.float16)
    for chunk in _chunks(records, rows.tolist()):
        vectors[list(chunk)] = profiler(list(chunk.values()))
    return Profiles(profiler, vectors)


def _key(corpus: "Corpus", model: str) -> str:
    return f"encoded 2 {corpus.profiled} {encoder.vector_cache(model).name} {corpus.key}"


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
