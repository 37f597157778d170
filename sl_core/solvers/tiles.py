"""The screen of `shortlists.py` for many rows, whose rough distances would not all fit in memory.

It works them out a tile of rows at a time, and keeps a cutoff for each query that falls as nearer
rows turn up. Single precision is twice as quick, and the cutoff allows for its rounding too.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.shortlists import Shortlists, by_query, cutoff

Rough: TypeAlias = NDArray[np.floating[Any]]  # in either precision
Pairs: TypeAlias = tuple[Rows, Rows, Rough]  # queries, rows of X, and their rough distances

HUGE = 1e30  # squared lengths up to here are safe in single precision
TILE = 2**19  # the number of distances to work out at once
PAIRS = 2**16  # the number of shortlisted rows to hold at once


class TiledScreen:
    """X, with an origin inside the data, which keeps ‖q‖ and so the rounding small."""

    @np.errstate(over="ignore")
    def __init__(self, X: Floats) -> None:
        sample = X[:: len(X) // 16 + 1]
        low, middle, high = np.sort(sample, axis=0)[len(sample) * np.arange(1, 4) // 4]
        centred = np.abs(middle).sum() < (high - low).sum() / 2  # then 0 is as good, and quicker
        self.X, self.origin = X, np.zeros_like(middle) if centred else middle
        _, exponent = math.frexp(np.abs(sample - self.origin).max() or np.ptp(X, axis=0).max())
        self.scale = 2.0 ** -max(exponent, -1000)

    def shortlists(self, Q: Floats, k: int, dtype: Any, size: int) -> Shortlists:
        """Screen `size` queries at a time. Fewer is slower, but leaves room for longer lists."""
        N = len(self.X)
        for block in blocks(len(Q), min(size, PAIRS // (4 * k), 2 * TILE // Q.shape[1])):
            with np.errstate(all="ignore"):
                query, row = self._survivors(Q[block], k, dtype)
            yield from by_query(np.sort(query.astype(np.int64) * N + row), N, k, block)

    def _survivors(self, Q: Floats, k: int, dtype: Any) -> tuple[Rows, Rows]:
        """Return the pairs (query, row) that cannot be ruled out.

        The rows are dealt into groups. The best of each are different rows, so the kth best of
        those is no nearer than the kth neighbour. Whatever is clearly further away is ruled out.
        """
        (N, d), M = self.X.shape, len(Q)
        groups = min(N, 4 * k + 12)
        tiles = math.ceil(N / max(TILE // max(M, d), 2 * groups))
        height = groups * math.ceil(N / tiles / groups)
        R, tile = np.empty((M, d + 1), dtype), np.empty((height, d + 1), dtype)
        q2 = self._move(Q, R).astype(float)
        R *= -2
        R[:, d] = 1  # so (x, ‖x‖²) times a row of R is ‖x‖² − 2x·q
        S, best = np.empty((height, M), dtype), np.full((groups, M), np.inf, dtype)
        most = np.where(q2 < HUGE, 10 * HUGE, -np.inf).astype(dtype)  # −∞ gives a query up
        found, held = [], 0
        for t in range(tiles):
            rows = self.X[t::tiles]  # a fair sample of X, even if X is sorted
            if not self._move(rows, tile[: len(rows)]).max() < HUGE or most.max() == -np.inf:
                return np.arange(0), np.arange(0)
            np.matmul(tile[: len(rows)], R.T, out=S[: len(rows)])
            S[len(rows) :] = np.inf
            least = S.reshape(-1, groups, M).min(axis=0)
            np.minimum(best, least, out=best)
            if (t + 1).bit_count() == 1 or t + 1 == tiles:  # after 1, 2, 4, … tiles, and the last
                np.fmin(most, cutoff(np.sort(best.T.copy())[:, k - 1], q2, d), out=most)
            query, place, rough = _within(most, S, least)
            found.append((query, t + tiles * place, rough))
            held += len(query)
            if held > 2 * PAIRS:
                found = [_prune(found, most)]
                held = len(found[0][0])
        return _prune(found, most)[:2]

    def _move(self, X: Floats, out: Rough) -> Rough:
        """Write each row in the screen's coordinates, then its squared length. Return those."""
        Z = out[:, :-1]
        if not 2**-20 < self.scale < 2**20:
            Z[:] = (X - self.origin) * self.scale
        elif self.origin.any():
            np.subtract(X, self.origin, out=Z)  # in double precision, and only then rounded
        else:
            Z[:] = X
        return np.vecdot(Z, Z, out=out[:, -1])


def _within(most: Rough, S: Rough, least: Rough) -> Pairs:
    """Return the pairs in a tile S that are within their cutoff, given the least of each group."""
    close = np.flatnonzero(least <= most)  # only these groups need a closer look
    group, query = np.divmod(close, len(most))
    rough = S.reshape(-1, least.size).take(close, axis=1)  # a column to a group, a row to a member
    inside = np.flatnonzero(rough <= most.take(query))
    member = inside // len(close)
    which = inside - member * len(close)
    return query.take(which), member * len(least) + group.take(which), rough.take(inside)


def _prune(found: list[Pairs], most: Rough) -> Pairs:
    """Keep the pairs within the latest cutoff. If too many are, give up the crowded queries."""
    query, row, rough = map(np.concatenate, zip(*found, strict=True))
    keep = rough <= most[query]
    if np.count_nonzero(keep) > PAIRS:
        crowded = np.bincount(query[keep], minlength=len(most)) > PAIRS / len(most)
        most[crowded] = -np.inf
    keep &= most[query] > -np.inf
    return query[keep], row[keep], rough[keep]
