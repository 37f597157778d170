"""The fast path of `polynomial_decimals.py`: fit the plain powers Z in floats, and mend the fit.

The best b and w, with their residuals r, satisfy b + Zw + r = y, Zᵀr = αw and Σr = 0. Pairs of
floats measure how far a guess is from that, and the factors of the rounded Z say how to correct it.
Those factors can be rough: they decide how fast the corrections shrink, not where they lead.
"""

from decimal import Context
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats
from sl_core.solvers.factors import Factors
from sl_core.solvers.float_pairs import Pair, add, multiply, paired_monomials, times
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.many_digits import decimals
from sl_core.solvers.polynomial_decimals import decimal_values
from sl_core.solvers.polynomial_mending import Mended

LARGEST = 1e24  # beyond this power, even pairs keep too few digits of a prediction
DIGITS = 60  # decimals of so many digits add no error to a pair


@np.errstate(all="ignore")
def refined_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> tuple[Mended | None, bool]:
    """Fit one data set to twelve digits of its weights, or return None.

    Also say whether it is sure of predictions: the last correction's terms were tiny beside y.
    """
    if np.abs(X).max() > LARGEST ** (1 / degree) or not (spread := np.ptp(y)) > 1e-200:
        return None, False
    Z = paired_monomials(X, degree)
    corrector, sizes = _Corrector(Z[0][:, 1:], y, alpha), np.abs(Z[0]).max(axis=0)
    w, r = (0 * sizes, 0 * sizes), 0 * y  # b is the weight of the constant monomial
    misfit, gradient, errors = y, 0 * sizes, [np.inf, np.inf]
    rng = np.random.default_rng(0)
    while True:
        step, change = corrector.solve(misfit, gradient)
        high, low = add(w[0], step)
        w, r, reach = add(high, low + w[1]), r + change, np.abs(step) @ sizes
        in_weights = np.abs(step[1:]).max() / np.abs(w[0][1:]).max()
        in_terms = reach / (np.abs(w[0]) @ sizes)
        errors.append(np.max([in_weights, in_terms, np.abs(misfit).max() / spread]))
        if errors[-1] < 1e-12:
            if (sure := reach < 1e-10 * spread) or errors[-2] < 1e-12:
                return _polynomial(X, y, degree, w), sure
        elif not errors[-1] < errors[-3] / 100:  # w and r can take turns to improve
            return None, False
        misfit, gradient = _measure(Z, y, alpha, w, r)
        # Pairs round too, and the same way each time. Fresh noise shows whether that matters.
        gradient += EPSILON**2 * np.linalg.norm(r) * sizes * rng.normal(size=len(sizes))


def _measure(Z: Pair, y: Floats, alpha: float, w: Pair, r: Floats) -> tuple[Floats, Floats]:
    """Return the misfit y − Zw − r, and the gradient Zᵀr − αw."""
    penalties = np.append(0, np.full(len(w[0]) - 1, alpha))
    fitted, pull = times(Z, w), times((Z[0].T, Z[1].T), (r, 0 * r))
    push = multiply(penalties, w[0])
    gradient = (pull[0] - push[0]) + (pull[1] - push[1] - penalties * w[1])
    return y - fitted[0] - r - fitted[1], gradient


class _Corrector:
    """The factors QR of the centred Z. `pivots` lists the column that each row of R came from."""

    def __init__(self, Z: Floats, y: Floats, alpha: float) -> None:
        self.alpha, self.factors = alpha, Factors(Z, y, np.zeros(Z.shape[1]))
        rows = self.factors.rows
        (self.W,), (size,) = rows.invert(alpha)
        self.size, R = size[:, 0], rows.rows[0] * rows.size[0]
        ends_here = np.cumsum(R[::-1] != 0, axis=0)[::-1] == 1
        self.R, self.pivots = R, np.abs(R * ends_here).argmax(axis=1)
        self.inverse = np.linalg.inv(R[:, self.pivots])

    def solve(self, misfit: Floats, gradient: Floats) -> tuple[Floats, Floats]:
        """Return the changes in (b, w) and r that take away the misfit and the gradient.

        Write the centred gradient as Rᵀu + αt, where t is 0 at the pivots. The first part acts
        like a misfit Qu, and the second moves the centre of the penalty to t.
        """
        Q, mean, R, size = self.factors.Q, self.factors.mean, self.R, self.size
        centred = gradient[1:] - mean * gradient[0]
        u = centred[self.pivots] @ self.inverse
        t = (centred - u @ R) / self.alpha
        t[self.pivots] = 0
        level, share = misfit.mean(), gradient[0] / len(misfit)
        wanted = (misfit - level) @ Q + u
        a = self.W @ ((wanted - R @ t) / size) @ self.W / size
        step = t + a @ R
        change = misfit - level - share - Q @ (wanted - self.alpha * a)
        return np.append(level + share - mean @ step, step), change


def _polynomial(X: Floats, y: Floats, degree: int, w: Pair) -> Mended:
    whole = np.frompyfunc(Context(prec=DIGITS).add, 2, 1)(decimals(w[0]), decimals(w[1]))
    return Mended(X, y, degree, whole, DIGITS, partial(_values, degree, w, whole))


def _values(degree: int, w: Pair, whole: NDArray[Any], X: Floats) -> Floats:
    if np.abs(X).max() > 1e100 ** (1 / degree):  # pairs might overflow
        return decimal_values(degree, whole, DIGITS, X)
    return times(paired_monomials(X, degree), w)[0]
