"""Averages that know how far to trust themselves."""

import math
import warnings
from typing import NamedTuple

import numpy as np

from sl_core.checks import Floats
from sl_core.cores import sum_of_squares

FEW = 5  # this many values are "a few"
OUTLYING = 100  # a value is outlying when it is this many times the mean of the ordinary ones
ROUNDING = 1e-12  # an error below this share of the targets' size is put down to rounding


class Estimate(NamedTuple):
    """A number found by simulation, with the standard error of that simulation.

    Attributes:
        value: The estimate.
        standard_error: About how far another seed would move it. The truth lies within two
            standard errors of `value` about 19 times in 20.

    ```python
    import sl_core as sl

    oracle = sl.Oracle(lambda X: X[:, 0])
    risk = oracle.risk(lambda X: 0 * X[:, 0], random_state=0)
    assert abs(risk.value - 1 / 3) < 4 * risk.standard_error < 0.004
    ```
    """

    value: float
    standard_error: float


class UnreliableAverageWarning(UserWarning):
    """A few terms dominate an average, so neither it nor its standard error can be trusted.

    ```python
    import sl_core as sl
    import warnings

    noisy = sl.Oracle(lambda X: X[:, 0], noise=0.5)
    with warnings.catch_warnings(record=True, action="always") as caught:
        sl.bias_variance(sl.LinearRegression(), noisy, 2, random_state=0)
    assert caught[0].category is sl.UnreliableAverageWarning
    ```
    """


class Average:
    """The mean of independent errors that arrive in chunks, kept in constant memory."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self.spread = 0.0  # the root of the sum of squared deviations from the mean
        self.largest = np.empty(0)

    def add(self, values: Floats) -> None:
        """Take in another chunk."""
        mean = float(np.sum(values / len(values)))
        if not math.isfinite(mean):
            raise ValueError("The squared errors are too large for a float. Rescale the targets.")
        share, step = len(values) / (self.count + len(values)), mean - self.mean
        between = step * math.sqrt(self.count * share)
        self.spread = math.hypot(self.spread, norm(values - mean), between)
        self.mean += step * share
        self.count += len(values)
        self.largest = np.sort(np.concatenate([self.largest, values]))[-FEW:]

    @property
    def standard_error(self) -> float:
        """The standard deviation of the values, over the root of their number."""
        return self.spread / math.sqrt(self.count * (self.count - 1))

    def dominated(self, size: float) -> bool:
        """Say whether a few outliers make up a tenth of the mean and half of the variance.

        That is the mark of a distribution with no variance, and perhaps no mean. The values are
        squared errors, on targets of the given size: those of an exact fit are only rounding.
        """
        few = self.largest[-max(1, min(FEW, self.count // 10)) :]
        their_part = np.sum(few / self.count)
        ordinary = (self.mean - their_part) / (1 - len(few) / self.count)
        return bool(
            self.count >= 10
            and few[-1] > OUTLYING * ordinary
            and their_part > self.mean / 10
            and norm(few - self.mean) > self.spread / math.sqrt(2)
            and math.sqrt(self.mean) > ROUNDING * size
        )


def norm(values: Floats) -> float:
    """Return the root of the sum of squares, even where the squares would overflow or vanish."""
    top = float(np.abs(values).max())
    return top and top * math.sqrt(sum_of_squares(values / top))


def warn_dominated(finding: str, remedy: str) -> None:
    """Warn the caller of an experiment that its average rests on a few terms."""
    message = f"{finding}, so it and its standard error are unreliable. {remedy}"
    warnings.warn(message, UnreliableAverageWarning, stacklevel=3)
