"""Minimise ‖y − b − Xw‖² + α‖w‖², for a whole stack of data sets at once.

X has shape (rounds, N, d) and y has shape (rounds, N). A single fit is a stack of one.
`orthogonal.py` holds the method. The other solvers that this file imports are fast paths.
"""

from typing import Any

import numpy as np

from sl_core.blocks import choose_origin
from sl_core.checks import Floats, check_finite
from sl_core.solvers.factors import Factors
from sl_core.solvers.lopsided import lopsided_fit
from sl_core.solvers.one_hot import one_hot_fit
from sl_core.solvers.orthogonal import orthogonal_fit
from sl_core.solvers.planes import Planes
from sl_core.solvers.small import small_fits
from sl_core.solvers.tall import Tall
from sl_core.solvers.wide import Wide


def least_squares(X: Floats, y: Floats, alpha: float, intercept: bool = True) -> Planes:
    """Return the best hyperplanes. Where several tie, return the one of least ‖w‖."""
    if intercept and alpha == 0 and (plane := one_hot_fit(X, y)):
        return plane
    if intercept and (fits := small_fits(X, y, [alpha])):
        return fits.plane(0)
    return LeastSquares(X, y, intercept).solve(alpha)


@np.errstate(all="ignore")
def quick_fit(X: Floats, y: Floats, alpha: float) -> tuple[Planes, Floats, Any]:
    """Use only the normal equations. Also return the λ of `cholesky.py`, and where they succeed."""
    if fits := small_fits(X, y, [alpha]):
        return fits.plane(0), np.array([fits.smallest]), np.array([True])
    problem = LeastSquares(X, y)
    equations = problem.equations
    w, trusted = equations.solve(alpha)
    w[~trusted], mean = 0, np.where(trusted[:, None], equations.mean[:, 0], 0)
    smallest = np.where(trusted, np.fmax(equations.smallest, 0), 0)
    return problem.planes(w, mean, equations.rank()), smallest, trusted


class LeastSquares:
    """A least-squares problem, prepared so that α can be chosen before it is solved, once."""

    factors: Factors | None = None  # if choosing α has needed them

    @np.errstate(all="ignore")  # a square that overflows is noticed, and sent to the other method
    def __init__(self, X: Floats, y: Floats, intercept: bool = True) -> None:
        _, N, d = X.shape
        self.X, self.y, self.intercept = X, y, intercept
        self.origin = choose_origin(X) if intercept else np.zeros((len(X), 1, d))
        self.z, self.level, self.unit = _standardise(y, intercept)
        self.equations = (Tall if d < N else Wide)(X, self.z, intercept, self.origin)
        check_finite(X[0], self.equations.gram[0].diagonal())

    @np.errstate(all="ignore")
    def solve(self, alpha: float) -> Planes:
        """Return what `least_squares` does."""
        w, trusted = self.equations.solve(alpha)
        if isinstance(self.equations, Wide) and trusted.tolist() == [False]:
            w[0], trusted[0] = lopsided_fit(self.equations, alpha)
        mean, rank = self.equations.mean[:, 0], self.equations.rank()
        # Independent columns with no penalty are better left to back substitution.
        if self.factors and not trusted[0] and (alpha or self.factors.rank < w.size):
            w[:], mean[:], rank[:] = self.factors.fit(alpha)
        elif np.count_nonzero(~trusted):
            rest = ~trusted if trusted.any() else slice(None)  # a slice makes no copy of X
            w[rest], mean[rest], rank[rest] = orthogonal_fit(
                self.X[rest], self.z[rest], alpha, self.intercept, self.origin[rest]
            )
        return self.planes(w, mean, rank)

    def planes(self, w: Floats, mean: Floats, rank: Floats) -> Planes:
        """Turn the weights for z, and the mean of X − origin, into hyperplanes for y."""
        w *= self.unit
        height = self.level - np.vecdot(mean, w)
        if np.count_nonzero(~np.isfinite(height)):
            raise ValueError("The weights are too large for a float. Rescale X or y towards 1.")
        return Planes(self.origin, height, w, rank)


def _standardise(y: Floats, intercept: bool) -> tuple[Floats, Floats, Floats]:
    """Write y as level + unit × z, and return all three. The unit, a power of 2, rounds nothing."""
    first = y[:, :1] if intercept else 0.0
    z = y - first
    unit = np.ldexp(0.5, np.frexp(np.abs(z).max(axis=1, keepdims=True))[1])
    z /= unit
    mean = z.sum(axis=1, keepdims=True) * (intercept / y.shape[1])
    z -= mean
    return z, (first + unit * mean)[:, 0], unit
