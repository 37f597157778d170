"""Fitting polynomials under a penalty, which is on the weights of the plain powers of x."""

from typing import Any

import numpy as np

from sl_core.blocks import gram_of
from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, invert
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import count_monomials, expansions, monomials
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomial_decimals import MAX_RANK, decimal_ridge
from sl_core.solvers.polynomials import Polynomial, features, frame, of_plain_powers

MAX_MOVED = 2000  # the most monomials whose penalty is carried over to the moved x


def fit_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial:
    """Use the plain powers, except in a round where they would lose five digits."""
    if degree > 1 and (far := _far_ridge(X, y, degree, alpha)):
        return far
    fit = of_plain_powers(X, degree, least_squares(features(X, degree), y, alpha))
    if degree > 1 and len(X) > 1:
        for r in np.flatnonzero(_loses(5, *frame(X), degree)):
            if far := _far_ridge(X[[r]], y[[r]], degree, alpha):
                fit.replace([r], far)
    return fit


def _loses(digits: int, centre: Floats, unit: Floats, degree: int) -> Any:
    """Say, for each round, whether an input is so far from 0 that its powers lose these digits."""
    ratio = max(2, 10 ** (digits / degree))
    return (np.abs(centre) / ratio > np.maximum(unit, 1 / ratio)).any(axis=(-2, -1))


def _far_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial | None:
    """Fit inputs that are far from 0 for their range, as years are, or leave it to plain powers."""
    rounds, _, d = X.shape
    centre, unit = frame(np.asfortranarray(X.reshape(-1, d)))
    in_range = (np.abs(centre) + unit).max() < 1e300 ** (1 / degree)
    if not (in_range and _loses(5, centre, unit, degree)):
        return None
    worth_decimals = rounds == 1 and _loses(7, centre, unit, degree)  # they are slow
    if count_monomials(d, degree) <= MAX_MOVED:
        U = monomials((X - centre) / unit, degree)
        if (d == 1 and not worth_decimals) or _independent(U):
            return _moved_ridge(U[..., 1:], y, degree, alpha, centre, unit)
    if not worth_decimals:
        return None
    fit = decimal_ridge(X[0], y[0], degree, alpha)
    if not fit and _loses(11, centre, unit, degree):
        raise ValueError(
            f"Column {(np.abs(centre) / unit).argmax()} of X is so far from 0, for its range, that "
            f"floats cannot fit its powers up to {degree} under a penalty. More digits are used "
            f"for at most {MAX_RANK} independent terms. Rescale X, for example with "
            "StandardScaler, or lower the degree."
        )
    return fit


@np.errstate(all="ignore")
def _independent(U: Floats) -> bool:
    """Say whether the columns are plainly independent in every round."""
    if U.shape[1] < U.shape[2]:
        return False
    gram = gram_of(U)
    return bool((invert(gram, 0, gram.diagonal(0, 1, 2).copy())[1] >= LEAST).all())


def _moved_ridge(
    U: Floats, y: Floats, degree: int, alpha: float, centre: Floats, unit: Floats
) -> Polynomial:
    """Fit U, the powers of the moved x. It is safe for one input, or independent columns.

    Weights w on the plain powers are weights Pw on U. Write P = LQᵀ. Then Qᵀw has the same norm as
    w, and it weights the features UL.
    """
    from scipy.linalg import qr

    P = expansions(degree, centre[0], unit[0])
    order = np.argsort(-np.abs(P[1:]).max(axis=0))  # sorting and pivoting keep the small entries
    Q, R, pivots = qr(P[1:, order].T, pivoting=True)
    L = R.T[pivots.argsort()]
    fit = least_squares(U @ L, y, alpha)
    b, w = fit.intercept(), Q[order.argsort()] @ fit.w[0]
    plane = Planes(np.zeros_like(fit.origin), b, fit.w @ L.T, fit.rank)
    centres, units = np.tile([[centre], [unit]], (1, len(U), 1, 1))
    return Polynomial(degree, centres, units, plane, np.append(b[0] - P[0] @ w, w))
