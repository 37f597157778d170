"""Polynomials of high degree, with Chebyshev's Tₖ(u) = cos(k arccos u) in the place of uᵏ.

Even in [−1, 1] the powers grow alike: by degree 40, floats cannot tell them apart. The Tₖ make the
same polynomials, and stay distinct.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from sl_core.blocks import row_blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import list_monomials
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomials import Polynomial


def chebyshev(u: Floats, degree: int) -> Floats:
    """Return the monomials of u, with Tₖ for each kth power."""
    powers = _powers(u.shape[-1], degree)
    U = np.ones((powers.shape[1], *u.shape[:-1]))
    for j, k in enumerate(powers):
        T = np.polynomial.chebyshev.chebvander(u[..., j], degree)
        U[k > 0] *= np.moveaxis(T, -1, 0)[k[k > 0]]
    return np.moveaxis(U, 0, -1)


def chebyshev_fit(X: Floats, y: Floats, degree: int, centre: Floats, unit: Floats) -> Polynomial:
    """Fit each round by least squares, and turn the weights of the Tₖ into those of powers."""
    series = least_squares(chebyshev((X - centre) / unit, degree)[..., 1:], y, 0)
    T = np.eye(degree + 1)  # row k holds the coefficients of Tₖ = 2uTₖ₋₁ − Tₖ₋₂
    for k in range(2, degree + 1):
        T[k] = 2 * np.roll(T[k - 1], 1) - T[k - 2]
    v = series.w @ np.prod([T[k[1:]][:, k] for k in _powers(X.shape[2], degree)], axis=0)
    plane = Planes(0 * series.origin, series.intercept() + v[:, 0], v[:, 1:], series.rank)
    fit = Polynomial(degree, centre, unit, plane)
    menders = [partial(_predict, fit.take([r]), series.take([r])) for r in range(len(X))]
    return replace(fit, menders=np.array(menders))


def _predict(fit: Polynomial, series: Planes, X: Floats, values: Floats) -> None:
    """Replace every value by that from the Tₖ, since the huge weights of the powers cancel."""
    for rows in row_blocks(len(X), series.w.size, least=4096):
        U = chebyshev((X[rows] - fit.centre[0]) / fit.unit[0], fit.degree)
        values[rows] = series.predict(U[:, 1:])[0]


def _powers(d: int, degree: int) -> Rows:
    """Return the power of each input, as a row, in each monomial."""
    names = list_monomials(d, degree)
    return np.array([[name.count(j) for name in names] for j in range(d)])
