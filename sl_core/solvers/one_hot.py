"""The fast path for the commonest dependence: one-hot columns, which add up to the constant 1.

Without a penalty, one column of each such set can be left out. Adding a number to all the weights
of a set then only moves the intercept, and their norm is least when they add up to 0.
"""

import numpy as np

from sl_core.blocks import BLOCK
from sl_core.checks import Floats
from sl_core.solvers.planes import Planes
from sl_core.solvers.small import small_fits


@np.errstate(all="ignore")  # X may hold infinities, which are refused later
def one_hot_fit(X: Floats, y: Floats) -> Planes | None:
    """Fit a stack of one, with an intercept. Return None if there is any other dependence."""
    rounds, N, d = X.shape
    if rounds > 1 or X.size > BLOCK or d >= N or 1 not in X[0, 0].tolist():  # a set has a 1 there
        return None
    counts = np.ones(N) @ X[0]
    if not len(sets := _candidates(counts.tolist(), N)):
        return None
    kept = counts != 0  # a category with no rows gets weight 0
    members = X[0][:, sets.any(axis=0) | ~kept]
    if not (((members == 0) | (members == 1)).all() and (X[0] @ sets.T == 1).all()):
        return None
    kept[(sets * counts).argmax(axis=1)] = False  # the commonest is most like the constant
    if not (fits := small_fits(X[..., kept], y, [0], BLOCK)):
        return None
    fit, origin, w = fits.plane(0), np.zeros((1, 1, d)), np.zeros((1, d))
    origin[..., kept], w[:, kept] = fit.origin, fit.w
    means = w @ sets.T / sets.sum(axis=1)
    totals = 1 - sets @ origin[0, 0]  # what x − origin adds up to over each set
    return Planes(origin, fit.height + means @ totals, w - means @ sets, fit.rank)


def _candidates(counts: list[float], N: int) -> Floats:
    """Mark, with a row of 0s and 1s, each run of columns whose sums add up to N."""
    sets, run, total = [], [], 0.0
    for j, count in enumerate(counts):
        if 0 < count < N and count % 1 == 0:
            run.append(j)
            total += count
            while total > N:
                total -= counts[run.pop(0)]
            if total == N:
                sets.append(np.bincount(run, minlength=len(counts)))
                run, total = [], 0.0
    return np.array(sets, np.float64)
