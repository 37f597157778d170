"""PLA in all the rounds of an experiment at once, one update to a round in each step.

X has shape (rounds, N, d), y = ±1 has shape (rounds, N), and w has a row for each round.
The updates are those of `pla.py`, whose own fast paths may round a score of 0 to the other side.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats, Labels, Rows, Seed
from sl_core.cores import sum_of_squares
from sl_core.solvers.pla import Updates, cyclic_pla, finish, least_right_margin, random_pla

# Takes some rounds, the row of each one's last update, and their mistakes. Returns one to a round.
type Pick = Callable[[Rows, Rows, Mistakes], Rows]

FEW = 12  # so few rounds are quicker one at a time, under the cyclic rule
DRAWS = 128  # random numbers to draw for a round at once


class Mistakes(NamedTuple):
    """The mistakes of some rounds, in one rising list. Each round's lie from `start` to `stop`."""

    rows: Rows  # numbered straight through the stack
    start: Rows
    stop: Rows


class Halfspaces(NamedTuple):
    """One classifier to a round, which predicts the last class where its score is positive."""

    w: Floats
    classes: Labels

    def predict(self, X: Floats) -> Labels:
        """Take X of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""
        w = np.ldexp(self.w, -np.frexp(np.abs(self.w).max(axis=1, keepdims=True))[1])
        positive = np.matvec(X, w[:, 1:]) > -w[:, :1]
        return self.classes.take(positive.view(np.uint8))

    def take(self, rounds: Any) -> Halfspaces:
        """Return the classifiers of some rounds."""
        return Halfspaces(self.w[rounds], self.classes)


def in_range(X: Floats) -> bool:
    """Say whether no score can overflow or vanish."""
    sizes = np.abs(X)
    return bool(((sizes < 1e100) & ((sizes > 1e-100) | (sizes == 0))).all())


def cyclic_weights(X: Floats, y: Floats, limit: int) -> tuple[Floats, bool]:
    """Return each round's last weights, and whether all have converged."""

    def alone(r: int) -> Updates:
        return cyclic_pla(X[r], y[r], sum_of_squares(X[r]))

    return _last_weights(X, y, limit, _next_mistake, alone, FEW)


def random_weights(X: Floats, y: Floats, limit: int, seeds: list[Seed]) -> tuple[Floats, bool]:
    """Do the same under the random rule."""

    def alone(r: int) -> Updates:
        return random_pla(X[r], y[r], np.random.default_rng(seeds[r]))

    return _last_weights(X, y, limit, _Dice(deepcopy(seeds)).pick, alone, FEW // 4)


def pocket_weights(X: Floats, y: Floats, limit: int, seeds: list[Seed]) -> Floats:
    """Return each round's first weights of least E_in, or its last if PLA converges."""
    w, best = np.zeros((2, len(X), X.shape[2] + 1))
    least, enough = np.full(len(X), np.inf), least_right_margin(y)
    for rounds, margins, going in islice(_steps(X, y, w, _Dice(seeds).pick), limit):
        errors = np.count_nonzero(margins < enough[rounds], axis=1)
        better = (errors < least[rounds]) | ~going
        best[rounds[better]], least[rounds[better]] = w[rounds[better]], errors[better]
    return best


def _last_weights(
    X: Floats, y: Floats, limit: int, pick: Pick, alone: Callable[[int], Updates], few: int
) -> tuple[Floats, bool]:
    """Run the rounds together until only a few are left. Those start again, one at a time."""
    w, slow = np.zeros((len(X), X.shape[2] + 1)), np.arange(0)
    for rounds, _margins, going in islice(_steps(X, y, w, pick), limit):
        if len(slow := rounds[going]) <= few:
            break
    else:
        return w, not len(slow)
    converged = True
    for r in slow.tolist():
        w[r], _, done = finish(X[r], y[r], islice(alone(r), limit), limit)
        converged &= done
    return w, converged


def _steps(
    X: Floats, y: Floats, w: Floats, pick: Pick
) -> Iterator[tuple[Rows, Floats, NDArray[np.bool_]]]:
    """Update w in place. Each time, yield some rounds, their margins, and which have mistakes.

    The rounds that have converged are dropped only now and then, since that copies the others.
    """
    N, rounds, A = X.shape[1], np.arange(len(X)), y[..., None] * X
    last, wrong = np.full(len(X), -1), _listed(np.zeros(y.shape))
    while (going := (wrong.start < wrong.stop).nonzero()[0]).size:
        own = Mistakes(wrong.rows, wrong.start[going], wrong.stop[going])
        last[going] = n = pick(rounds[going], going * N + last[going], own) - going * N
        w[rounds[going]] += np.column_stack([y[going, n], A[going, n]])
        if 4 * len(going) < 3 * len(rounds):
            rounds, A, y, last = rounds[going], A[going], y[going], last[going]
        v = w.take(rounds, axis=0)
        margins = np.matvec(A, v[:, 1:])
        margins += y * v[:, :1]
        wrong = _listed(margins)
        yield rounds, margins, wrong.start < wrong.stop


def _listed(margins: Floats) -> Mistakes:
    rows = np.flatnonzero(margins <= 0)
    ends = rows.searchsorted(np.arange(0, margins.size + 1, margins.shape[1]))
    return Mistakes(rows, ends[:-1], ends[1:])


def _next_mistake(_: Rows, last: Rows, wrong: Mistakes) -> Rows:
    after = wrong.rows.searchsorted(last + 1)
    return wrong.rows[np.where(after < wrong.stop, after, wrong.start)]


class _Dice:
    """A generator for each round, which picks the mistakes that a single fit would.

    NumPy's `integers(m)` takes 32 random bits as a fraction, and multiplies it by m. For m = 1 it
    takes none. About once in 4e9 / m picks it takes more, and from there on our picks differ.
    """

    def __init__(self, seeds: list[Seed]) -> None:
        self.generators = [np.random.default_rng(seed) for seed in seeds]
        self.bits, self.used = np.empty((len(seeds), DRAWS), np.int64), np.full(len(seeds), DRAWS)

    def pick(self, rounds: Rows, _: Rows, wrong: Mistakes) -> Rows:
        for r in rounds[self.used[rounds] == DRAWS]:
            self.bits[r], self.used[r] = self.generators[r].integers(2**32, size=DRAWS), 0
        m, used = wrong.stop - wrong.start, self.used[rounds]
        self.used[rounds] = used + (m > 1)
        return wrong.rows[wrong.start + (self.bits[rounds, used] * m >> 32)]
