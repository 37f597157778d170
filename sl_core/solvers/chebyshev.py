"""Polynomials of high degree in several inputs, with Tₖ(u) = cos(k arccos u) in the place of uᵏ.

Chebyshev's Tₖ stay distinct on [−1, 1], where the powers grow alike. With several inputs, their
products are more distinct than those of Newton's basis would be.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import (
    check_powers,
    powers_in_monomials,
    products_of_columns,
    substitute,
)
from sl_core.solvers.planes import Planes


@dataclass
class Chebyshev:
    """A `Fit` that is a hyperplane in the products of the Tₖ of (x − centre) / unit."""

    degree: int
    centre: Floats
    unit: Floats
    plane: Planes

    def predict(self, X: Floats) -> Floats:
        """See `Fit`."""
        parts = (X[..., rows, :] for rows in row_blocks(X.shape[-2], self.plane.w.size // 4))
        tables = (_features((part - self.centre) / self.unit, self.degree) for part in parts)
        return np.hstack([self.plane.predict(U) for U in tables])

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def coefficients(self) -> Floats:
        """Turn the weights of the Tₖ into those of the powers of u, and then of x."""
        T, centre = np.eye(self.degree + 1), self.centre[0, 0]
        for k in range(2, len(T)):  # row k holds the coefficients of Tₖ = 2uTₖ₋₁ − Tₖ₋₂
            T[k] = 2 * np.roll(T[k - 1], 1) - T[k - 2]
        v = np.append(self.plane.intercept()[0], self.plane.w[0])
        powers = v @ products_of_columns(np.array([T] * len(centre)))
        return substitute(powers, self.degree, centre, self.unit[0, 0])

    def take(self, rounds: Any) -> Chebyshev:
        """See `Fit`."""
        centre, unit = self.centre[rounds], self.unit[rounds]
        return Chebyshev(self.degree, centre, unit, self.plane.take(rounds))


def chebyshev_fit(
    X: Floats, y: Floats, degree: int, centre: Floats, unit: Floats
) -> tuple[Chebyshev, Floats]:
    """Fit each round by least squares. Also return the ranks."""
    plane = least_squares(_features((X - centre) / unit, degree), y, 0)
    return Chebyshev(degree, centre, unit, plane), plane.rank


@np.errstate(over="ignore", invalid="ignore")
def _features(u: Floats, degree: int) -> Floats:
    """Return the monomials of u after the constant, with Tₖ for each kth power."""
    T, d = np.polynomial.chebyshev.chebvander(u, degree), u.shape[-1]
    check_powers(T, u, degree)
    return np.asarray(T[..., range(d), powers_in_monomials(d, degree)[1:]].prod(axis=-1))
