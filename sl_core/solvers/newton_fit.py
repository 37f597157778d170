"""Fitting polynomials of one input in the basis of `newton.py`. x and y have a row to a round."""

from typing import Any

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.assorted import Fit, patched
from sl_core.solvers.cholesky import LEAST, invert, refinements
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.newton import Newton, newton_basis, plain_weights
from sl_core.solvers.polynomial_doubt import solve_twice
from sl_core.solvers.polynomials import frame

HIGH = 13  # from this degree on, the powers of even a moved x may lose half their digits


def newton_applies(X: Floats, degree: int) -> bool:
    """Say whether X has one input, and enough rows to be worth a table of degree² weights."""
    return X.shape[2] == 1 and degree < 64 * X.shape[1]


@np.errstate(all="ignore")
def newton_fit(x: Floats, y: Floats, degree: int) -> tuple[Fit, Floats]:
    """Fit each round by least squares. Also return the ranks.

    Among ties, take the least norm for x itself. If floats cannot find it, take that for x moved
    into [−1, 1], or failing that the lowest degree.
    """
    nodes, scales, S = newton_basis(_merge_repeats(x), degree, 0)
    used, v = min(degree + 1, x.shape[1]), np.zeros(S.shape[:2])
    _, _, v[:, :used], rank = least_squares(S[:, :used].mT, y - y[:, :1], 0, intercept=False)
    _drop_noise(v[:, :used], S[:, :used], y)
    v[:, 0] += y[:, 0]
    fit, (tied,) = Newton(nodes, scales, v), np.isinf(scales[:, -1]).nonzero()
    patches: list[tuple[Rows, Fit]] = []
    for moved in False, True:
        if len(tied):
            centre, unit = np.squeeze(frame(x[tied, :, None]), axis=3) if moved else (0, 1)
            least, sure = _spend_spares(fit.take(tied), centre, unit)
            patches.append((tied[sure], least.take(sure)))
            tied = tied[~sure]
    return patched(fit, len(x), patches), rank - 1


def _merge_repeats(x: Floats) -> Floats:
    """Make equal the values that differ only by rounding, as 0.3 and 3 × 0.1 do."""
    ordered = np.sort(x)
    low, high, steps = ordered[:, :1], ordered[:, -1:], np.diff(ordered)
    apart = steps > np.minimum(4 * EPSILON * np.maximum(-low, high), 1e-12 * (high - low))
    merged = x.copy()
    for r in np.flatnonzero((~apart & (steps > 0)).any(axis=1)):
        firsts = ordered[r, np.append(True, apart[r])]
        merged[r] = firsts[firsts.searchsorted(x[r], side="right") - 1]
    return merged


def _drop_noise(v: Floats, S: Floats, y: Floats) -> None:
    """Zero the last terms if they only fit the rounding in y, as they can be huge in a gap."""
    noise = 8 * EPSILON * np.abs(y).max(axis=1, keepdims=True)
    (some,) = np.nonzero(np.abs(v[:, -1]) < 1000 * noise[:, 0])
    tails = np.cumsum(v[some, :0:-1, None] * S[some, :0:-1], axis=1)
    rounding = np.abs(tails).max(axis=2) <= noise[some]
    v[some, 1:] *= ~np.logical_or.accumulate(rounding[:, ::-1], axis=1)


def _spend_spares(fit: Newton, centre: Any, unit: Any) -> tuple[Newton, Any]:
    """Spend the spare degrees on the least norm of the weights for u = (x − centre) / unit.

    The product over all the examples, times any power of u, is exactly 0 at each of them. So adding
    it cannot cost the fit. Also return the rounds in which the weights keep five digits.
    """
    spare, v = np.isinf(fit.scales), fit.v.copy()
    nodes = np.where(spare.cumsum(axis=1) > 1, centre, fit.nodes)  # the first is the last example
    scales = np.where(spare, unit, fit.scales)
    M = plain_weights((nodes - centre) / unit, scales / unit)[:, 1:, 1:]
    M[~(np.abs(M).max(axis=(1, 2)) < 1e150)] = 0  # squares would overflow, so give up
    size = np.abs(v[:, 1:]).max(axis=1, keepdims=True) + 1e-300
    c = v[:, 1:] / size
    c -= least_squares((M * spare[..., None]).mT, np.vecmat(c, M), 0, intercept=False).w
    v[:, 1:] = c * size
    terms, weights = np.vecmat(np.abs(c), np.abs(M)), np.abs(np.vecmat(c, M))
    return Newton(nodes, scales, v), terms.max(axis=1) < 1e11 * weights.max(axis=1)


@np.errstate(all="ignore")
def newton_ridge(x: Floats, y: Floats, degree: int, alpha: float) -> tuple[Newton, Newton, Any]:
    """Return the fits, the same with other rounding, and the rounds in which they have converged.

    The penalty acts as more examples, which ask for √α times each plain weight to be 0.
    """
    nodes, scales, S = newton_basis(x, degree, alpha)
    W, smallest = invert(S @ S.mT, 0, np.vecdot(S, S))
    exponents = np.frexp(np.ptp(y, axis=1))[1]
    converged = (smallest >= LEAST) & (np.abs(exponents) < 400)  # or the weights may underflow
    steps = 2 + refinements(smallest[converged])
    both = np.array(solve_twice(S, y, lambda g: np.vecmat(np.matvec(W, g), W), steps))
    both[..., 0] += y[:, 0]
    return Newton(nodes, scales, both[0]), Newton(nodes, scales, both[1]), converged
