"""Judging how many digits a polynomial has kept, by a second fit with other rounding."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats
from sl_core.solvers.assorted import Fit, coefficients
from sl_core.solvers.gram_schmidt import EPSILON

type Numbers = NDArray[Any]  # real or complex


def solve_twice(
    S: Numbers, y: Floats, inverse: Callable[[Numbers], Numbers], steps: int
) -> tuple[Numbers, Numbers]:
    """Return the weights of S's rows that best make y − y₀ and then zeros, and a second opinion.

    Each step solves the normal equations for the residuals. The second opinion takes one more, with
    S as other rounding might have left it.
    """
    wanted, v = np.zeros((len(S), S.shape[2])), np.zeros_like(S[..., 0])
    wanted[:, : y.shape[1]] = y - y[:, :1]

    def improve(v: Numbers, S: Numbers) -> Numbers:
        residuals = wanted - np.matvec(S.mT, v)
        return v + inverse(np.vecdot(S, residuals[:, None]))

    for _ in range(steps):
        v = improve(v, S)
    noise = 16 * EPSILON * np.random.default_rng(0).uniform(-1, 1, S.shape[1:])
    return v, improve(v, S * (1 + noise))


@np.errstate(all="ignore")
def disagreement(
    fit: Fit, other: Fit, X: Floats, y: Floats, centre: Floats, unit: Floats
) -> Floats:
    """Return each round's largest relative gap at some examples, and at points among them.

    A single fit is also compared in its weights. An experiment never shows those.
    """
    steps = np.random.default_rng(0).uniform(-1, 1, (16, X.shape[2]))
    among = np.broadcast_to(centre + unit * steps, (len(X), *steps.shape))
    Q = np.concatenate([X[:, :: X.shape[1] // 64 + 1], among], axis=1)
    values = fit.predict(Q)
    sizes = np.abs(values) + np.ptp(y, axis=1, keepdims=True) + 1e-300
    gaps = (np.abs(other.predict(Q) - values) / sizes).max(axis=1)
    return np.asarray(gaps + (weight_gap(fit, other) if len(X) == 1 else 0))


def weight_gap(fit: Fit, other: Fit) -> float:
    """Return the largest gap between the weights, as a share of the largest weight."""
    w = coefficients(fit)[1:]
    return float(np.abs(coefficients(other)[1:] - w).max() / (np.abs(w).max() + 1e-300))
