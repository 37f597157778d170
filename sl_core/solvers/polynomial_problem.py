"""A polynomial ridge problem, and what becomes of the rounds that a method leaves in doubt."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.assorted import Fit, patched
from sl_core.solvers.monomials import count_monomials
from sl_core.solvers.polynomial_decimals import FEW_ROWS, MAX_ROWS, decimal_ridge
from sl_core.solvers.polynomial_doubt import disagreement, weight_gap
from sl_core.solvers.polynomial_refinement import refined_ridge
from sl_core.solvers.polynomials import frame

HUGE = 1e7  # the rounding of a smaller power counts for little beside the penalty
SURE = 1e-9  # a relative error that needs no better method

type Method = Callable[[Problem], Fit]


class Problem:
    """A stack of data sets, and what their range says about the plain powers."""

    def __init__(self, X: Floats, y: Floats, degree: int, alpha: float) -> None:
        self.X, self.y, self.degree, self.alpha = X, y, degree, alpha
        self.count = count_monomials(X.shape[2], degree)
        self.centre, self.unit = frame(np.asfortranarray(X.reshape(-1, X.shape[2])))
        self.queried = self.centre, self.unit  # the range in which predictions must be right
        self.largest = (np.abs(self.centre) + self.unit).max()
        self.offsets = _offsets(self.centre, self.unit)
        self.far = _is_far(self.offsets, degree)
        self.huge = self.largest >= (HUGE * max(alpha**0.5, 1)) ** (1 / degree)

    def of(self, rounds: Any) -> Problem:
        """Return the problem of the listed rounds."""
        if len(rounds) == len(self.X):
            return self
        part = Problem(self.X[rounds], self.y[rounds], self.degree, self.alpha)
        if len(rounds) > 1:
            part.queried = self.queried
        return part

    def far_rounds(self) -> Any:
        """Say which of several rounds are far from 0 for their own range."""
        if len(self.X) == 1:
            return np.array([False])
        return _is_far(_offsets(*frame(self.X)), self.degree)

    def doubt(self, fit: Fit, other: Fit) -> Floats:
        """Return how far apart two fits are, in each round."""
        return disagreement(fit, other, self.X, self.y, *self.queried)

    def pass_on(self, fit: Fit, doubt: Floats, method: Method) -> Fit:
        """Fit the doubtful rounds again, all together."""
        (rest,) = np.nonzero(~(doubt < SURE))
        return patched(fit, len(self.X), [(rest, method(self.of(rest)))]) if len(rest) else fit

    def settle(self, fit: Fit, doubt: Floats, method: Method) -> Fit:
        """Fit each doubtful round again by itself. A single doubtful fit gets more digits."""
        (rest,) = np.nonzero(~(doubt < SURE))
        if len(self.X) > 1 or not len(rest):
            return patched(fit, len(self.X), [([r], method(self.of([r]))) for r in rest])
        if exact := self.more_digits(quickly=False):
            return exact
        if doubt[0] < 1e-5:
            return fit
        blame = self.offsets if self.far else np.abs(self.centre) + self.unit
        raise ValueError(
            f"Column {blame.argmax()} of X is too far from 0 to fit its powers up to {self.degree} "
            "under a penalty: floats would keep under five digits. Rescale X into [-1, 1], "
            "take the log of a skewed column, or lower the degree."
        )

    def more_digits(self, quickly: bool) -> Fit | None:
        """Fit the one data set by refinement, or else by decimals, or return None.

        If refinement is sure only of the weights, decimals that agree there may predict better.
        """
        (X,), (y,) = self.X, self.y
        slow = len(X) > min(16 * self.count, 2**20 // self.count)  # decimals take only a few rows
        fit, sure = (None, False) if quickly and slow else self._refined
        most = FEW_ROWS if fit or quickly else MAX_ROWS
        if sure or not (other := decimal_ridge(X, y, self.degree, self.alpha, most)):
            return fit
        return other if not fit or weight_gap(fit, other) < SURE else fit

    @cached_property
    def _refined(self) -> tuple[Fit | None, bool]:
        return refined_ridge(self.X[0], self.y[0], self.degree, self.alpha)


def _offsets(centre: Floats, unit: Floats) -> Floats:
    """Return how far each input is from 0, in its own unit. Under 1, its powers are harmless."""
    return np.where(np.abs(centre) > 1, np.abs(centre) / unit, 0)


def _is_far(offsets: Floats, degree: int) -> Any:
    """Say, for each round, whether the plain powers would lose five digits."""
    return (offsets > max(2, 1e5 ** (1 / degree))).any(axis=(-2, -1))
