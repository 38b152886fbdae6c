"""Documents as padded tensors over their distinct words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from highlit.learn.baselines.reading import Marks, Texts
from highlit.learn.protocol import Floats, Rows

MIN_LENGTH = 5
"""Shorter documents are padded with zero vectors, so that the widest filter has a window."""
OTHER_WORDS = 0.01


@dataclass(frozen=True)
class Words:
    """The distinct words of some documents, and their frozen vectors. The first is the padding, all zeros."""

    spellings: list[str]
    vectors: Tensor


@dataclass(frozen=True)
class Batch:
    """`ids` (documents, tokens) index `words`. `marks` is 1 at highlighted tokens."""

    words: Words
    ids: Tensor
    marks: Tensor

    @cached_property
    def lengths(self) -> Tensor:
        return (self.ids > 0).sum(1)

    @cached_property
    def real(self) -> Tensor:
        """True at tokens that are not padding. An empty document counts as one zero vector."""
        return torch.arange(self.ids.shape[1], device=self.ids.device) < self.lengths.clamp(min=1)[:, None]

    @cached_property
    def highlighted(self) -> bool:
        return bool(self.marks.any())

    @property
    def input_scale(self) -> Tensor:
        """What `scaled-input` multiplies tokens by. A document with no highlight is left as it is."""
        return 1 - (1 - OTHER_WORDS) * (1 - self.marks) * self.marks.amax(1, keepdim=True)


@dataclass(frozen=True)
class Shelf:
    """A corpus that has been read, with one vector for each word of its vocabulary."""

    texts: Texts
    vectors: Floats
    device: torch.device

    def lengths(self, rows: Rows) -> Rows:
        return np.array([len(self.texts.documents[row]) for row in rows], dtype=np.intp)

    def batch(self, rows: Rows, marks: Sequence[Marks] | None = None) -> Batch:
        words, documents = self._distinct(rows)
        return self._batch(words, documents, marks)

    def by_length(self, rows: Rows, tokens: int) -> Iterator[tuple[Rows, Batch]]:
        """Batches of about this many tokens that share one `Words`, each with its positions in `rows`."""
        words, documents = self._distinct(rows)
        lengths = self.lengths(rows)
        order = np.argsort(-lengths, kind="stable")
        while len(order):
            part, order = np.split(order, [1 + tokens // max(lengths[order[0]], MIN_LENGTH)])
            yield part, self._batch(words, [documents[i] for i in part], None)

    def _distinct(self, rows: Rows) -> tuple[Words, list[Rows]]:
        documents = [self.texts.documents[row] for row in rows]
        position = np.zeros(len(self.vectors), np.intp)
        position[np.concatenate(documents)] = 1
        distinct = np.flatnonzero(position)
        position[distinct] = np.arange(1, len(distinct) + 1)
        vectors = torch.from_numpy(np.pad(self.vectors[distinct], ((1, 0), (0, 0)))).to(self.device)
        spellings = ["", *map(self.texts.vocabulary.__getitem__, distinct.tolist())]
        return Words(spellings, vectors), [position[document] for document in documents]

    def _batch(self, words: Words, documents: list[Rows], marks: Sequence[Marks] | None) -> Batch:
        lengths = np.array([len(document) for document in documents])
        real = np.arange(max(MIN_LENGTH, lengths.max())) < lengths[:, None]
        ids, marked = np.zeros(real.shape, np.int64), np.zeros(real.shape, np.float32)
        ids[real] = np.concatenate(documents)
        if marks is not None:
            marked[real] = np.concatenate(marks)
        return Batch(words, torch.from_numpy(ids).to(self.device), torch.from_numpy(marked).to(words.vectors))
