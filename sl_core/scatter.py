"""How the fits of many rounds scatter about their mean, for `decomposition.py`."""

import math

import numpy as np

from sl_core.averages import Average, norm
from sl_core.checks import Floats
from sl_core.cores import SHARED
from sl_core.inputs import DRAWS
from sl_core.solvers.corners import Corners
from sl_core.solvers.gram_schmidt import EPSILON

GROUPS = 200  # the rounds are summed in this many groups, whose scatter gives the standard errors


class Scatter:
    """Sums of the predictions at X, each taken from a typical fit so that no digits cancel."""

    def __init__(self, rounds: int, X: Floats, weights: Floats) -> None:
        groups = min(GROUPS, rounds)
        self.rounds, self.X, self.weights = rounds, X, weights
        self.centre = np.zeros(len(weights))
        self.sums = np.zeros((groups, len(weights)))  # by group and test input
        self.squares = np.zeros(len(weights))  # by test input
        self.counts, self.group_squares = np.zeros(groups), np.zeros(groups)
        self.distances = Average()  # of each round from the centre, squared

    def add(self, predictions: Floats) -> None:
        """Deal a chunk of rounds to the groups in turn. For speed, this overwrites the chunk."""
        done, groups = self.distances.count, len(self.counts)
        if done == 0:
            few = np.sort(predictions[:25], axis=0)
            self.centre = few[len(few) // 2]
        deviations = np.subtract(predictions, self.centre, out=predictions)
        group = (done + np.arange(len(deviations))) % groups
        laps = np.flatnonzero(group[1:] == 0) + 1
        for first, lap in zip(group[[0, *laps]], np.split(deviations, laps), strict=True):
            self.sums[first : first + len(lap)] += lap
        distances = self._square(deviations) @ self.weights
        self.counts += np.bincount(group, minlength=groups)
        self.group_squares += np.bincount(group, distances, minlength=groups)
        self.distances.add(distances)

    def mean(self) -> Floats:
        """Return the mean hypothesis, less the centre."""
        return self.sums.sum(axis=0) / self.rounds

    def gap(self, f: Floats) -> Floats:
        """Return the mean hypothesis less the target, at each test input."""
        return (self.centre - f) + self.mean()

    def variance(self) -> Floats:
        """Return the mean squared distance from the mean hypothesis, at each test input."""
        return np.maximum(self.squares / self.rounds - self.mean() ** 2, 0)

    def standard_errors(self, gap: Floats) -> tuple[float, float]:
        r"""Return the errors of bias and variance that are due to the choice of data sets.

        If the fits have covariance $C$, the bias estimate has variance
        $4\,\text{gap}^\top C\,\text{gap} / R + 2 \operatorname{tr}(C^2) / (R (R - 1))$. The second
        term is all there is when the fits vary in no direction that would close the gap.

        A run that finds too small a gap understates both the bias and the first term. So twice
        the root of the second is added outright, which allows for a true gap wider by 1.4 of its
        own standard errors. That errs on the safe side, and fades as $1 / R$.
        """
        R, w, counts, mean = self.rounds, self.weights, self.counts, self.mean()
        scale = np.sqrt(counts * (len(counts) - 1))
        Z = self.sums - np.outer(counts, mean)
        Z /= scale[:, None]
        Z *= np.sqrt(w)  # now C is about ZᵀZ
        height = math.gcd(len(Z), math.isqrt(SHARED // DRAWS))  # ZZᵀ in blocks: see cores.py
        bands = Z.reshape(-1, height, len(w))
        second_order = norm(bands[:, None] @ bands.mT.copy()) * math.sqrt(2 / (R * (R - 1)))
        bias = 2 * norm(Z @ (np.sqrt(w) * gap))
        spreads = self.group_squares - 2 * self.sums @ (w * mean)  # about the mean, plus a constant
        variance = norm((spreads - counts * np.sum(spreads / R)) / scale) * R / (R - 1)
        root = math.sqrt(R)
        return bias / root + 2 * second_order, math.hypot(variance / root, second_order)

    def _square(self, deviations: Floats) -> Floats:
        """Return the squares, and add them to their sums."""
        squares = np.square(deviations, out=deviations)
        self.squares += np.ones(len(squares)) @ squares
        return squares


class PlaneScatter(Scatter):
    """The fast path for hyperplanes, which keeps its sums at the corners of `corners.py`."""

    def __init__(self, rounds: int, X: Floats, weights: Floats) -> None:
        self.corners, m = Corners(X, weights), X.shape[1] + 1
        super().__init__(rounds, self.corners.X, np.full(m, 1 / m))
        self.products = np.zeros((m, m))

    def gap(self, f: Floats) -> Floats:
        """See `Scatter`."""
        level = self.centre[0]
        return (level - f) + (self.centre - level + self.mean()) @ self.corners.spread

    def variance(self) -> Floats:
        """See `Scatter`."""
        covariance = self.products / self.rounds - np.outer(self.mean(), self.mean())
        return self.corners.variance(covariance)

    def standard_errors(self, gap: Floats) -> tuple[float, float]:
        """Only the hyperplane nearest to the gap counts, as the fits vary in no other way.

        Rounding at the corners is the same in every round, so their scatter does not show it.
        """
        bias, variance = super().standard_errors(self.corners.nearest(gap))
        rounding = 8 * EPSILON * float(np.ptp(self.centre) and np.abs(self.centre).max())
        return bias + rounding * rounding, variance

    def _square(self, deviations: Floats) -> Floats:
        self.products += deviations.T @ deviations
        return deviations**2
