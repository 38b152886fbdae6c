"""Fit linear weights to labels, starting from what names and highlights suggest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from highlit.learn.default import calibration
from highlit.learn.default.linear import Linear, Points, spread
from highlit.learn.default.ridge import Ridge
from highlit.learn.default.self_training import SelfTraining
from highlit.learn.protocol import Floats, Mask, Rows

NOISE = 1.2
INTERCEPT = np.float32(0.55)
SELF_TAUGHT = 0.25  # the most say that the unread documents have


@dataclass(frozen=True)
class Guess:
    """Scores that are believed to be worth `weight`, give or take `doubt`, until the labels say otherwise."""

    model: Linear
    weight: float
    doubt: float

    def worth(self, agreement: float, strength: float) -> float:
        """The posterior mean of the weight, by generalised least squares."""
        variance = 2 * len(self.model.bias) * self.doubt**2
        return max((self.weight + variance * agreement) / (1 + variance * strength), 0)


def fit(
    examples: Points, truth: Rows, classes: int, guesses: Sequence[Guess], teach: SelfTraining, unread: Mask
) -> Linear:
    """The logits of classes that exclude each other. Each class's examples weigh the same together."""
    counts, pool = np.bincount(truth, minlength=classes), teach.pool
    noise = NOISE * counts[truth] * np.count_nonzero(counts) / max(len(truth), 1)
    ridge = Ridge(examples.sparse, np.column_stack([examples.dense, np.full(len(truth), INTERCEPT)]), noise)
    targets = np.eye(classes, dtype=np.float32)[truth] - np.float32(1 / classes)
    prior, alpha = Linear.zero(pool, classes), ridge.solve(targets)
    for guess in guesses:
        scores = guess.model(examples)
        own = ridge.solve(scores)
        weight = guess.worth(float((scores * alpha).sum()), float((scores * own).sum()))
        prior, alpha = prior + guess.model * weight, alpha - np.float32(weight) * own
    model = prior + Linear(
        ridge.transposed @ alpha, examples.dense.T @ alpha, INTERCEPT**2 * alpha.sum(axis=0)
    )

    scores, held_out = model(pool), ridge.held_out(targets, alpha)
    if not counts.all():  # the intercept says only that a class has not come up yet
        centre, scales = scores.mean(axis=0), _level(scores, counts > 0, prior(pool))
        model = model.shifted(-centre) @ np.diag(scales)
        scores, held_out = (scores - centre) * scales, (held_out - centre) * scales
    # With their full shares as the prior, rare classes would never be predicted from few examples.
    # A class that should have come up by now grows less likely with each document.
    offsets = np.log(counts + 2) / 2 - (counts == 0) * np.log(max(len(truth) / (2 * classes), 1))
    unit = max(spread(scores), 0.05)
    slope = calibration.slope(held_out, truth, offsets, calibration.usual_slope(scores[unread]) / unit)
    # Only now, as self-training makes the pool look more clearly divided than it is.
    model = teach(model, SELF_TAUGHT * unread.sum() / max(unread.sum() + len(truth), 1))
    # An unsure model has small logits, and the prior alone would then decide nearly every document.
    return (model * slope).shifted(offsets * np.clip(slope * unit / classes**0.5, 0.5, 1))


def _level(scores: Floats, seen: Mask, guessed: Floats) -> Floats:
    """Scales that let a class known only by its hints compete with those that have examples."""
    spreads = scores.std(axis=0)
    hinted = ~seen & (guessed.std(axis=0) > 0)
    if not seen.any() or not hinted.any():
        return np.ones(len(seen))
    return np.where(hinted, max(spreads[seen].mean() / max(spreads[hinted].mean(), 1e-6), 1), 1)
