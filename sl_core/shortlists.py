"""Fast paths for nearest neighbours: rule out rows that are certainly not among the k nearest.

A shortlist keeps every row that rounding leaves in doubt, so the plain method gives the same answer
on it as on all of X. A query that a method cannot help is left out, for the next method to try.
"""

import math
import sys
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import blocks
from sl_core.checks import Floats, Rows

Shortlists: TypeAlias = Iterator[tuple[Rows, Rows]]  # some queries, and rising rows of X for each
Pairs: TypeAlias = tuple[Rows, Rows, NDArray[Any]]  # queries, rows of X, and rough distances

HUGE = 1e30  # squared lengths up to here are safe in single precision
TILE = 2**18  # the number of distances to work out at once
PAIRS = 2**16  # the number of shortlisted rows to hold at once
THREADS = sys.platform != "emscripten"  # Python in the browser has none


class Tree:
    """For many rows in few dimensions: SciPy's k-d tree, which breaks ties as it likes."""

    def __init__(self, X: Floats) -> None:
        from scipy.spatial import KDTree

        self.tree = KDTree(X, leafsize=32, balanced_tree=False, compact_nodes=False)

    def shortlists(self, Q: Floats, queries: Rows, k: int) -> Shortlists:
        """Ask for more and more rows, until the last is clearly further away than the kth."""
        queries, m = queries[Q[queries, 0].argsort()], k + 1  # queries in order share the cache
        while queries.size and m < self.tree.n / 16:
            again = []
            for block in blocks(len(queries), PAIRS // m):
                asked = queries[block]
                workers = -1 if THREADS and len(asked) > 1000 else 1  # −1 means every core
                distances, rows = self.tree.query(Q[asked], m, workers=workers)
                kth, last = distances[:, k - 1], distances[:, -1]
                in_range, clear = last < 1e140, last > kth * (1 + 1e-9) + 1e-140
                yield asked[in_range & clear], np.sort(rows[in_range & clear, :-1])
                again.append(asked[in_range & ~clear])
            queries, m = np.concatenate(again), 4 * m


class Screen:
    """For other data: rough squared distances, ‖x‖² − 2x·q + ‖q‖², from a matrix product.

    Rounding changes one by less than ε(‖x‖ + ‖q‖)², where ε is d + 8 machine epsilons. Since
    ‖x‖ ≤ ‖q‖ + D for the true distance D, that is less than 5ε(‖q‖² + D²). Moving the origin
    into the data keeps ‖q‖ small.
    """

    def __init__(self, X: Floats) -> None:
        sample = X[:: len(X) // 16 + 1]
        self.X, self.origin = X, np.sort(sample, axis=0)[len(sample) // 2]
        _, exponent = math.frexp(np.abs(sample - self.origin).max() or np.ptp(X, axis=0).max())
        self.scale = 2.0 ** -max(exponent, -1000)

    def shortlists(self, Q: Floats, queries: Rows, k: int, dtype: Any, size: int) -> Shortlists:
        """Screen `size` queries at a time. Fewer is slower, but leaves room for longer lists."""
        size = min(size, PAIRS // (4 * k), 4 * TILE // Q.shape[1])
        for block in blocks(len(queries), size):
            with np.errstate(all="ignore"):
                query, row = self._survivors(Q[queries[block]], k, dtype)
            row = np.sort(query.astype(np.int64) * len(self.X) + row) % len(self.X)
            counts = np.bincount(query)
            starts = counts.cumsum() - counts
            for count in np.unique(counts[counts > 0]):
                same = np.flatnonzero(counts == count)
                rows = row[starts[same, None] + np.arange(count)]
                yield queries[block][same], rows.astype(np.intp, copy=False)

    def _survivors(self, Q: Floats, k: int, dtype: Any) -> tuple[Rows, Rows]:
        """Return the pairs (query, row) that cannot be ruled out.

        The rows are dealt into groups. The best of each are different rows, so the kth best of
        those is no nearer than the kth neighbour. Whatever is clearly further away is ruled out.
        """
        (N, d), M = self.X.shape, len(Q)
        groups = min(N, 4 * k + 12)
        tiles = math.ceil(N / max(TILE // max(M, d // 4), 2 * groups))
        height = groups * math.ceil(N / tiles / groups)
        R, tile = np.empty((M, d + 1), dtype), np.empty((height, d + 1), dtype)
        q2 = self._move(Q, R).astype(float)
        R *= -2
        R[:, d] = 1
        S, best = np.empty((height, M), dtype), np.full((groups, M), np.inf, dtype)
        cutoff = np.where(q2 < HUGE, 10 * HUGE, -np.inf).astype(dtype)  # −∞ gives a query up
        found, held = [], 0
        for t in range(tiles):
            rows = self.X[t::tiles]  # a fair sample of X, even if X is sorted
            if not self._move(rows, tile[: len(rows)]).max() < HUGE or cutoff.max() == -np.inf:
                return np.arange(0), np.arange(0)
            np.matmul(tile[: len(rows)], R.T, out=S[: len(rows)])  # ‖x‖² − 2x·q
            S[len(rows) :] = np.inf
            grouped = S.reshape(-1, groups * M)
            least = grouped.min(axis=0).reshape(groups, M)
            np.minimum(best, least, out=best)
            if (t + 1).bit_count() == 1 or t + 1 == tiles:
                np.fmin(cutoff, _cutoff(np.sort(best.T.copy())[:, k - 1], q2, d), out=cutoff)
            close = np.flatnonzero(least <= cutoff)  # only these groups need a closer look
            inside = np.flatnonzero(grouped.take(close, axis=1) <= cutoff[close % M])
            cells = inside // len(close) * least.size + close[inside % len(close)]
            found.append((cells % M, t + tiles * (cells // M), S.take(cells)))
            held += len(cells)
            if held > 2 * PAIRS or t + 1 == tiles:
                found = [_prune(found, cutoff)]
                held = len(found[0][0])
        return found[0][:2]

    def _move(self, X: Floats, out: NDArray[Any]) -> NDArray[Any]:
        """Write each row in the screen's coordinates, then its squared length. Return those."""
        Z = out[:, :-1]
        if 2**-20 < self.scale < 2**20:
            np.subtract(X, self.origin, out=Z)
        else:
            np.multiply(X - self.origin, self.scale, out=Z)
        return np.vecdot(Z, Z, out=out[:, -1])


def _prune(found: list[Pairs], cutoff: NDArray[Any]) -> Pairs:
    """Keep the pairs within the latest cutoff. If too many are, give up the crowded queries."""
    query, row, rough = map(np.concatenate, zip(*found, strict=True))
    keep = rough <= cutoff[query]
    if np.count_nonzero(keep) > PAIRS:
        crowded = np.bincount(query[keep], minlength=len(cutoff)) > PAIRS / len(cutoff)
        cutoff[crowded] = -np.inf
    keep &= cutoff[query] > -np.inf
    return query[keep], row[keep], rough[keep]


def _cutoff(kth: NDArray[Any], q2: Floats, d: int) -> Floats:
    """Return the most that ‖x‖² − 2x·q can come to for a neighbour, if k rows come to `kth`."""
    precision = np.finfo(kth.dtype)
    error = 5 * (d + 8) * float(precision.eps)
    if error > 0.5:
        return np.full(len(q2), np.inf)
    slack = error * q2 + d * float(precision.tiny)
    radius2 = (kth + q2 + slack) / (1 - error)  # the kth neighbour is truly no further than this
    return radius2 * (1 + error) + slack - q2
