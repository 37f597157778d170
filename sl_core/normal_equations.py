"""The fast path for least squares: the normal equations, used only where they lose no digits.

Forming XᵀX squares the condition number. So we scale it to a diagonal of at most 1 and look at
its smallest eigenvalue λ: the relative error in w is about 1e-16 / λ. Above `ACCURATE` that is
rounding level. Above `USABLE`, solving once more for the residuals brings it there. Below, the
answer is marked as not to be trusted. Every array has a first axis of rounds, one to a data set.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import measured_from, row_blocks
from sl_core.checks import Floats

ACCURATE = 0.02
USABLE = 1e-8


class Tall:
    """The d × d equations (XᵀX + αI)w = Xᵀy, for N > d. With an intercept, centre y."""

    def __init__(self, X: Floats, y: Floats, intercept: bool, origin: Floats) -> None:
        self.X, self.y, self.origin = X, y, origin
        rounds, N, d = X.shape
        self.blocks = list(row_blocks(N, d, least=8 * d))
        self.gram, sums = np.zeros((rounds, d, d)), np.zeros((rounds, 2, d))
        for rows in self.blocks:
            Z, targets = measured_from(origin, X[:, rows]), y[:, None, rows]
            self.gram += Z.mT @ Z
            sums[:, :1] += np.ones(Z.shape[1])[None] @ Z
            sums[:, 1:] += targets @ Z
        self.mean, self.moment = sums[:, :1] * (intercept / N), sums[:, 1:].mT
        self.squares = self.gram.diagonal(axis1=1, axis2=2)[..., None].copy()
        self.gram -= N * self.mean.mT * self.mean
        self.constant = (self.squares == 0) & (self.moment == 0)  # such a column gets weight 0
        self.rank = d - self.constant.sum(axis=(1, 2))

    def system(self, alpha: float) -> tuple[Floats, Floats, Floats]:
        """Return the scaled matrix, its scales, and a lower bound on its eigenvalues."""
        return _scaled(self.gram, alpha + self.constant, self.squares)

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        A, scale, smallest = self.system(alpha)
        w = np.linalg.solve(A, self.moment / scale) / scale
        if ((smallest >= USABLE) & (smallest < ACCURATE)).any():
            gradient = -alpha * w
            for rows in self.blocks:
                Z = self.centred(rows)
                gradient += Z.mT @ (self.y[:, rows, None] - Z @ w)
            w += np.linalg.solve(A, gradient / scale) / scale
        return w[..., 0], smallest >= USABLE

    def centred(self, rows: slice) -> Floats:
        """Return some rows of X, less the mean."""
        return measured_from(self.origin, self.X[:, rows]) - self.mean


class Wide:
    """The N × N equations (XXᵀ + αI)a = y, for d ≥ N. With an intercept, centre y.

    w = Xᵀa solves the normal equations. It combines the rows of X, so it has the least norm.
    """

    def __init__(self, X: Floats, y: Floats, intercept: bool, origin: Floats) -> None:
        rounds, N, _ = X.shape
        self.Z, self.y = measured_from(origin, X), y[..., None]
        self.share = np.full((1, N), intercept / N)  # multiplying by this takes the mean
        self.mean = self.share @ self.Z
        self.gram = self.Z @ self.Z.mT
        self.largest = self.gram.max(axis=(1, 2), keepdims=True)
        self.gram -= self.share @ self.gram
        self.gram -= self.gram @ self.share.T
        # Centring leaves an eigenvalue 0 along (1, …, 1). y has no part there, so we can raise it.
        self.gram += self.largest * self.share
        self.rank = np.full(rounds, N - intercept)

    def system(self, alpha: float) -> tuple[Floats, Floats, Floats]:
        """Return the scaled matrix, its scales, and a lower bound on its eigenvalues."""
        return _scaled(self.gram, np.full_like(self.y, alpha), self.largest)

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        A, scale, smallest = self.system(alpha)
        a = np.linalg.solve(A, self.y / scale) / scale
        w = self.Z.mT @ (a - self.share @ a)
        if ((smallest >= USABLE) & (smallest < ACCURATE)).any():
            residuals = self.y - (self.Z @ w - self.mean @ w) - alpha * a
            a = np.linalg.solve(A, residuals / scale) / scale
            w += self.Z.mT @ (a - self.share @ a)
        return w[..., 0], smallest >= USABLE


def _scaled(gram: Floats, penalty: Floats, squares: Floats) -> tuple[Floats, Floats, Floats]:
    """Add the penalty to the diagonal and scale by the squares, as they were before centring."""
    scale, n = np.sqrt(squares + penalty), gram.shape[1]
    A = gram / scale
    A /= scale.mT
    diagonal = np.einsum("rii->ri", A)  # a view: writing to it writes to A
    diagonal += (penalty / scale**2)[..., 0]
    in_range = ((scale > 1e-140) & (scale < 1e140)).all(axis=(1, 2))  # no square left the floats
    A[~in_range] = 0
    smallest = _smallest_eigenvalue(A)
    if (smallest < USABLE).any():
        A[smallest < USABLE] = np.eye(n)  # keeps a singular round from stopping the others
    return A, scale, smallest


def _smallest_eigenvalue(A: Floats) -> Floats:
    """Return a lower bound. A − λI has a Cholesky factor only if every eigenvalue exceeds λ."""
    for bound in (ACCURATE, (ACCURATE * USABLE) ** 0.5):
        lowered = A.copy()
        np.einsum("rii->ri", lowered)[:] -= bound
        with suppress(np.linalg.LinAlgError):
            if not np.isnan(np.linalg.cholesky(lowered)[:, -1, -1]).any():  # Pyodide does not raise
                return np.full(len(A), bound)
    return np.linalg.eigvalsh(A)[:, 0].astype(np.float64)
