"""Learn from the pool: the direction that best tells apart the documents as a model now sorts them."""

from dataclasses import replace

import numpy as np

from highlit.learn.default.calibration import softmax
from highlit.learn.default.linear import Linear, Points, spread

ROUNDS, BOLDNESS, NOISE = 3, 5, 3


class SelfTraining:
    def __init__(self, pool: Points) -> None:
        self.pool, vectors = pool, pool.dense
        self._inverse = np.linalg.inv(
            vectors.T @ vectors + NOISE * np.eye(vectors.shape[1], dtype=np.float32)
        )

    def __call__(self, model: Linear, share: float) -> Linear:
        """Each round is mixed with the first model, so errors cannot build up. Mean scores stay the same."""
        first = model(self.pool)
        size, classes = spread(first), len(model.bias)
        taught = model
        for _ in range(ROUNDS):
            guesses = softmax(BOLDNESS * classes**0.5 / size * taught(self.pool))
            dense = self._inverse @ (self.pool.dense.T @ (guesses - guesses.mean(axis=0)))
            # Each class keeps its spread, or those that are seldom guessed would fade with every round.
            dense *= first.std(axis=0) / (self.pool.dense @ dense).std(axis=0).clip(1e-6)
            own = replace(Linear.zero(self.pool, classes), dense=dense).standard(self.pool) * size
            taught = model * (1 - share) + own.shifted(first.mean(axis=0)) * share
        return taught
