"""Fitting polynomials under a penalty, which is on the weights of the plain powers of x."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.averages import norm
from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST
from sl_core.solvers.gram_schmidt import factorise
from sl_core.solvers.least_squares import LeastSquares, least_squares
from sl_core.solvers.monomials import count_monomials, expansions
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomials import Polynomial, features, frame, of_plain_powers
from sl_core.solvers.triangles import compress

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
    U, (L, Q) = features((X - centre) / unit, degree), _lower_factors(P[1:])
    rounds, _, terms = U.shape
    b, a = np.full(rounds, np.nan), np.empty((rounds, terms))  # a is Qᵀw
    checked = rounds == 1 or X.shape[2] > 1  # with one input, only the plain weights would gain
    for r in np.flatnonzero(~_independent(U, y)) if checked else []:
        b[r], a[r] = _dependent_fit(U[r], y[r], L, alpha)
    if (waiting := np.isnan(b)).any():
        rest = slice(None) if waiting.all() else waiting  # a slice makes no copy
        fit = least_squares(U[rest] @ L, y[rest], alpha)
        b[rest], a[rest] = fit.intercept(), fit.w
    plane, w = Planes(np.zeros((rounds, 1, terms)), b, a @ L.T, np.full(rounds, terms)), Q @ a[0]
    centres, units = np.tile([[centre], [unit]], (1, rounds, 1, 1))
    return Polynomial(degree, centres, units, plane, np.append(b[0] - P[0] @ w, w))


@np.errstate(all="ignore")
def _independent(U: Floats, y: Floats) -> NDArray[np.bool_]:
    """Say in which rounds the columns of U are clearly independent."""
    equations = LeastSquares(U, y).equations
    return (equations.rank() == U.shape[2]) & (equations.invert(0)[1] >= LEAST)


@np.errstate(all="ignore")
def _dependent_fit(U: Floats, y: Floats, L: Floats, alpha: float) -> tuple[float, Floats]:
    """Fit UL to one data set. Return the intercept, or NaN if terms cancel, and the weights.

    The columns of UL differ so much in size that rounding blurs their dependences. So find those
    in U itself, as U = QR, and write RL = MVᵀ. Then QM has independent columns, and poses the same
    problem. The large rows of L go first, so that no row of RL takes in larger ones.
    """
    size = np.ldexp(1.0, np.frexp(np.abs(L).max(axis=1) / np.abs(L).max())[1])
    mean, level = U.mean(axis=0)[None, None], y.mean()
    T = compress(U[None], y[None] - level, mean, intercept=True)
    (Q,), (R,), _ = factorise(T[..., 1:-1] * size, mean * size, len(U), intercept=True)
    if not len(R):
        return level, np.zeros(len(L))
    M, V = _lower_factors(R / size @ L)
    M, z = np.vstack([M, 0 * M[0]]), np.append(Q.T @ T[0, 1:, -1], 0)  # tall, so sizes do no harm
    (c,) = least_squares(M[None], z[None], alpha, intercept=False).w
    v = L @ (a := V @ c)
    gap = T[0, 1:, 1:-1] @ v - Q @ (M[:-1] @ c)  # between two ways to the fitted values
    return level - mean[0, 0] @ v if norm(gap) <= 1e-10 * norm(z) else np.nan, a


def _lower_factors(P: Floats) -> tuple[Floats, Floats]:
    """Return L and Q with P = LQᵀ. Sorting and pivoting keep the small entries."""
    from scipy.linalg import qr

    order = np.argsort(-np.abs(P).max(axis=0))
    Q, R, pivots = qr(P[:, order].T, pivoting=True, mode="economic")
    return R.T[pivots.argsort()], Q[order.argsort()]
