"""The normal equations for more rows than columns."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, gram_of, measured_from
from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, USABLE, refinements
from sl_core.solvers.gram_schmidt import EPSILON, rounding
from sl_core.solvers.normal_equations import Equations
from sl_core.solvers.passes import sum_over_rows
from sl_core.solvers.planes import Planes
from sl_core.solvers.split_products import split_product


class Tall(Equations):
    """The d × d equations (XᵀX + αI)w = Xᵀy, for N > d."""

    def solve(self, alpha: float) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the weights, and the rounds in which they can be trusted."""
        W, smallest = self.invert(alpha, self.wanted(alpha))
        w, trusted = W.mT @ (W @ self.moment), smallest >= LEAST
        split = alpha > 0 and self._needs_digits(W, w, trusted & (smallest < USABLE))
        for _ in range(refinements(smallest[trusted])):
            w += W.mT @ (W @ (self._split_downhill if split else self.downhill)(w, alpha))
        if split:
            trusted &= np.isfinite(w).all(axis=(1, 2))
        if self.known:
            self.known.settle(w[..., 0])
        return w[..., 0], trusted

    def downhill(self, w: Floats, alpha: Floats | float) -> Floats:
        """Return Xᵀy − (XᵀX + αI)w from the data, for each column of w."""
        gradient, _ = sum_over_rows(partial(self._gradient, w), self.X, self.y, max(w.shape[1:]))
        return gradient - self.penalty(alpha, w)

    def _needs_digits(self, W: Floats, w: Floats, doubtful: NDArray[np.bool_]) -> bool:
        """Say whether the penalty may hide a dependence in one of the doubtful rounds.

        Along it, refinement would divide the rounding in Xᵀ times the residuals by α. For a large
        X more digits are dear, so there we first see whether that rounding matters.
        """
        if not np.count_nonzero(doubtful & ~self.known.complete if self.known else doubtful):
            return False
        return not (len(W) == 1 and self.X.size > BLOCK and self._steady(W[0], w[0, :, 0]))

    def _split_downhill(self, w: Floats, alpha: float) -> Floats:
        """Do as `downhill` does, with more digits."""
        plane = Planes(self.origin, -(self.mean @ w)[:, 0, 0], w[..., 0], self.full_rank)
        residuals = (self.y - plane.predict(self.X))[..., None]
        gradient = split_product(self.X, self.origin, self.mean, np.sqrt(self.squares), residuals)
        return gradient - self.penalty(alpha, w)

    def _steady(self, W: Floats, w: Floats) -> bool:
        """Say whether refinement leaves about eleven digits, even along a hidden dependence.

        It cannot mend the rounding in Xᵀ times the residuals, which the inverse then magnifies.
        That must be small beside the weights, and beside the columns' parts in a prediction.
        """
        (y,), lengths = self.y, np.sqrt(self.squares[0])
        residual = np.sqrt(abs(y @ y - w @ self.moment[0, :, 0]) / len(y))  # at least the typical
        errors = EPSILON * residual * np.linalg.norm(W.T @ W * lengths, axis=1)
        return all((errors * s).max() < 1e-11 * np.abs(w * s).max() for s in (1, lengths))

    def _form(self) -> None:
        X, (_, N, d) = self.X, self.X.shape
        edge, self.gram = sum_over_rows(self._products, X, self.y, d)
        sums, self.moment = edge[:, :1], edge[:, 1:].mT
        self.constant = self.gram.diagonal(0, 1, 2) == 0  # such a column gets weight 0
        if np.count_nonzero(self.constant):  # unless it is only too small to square
            some = self.constant.any(axis=0)
            self.constant[:, some] &= (X[..., some] == self.origin[..., some]).all(axis=1)
            np.einsum("rii->ri", self.gram)[:] += self.constant
        self.squares = self.gram.diagonal(0, 1, 2).copy()
        self.mean = sums * (self.intercept / N)
        self.gram -= sums.mT * self.mean
        self.full_rank = d - self.constant.sum(axis=1)

    def _products(self, X: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return [1, y]ᵀZ and ZᵀZ, for some rows Z. Taking 1 and y apart can cost half a digit."""
        Z = measured_from(self.origin, X)
        pair = np.empty((len(Z), 2, Z.shape[1]))
        pair[:, 0], pair[:, 1] = 1, y
        return pair @ Z, gram_of(Z)

    def _gradient(self, w: Floats, X: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return Zᵀ times the residuals, and their squares, for some centred rows Z."""
        Z = measured_from(self.origin, X)
        residuals = w.mT @ Z.mT  # a row for each column of w, and negated
        residuals -= w.mT @ self.mean.mT + y[:, None]
        gradient = residuals.sum(axis=2, keepdims=True) * self.mean - residuals @ Z
        return gradient.mT, np.vecdot(residuals, residuals)

    def _measure(self, null: Floats) -> tuple[Floats, Floats]:
        (_, N, d), zeros = self.X.shape, np.broadcast_to(0.0, self.y.shape)
        products, left = sum_over_rows(partial(self._gradient, null), self.X, zeros, d)
        noise = rounding(np.sqrt(self.gram.diagonal(0, 1, 2)), (self.origin + self.mean)[:, 0], N)
        ratios = left / np.vecmat(noise**2, null**2)
        return -products, np.sqrt(ratios.max(axis=1, where=null.any(axis=1), initial=0))
