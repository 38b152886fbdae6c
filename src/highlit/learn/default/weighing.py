"""How much each screening decision counts."""

import numpy as np
from scipy.sparse import csr_array

from highlit.learn.default.ridge import squared_norms
from highlit.learn.protocol import Floats, Mask

NOISE = 3.0
RELEVANT_WEIGHT = 10.0  # of all relevant examples together, against all irrelevant ones
# The relevant records that are left are unusual ones, so the unusual finds say most about them.
UNUSUAL = 0.6  # the log of a find's weight, for one standard deviation of being unlike the other finds
MOST_UNUSUAL = 2  # standard deviations, which bounds the weight of a wrong decision
LEAST_SPREAD = 0.005  # of likeness; less is chance, or rounding


def noise(truth: Mask, sparse: csr_array, dense: Floats) -> Floats:
    """The variance of each decision, which is the inverse of its weight."""
    finds = np.flatnonzero(truth)
    shares = np.full(len(truth), 1 / max(len(truth) - len(finds), 1))
    if len(finds):
        weights = np.exp(UNUSUAL * _unusual(sparse[finds], dense[finds]))
        shares[finds] = RELEVANT_WEIGHT * weights / weights.sum()
    count = max(len(finds), 1) + max(len(truth) - len(finds), 1)
    return np.asarray(NOISE * (1 + RELEVANT_WEIGHT) / (shares * count))


def _unusual(sparse: csr_array, dense: Floats) -> Floats:
    """How unlike the others each row is, in standard deviations."""
    with_all = sparse @ sparse.sum(axis=0) + dense @ dense.sum(axis=0)
    likeness = (with_all - squared_norms(sparse) - (dense**2).sum(axis=1)) / max(len(dense) - 1, 1)
    unlike = (likeness.mean() - likeness) / max(likeness.std(), LEAST_SPREAD)
    return np.asarray(np.clip(unlike, -MOST_UNUSUAL, MOST_UNUSUAL))
