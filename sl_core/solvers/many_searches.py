"""Nearest neighbours in all the rounds of an experiment at once. X has shape (rounds, N, d).

The rows are numbered straight through the stack. A search returns `rows`, in which each line names
k neighbours and is called a panel, and `which`, the number of each query's panel. A query that a
fast path leaves in doubt has the number −1, until the plain method gives it a panel.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks, copy_and_squares
from sl_core.checks import Floats, Labels, Rows
from sl_core.cores import map_products
from sl_core.solvers.copies import repetitive
from sl_core.solvers.distances import nearest
from sl_core.solvers.few_rows import Selection, beats_tree, few
from sl_core.solvers.runs import runs, well_apart
from sl_core.solvers.search import FEW_ROWS, Search, tree_pays
from sl_core.solvers.shortlists import tie_break
from sl_core.solvers.votes import Decide, by_distance

type Panels = tuple[Rows, Rows]  # `rows`, of shape (panels, k), and `which`, of shape (rounds, M)
type Find = Callable[[Floats, Floats, int], Panels]  # takes X, Q and k

TILE = 8 * BLOCK  # the numbers to work on at once


def worth_batching(X: Floats, k: int) -> bool:
    """Say whether the rounds are many and small enough to gain from being searched together."""
    rounds, N, _ = X.shape
    return rounds >= 8 and k <= N <= 2000 and k <= 200


class Searches(NamedTuple):
    """A stack of data sets, with the function that gives the rule for deciding on some targets."""

    X: Floats
    y: Labels
    k: int
    rule: Callable[[Labels], Decide]

    def take(self, rounds: slice) -> Searches:
        """Return some rounds."""
        return self._replace(X=self.X[rounds], y=self.y[rounds])

    def predict(self, Q: Floats) -> NDArray[Any]:
        """Take Q of shape (M, d) or (rounds, M, d), and return predictions of shape (rounds, M)."""
        X, k, decide = self.X, self.k, self.rule(self.y.ravel())
        (rounds, N, d), M, find = X.shape, Q.shape[-2], _choose(X, Q, k)
        table = X.reshape(-1, d)

        def solve(tile: tuple[slice, slice]) -> NDArray[Any]:
            some, queries = tile
            asked = Q[tile] if Q.ndim == 3 else Q[queries]
            rows, which = find(X[some], asked, k)
            points = np.broadcast_to(asked, (*which.shape, d))
            rows = _settled(X[some], points, rows, which)
            rows += some.start * N
            return decide(rows, which, by_distance(table, points))

        needs: dict[Find, tuple[int, int]] = {runs: (N * k, 2), _everyone: (N, k)}
        per_round, per_query = needs.get(find, (N * d, N + d + 8 * k + 8))
        # With less room, the selection's threads queue for Python itself.
        room = 4 * TILE if find is _selected else TILE
        down = list(blocks(rounds, room // (per_round + M * per_query)))
        across = list(blocks(M, room // (k + 16 if find is _searched else per_query)))
        share = map if find is _searched else map_products  # a `Search` uses the cores itself
        parts = iter(share(solve, [(some, queries) for some in down for queries in across]))
        return np.vstack([np.hstack([next(parts) for _ in across]) for _ in down])


def _choose(X: Floats, Q: Floats, k: int) -> Find:
    """Return a fast path, unless in a trial it leaves the plain method too much to do."""
    _, N, d = X.shape
    if k == N:
        return _everyone
    on_a_line = d == 1 and N * k <= BLOCK // 2 and well_apart(X)
    selects = few(N, d, k) and (beats_tree(N, k) or not tree_pays(X[0]))
    selects = selects and (N <= FEW_ROWS or not repetitive(X[0]))
    if on_a_line or selects:
        find, table = runs if on_a_line else _selected, Q[0] if Q.ndim == 3 else Q
        _, which = find(X[:1], table[:: len(table) // 200 + 1], k)
        steps = np.mean(which < 0) * N * (d + 8)  # to measure and sort, for the average query
        if steps <= 200 + 40_000 / len(table):  # what a `Search` takes, with its start-up
            return find
    return _searched


def _everyone(X: Floats, Q: Floats, k: int) -> Panels:
    """With only k examples, all of a round's queries share one panel."""
    rounds = np.arange(len(X))[:, None]
    return k * rounds + np.arange(k), rounds.repeat(Q.shape[-2], axis=1)


def _searched(X: Floats, Q: Floats, k: int) -> Panels:
    """Search each round in turn, as a fitted model would."""
    (rounds, N, d), M = X.shape, Q.shape[-2]
    rows = [
        Search(*copy_and_squares(X[r]), k).neighbours(own) + r * N
        for r, own in enumerate(np.broadcast_to(Q, (rounds, M, d)))
    ]
    return np.vstack(rows), np.arange(rounds * M).reshape(rounds, M)


def _selected(X: Floats, Q: Floats, k: int) -> Panels:
    """Give each query a panel of its own."""
    rounds, N, _ = X.shape
    rows, sure = Selection(X, k, tie_break(X, Q)).nearest(Q)
    rows = np.minimum(rows, N - 1) + N * np.arange(rounds)[:, None, None]  # doubt may name filler
    return rows.reshape(-1, k), np.where(sure, np.arange(sure.size).reshape(sure.shape), -1)


def _settled(X: Floats, Q: Floats, rows: Rows, which: Rows) -> Rows:
    """Return the panels with one more for each query in doubt, and write its number in `which`."""
    (_, N, d), (count, k), panels = X.shape, rows.shape, [rows.T]
    rounds, queries = np.divmod(np.flatnonzero(which < 0), which.shape[1])
    which[rounds, queries] = count + np.arange(len(rounds))
    for i in blocks(len(rounds), BLOCK // N):
        candidates = N * rounds[i, None] + np.arange(N)
        panels.append(nearest(X.reshape(-1, d), Q[rounds[i], queries[i]], candidates, k)[1].T)
    return np.hstack(panels).T
