"""Turn scores into probabilities, by how clearly the pool divides and how the examples fare when left out."""

import numpy as np

from highlit.learn.protocol import Floats, Mask, Rows

SLOPE, SLOPE_DOUBT = 1.9, 0.45
CLARITY, CLARITY_WORTH = 1.4, 30  # the usual clarity, and how many documents that guess counts as
CLARITY_RANGE = 1.0, 2.3
_SLOPES = np.exp(np.linspace(-3, 3, 49))


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def usual_slope(scores: Floats) -> float:
    """The logits that one standard deviation is worth, going by unlabelled documents alone.

    A few labels say little of how well a model does. The pool says more: where the classes are really told
    apart, nearly every document has a clear winner, so the lead is large beside its own spread.
    """
    count, classes = scores.shape
    clarity = CLARITY
    if count > 1 and classes > 1:
        leads = np.diff(np.partition(scores, -2, axis=1)[:, -2:])
        seen = np.clip(leads.mean() / max(leads.std(), 1e-9), *CLARITY_RANGE)
        clarity += (seen - CLARITY) * count / (count + CLARITY_WORTH)
    return float(SLOPE * classes**0.5 * (clarity * (1 - 1 / max(classes, 2))) ** 3)


def slope(scores: Floats, truth: Rows, offsets: Floats, usual: float) -> float:
    """The posterior mean of t in softmax(t·scores + offsets), where log t is normal around log `usual`."""
    step = 1 + len(truth) * scores.shape[1] // 20_000
    scores, truth = scores[::step], truth[::step]
    chances = softmax(usual * _SLOPES[:, None, None] * scores + offsets)[:, np.arange(len(truth)), truth]
    belief = softmax(np.log(chances + 1e-9).sum(axis=1) - np.log(_SLOPES) ** 2 / (2 * SLOPE_DOUBT**2))
    return float(usual * np.exp(belief @ np.log(_SLOPES)))


def platt(scores: Floats, truth: Mask, usual: Floats, doubt: Floats) -> Floats:
    """The likeliest (a, b) in sigmoid(a·scores + b), under a normal prior."""
    x, line = np.column_stack([scores, np.ones(len(scores))]), usual.copy()
    for _ in range(30):
        chance = sigmoid(x @ line)
        gradient = x.T @ (truth - chance) - (line - usual) / doubt**2
        step = np.linalg.solve((x.T * (chance * (1 - chance))) @ x + np.diag(doubt**-2.0), gradient)
        line += step / max(1, size := np.abs(step).max())
        if size < 1e-4:
            break
    return line
