"""The fast path for least squares: the normal equations, used only where they lose no digits.

Forming XᵀX squares the condition number, so `solve` also says in which rounds its answer can be
trusted. It uses up the matrix, so call it once. Every array has a first axis of rounds, one to a
data set. With an intercept, centre y.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import gram_of, measured_from
from sl_core.checks import Floats
from sl_core.solvers.cholesky import ACCURATE, USABLE, invert
from sl_core.solvers.passes import sum_over_rows


class Tall:
    """The d × d equations (XᵀX + αI)w = Xᵀy, for N > d."""

    def __init__(self, X: Floats, y: Floats, intercept: bool, origin: Floats) -> None:
        self.X, self.y, self.origin = X, y, origin
        _, N, d = X.shape
        edge, self.gram = sum_over_rows(self._products, X, y, d)
        sums, self.moment = edge[:, :1], edge[:, 1:].mT
        self.squares = self.gram.diagonal(0, 1, 2).copy()
        self.mean = sums * (intercept / N)
        self.gram -= sums.mT * self.mean
        self.constant = self.squares == 0  # such a column gets weight 0
        if np.count_nonzero(self.constant):  # unless it is only too small to square
            some = self.constant.any(axis=0)
            self.constant[:, some] &= (X[..., some] == origin[..., some]).all(axis=1)
        self.rank = d - self.constant.sum(axis=1)

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        W, smallest = invert(self.gram, alpha + self.constant, self.squares)
        w, trusted = W.mT @ (W @ self.moment), smallest >= USABLE
        if np.count_nonzero(trusted & (smallest < ACCURATE)):
            (gradient,) = sum_over_rows(partial(self._gradient, w), self.X, self.y, w.shape[1])
            w += W.mT @ (W @ (gradient - alpha * w))
        return w[..., 0], trusted

    def _products(self, X: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return [1, y]ᵀZ and ZᵀZ, for some rows Z. Taking 1 and y apart can cost half a digit."""
        Z = measured_from(self.origin, X)
        pair = np.empty((len(Z), 2, Z.shape[1]))
        pair[:, 0], pair[:, 1] = 1, y
        return pair @ Z, gram_of(Z)

    def _gradient(self, w: Floats, X: Floats, y: Floats) -> tuple[Floats]:
        """Return Zᵀ times the residuals, for some centred rows Z."""
        Z = measured_from(self.origin, X)
        residuals = y[..., None] - (Z @ w - self.mean @ w)
        return (Z.mT @ residuals - self.mean.mT * residuals.sum(axis=1, keepdims=True),)


class Wide:
    """The N × N equations (XXᵀ + αI)a = y, for d ≥ N.

    w = Xᵀa solves the normal equations. It combines the rows of X, so it has the least norm.
    """

    def __init__(self, X: Floats, y: Floats, intercept: bool, origin: Floats) -> None:
        rounds, N, _ = X.shape
        self.X, self.y, self.origin = X, y[..., None], origin
        Z = measured_from(origin, X)  # if it is a copy, it is not kept, to leave room for solving
        self.share = np.full((1, N), intercept / N)  # multiplying by this takes the mean
        self.mean = self.share @ Z
        self.gram = Z @ Z.mT
        self.largest = self.gram.diagonal(0, 1, 2).max(axis=1, keepdims=True)
        self.gram -= self.share @ self.gram
        # Centring leaves an eigenvalue 0 along (1, …, 1). y has no part there, so we can raise it.
        self.gram -= self.gram @ self.share.T - self.largest[..., None] * self.share.T
        self.rank = np.full(rounds, N - intercept)
        self.spectrum: tuple[Floats, Floats] | None = None  # eigenvalues and vectors, once known

    def invert(self, alpha: float) -> tuple[Floats, Floats]:
        """Return W such that WᵀW inverts `gram` + αI, and the bound on λ of `cholesky.py`."""
        if self.spectrum is None:  # raising that eigenvalue added 1/N of the largest square
            return invert(self.gram, alpha, self.largest * (1 + self.share))
        values, U = self.spectrum[0] + alpha, self.spectrum[1]
        return U.mT / np.sqrt(values)[..., None], values[:, 0] / values[:, -1]

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        W, smallest = self.invert(alpha)
        a, trusted = W.mT @ (W @ self.y), smallest >= USABLE
        Z = measured_from(self.origin, self.X)
        w = Z.mT @ (a - self.share @ a)
        if np.count_nonzero(trusted & (smallest < ACCURATE)):
            residuals = self.y - (Z @ w - self.mean @ w) - alpha * a
            a = W.mT @ (W @ residuals)
            w += Z.mT @ (a - self.share @ a)
        return w[..., 0], trusted
