"""Fitted hyperplanes. Every array has a first axis of rounds, one to a data set."""

from typing import Any, NamedTuple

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
        if X.ndim == 2 and len(self.w) > min(X.shape[1], 16):
            return self._all_rounds(X)
        if X.ndim == 3 or len(self.w) > 1 or not worth_sharing(X[None], X.shape[1]):
            return self._heights(X)
        heights = np.empty((1, len(X)))
        side_by_side(lambda rows: np.copyto(heights[:, rows], self._heights(X[rows])), tasks(X))
        return heights

    def intercept(self) -> Floats:
        """Return h(0)."""
        return self.height - np.vecdot(self.origin[:, 0], self.w)

    def take(self, rounds: Any) -> Planes:
        """Return the fits of some rounds."""
        return Planes(*(part[rounds] for part in self))

    def replace(self, rounds: Any, others: Planes) -> None:
        """Put other fits in the place of some rounds."""
        for ours, theirs in zip(self, others, strict=True):
            ours[rounds] = theirs

    def _heights(self, X: Floats) -> Floats:
        if X.ndim == 2 and X.dtype == np.float64 and not np.count_nonzero(self.origin):
            predictions = self.w @ X.T
        else:
            predictions = np.empty((len(self.w), X.shape[-2]))
            for rows in row_blocks(X.shape[-2], self.w.size):
                Z = measured_from(self.origin, X[..., rows, :])
                predictions[:, rows] = (Z @ self.w[..., None])[..., 0]
        predictions += self.height[:, None]
        return predictions

    def _all_rounds(self, X: Floats) -> Floats:
        """Measure from the first round's origin, so that one product serves all the rounds.

        A round whose height changes a hundredfold on the way would lose digits, and is done again.
        """
        moves = (self.origin[0] - self.origin)[:, 0] * self.w
        v = np.column_stack([self.height + moves.sum(axis=1), self.w])
        Z = np.ones((v.shape[1], len(X)))
        np.subtract(X.T, self.origin[0].T, out=Z[1:])
        predictions = product(v, Z, out=np.empty((len(v), len(X))))
        if (far := np.abs(moves).sum(axis=1) / 100 > np.abs(self.height)).any():
            predictions[far] = self.take(far)._heights(X)
        return predictions
