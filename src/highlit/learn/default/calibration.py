"""Turn scores into probabilities, by how the examples fare when left out."""

import numpy as np

from highlit.learn.protocol import Floats, Mask, Rows

_SLOPES = np.exp(np.linspace(-3, 3, 49))


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def slope(scores: Floats, truth: Rows, offsets: Floats, usual: float, doubt: float) -> float:
    """The posterior mean of t in softmax(t·scores + offsets), where log t is `doubt` around log `usual`."""
    step = 1 + len(truth) * scores.shape[1] // 20_000
    scores, truth = scores[::step], truth[::step]
    chances = softmax(usual * _SLOPES[:, None, None] * scores + offsets)[:, np.arange(len(truth)), truth]
    belief = softmax(np.log(chances + 1e-9).sum(axis=1) - np.log(_SLOPES) ** 2 / (2 * doubt**2))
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
