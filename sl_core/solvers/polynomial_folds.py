"""The fast path for cross-validating a polynomial: make its terms once, and use `folds.py`."""

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.folds import fold_errors
from sl_core.solvers.monomials import count_monomials
from sl_core.solvers.polynomial_problem import Problem
from sl_core.solvers.polynomials import features, frame


def polynomial_fold_errors(
    X: Floats, y: Floats, fold_of: Rows, degree: int, alpha: float
) -> Floats:
    """Return each fold's mean squared error, or NaN.

    The norm of the weights has a say under a penalty, and in a tie. So only without those may x be
    moved into [−1, 1]. With one input, Newton's basis tells apart terms that rounding has merged.
    """
    (N, d), sizes = X.shape, np.bincount(fold_of)
    if alpha == 0 and count_monomials(d, degree) <= N - sizes.max():
        centre, unit = frame(np.asfortranarray(X))
        return fold_errors(features((X - centre) / unit, degree), y, fold_of, 0, True, d > 1)
    if alpha > 0 and degree and not Problem(X[None], y[None], degree, alpha).far:
        return fold_errors(features(X, degree), y, fold_of, alpha, True)
    return np.full(len(sizes), np.nan)
