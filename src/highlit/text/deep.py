"""A whole corpus through the encoder."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from highlit.records import Progress, Record
from highlit.text import cache, encoder
from highlit.text.sentences import passages
from highlit.text.vector_cache import Vector

if TYPE_CHECKING:
    from highlit.text.corpus import Corpus, Mapper

CHUNK = (
    1500  # passages encoded at a time: enough to fill batches of equal length, few enough to show progress
)
FIRST_USE = 1000  # records
TITLE = 0.2


@dataclass(frozen=True, eq=False)
class DeepVectors:
    """A vector for each record, of which the rows that are not `ready` are still to come."""

    model: str
    means: NDArray[np.float16]
    ready: NDArray[np.bool_]

    @cached_property
    def complete(self) -> bool:
        return bool(self.ready.all())


def cached(corpus: "Corpus", model: str) -> DeepVectors | None:
    """The corpus's vectors, if every one has been computed before."""
    store, means = encoder.vector_cache(model), []
    if corpus.key and (saved := cache.load(_key(corpus, model), ["means"])):
        return DeepVectors(model, saved["means"], np.ones(len(corpus), bool))
    for records in corpus.chunks(200):
        texts = list(map(_texts, records))
        known = store.get([text for own in texts for text in own])
        if any(text not in known for own in texts for text in own):
            return None
        means.append(_means(texts, known))
    return _finished(corpus, model, np.concatenate(means))


def encode_all(
    corpus: "Corpus", model: str, order: Iterable[int] | None, progress: Progress | None, mapper: "Mapper"
) -> Iterator[DeepVectors]:
    """Yields the vectors so far each time that their number has doubled, so that they help before the end."""
    store = encoder.vector_cache(model)
    waiting: deque[tuple[dict[int, list[str]], dict[str, Vector], list[str]]] = deque()

    def unknown_texts() -> Iterator[list[str]]:
        for chunk in _chunks(corpus.records, [] if order is None else order):
            texts = list(dict.fromkeys(text for own in chunk.values() for text in own))
            known = store.get(texts)
            waiting.append((chunk, known, [text for text in texts if text not in known]))
            yield waiting[-1][2]

    means, ready, enough = None, np.zeros(len(corpus), bool), FIRST_USE
    if progress:
        progress(0, len(corpus))
    for vectors in mapper(partial(encoder.compute, model), unknown_texts()):
        chunk, known, unknown = waiting.popleft()
        store.put(fresh := dict(zip(unknown, vectors, strict=True)))
        own = _means(list(chunk.values()), known | fresh)
        means = np.zeros((len(corpus), own.shape[1]), np.float16) if means is None else means
        means[list(chunk)], ready[list(chunk)] = own, True
        done = np.count_nonzero(ready)
        if done == len(corpus):
            yield _finished(corpus, model, means)
        elif done >= enough:
            yield DeepVectors(model, means, ready.copy())
            enough = 2 * int(done)
        if progress:
            progress(int(done), len(corpus))


def _finished(corpus: "Corpus", model: str, means: NDArray[np.float16]) -> DeepVectors:
    if corpus.key:
        cache.save(_key(corpus, model), {"means": means})
    return DeepVectors(model, means, np.ones(len(corpus), bool))


def _key(corpus: "Corpus", model: str) -> str:
    return f"means {TITLE} {encoder.vector_cache(model).name} {corpus.key}"


def _chunks(records: Sequence[Record], first: Iterable[int]) -> Iterator[dict[int, list[str]]]:
    chunk: dict[int, list[str]] = {}
    size = 0
    for row in dict.fromkeys([*map(int, first), *range(len(records))]):
        chunk[row] = _texts(records[row])
        size += len(chunk[row])
        if size >= CHUNK:
            yield chunk
            chunk, size = {}, 0
    if chunk:
        yield chunk


def _texts(record: Record) -> list[str]:
    return [passage.text for passage in passages(record)]


def _means(texts: Sequence[Sequence[str]], vectors: dict[str, Vector]) -> NDArray[np.float16]:
    return np.array([record_vector(np.array([vectors[text] for text in own])) for own in texts])


def record_vector(vectors: NDArray[np.floating[Any]]) -> Vector:
    """The mean of a record's passages, in which the first, usually the title, counts for more."""
    vectors = vectors.astype(np.float32)
    return np.asarray(TITLE * vectors[0] + (1 - TITLE) * vectors.mean(axis=0), np.float16)
