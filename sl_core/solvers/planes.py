"""Fitted hyperplanes. Every array has a first axis of rounds, one to a data set."""

from typing import NamedTuple

import numpy as np

from sl_core.blocks import measured_from, product, row_blocks
from sl_core.checks import Floats
from sl_core.cores import side_by_side
from sl_core.solvers.passes import tasks, worth_sharing


class Planes(NamedTuple):
    """One function h(x) = height + wᵀ(x − origin) for each round, and the rank of its inputs."""

    origin: Floats
    height: Floats
    w: Floats
    rank: Floats

    def predict(self, X: Floats) -> Floats:
        """Take X of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""
        if X.ndim == 3 or len(self.w) > 1 or not worth_sharing(X[None], X.shape[1]):
            return self._heights(X)
        heights = np.empty((1, len(X)))
        side_by_side(lambda rows: np.copyto(heights[:, rows], self._heights(X[rows])), tasks(X))
        return heights

    def intercept(self) -> Floats:
        """Return h(0)."""
        return self.height - np.vecdot(self.origin[:, 0], self.w)

    def _heights(self, X: Floats) -> Floats:
        if X.ndim == 2 and X.dtype == np.float64 and not np.count_nonzero(self.origin):
            if len(self.w) > X.shape[1]:  # a row of ones then costs less than adding the heights
                v = np.column_stack([self.height, self.w])
                return product(v, np.vstack([np.ones(len(X)), X.T]))
            predictions = self.w @ X.T  # one product serves all the rounds
        else:
            predictions = np.empty((len(self.w), X.shape[-2]))
            for rows in row_blocks(X.shape[-2], self.w.size):
                Z = measured_from(self.origin, X[..., rows, :])
                predictions[:, rows] = (Z @ self.w[..., None])[..., 0]
        predictions += self.height[:, None]
        return predictions
