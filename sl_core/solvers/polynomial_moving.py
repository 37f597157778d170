"""Carrying a penalty on the plain powers of x over to the powers of u = (x − centre) / unit."""

import numpy as np

from sl_core.blocks import gram_of
from sl_core.checks import Floats
from sl_core.solvers.cholesky import invert
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.monomials import expansions, monomials
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomial_problem import Problem
from sl_core.solvers.polynomials import Polynomial, features


def moved_ridge(problem: Problem, centre: Floats) -> Polynomial:
    """Fit all the rounds with one centre and one unit.

    Weights w on the plain powers are weights Pw on those of u. Write P = LQᵀ. Then Qᵀw has the same
    norm as w, and it weights features that L makes from the powers of u.
    """
    from scipy.linalg import qr

    X, degree, unit = problem.X, problem.degree, problem.unit
    P = expansions(degree, centre[0], unit[0])
    # A monomial with an input that is always 0 has weight 0. Keep rounding from giving it one.
    P[:, features(1.0 * X.any(axis=(0, 1))[None], degree)[0] == 0] = 0
    order = np.argsort(-np.abs(P[1:]).max(axis=0))  # sorting and pivoting keep the small entries
    Q, R, pivots = qr(P[1:, order].T, pivoting=True)
    L = R.T[pivots.argsort()]
    fit = least_squares(features((X - centre) / unit, degree) @ L, problem.y, problem.alpha)
    b, w = fit.intercept(), Q[order.argsort()] @ fit.w[0]
    plane = Planes(np.zeros_like(fit.origin), b, fit.w @ L.T, fit.rank)
    centres, units = np.tile([[centre], [unit]], (1, len(X), 1, 1))
    return Polynomial(degree, centres, units, plane, np.append(b[0] - P[0] @ w, w))


@np.errstate(all="ignore")
def independent(problem: Problem, least: float) -> bool:
    """Say whether the monomials of u have at least this λ of `cholesky.py` in every round."""
    U = monomials((problem.X - problem.centre) / problem.unit, problem.degree)
    if U.shape[1] < U.shape[2]:
        return False
    gram = gram_of(U)
    return bool((invert(gram, 0, gram.diagonal(0, 1, 2).copy())[1] >= least).all())
