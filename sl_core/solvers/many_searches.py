"""Nearest neighbours in all the rounds of an experiment at once. X has shape (rounds, N, d).

The rows are numbered straight through the stack, and a search gives the panels of `votes.py`. A
query that a fast path leaves in doubt has the panel −1, until the plain method gives it one.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks
from sl_core.checks import Floats, Rows
from sl_core.cores import map_products
from sl_core.solvers.few_rows import Selection, few
from sl_core.solvers.runs import runs, well_apart
from sl_core.solvers.search import nearest

type Panels = tuple[Rows, Rows]  # rows and which
type Find = Callable[[Floats, Floats, int], Panels]  # from X, Q and k
type Decide = Callable[[Floats, Rows, Rows], NDArray[Any]]  # predictions, from Q, rows and which

TILE = 8 * BLOCK  # the numbers to work on at once


def predictor(X: Floats, k: int, decide: Decide) -> Callable[[Floats], NDArray[Any]] | None:
    """Return the function that predicts for all the rounds, or None if one at a time is quicker."""
    rounds, N, d = X.shape
    if rounds < 8 or not k < N <= 2000:
        return None
    on_a_line = d == 1 and well_apart(X)
    if not (on_a_line or few(N, d, k)):
        return None
    find = runs if on_a_line else _selected
    _, trial = find(X[:1], X[1:].reshape(-1, d)[:256], k)
    if np.mean(trial < 0) * N * (d + 8) > 200:  # distances often tie, and doubt is dear
        return None
    return partial(_predict, find, decide, X, k)


def _predict(find: Find, decide: Decide, X: Floats, k: int, Q: Floats) -> NDArray[Any]:
    """Take Q of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""
    (rounds, N, d), M = X.shape, Q.shape[-2]

    def solve(tile: tuple[slice, slice]) -> NDArray[Any]:
        some, queries = tile
        asked = Q[tile] if Q.ndim == 3 else Q[queries]
        rows, which = find(X[some], asked, k)
        points = np.broadcast_to(asked, (*which.shape, d))
        rows = _settled(X[some], points, rows, which)
        rows += some.start * N
        return decide(points, rows, which)

    per_round, per_query = (N * k, 2) if find is runs else (N * d, N + d + 16)
    down = list(blocks(rounds, TILE // (per_round + M * per_query)))
    across = list(blocks(M, TILE // per_query))
    parts = iter(map_products(solve, [(some, queries) for some in down for queries in across]))
    return np.vstack([np.hstack([next(parts) for _ in across]) for _ in down])


def _selected(X: Floats, Q: Floats, k: int) -> Panels:
    """Give each query a panel of its own."""
    rounds, N, _ = X.shape
    rows, sure = Selection(X, k).nearest(Q)
    rows = rows + N * np.arange(rounds)[:, None, None]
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
