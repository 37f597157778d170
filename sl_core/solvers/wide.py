"""The normal equations for at least as many columns as rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import measured_from
from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, refinements
from sl_core.solvers.gram_schmidt import rounding
from sl_core.solvers.normal_equations import Equations
from sl_core.solvers.split_products import split_product


class Wide(Equations):
    """The N × N equations (XXᵀ + αI)a = y, for d ≥ N.

    w = Xᵀa solves the normal equations. It combines the rows of X, so it has the least norm.
    Dependent rows play the part that dependent columns do in `Tall`.
    """

    factor: Callable[[float], tuple[Floats, Floats]] | None = None  # a quicker `invert`, if known

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        W, smallest = self.factor(alpha) if self.factor else self.invert(alpha, self.wanted(alpha))
        y, trusted = self.y[..., None], smallest >= LEAST
        Z, a = measured_from(self.origin, self.X), W.mT @ (W @ y)
        steps = refinements(smallest[trusted])  # more than one means that a is far larger than w
        w = self._weights(Z, a)
        if steps > 1 or (steps and np.count_nonzero(trusted & self._cancels(a, w))):
            w = self._split_weights(Z, a)
        for left in reversed(range(steps)):  # and the same holds for a step with that many left
            step = W.mT @ (W @ (y - self._fitted(Z, w) - self.penalty(alpha, a)))
            a += step
            w += self._split_weights(Z, step) if left > 1 else self._weights(Z, step)
        return w[..., 0], trusted & np.isfinite(w).all(axis=(1, 2))

    def times(self, a: Floats) -> Floats:
        """Return XXᵀa from the data, for each column of a, in the first round."""
        Z = measured_from(self.origin, self.X)
        return np.asarray(self._fitted(Z, self._weights(Z, a))[0])

    def _cancels(self, a: Floats, w: Floats) -> NDArray[np.bool_]:
        """Say where Zᵀa cancels four digits, as it does for repeated rows with unequal targets."""
        return np.asarray(self.largest[..., None] * (a.mT @ a) > 1e8 * (w.mT @ w))[:, 0, 0]

    def _split_weights(self, Z: Floats, a: Floats) -> Floats:
        """Return Zᵀa with more digits. Refinement mends only the errors that change the fit."""
        return split_product(self.X, self.origin, self.mean, _column_lengths(Z), a - self.share @ a)

    def _weights(self, Z: Floats, a: Floats) -> Floats:
        """Return Zᵀa, as if Z were centred."""
        return Z.mT @ (a - self.share @ a)

    def _fitted(self, Z: Floats, w: Floats) -> Floats:
        """Return Zw, as if Z were centred."""
        return Z @ w - self.mean @ w

    def _form(self) -> None:
        rounds, N, _ = self.X.shape
        Z = measured_from(self.origin, self.X)  # if a copy, it is not kept, to leave room to solve
        self.share = np.full((1, N), self.intercept / N)  # multiplying by this takes the mean
        self.mean = self.share @ Z
        self.gram = Z @ Z.mT
        self.largest = self.gram.diagonal(0, 1, 2).max(axis=1, keepdims=True)
        self.gram -= self.share @ self.gram
        # Centring leaves an eigenvalue 0 along (1, …, 1). y has no part there, so we can raise it.
        self.gram -= self.gram @ self.share.T - self.largest[..., None] * self.share.T
        self.squares = self.largest * (1 + self.share)
        self.full_rank = np.full(rounds, N - self.intercept)

    def _measure(self, null: Floats) -> tuple[Floats, Floats]:
        """Every column must obey the dependences, however small it is."""
        Z = measured_from(self.origin, self.X)
        B, lengths = self._weights(Z, null), _column_lengths(Z)
        squares = np.vecdot(null.mT, null.mT)  # 0 for padding, and otherwise at least 1
        left = np.sqrt(np.matvec(B**2, 1 / np.maximum(squares, 1)))
        noise = rounding(lengths, (self.origin + self.mean)[:, 0], null.shape[1])
        products = self._fitted(Z, B) + self.largest[..., None] * (self.share @ null)
        return products, np.max(left / noise, axis=1, where=Z.any(axis=1), initial=0)


def _column_lengths(Z: Floats) -> Floats:
    return np.sqrt(np.einsum("...nj,...nj->...j", Z, Z))
