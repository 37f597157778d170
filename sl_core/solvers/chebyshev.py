"""Polynomials of high degree in several inputs, with Tₖ(u) = cos(k arccos u) in the place of uᵏ.

Chebyshev's Tₖ stay distinct on [−1, 1], where the powers grow alike. With several inputs, their
products are more distinct than those of Newton's basis would be.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import check_powers, powers_in_monomials, products_of_columns
from sl_core.solvers.polynomials import Polynomial


class Chebyshev(Polynomial):
    """For each round, a hyperplane in the products of the Tₖ of u = (x − centre) / unit."""

    def _terms(self, u: Floats) -> Floats:
        return _features(u, self.degree)

    def _weights_of_powers(self) -> Floats:
        T = np.eye(self.degree + 1)
        for k in range(2, len(T)):  # row k holds the coefficients of Tₖ = 2uTₖ₋₁ − Tₖ₋₂
            T[k] = 2 * np.roll(T[k - 1], 1) - T[k - 2]
        tables = np.array([T] * self.centre.shape[2])
        return super()._weights_of_powers() @ products_of_columns(tables)

    def _horner(self, X: Floats) -> None:
        """That fast path is for powers only."""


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
