"""The fast path for cross-validating a polynomial: make its terms once, and use `folds.py`."""

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.folds import fold_errors
from sl_core.solvers.monomials import count_monomials
from sl_core.solvers.polynomial_fit import flat_square
from sl_core.solvers.polynomial_problem import Problem
from sl_core.solvers.polynomials import features, frame


def polynomial_fold_errors(
    X: Floats, y: Floats, fold_of: Rows, degree: int, alpha: float
) -> Floats:
    """Return each fold's mean squared error, or NaN.

    A penalty needs the plain powers, which lose digits far from 0. Without one we move x into
    [−1, 1]. That changes no prediction, provided that the examples outnumber the terms.
    """
    (N, d), sizes = X.shape, np.bincount(fold_of)
    count = count_monomials(d, degree, N)
    if alpha > 0 and degree and not Problem(X[None], y[None], degree, alpha).far:
        return fold_errors(features(X, degree), y, fold_of, alpha, intercept=True)
    if alpha == 0 and count <= N - sizes.max():
        centre, unit = frame(np.asfortranarray(X))
        Z = features((X - centre) / unit, degree)
        if d > 1 or not flat_square(Z):  # with one input, Newton's basis may find no dependence
            return fold_errors(Z, y, fold_of, 0, intercept=True, dependent=d > 1)
    return np.full(len(sizes), np.nan)
