"""Judging how many digits a polynomial has kept, by a second fit with other rounding."""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.assorted import Fit, coefficients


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
