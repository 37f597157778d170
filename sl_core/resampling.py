"""The rounds of a learning curve on one fixed data set: fit some rows, and test on the rest."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from sl_core.blocks import CHUNK, blocks, take
from sl_core.checks import Floats, Labels, Rows
from sl_core.cores import ahead
from sl_core.fitting import Learner
from sl_core.progress import Progress
from sl_core.rounds import INPUTS, MODELS, stream
from sl_core.solvers.totals import Totals

FEW_ROWS = 1000  # up to here, a random key for every row is quicker than a call for every round

type Score = Callable[[Rows], tuple[Floats, Floats]]  # from each round's rows, E_in and E_out


def draw_samples(N: int, n: int, rounds: int, rng: np.random.Generator) -> Rows:
    """Return n different rows for each round. PLA and ties need their order to be random too."""
    if N > FEW_ROWS:
        return np.array([rng.choice(N, n, replace=False) for _ in range(rounds)])
    keys = rng.random((rounds, N))
    rows = keys.argpartition(n - 1)[:, :n]
    return np.take_along_axis(rows, np.take_along_axis(keys, rows, 1).argsort(), 1)


class Resampled:
    """Rounds whose data are rows of one fixed data set."""

    def __init__(self, learner: Learner, X: Any, y: Labels, largest: int) -> None:
        if largest >= len(y):
            raise ValueError(
                f"sizes holds {largest}, but X has {len(y)} rows and some must be left to test "
                f"on. Use sizes below {len(y)}."
            )
        self.learner, self.X, self.y, self.labels = learner, X, y, learner.classifies
        self.noise, self.size = 0.0, 0.0 if self.labels else np.abs(y).max()

    def errors(
        self, n: int, rounds: int, seed: int, progress: Progress
    ) -> Iterator[tuple[Floats, Floats, float]]:
        """Yield chunks of E_in and of E_out. No test inputs are drawn, so they add no error."""
        size, score = self._scorer(n, rounds, stream(seed, MODELS), progress)
        draw = partial(draw_samples, len(self.y), n, rng=stream(seed, INPUTS))
        for samples in ahead(draw, (some.stop - some.start for some in blocks(rounds, size))):
            yield *score(samples), 0.0

    def _scorer(
        self, n: int, rounds: int, rng: np.random.Generator, progress: Progress
    ) -> tuple[int, Score]:
        """Return how many rounds to take at once, and the function that scores them."""
        learner, X, y = self.learner, self.X, self.y
        if learner.linear and X.shape[1] < min(2 * rounds, len(y) / 4) and 2 * n <= len(y):
            return CHUNK // (n * X.shape[1]), partial(self._by_totals, progress)
        size, predict = learner.fit_samples(X, y, n, rounds, rng)
        return size, lambda samples: self._errors(samples, predict(samples, progress))

    def _errors(self, samples: Rows, guesses: Labels) -> tuple[Floats, Floats]:
        """The plain method: take each round's predictions at every row."""
        losses = guesses != self.y if self.labels else (guesses - self.y) ** 2
        e_in = np.take_along_axis(losses, samples, axis=1).mean(axis=1)
        np.put_along_axis(losses, samples, 0, axis=1)
        return e_in, losses.sum(axis=1) / (len(self.y) - samples.shape[1])

    def _by_totals(self, progress: Progress, samples: Rows) -> tuple[Floats, Floats]:
        """The fast path for hyperplanes: take the sample's errors from the total for all rows."""
        X, y, N, n = take(self.X, samples), self.y[samples], len(self.y), samples.shape[1]
        planes = self.learner.model._fit_many(X, y)
        e_in = ((planes.predict(X) - y) ** 2).mean(axis=1)
        e_out = self._totals.beyond(planes, n * e_in) / (N - n)
        (doubtful,) = np.isnan(e_out).nonzero()
        for some in blocks(len(doubtful), max(CHUNK // N, 8)):
            r = doubtful[some]
            e_in[r], e_out[r] = self._errors(samples[r], planes.take(r).predict(self.X))
        progress.advance(len(samples))
        return e_in, e_out

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self.X, self.y)
