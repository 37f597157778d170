"""Choosing how to fit polynomials under a penalty, which is on the weights of the plain powers.

Those powers lose digits if an input is far from 0 for its range, as years are, or if the degree is
high. The methods here go from the quickest to the surest. Each passes on the rounds in doubt.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.assorted import Fit, patched
from sl_core.solvers.least_squares import least_squares, well_conditioned_fit
from sl_core.solvers.monomials import count_monomials
from sl_core.solvers.newton_fit import HIGH, newton_applies, newton_ridge
from sl_core.solvers.polynomial_decimals import FEW_ROWS, MAX_ROWS, decimal_ridge
from sl_core.solvers.polynomial_doubt import disagreement, weight_gap
from sl_core.solvers.polynomial_moving import independent, moved_ridge
from sl_core.solvers.polynomial_refinement import refined_ridge
from sl_core.solvers.polynomials import features, frame, of_plain_powers

MAX_MOVED = 2000  # the most monomials whose penalty is carried over to another basis
HUGE = 1e7  # the rounding of a smaller power counts for little beside the penalty
SURE = 1e-9  # a relative error that needs no better method


def fit_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Fit:
    """Return the best polynomial for each data set."""
    if degree <= 1:
        return _plain(X, y, degree, alpha)
    return Problem(X, y, degree, alpha).solve()


class Problem:
    """A stack of data sets, and what their range says about the plain powers."""

    def __init__(self, X: Floats, y: Floats, degree: int, alpha: float) -> None:
        self.X, self.y, self.degree, self.alpha = self.given = X, y, degree, alpha
        self.count = count_monomials(X.shape[2], degree)
        self.centre, self.unit = frame(np.asfortranarray(X.reshape(-1, X.shape[2])))
        self.largest = (np.abs(self.centre) + self.unit).max()
        self.offsets = _offsets(self.centre, self.unit)
        self.far = _is_far(self.offsets, degree)
        self.huge = self.largest >= (HUGE * max(alpha**0.5, 1)) ** (1 / degree)

    def solve(self) -> Fit:
        """Choose the first method to try.

        Each degree costs a factor of 2.4 on [−1, 1], and 5.8 on [0, 1], as powers grow more alike.
        """
        X, y, degree, alpha = self.given
        too_alike = 2.4 + 3.4 * self.offsets.max() > 1e5 ** (1 / degree)
        if self.largest > 1e300 ** (1 / degree) or not (self.far or (self.huge and too_alike)):
            return self.by_plain_powers()
        newton = newton_applies(X, degree) and not self.far
        lost_cause = self.far or (newton and HIGH <= degree < X.shape[1])
        if not lost_cause and (plane := well_conditioned_fit(features(X, degree), y, alpha)):
            return of_plain_powers(X, degree, plane)
        if self.count > MAX_MOVED:
            return self.by_plain_powers_twice()
        return self.by_newton() if newton else self.by_moving()

    def by_plain_powers(self) -> Fit:
        """They lose under five digits, except in a round that is far from 0 for its own range."""
        doubt = np.zeros(len(self.X))
        if len(doubt) > 1:
            doubt[_is_far(_offsets(*frame(self.X)), self.degree)] = 1
        return self._settle(_plain(*self.given), doubt, Problem.solve)

    def by_plain_powers_twice(self) -> Fit:
        """There are too many terms for another basis, so be content if five digits agree."""
        fit, doubt = _plain(*self.given), np.zeros(len(self.X))
        if self.offsets.max() > 1e11 ** (1 / self.degree):
            doubt[:] = 1
        elif self.huge:
            doubt = self._doubt(fit, _plain(*self.given, unit=1 + 1e-13))
        return self._settle(fit, np.where(doubt < 1e-5, 0, doubt), Problem.solve)

    def by_newton(self) -> Fit:
        """Use Newton's basis. It fails with few examples, or ones too far from 0."""
        fit, other, converged = newton_ridge(self.X[..., 0], self.y, self.degree, self.alpha)
        (rest,) = (~(converged & (self._doubt(fit, other) < SURE))).nonzero()
        patches = [(rest, self._of(rest).by_moving())] if len(rest) else []
        return patched(fit, len(self.X), patches)

    def by_moving(self) -> Fit:
        """Move x into [−1, 1]. That is enough unless the terms are dependent, and huge."""
        centre, unit = self.centre, self.unit
        if independent((self.X - centre) / unit, self.degree):
            return moved_ridge(*self.given, centre, unit)
        if not self.huge:
            return _plain(*self.given)
        if len(self.X) == 1 and (exact := self._more_digits(quickly=True)):
            return exact
        # Along a dependence, rounding may decide the weights. Other rounding will then give others.
        nearer = centre - np.copysign(unit / 4, centre)  # towards 0, so that no power overflows
        fit, other = (moved_ridge(*self.given, c, unit) for c in (centre, nearer))
        return self._settle(fit, self._doubt(fit, other), Problem.by_moving)

    def _settle(self, fit: Fit, doubt: Floats, method: Callable[[Problem], Fit]) -> Fit:
        """Fit each doubtful round again by itself. A single doubtful fit gets more digits."""
        (rest,) = np.nonzero(~(doubt < SURE))
        if len(self.X) > 1 or not len(rest):
            return patched(fit, len(self.X), [([r], method(self._of([r]))) for r in rest])
        if exact := self._more_digits(quickly=False):
            return exact
        if doubt[0] < 1e-5:
            return fit
        blame = self.offsets if self.far else np.abs(self.centre) + self.unit
        raise ValueError(
            f"Column {blame.argmax()} of X is too far from 0 to fit its powers up to {self.degree} "
            "under a penalty: floats would keep under five digits. Rescale X into [-1, 1], "
            "take the log of a skewed column, or lower the degree."
        )

    def _more_digits(self, quickly: bool) -> Fit | None:
        """Fit the one data set by refinement, or else by decimals, or return None.

        If refinement is sure only of the weights, decimals that agree there may predict better.
        """
        (X,), (y,), degree, alpha = self.given
        slow = len(X) > min(16 * self.count, 2**20 // self.count)  # decimals take only a few rows
        fit, sure = (None, False) if quickly and slow else self._refined
        most = FEW_ROWS if fit or quickly else MAX_ROWS
        if sure or not (other := decimal_ridge(X, y, degree, alpha, most)):
            return fit
        return other if not fit or weight_gap(fit, other) < SURE else fit

    @cached_property
    def _refined(self) -> tuple[Fit | None, bool]:
        return refined_ridge(self.X[0], self.y[0], self.degree, self.alpha)

    def _doubt(self, fit: Fit, other: Fit) -> Floats:
        return disagreement(fit, other, self.X, self.y, self.centre, self.unit)

    def _of(self, rounds: Any) -> Problem:
        """Return the problem of some rounds."""
        if len(rounds) == len(self.X):
            return self
        return Problem(self.X[rounds], self.y[rounds], self.degree, self.alpha)


def _offsets(centre: Floats, unit: Floats) -> Floats:
    """Return how far each input is from 0, in its own unit. Under 1, its powers are harmless."""
    return np.where(np.abs(centre) > 1, np.abs(centre) / unit, 0)


def _is_far(offsets: Floats, degree: int) -> Any:
    """Say, for each round, whether the plain powers would lose five digits."""
    return (offsets > max(2, 1e5 ** (1 / degree))).any(axis=(-2, -1))


def _plain(X: Floats, y: Floats, degree: int, alpha: float, unit: float = 1) -> Fit:
    """Fit the plain powers. A unit very near 1 changes little but their rounding."""
    Z = features(X if unit == 1 else X / unit, degree)
    fit = of_plain_powers(X, degree, least_squares(Z, y, alpha))
    fit.unit *= unit
    return fit
