"""Choosing the penalty in all the rounds of an experiment at once, by leave-one-out.

One set of eigenvectors to a round gives the errors of `leave_one_out.py` for every α. They need
only enough digits to show which is least, since the usual method then makes the fit.
X has shape (rounds, N, d).
"""

import numpy as np

from sl_core.blocks import BLOCK, blocks, measured_from
from sl_core.checks import Floats, Rows
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.least_squares import LeastSquares, least_squares
from sl_core.solvers.leave_one_out import choose_penalty
from sl_core.solvers.planes import Planes
from sl_core.solvers.tall import Tall
from sl_core.solvers.wide import Wide


def choose_penalties(X: Floats, y: Floats, alphas: Floats) -> Planes:
    """Return each round's best fit."""
    (rounds, _, d), best = X.shape, _sure_choices(X, y, alphas)
    planes = Planes(
        np.empty((rounds, 1, d)), np.empty(rounds), np.empty((rounds, d)), np.empty_like(best)
    )
    for i in np.unique(best[best >= 0]):
        chosen = best == i
        planes.replace(chosen, least_squares(X[chosen], y[chosen], alphas[i]))
    for r in np.flatnonzero(best < 0):
        planes.replace([r], choose_penalty(X[[r]], y[[r]], alphas)[2])
    return planes


def _sure_choices(X: Floats, y: Floats, alphas: Floats) -> Rows:
    """Return the index of each round's best α, or −1 for a round that is better taken alone."""
    (rounds, N, d), best = X.shape, np.full(len(X), -1)
    in_range = all(1e-50 < np.abs(values).max() < 1e50 for values in (X, y))
    if in_range and rounds > 3 and N > 1 and N * len(alphas) < BLOCK:
        for some in blocks(rounds, BLOCK // (N * max(len(alphas), d * min(N, d) // 64))):
            best[some] = _choices(X[some], y[some], alphas)
            if np.mean(best[: some.stop] < 0) > 0.7:  # then trying the rest would only waste time
                break
    return best


@np.errstate(all="ignore")
def _choices(X: Floats, y: Floats, alphas: Floats) -> Rows:
    """Return the index of each round's best α, or −1 if rounding may have changed it.

    Rounding adds some E to the Gram matrix, which changes its inverse G by about GEG. So it changes
    XGXᵀ, or the wide form's I − H, by at most `blur`. That moves each 1 − Hₙₙ by up to `blur`, and
    the residuals by up to `blur` × ‖y‖. Dividing by the least 1 − Hₙₙ gives the doubt in an error.
    """
    equations = LeastSquares(X, y).equations
    values, V = np.linalg.eigh(equations.gram)
    F = 1 / (values[:, None] + alphas[:, None])  # by round, α and direction
    noise = 8 * EPSILON * equations.squares.sum(axis=1, keepdims=True)  # the size of E
    if isinstance(equations, Tall):
        residuals, slack = _tall(equations, V, F)
        blur = noise * np.matvec(F**2, np.abs(values) + noise)
    else:
        residuals, slack = _wide(equations, V, F)
        blur = noise * np.abs(F).max(axis=2)
    left_out = np.divide(residuals, slack, out=residuals)
    errors = np.sqrt(np.vecdot(left_out, left_out))
    share = blur / np.abs(slack, out=slack).min(axis=2)
    length = np.sqrt(np.vecdot(equations.y, equations.y))[:, None]
    doubt = np.where(share < 0.1, share * (errors + length) + 1e-9 * errors, np.inf)
    could_be_best = ~(errors - doubt > (errors + doubt).min(axis=1, keepdims=True))
    return np.where(could_be_best.sum(axis=1) == 1, could_be_best.argmax(axis=1), -1)


def _tall(equations: Tall, V: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Return (I − H)y and each 1 − Hₙₙ. With U = XV for the centred X, H = UFUᵀ + 1/N."""
    U = V.mT @ measured_from(equations.origin, equations.X).mT
    U -= V.mT @ equations.mean.mT
    residuals = equations.y[:, None] - (F * (equations.moment.mT @ V)) @ U
    return residuals, 1 - 1 / U.shape[2] - F @ np.square(U, out=U)


def _wide(equations: Wide, V: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Do the same from I − H = αVFVᵀ, less the intercept's direction, up to a factor."""
    V, F = V - equations.share @ V, F / F.max(axis=2, keepdims=True)
    return (F * (equations.y[:, None] @ V)) @ V.mT, F @ V.mT**2
