"""Choose documents that stand for many others of which the model is unsure."""

import numpy as np

from highlit.learn.protocol import Floats, Rows

MOST_ROUNDS = 200


def herd(candidates: Floats, known: Floats, doubt: Floats, count: int) -> Rows:
    """Greedily, the candidates that most raise the pool's likeness to something read, weighted by doubt."""
    likeness = _likeness(candidates, candidates)
    covered = _likeness(known, candidates).max(axis=0, initial=0)
    chosen: list[int] = []
    gains = np.maximum(likeness - covered, 0) @ doubt * doubt
    while len(chosen) < min(count, MOST_ROUNDS):
        chosen.append(int(gains.argmax()))
        nearer = np.flatnonzero(likeness[chosen[-1]] > covered)
        lost = (
            likeness[nearer].clip(covered[nearer, None], likeness[chosen[-1], nearer, None])
            - covered[nearer, None]
        )
        gains -= doubt[nearer] @ lost * doubt
        gains[chosen[-1]], covered[nearer] = -np.inf, likeness[chosen[-1], nearer]
    return np.concatenate([chosen, np.argsort(-gains, kind="stable")[: count - len(chosen)]]).astype(int)


def _likeness(a: Floats, b: Floats) -> Floats:
    cosines = np.maximum(a @ b.T, 0)
    return np.asarray(cosines * cosines)
