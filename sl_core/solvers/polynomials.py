"""Fitted polynomials. Every array has a first axis of rounds, one to a data set."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sl_core.blocks import measured_from, row_blocks
from sl_core.checks import Floats
from sl_core.solvers.monomials import monomials, substitute
from sl_core.solvers.planes import Planes


@dataclass
class Polynomial:
    """For each round, a hyperplane in the monomials of (x − centre) / unit."""

    degree: int
    centre: Floats
    unit: Floats
    plane: Planes
    plain: Floats | None = None  # `coefficients`, if the fit knows them more exactly

    def predict(self, X: Floats) -> Floats:
        """Take X of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""
        centre, unit, (rounds, terms) = self.centre, self.unit, self.plane.w.shape
        common = self._in_common_frame() if X.ndim == 2 and rounds > 1 else np.False_
        if common.all():
            centre, unit = centre[0], unit[0]  # so the rounds share their features
        elif (predictions := self._horner(X)) is not None:
            return predictions
        elif np.count_nonzero(common) > rounds / 2:
            predictions = np.empty((rounds, len(X)))
            for some in common, ~common:
                predictions[some] = self.take(some).predict(X)
            return predictions
        parts = [
            self.plane.predict(self._terms(measured_from(centre, X[..., rows, :]) / unit))
            for rows in row_blocks(X.shape[-2], len(centre) * terms // 4)
        ]
        return np.hstack(parts) if len(parts) > 1 else parts[0]

    def _terms(self, u: Floats) -> Floats:
        return features(u, self.degree)

    def _weights_of_powers(self) -> Floats:
        """Return the first round's weights for the monomials of u, the constant first."""
        return np.append(self.plane.intercept()[0], self.plane.w[0] if self.degree else [])

    def _in_common_frame(self) -> Any:
        """Say which rounds have the same centre and unit as the round of largest unit."""
        r = self.unit.sum(axis=(1, 2)).argmax()
        return ((self.centre == self.centre[r]) & (self.unit == self.unit[r])).all(axis=(1, 2))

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
        if self.plain is not None:
            return self.plain
        v = self._weights_of_powers()
        return substitute(v, self.degree, self.centre[0, 0], self.unit[0, 0])

    def take(self, rounds: Any) -> Polynomial:
        """Return the fits of some rounds."""
        centre, unit = self.centre[rounds], self.unit[rounds]
        return type(self)(self.degree, centre, unit, self.plane.take(rounds))


def of_plain_powers(X: Floats, degree: int, plane: Planes, unit: float = 1) -> Polynomial:
    """Return the polynomials whose plain powers of x / unit have the given weights."""
    return Polynomial(degree, np.zeros_like(X[:, :1]), np.full(X[:, :1].shape, 1.0 * unit), plane)


def frame(X: Floats) -> tuple[Floats, Floats]:
    """Return the centre and the unit that move each column into [−1, 1]."""
    low, high = X.min(axis=-2, keepdims=True), X.max(axis=-2, keepdims=True)
    return low / 2 + high / 2, np.where(high > low, high / 2 - low / 2, 1.0)


def features(X: Floats, degree: int) -> Floats:
    """Return the monomials after the constant, for which the intercept stands, if there are any."""
    return monomials(X, degree)[..., min(degree, 1) :]
