"""Fitting polynomials to a stack of data sets: X of shape (rounds, N, d), y of (rounds, N)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sl_core.blocks import measured_from, row_blocks
from sl_core.checks import Floats
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import count_monomials, monomials, substitute
from sl_core.solvers.planes import Planes


@dataclass
class Polynomial:
    """For each round, a hyperplane in the monomials of (x − centre) / unit."""

    degree: int
    centre: Floats
    unit: Floats
    plane: Planes

    def predict(self, X: Floats) -> Floats:
        """Take X of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""
        if (predictions := self._horner(X)) is not None:
            return predictions
        predictions = np.empty((len(self.centre), X.shape[-2]))
        for rows in row_blocks(X.shape[-2], self.plane.w.size // 4):
            Z = _features(measured_from(self.centre, X[..., rows, :]) / self.unit, self.degree)
            predictions[:, rows] = self.plane.predict(Z)
        return predictions

    def _horner(self, X: Floats) -> Floats | None:
        """The fast path for one input and no offsets: b + u(w₁ + u(w₂ + …)) needs no powers."""
        if X.shape[-1] > 1 or np.count_nonzero(self.plane.origin):
            return None
        u = X[..., 0] - self.centre[:, 0]
        u /= self.unit[:, 0]
        if not max(-u.min(), u.max()) < 1e300 ** (1 / (self.degree + 1)):
            return None  # the plain method refuses a power that overflows
        values = np.zeros_like(u)
        for w in self.plane.w.T[::-1, :, None]:
            values += w
            values *= u
        values += self.plane.height[:, None]
        return values

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def coefficients(self) -> Floats:
        """The first round's weights for the plain monomials of x, the constant first."""
        v = np.append(self.plane.intercept()[0], self.plane.w[0] if self.degree else [])
        return substitute(v, self.degree, self.centre[0, 0], self.unit[0, 0])


def fit_polynomial(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial:
    """Return the best polynomial for each data set.

    Far from 0 the powers of x are nearly parallel, so we move x into [−1, 1] first. That changes
    the weights and not the best polynomial, unless their norm has a say: under a penalty, or
    where many polynomials fit equally well. Then we use the plain powers.
    """
    _, N, d = X.shape
    count = count_monomials(d, degree, N)
    if alpha > 0 or degree <= 1:
        return _plain(X, degree, least_squares(_features(X, degree), y, alpha))
    X = np.ascontiguousarray(X.mT).mT  # what follows is quicker with each column in one piece
    low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    in_range = np.maximum(-low, high).max(axis=(1, 2)) < 1e300 ** (1 / degree)
    tried = None
    if count > N and in_range.all():  # every round has ties, and no fit is better than exact
        tried = plain, misfit = _least_norm(X, y, degree)
        if (misfit <= 0).all():
            return _plain(X, degree, plain)

    centre, unit = low / 2 + high / 2, np.where(high > low, high / 2 - low / 2, 1.0)
    plane = least_squares(_features((X - centre) / unit, degree), y, 0)
    moved = Polynomial(degree, centre, unit, plane)
    (tied,) = ((plane.rank < count - 1) & in_range).nonzero()
    if len(tied):
        plain, misfit = tried or _least_norm(X[tied], y[tied], degree)
        as_good = misfit <= _misfit(moved, X, y)[tied]
        chosen = tied[as_good]
        centre[chosen], unit[chosen] = 0, 1
        for ours, theirs in zip(plane, plain, strict=True):
            ours[chosen] = theirs[as_good]
    return moved


def _plain(X: Floats, degree: int, plane: Planes) -> Polynomial:
    return Polynomial(degree, np.zeros_like(X[:, :1]), np.ones_like(X[:, :1]), plane)


def _features(X: Floats, degree: int) -> Floats:
    """Return the monomials after the constant, for which the intercept stands, if there are any."""
    return monomials(X, degree)[..., min(degree, 1) :]


def _least_norm(X: Floats, y: Floats, degree: int) -> tuple[Planes, Floats]:
    """Fit the plain powers. Return that fit, and its misfit less an allowance for rounding.

    The least norm only breaks ties. It must not cost the fit, as it would where rounding has made
    the plain powers dependent.
    """
    Z = _features(X, degree)
    plane, rounding = least_squares(Z, y, 0), 1e4 * EPSILON * np.abs(y).max(axis=1)
    return plane, _misfit(plane, Z, y) - 1e-7 * np.ptp(y, axis=1) - rounding


def _misfit(fit: Polynomial | Planes, X: Floats, y: Floats) -> Floats:
    """Return the root mean squared residual of each round."""
    return np.hypot.reduce(fit.predict(X) - y, axis=1, initial=0) / y.shape[1] ** 0.5
