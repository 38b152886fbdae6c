"""Coordinates in which close neighbours are far more alike than records on the same broad subject.

A linear model can only prefer a direction. In these coordinates it can prefer a small region, and reject the
one beside it. They are the principal components of a Gaussian kernel, taken from some landmark records.
"""

import numpy as np

from highlit.text.embedding import Vectors

COUNT, WIDTH = 1000, 384
BROAD, NEAR, SHARPNESS = 0.5, 1.4, 3
LEAST_VARIANCE = 0.01  # landmarks that repeat each other give axes with none, which are rounding error


def among(vectors: Vectors) -> Vectors:
    return vectors.take(np.linspace(0, len(vectors) - 1, min(len(vectors), COUNT)).round().astype(int), 0)


def likeness(vectors: Vectors, landmarks: Vectors) -> Vectors:
    cosines = vectors @ landmarks.T
    return np.asarray(BROAD * cosines + NEAR * np.exp(SHARPNESS * (cosines - 1)))


def axes(landmarks: Vectors) -> Vectors:
    """They take `likeness` to coordinates whose products are about that likeness. The strongest is last."""
    variances, directions = np.linalg.eigh(likeness(landmarks, landmarks))
    return np.ascontiguousarray((directions / np.sqrt(variances.clip(LEAST_VARIANCE))).T[-WIDTH:])
