"""The directions around which unit vectors gather."""

import numpy as np
from scipy.sparse import csr_array

from highlit.text.embedding import Vectors, unit

ROUNDS = 3  # rough themes are enough, as every vector is shared among those near it


def find(vectors: Vectors, count: int) -> Vectors:
    """At most `count` themes, by spherical k-means."""
    size = len(vectors)
    themes = vectors[np.random.default_rng(0).permutation(size)[:count]]
    for _ in range(ROUNDS):
        nearest = (vectors @ themes.T).argmax(axis=1)
        members = csr_array((np.ones(size, np.float32), (nearest, np.arange(size))), (len(themes), size))
        themes = unit(members @ vectors)
    return themes


def nearness(vectors: Vectors, themes: Vectors, sharpness: float) -> Vectors:
    """For each vector, 1 for its nearest theme and less for the others."""
    cosines = vectors @ themes.T
    return np.asarray(np.exp(sharpness * (cosines - cosines.max(axis=1, keepdims=True))))
