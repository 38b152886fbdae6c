"""The passages of chosen records as vectors, from the deep encoder or from static vectors."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highlit.text import encoder, static
from highlit.text.corpus import Corpus
from highlit.text.sentences import passage_texts

Vectors = NDArray[np.float32]
KEPT_PASSAGES = 400_000  # in memory, for one corpus


def unit(vectors: NDArray[Any]) -> Vectors:
    norms = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(norms, 1e-6), np.float32)


def embed(model: str | None, texts: Sequence[str]) -> Vectors:
    """A unit vector for each text. With no model they are static."""
    return encoder.encode(model, texts).astype(np.float32) if model else unit(static.word_vectors(texts))


def of_rows(corpus: Corpus, model: str | None, rows: Iterable[int]) -> list[Vectors]:
    """For each row, a vector for each of its `passages`."""
    memory = corpus.feature(("passages", model), _Memory)
    rows = list(map(int, rows))
    fresh: dict[int, Vectors] = {}
    if texts := {row: passage_texts(corpus.records[row]) for row in rows if row not in memory}:
        vectors = embed(model, [text for own in texts.values() for text in own])
        fresh = dict(
            zip(texts, np.split(vectors, np.cumsum(list(map(len, texts.values())))[:-1]), strict=True)
        )
        if memory.passages < KEPT_PASSAGES:
            memory.update(fresh)
            memory.passages += len(vectors)
    return [fresh[row] if row in fresh else memory[row] for row in rows]


class _Memory(dict[int, Vectors]):
    passages = 0
