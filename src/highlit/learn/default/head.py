"""Fit linear weights to labels, starting from what names and highlights suggest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from highlit.learn.default import calibration
from highlit.learn.default.ridge import Ridge
from highlit.learn.protocol import Floats, Rows

NOISE = 1.2
INTERCEPT = np.float32(0.55)
SLOPE, SLOPE_DOUBT = 1.1, 0.6  # of logits, per standard deviation of the pool's scores


@dataclass(frozen=True)
class Points:
    sparse: csr_array
    dense: Floats


@dataclass(frozen=True)
class Linear:
    """One column per class."""

    sparse: Floats
    dense: Floats
    bias: Floats

    def __call__(self, points: Points) -> Floats:
        return np.asarray(points.sparse @ self.sparse + points.dense @ self.dense + self.bias)

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(self.sparse + other.sparse, self.dense + other.dense, self.bias + other.bias)

    def __mul__(self, factor: float) -> "Linear":
        return Linear(self.sparse * float(factor), self.dense * float(factor), self.bias * float(factor))

    def __matmul__(self, mix: Floats) -> "Linear":
        mix = mix.astype(np.float32)
        return Linear(self.sparse @ mix, self.dense @ mix, self.bias @ mix)

    def standard(self, pool: Points) -> "Linear":
        """Scores that set the classes against each other, with mean zero and length one on the pool."""
        count = len(self.bias)
        against = self @ (np.eye(count) - 1 / count)
        scores = against(pool)
        return Linear(against.sparse, against.dense, against.bias - scores.mean(axis=0)) * (
            1 / _spread(scores)
        )


@dataclass(frozen=True)
class Guess:
    """Scores that are believed to be worth `weight`, give or take `doubt`, until the labels say otherwise."""

    model: Linear
    weight: float
    doubt: float


def fit(examples: Points, truth: Rows, classes: int, guesses: Sequence[Guess], pool: Points) -> Linear:
    """The logits of classes that exclude each other."""
    counts = np.bincount(truth, minlength=classes)
    noise = (
        NOISE * counts[truth] * np.count_nonzero(counts) / max(len(truth), 1)
    )  # each class weighs the same
    ridge = Ridge(examples.sparse, np.column_stack([examples.dense, np.full(len(truth), INTERCEPT)]), noise)
    targets = np.eye(classes, dtype=np.float32)[truth] - np.float32(1 / classes)
    model, alpha = (
        Linear(
            np.zeros((pool.sparse.shape[1], classes), np.float32),
            np.zeros((pool.dense.shape[1], classes), np.float32),
            np.zeros(classes, np.float32),
        ),
        ridge.solve(targets),
    )
    for guess in guesses:
        scores = guess.model(examples)
        own = ridge.solve(scores)
        weight = _weight(
            guess, float((scores * alpha).sum()) * classes, float((scores * own).sum()) * classes
        )
        model, alpha = model + guess.model * weight, alpha - np.float32(weight) * own
    model += Linear(ridge.transposed @ alpha, examples.dense.T @ alpha, INTERCEPT**2 * alpha.sum(axis=0))
    scores = model(pool)
    if not counts.all():  # the intercept says only that a class has not come up yet
        model += Linear(0 * model.sparse, 0 * model.dense, -scores.mean(axis=0))
        scores = model(pool)
    # With their full shares as the prior, rare classes would never be predicted from few examples.
    shares = np.sqrt(counts + 2)
    usual = SLOPE * classes**0.5 * np.log2(max(classes, 2)) / max(_spread(scores), 0.05)
    slope = calibration.slope(ridge.held_out(targets, alpha), truth, np.log(shares), usual, SLOPE_DOUBT)
    model *= slope
    return Linear(model.sparse, model.dense, model.bias + np.log(shares).astype(np.float32))


def _weight(guess: Guess, agreement: float, strength: float) -> float:
    """The posterior mean of the guess's weight, by generalised least squares."""
    return max((guess.weight + 2 * guess.doubt**2 * agreement) / (1 + 2 * guess.doubt**2 * strength), 0)


def _spread(scores: Floats) -> float:
    return max(float(np.sqrt(scores.var(axis=0).sum())), 1e-4)
