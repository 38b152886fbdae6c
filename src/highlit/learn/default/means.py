"""How a screening model saved in format 1 sees a record, so that it goes on predicting as it did."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from highlit.learn.default.pile import DEEP
from highlit.learn.protocol import Floats, State
from highlit.text.embedding import Vectors, embed, unit
from highlit.text.profiler import Passages

LENGTH, TITLE = 0.35, 0.2


@dataclass(frozen=True)
class Means:
    """The mean of a record's passages, in which the first counts for more, centred on the pile."""

    model: str
    learnt: dict[str, Floats]

    @classmethod
    def restored(cls, model: str, state: State) -> Self:
        return cls(model, {"centre": state["centre"]})

    def __call__(self, records: Passages) -> Vectors:
        vectors = embed(self.model, [text for own in records for text in own])
        parts = np.split(vectors, np.cumsum(list(map(len, records)))[:-1])
        means = np.array([TITLE * own[0] + (1 - TITLE) * own.mean(axis=0) for own in parts])
        return LENGTH / DEEP * unit(means - self.learnt["centre"])
