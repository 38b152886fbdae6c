"""How a screening model saved in format 1 sees a record, so that it goes on predicting as it did."""

from dataclasses import dataclass
from typing import Self

from highlit.learn.default.pile import DEEP
from highlit.learn.protocol import Floats, State
from highlit.text.embedding import Vectors, embed, unit
from highlit.text.profiler import Passages, means

LENGTH = 0.35


@dataclass(frozen=True)
class Means:
    """The mean of its passages alone, centred on the pile."""

    model: str
    learnt: dict[str, Floats]

    @classmethod
    def restored(cls, model: str, state: State) -> Self:
        return cls(model, {"centre": state["centre"]})

    def __call__(self, records: Passages) -> Vectors:
        vectors = embed(self.model, [text for own in records for text in own])
        return LENGTH / DEEP * unit(means(vectors, records) - self.learnt["centre"])
