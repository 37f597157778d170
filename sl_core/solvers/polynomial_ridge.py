"""Fitting polynomials under a penalty, which is on the weights of the plain powers of x."""

from typing import Any

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import count_monomials, expansions
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomials import Polynomial, features, frame, of_plain_powers

MAX_MOVED = 2000  # the most monomials whose penalty is carried over to the moved x


def fit_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial:
    """Use the plain powers, except in a round where they would lose five digits."""
    movable = degree > 1 and count_monomials(X.shape[2], degree) <= MAX_MOVED
    if movable and (far := _far_ridge(X, y, degree, alpha)):
        return far
    fit = of_plain_powers(X, degree, least_squares(features(X, degree), y, alpha))
    for r in np.flatnonzero(_is_far(*frame(X), degree)) if movable and len(X) > 1 else []:
        if far := _far_ridge(X[[r]], y[[r]], degree, alpha):
            fit.replace([r], far.centre, far.unit, far.plane)
    return fit


def _is_far(centre: Floats, unit: Floats, degree: int) -> Any:
    """Say, for each round, whether an input is large and far from 0 for its range."""
    ratio = max(2, 1e5 ** (1 / degree))
    return (np.abs(centre) / ratio > np.maximum(unit, 1 / ratio)).any(axis=(-2, -1))


def _far_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial | None:
    """Fit inputs that are far from 0 for their range, as years are. Return None for others.

    Weights w on the plain powers are weights Pw on those of u, the moved x. Write P = LQᵀ. Then
    Qᵀw has the same norm as w, and it weights features that L makes from the powers of u.
    """
    centre, unit = frame(np.asfortranarray(X.reshape(-1, X.shape[2])))
    if not _is_far(centre, unit, degree):
        return None
    P = expansions(degree, centre[0], unit[0])
    if not np.abs(P).max() < 1e300:
        return None
    # A monomial with an input that is always 0 has weight 0. Keep rounding from giving it one.
    P[:, features(1.0 * X.any(axis=(0, 1))[None], degree)[0] == 0] = 0

    from scipy.linalg import qr

    order = np.argsort(-np.abs(P[1:]).max(axis=0))  # sorting and pivoting keep the small entries
    Q, R, pivots = qr(P[1:, order].T, pivoting=True)
    L = R.T[pivots.argsort()]
    fit = least_squares(features((X - centre) / unit, degree) @ L, y, alpha)
    b, w = fit.intercept(), Q[order.argsort()] @ fit.w[0]
    plane = Planes(np.zeros_like(fit.origin), b, fit.w @ L.T, fit.rank)
    centres, units = np.tile([[centre], [unit]], (1, len(X), 1, 1))
    return Polynomial(degree, centres, units, plane, np.append(b[0] - P[0] @ w, w))
