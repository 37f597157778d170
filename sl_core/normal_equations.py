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

    def invert(self, alpha: float) -> tuple[Floats, Floats]:
        """Return W such that WᵀW is the inverse of the matrix, and a lower bound on λ."""
        return _invert(self.gram, alpha + self.constant, self.squares)

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        W, smallest = self.invert(alpha)
        w = W.mT @ (W @ self.moment)
        if ((smallest >= USABLE) & (smallest < ACCURATE)).any():
            gradient = -alpha * w
            for rows in self.blocks:
                Z = self.centred(rows)
                gradient += Z.mT @ (self.y[:, rows, None] - Z @ w)
            w += W.mT @ (W @ gradient)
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

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        W, smallest = _invert(self.gram, np.full_like(self.y, alpha), self.largest)
        a = W.mT @ (W @ self.y)
        w = self.Z.mT @ (a - self.share @ a)
        if ((smallest >= USABLE) & (smallest < ACCURATE)).any():
            residuals = self.y - (self.Z @ w - self.mean @ w) - alpha * a
            a = W.mT @ (W @ residuals)
            w += self.Z.mT @ (a - self.share @ a)
        return w[..., 0], smallest >= USABLE


def _invert(gram: Floats, penalty: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """Add the penalty to the diagonal, and return W and the bound on λ, which is 0 on failure.

    The matrix is scaled by the squares as they were before centring. Then 1 / λ is the largest
    eigenvalue of its inverse, so it is at most the root of the sum of the inverse's squares.
    """
    scale = np.sqrt(squares + penalty)
    A = gram / scale
    A /= scale.mT
    np.einsum("rii->ri", A)[:] += (penalty / scale**2)[..., 0]  # a view of the diagonal
    W = _inverse_factor(A)
    inverse = (W.mT @ W).reshape(len(W), -1)
    smallest = np.vecdot(inverse, inverse) ** -0.5
    in_range = ((scale > 1e-140) & (scale < 1e140)).all(axis=(1, 2))  # no square left the floats
    W /= scale.mT
    return W, np.where(in_range & (smallest > 0), smallest, 0)


def _inverse_factor(A: Floats) -> Floats:
    """Return L⁻¹ for the Cholesky factor, A = LLᵀ. It is not finite in a round that has none.

    Working by halves turns a large matrix into quick products, and keeps a singular round from
    stopping the others. To save memory, this may overwrite A.
    """
    n, half = A.shape[1], A.shape[1] // 2
    if n == 1:
        return 1 / np.sqrt(A)
    if n <= 16:
        with suppress(np.linalg.LinAlgError):  # Pyodide gives NaN, which serves as well
            return np.linalg.inv(np.linalg.cholesky(A))
    first, second = slice(half), slice(half, n)
    A[:, first, first] = top = _inverse_factor(A[:, first, first])
    corner = A[:, second, first] @ top.mT  # the lower left of L
    A[:, second, second] = bottom = _inverse_factor(A[:, second, second] - corner @ corner.mT)
    A[:, second, first], A[:, first, second] = bottom @ corner @ -top, 0
    return A
