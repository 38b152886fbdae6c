"""Linear scores of documents, and the arithmetic on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from highlit.learn.protocol import Floats

LEAST_SPREAD = 0.02  # a rare word hardly varies in a sample, and must not be scaled up without bound


@dataclass(frozen=True)
class Points:
    """Documents, by their n-grams and their vectors."""

    sparse: csr_array
    dense: Floats


@dataclass(frozen=True)
class Linear:
    """One column per class."""

    sparse: Floats
    dense: Floats
    bias: Floats

    @staticmethod
    def zero(points: Points, classes: int) -> "Linear":
        shapes = (points.sparse.shape[1], classes), (points.dense.shape[1], classes), classes
        return Linear(*(np.zeros(shape, np.float32) for shape in shapes))

    @staticmethod
    def side_by_side(columns: Sequence["Linear"]) -> "Linear":
        parts = zip(*((one.sparse, one.dense, one.bias) for one in columns), strict=True)
        return Linear(*(np.stack(part, axis=-1) for part in parts))

    def __call__(self, points: Points) -> Floats:
        return np.asarray(points.sparse @ self.sparse + points.dense @ self.dense + self.bias)

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(self.sparse + other.sparse, self.dense + other.dense, self.bias + other.bias)

    def __mul__(self, factor: float) -> "Linear":
        return Linear(self.sparse * float(factor), self.dense * float(factor), self.bias * float(factor))

    def __matmul__(self, mix: Floats) -> "Linear":
        mix = mix.astype(np.float32)
        return Linear(self.sparse @ mix, self.dense @ mix, self.bias @ mix)

    def shifted(self, offsets: Floats) -> "Linear":
        return Linear(self.sparse, self.dense, self.bias + offsets.astype(np.float32))

    def standard(self, pool: Points) -> "Linear":
        """Scores that set the classes against each other, with mean zero and length one on the pool."""
        against = self @ (np.eye(len(self.bias)) - 1 / len(self.bias))
        scores = against(pool)
        return against.shifted(-scores.mean(axis=0)) * (1 / spread(scores))


def spread(scores: Floats) -> float:
    return max(float(np.sqrt(scores.var(axis=0).sum())), LEAST_SPREAD)
