"""Choosing the penalty in all the rounds of an experiment at once, by leave-one-out.

If the centred X is U diag(s) Vᵀ, ridge fits the values Hy, with
H = 11ᵀ/N + U diag(s² / (s² + α)) Uᵀ. That gives the errors of `leave_one_out.py` for every α.
X has shape (rounds, N, d).
"""

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks
from sl_core.checks import Floats
from sl_core.solvers.leave_one_out import choose_penalty
from sl_core.solvers.planes import Planes
from sl_core.solvers.spectra import TIGHT


def choose_penalties(X: Floats, y: Floats, alphas: Floats) -> Planes | None:
    """Return each round's best fit, or None if one round at a time is quicker."""
    rounds, N, d = X.shape
    in_range = all(1e-50 < np.abs(values).max() < 1e50 for values in (X, y))
    work = N * (d * min(N, d) + 2 * len(alphas))  # in one round
    if not (in_range and N > 1 and work < BLOCK):
        return None
    trial = slice(min(rounds // 16 + 1, 4))  # unless even a wasted batch would cost little
    if work > BLOCK // 32 and _by_svd(X[trial], y[trial], alphas)[2].mean() < 0.5:
        return None
    parts = [_by_svd(X[r], y[r], alphas) for r in blocks(rounds, BLOCK // (N * len(alphas)))]
    height, w, sure = map(np.concatenate, zip(*parts, strict=True))
    planes = Planes(X[:, :1].copy(), height, w, np.full(rounds, min(d, N - 1)))
    for r in np.flatnonzero(~sure):
        planes.replace([r], choose_penalty(X[[r]], y[[r]], alphas)[2])
    return planes


@np.errstate(all="ignore")
def _by_svd(X: Floats, y: Floats, alphas: Floats) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Return the best fits, by their height at the first row and their weights, and which are sure.

    A fit is sure if rounding can have changed neither the choice of α nor the first ten digits.
    """
    N, Z, z = X.shape[1], X - X[:, :1], (y - y[:, :1])[:, None]
    share = np.full((1, N), 1 / N)  # multiplying by this takes the mean
    centre, level = share @ Z, z @ share.T
    U, s, Vt = np.linalg.svd(Z - centre, full_matrices=False)
    s, z = s[:, None], z - level
    F = s / (s**2 + alphas[:, None])  # by round, α and direction
    c = F * (z @ U)  # the weights along those directions
    slack = 1 - 1 / N - (s * F) @ U.mT**2  # 1 − Hₙₙ
    left_out = (z - (s * c) @ U.mT) / slack
    errors = np.vecdot(left_out, left_out)
    w = np.vecmat(c[np.arange(len(X)), errors.argmin(axis=1)], Vt)

    nearly_best = errors <= (1 + 1e-8) * errors.min(axis=1, keepdims=True)
    well_conditioned = s[:, 0, -1] ** 2 + alphas.min() > 1e-7 * s[:, 0, 0] ** 2
    sure = (nearly_best.sum(axis=1) == 1) & well_conditioned & (slack.min(axis=(1, 2)) > TIGHT)
    return y[:, 0] + level[:, 0, 0] - np.vecdot(centre[:, 0], w), w, sure
