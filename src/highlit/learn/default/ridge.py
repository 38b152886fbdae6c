"""Ridge regression on sparse and dense features, in time linear in the number of examples."""

import numpy as np
from scipy.sparse import csr_array

from highlit.learn.protocol import Floats, Rows

TOLERANCE, MOST_STEPS = 2e-3, 100
_UNSHARED = 0.9  # the part of a document's n-grams that the other examples say nothing about


class Ridge:
    """Solves (SSᵀ + DDᵀ + diag(noise)) α = y by conjugate gradients. The weights are Sᵀα and Dᵀα.

    Documents share few n-grams, so SSᵀ is nearly diagonal. Taken as diagonal, the system has a closed-form
    inverse, which both speeds up the exact solution and tells how each example would fare if left out.
    The first `faint` dense columns are short enough to be taken as diagonal too, which saves time.
    So does giving the `squared_norms` of the sparse rows, for a caller who has them.
    """

    def __init__(
        self, sparse: csr_array, dense: Floats, noise: Floats, faint: int = 0, norms: Floats | None = None
    ) -> None:
        self.sparse, self.dense, self.noise = sparse, dense, noise.astype(np.float32)[:, None]
        self.transposed = sparse.T
        own = squared_norms(sparse) if norms is None else norms
        own = own + np.einsum("ij,ij->i", dense[:, :faint], dense[:, :faint])
        self.diagonal, dense = self.noise + np.float32(_UNSHARED) * own[:, None], dense[:, faint:]
        self.scaled = dense / self.diagonal
        if len(dense) < dense.shape[1]:
            self.solved = np.linalg.solve(dense @ dense.T + np.diagflat(self.diagonal), dense)
        else:
            self.solved = self.scaled @ np.linalg.inv(
                np.eye(dense.shape[1], dtype=np.float32) + dense.T @ self.scaled
            )

    def solve(self, targets: Floats) -> Floats:
        """α, with one column for each column of targets."""
        residual = targets.astype(np.float32)
        alpha, direction = np.zeros_like(residual), np.zeros_like(residual)
        enough, last = TOLERANCE**2 * _dot(residual, residual), np.ones(targets.shape[1], np.float32)
        for _ in range(MOST_STEPS):
            if (_dot(residual, residual) <= enough).all():
                break
            guess = residual / self.diagonal - self.solved @ (self.scaled.T @ residual)
            size = _dot(residual, guess)
            direction, last = guess + size / last * direction, size + np.float32(1e-30)
            product = (
                self.sparse @ (self.transposed @ direction)
                + self.dense @ (self.dense.T @ direction)
                + self.noise * direction
            )
            step = size / (_dot(direction, product) + np.float32(1e-30))
            alpha += step * direction
            residual -= step * product
        return alpha

    def held_out(self, targets: Floats, alpha: Floats) -> Floats:
        """About what each example would be predicted as by a model of all the others."""
        inverse = 1 / self.diagonal - np.einsum("ij,ij->i", self.solved, self.scaled)[:, None]
        return np.asarray(targets - alpha / inverse)


def squared_norms(rows: csr_array) -> Floats:
    sums, filled = np.zeros(rows.shape[0], rows.dtype), np.diff(rows.indptr) > 0
    sums[filled] = np.add.reduceat(rows.data**2, rows.indptr[:-1][filled])
    return sums


def narrowed(rows: csr_array) -> tuple[csr_array, Rows]:
    """The rows without the columns that none of them uses, and the columns that are left."""
    seen = np.zeros(rows.shape[1], bool)
    seen[rows.indices] = True
    used, places = np.flatnonzero(seen), np.empty(rows.shape[1], rows.indices.dtype)
    places[used] = np.arange(len(used))
    return csr_array(
        (rows.data, places.take(rows.indices), rows.indptr), shape=(rows.shape[0], len(used))
    ), used


def _dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", a, b))
