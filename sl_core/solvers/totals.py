"""The fast path for scoring many hyperplanes on one data set, with no pass over it for each.

The residuals of a hyperplane are Av for the table A = [1, X − centre, y − level], where v holds its
height at the centre, its weights and −1. So their length is ‖Tv‖, for the T of `triangles.py`.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.planes import Planes
from sl_core.solvers.triangles import compress


class Totals:
    """A table with more rows than columns, shrunk to a triangle."""

    @np.errstate(all="ignore")
    def __init__(self, X: Floats, y: Floats) -> None:
        self.centre, self.level = X.mean(axis=0, keepdims=True), y.mean()
        (self.T,) = compress(X[None], (y - self.level)[None], self.centre[None], intercept=True)
        self.lengths = np.hypot.reduce(self.T)  # of the columns of A

    @np.errstate(all="ignore")
    def beyond(self, planes: Planes, part: Floats) -> Floats:
        """Return each sum of squared errors less a given part, or NaN unless sure of ten digits.

        Digits go if that part is nearly all of the sum, or if the terms of a residual cancel. The
        part is taken to be exact. Far from 0 it has the rounding of any sum over predictions.
        """
        moves = (self.centre - planes.origin[:, 0]) * planes.w
        heights = planes.height - self.level + moves.sum(axis=1)
        v = np.column_stack([heights, planes.w, np.full(len(part), -1)])
        residuals = np.matvec(self.T, v)
        total = np.vecdot(residuals, residuals)
        terms = np.vecdot(np.abs(v), self.lengths) + np.abs(moves).sum(axis=1) * self.lengths[0]
        noise = 100 * EPSILON * terms  # in the residuals' length
        return np.where(total - part > 1e10 * noise * np.sqrt(total), total - part, np.nan)
