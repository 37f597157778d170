"""The fast path of `polynomial_decimals.py`: fit the plain powers Z in floats, and mend the fit.

The best b and w, with their residuals r, satisfy b + Zw + r = y, Zᵀr = αw and Σr = 0. Pairs of
floats measure how far a guess is from that, and the factors of the rounded Z say how to correct it.
If the corrections shrink to nothing, the answer is right, however rough those factors are.
"""

from functools import partial

import numpy as np

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.factors import Factors
from sl_core.solvers.float_pairs import Pair, add, multiply, paired_monomials, times
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomials import Polynomial, of_plain_powers

LARGEST = 1e24  # beyond this power, even pairs keep too few digits of a prediction


@np.errstate(all="ignore")
def refined_ridge(
    X: Floats, y: Floats, degree: int, alpha: float
) -> tuple[Polynomial | None, bool]:
    """Fit one data set to twelve digits of its weights, or return None.

    Also say whether any prediction within the range of X has ten digits of the spread of y.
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
                return _polynomial(X, degree, w, len(corrector.R)), sure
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
    """The factors QR of the centred Z. Its `pivots`, one for each row of R, make up the others."""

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


def _polynomial(X: Floats, degree: int, w: Pair, rank: int) -> Polynomial:
    high = w[0][None]
    plane = Planes(np.zeros_like(high[None, :, 1:]), high[:, 0], high[:, 1:], np.full(1, rank))
    fit = of_plain_powers(X[None], degree, plane)
    fit.menders = np.array([partial(_predict, degree, w)])
    return fit


@np.errstate(all="ignore")
def _predict(degree: int, w: Pair, X: Floats, values: Floats) -> None:
    """Work out the values again, in place, since huge terms cancel in them."""
    for rows in row_blocks(len(X), len(w[0])):
        better = times(paired_monomials(X[rows], degree), w)[0]
        np.copyto(values[rows], better, where=np.isfinite(better))
