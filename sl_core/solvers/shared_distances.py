"""The fast path for many small samples of one data set, each of which predicts at all its rows.

Most rows are in many samples. So work out their rough distances once, in double precision. Each
round then only looks up those of its own rows, and selects among them as `few_rows.py` does.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, GUESSES, blocks, product
from sl_core.checks import Floats, Rows
from sl_core.cores import map_products
from sl_core.solvers.copies import repetitive
from sl_core.solvers.distances import nearest
from sl_core.solvers.search import FEW_ROWS
from sl_core.solvers.selection import Selected, count_layers, select_in_layers
from sl_core.solvers.shortlists import by_query, cutoff, tie_break
from sl_core.solvers.sieve import HUGE, Rough
from sl_core.solvers.votes import Decide

TILE = 8 * BLOCK  # the number of distances to select among at once


def shared_distances(X: Floats, n: int, k: int, rounds: int) -> SharedDistances | None:
    """Return X ready for samples of n rows, or None if searching each sample is as quick.

    That is so for few columns, and where a `Search` would drop many copies of rows.
    """
    N, d = X.shape
    reused = min(rounds, GUESSES // N) * n > 3 * N
    if not (reused and k < n and min(12 + k, 40) <= d <= 2000) or (n > FEW_ROWS and repetitive(X)):
        return None
    shared = SharedDistances(X, n, k)
    return shared if HUGE**-0.5 < shared.Z[:, -1].max() < HUGE else None


class SharedDistances:
    """X, and rows (x, 1, ‖x‖²) measured from inside the data. A sample has n > k rows.

    A slot is a place in a sample, numbered straight through the samples.
    """

    @np.errstate(all="ignore")
    def __init__(self, X: Floats, n: int, k: int) -> None:
        moved = X - np.median(X[:: len(X) // 64 + 1], axis=0)
        self.X, self.k, self.step = X, k, tie_break(X, X) * len(X) / n
        self.Z = np.column_stack([moved, np.ones(len(X)), np.vecdot(moved, moved)])

    def predict(self, decide: Decide, samples: Rows) -> NDArray[Any]:
        """Take the rows of each round's sample, and return predictions of shape (rounds, M)."""
        used, where = np.unique(samples, return_inverse=True)
        solve = partial(self._solve, decide, samples, self.Z[used], where)
        size = min(BLOCK // 2 // max(len(samples), self.Z.shape[1]), 16 * BLOCK // len(used))
        return np.hstack(map_products(solve, blocks(len(self.X), size)))

    def _solve(
        self, decide: Decide, samples: Rows, Z: Floats, where: Rows, queries: slice
    ) -> NDArray[Any]:
        """Predict at some rows. `where` is `samples`, with each row named by its place in Z."""
        n, k, Q = samples.shape[1], self.k, self.X[queries]
        S, blur = _rough(Z, self.Z[queries])
        slots, kth, following = _select(S, where, k, self.step)
        limits = (kth + blur) * (1 + 1e-6)  # which allows for rounding to single precision

        def measured(q: Rows, candidates: Rows) -> Rows:
            rows = np.where(candidates < 0, -1, samples.take(candidates))
            return nearest(self.X, Q[q], rows, k)[1]

        rows = samples.take(slots)
        r, q = np.nonzero(following <= limits)
        for i in blocks(len(r), TILE // n):
            near = S[where[r[i]], q[i, None]] <= limits[r[i], q[i], None]
            for j, places in by_query(np.flatnonzero(near), n, k, i):
                rows[r[j], q[j]] = measured(q[j], places + n * r[j, None] * (places >= 0))

        def arrange(panels: Rows, tied: NDArray[np.bool_]) -> Rows:
            unmeasured = (following > limits)[tied]  # the others are in order already
            q = tied.nonzero()[1][unmeasured]
            panels[unmeasured] = measured(q, np.sort(slots[tied][unmeasured]))
            return panels

        return decide(rows.reshape(-1, k), np.arange(kth.size).reshape(kth.shape), arrange)


def _rough(Z: Floats, Q: Floats) -> tuple[Rough, Rough]:
    """Return the squared distances, with a column to a query, and how far each column is blurred.

    They have a last row of filler, which is never near.
    """
    S, q2 = np.full((len(Z) + 1, len(Q)), np.inf, np.float32), Q[:, -1]
    product(Z, np.vstack([-2 * Q.T[:-2], q2, Q[:, -2]]), out=S[:-1])
    slope, offset = cutoff(q2, Z.shape[1])
    return S, (offset - (slope - 1) * q2 + 1 / HUGE).astype(np.float32)


def _select(S: Rough, where: Rows, k: int, step: float) -> tuple[Rows, Rough, Rough]:
    """Return k slots by round and query, a ceiling on their distances, and a floor on the rest.

    The distances include the steps of `tie_break`.
    """
    (rounds, n), M = where.shape, S.shape[1]
    layers = count_layers(n, k)
    padded = np.pad(where.T, [(0, -n % layers), (0, 0)], constant_values=-1)

    def select(some: slice) -> Selected:
        tile = S.take(padded[:, some], axis=0).reshape(len(padded), -1)
        if step:
            tile += step * np.arange(len(tile), dtype=np.float32)[:, None]
        return select_in_layers(tile.reshape(layers, -1, tile.shape[1]).mT, k)

    parts = map(select, blocks(rounds, TILE // (n * M)))
    places, kth, following = map(np.concatenate, zip(*parts, strict=True))
    slots = places.reshape(rounds, M, k) + n * np.arange(rounds)[:, None, None]
    return slots, kth.reshape(rounds, M), following.reshape(rounds, M)
