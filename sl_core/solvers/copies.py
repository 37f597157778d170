"""The fast paths for rows that come many times, as rounded values and categories do.

Ties go to the earlier row, so a row with k copies before it is never a neighbour.

Where copies are many, it pays to search among the originals alone: the first row of each group of
equal rows. If k other originals beat a group's own, they beat its copies too. So the neighbours are
all in the groups of the k nearest originals.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks, row_blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.distances import nearest


def repetitive(X: Floats) -> bool:
    """Say whether a sample repeats itself as it would if every row had four copies, or more."""
    step = math.isqrt(len(X) // 32) or 1
    sample = X[::step]
    distinct = len(sample) / (1 + 2 / max(step, 8))  # of 4 copies, 4 / step are sampled too
    if len(set(sample[:, 0].tolist())) >= distinct:  # as usual, and quick to see
        return False
    return len(set(_keys(sample).tolist())) < distinct


def crowded(X: Floats) -> bool:
    """Say whether one row in 200 is a copy of the same row, as rows of zeros may be."""
    step = max(len(X) // 800, 6)
    sample = X[::step]

    def four_alike(values: NDArray[Any]) -> bool:
        values = np.sort(values)
        return bool(np.count_nonzero(values[3:] == values[:-3]))

    return four_alike(sample[:, 0]) and four_alike(_keys(sample))


def thinned(X: Floats, k: int) -> tuple[Rows | None, Copies | None]:
    """Return the rows to search, or None for all. If they are the originals, also the groups."""
    if not (crowded(X) or repetitive(X)):
        return None, None
    copies = Copies(X)
    kept = copies.first(k)
    if X.shape[1] > 1 and len(kept) > (2 + k / 10) * len(copies.originals):
        return copies.originals, copies
    return kept, None


class Copies:
    """Groups of equal rows, in the order of their `originals`. A group may, rarely, be cut in two.

    Group g is the `counts[g]` rows from `rows[starts[g]]` on, which rise.
    """

    def __init__(self, X: Floats) -> None:
        N, keys = len(X), _keys(X)
        last_bits = np.uint64(2 ** N.bit_length() - 1)
        keys &= ~last_bits
        keys |= np.arange(N, dtype=np.uint64)  # so that one sort orders each group too
        keys.sort()
        self.rows, new = (keys & last_bits).astype(np.intp), np.ones(N + 1, dtype=bool)
        (alike,) = ((keys[1:] ^ keys[:-1]) <= last_bits).nonzero()
        for some in row_blocks(len(alike), X.shape[1]):
            earlier, later = (X.take(self.rows[alike[some] + i], axis=0) for i in (0, 1))
            new[alike[some] + 1] = np.asfortranarray(earlier != later).any(axis=1)
        (edges,) = new.nonzero()
        order = self.rows[edges[:-1]].argsort()
        self.starts, self.counts = edges[order], np.diff(edges)[order]
        self.originals = self.rows[self.starts]

    def first(self, k: int) -> Rows:
        """Return the rows that have fewer than k copies before them."""
        return np.sort(self._runs(self.starts, np.minimum(self.counts, k)))

    def groups(self) -> Rows:
        """Return each row's group."""
        group, numbers = np.empty_like(self.rows), np.arange(len(self.starts))
        group[self._runs(self.starts, self.counts)] = numbers.repeat(self.counts)
        return group

    def neighbours(self, pool: Floats, Q: Floats, near: Rows, k: int) -> Rows:
        """Return the k nearest rows, rising. `near` holds the nearest originals, rows of `pool`."""
        size = 4 * BLOCK // min(k * k, len(self.rows))
        parts = (nearest(pool, Q[i], near[i], k) for i in blocks(len(Q), size))
        return np.vstack([self._deal(distances, groups, k) for distances, groups in parts])

    def _deal(self, distances: Floats, groups: Rows, k: int) -> Rows:
        """Take every row that is nearer than the kth, and the earliest of those as far as it."""
        counts, queries = np.minimum(self.counts[groups], k), np.arange(len(groups))
        kth = distances[queries, (counts.cumsum(axis=1) >= k).argmax(axis=1), None]
        counts *= distances <= kth
        turns = 2 * queries[:, None] + (distances == kth)  # sort by this, and then by row
        keys = turns.astype(np.int64).repeat(counts.ravel()) * len(self.rows)
        keys += self._runs(self.starts[groups].ravel(), counts.ravel())
        keys.sort()
        totals = counts.sum(axis=1)
        chosen = keys[(totals.cumsum() - totals)[:, None] + np.arange(k)]
        return np.sort(chosen % len(self.rows)).astype(np.intp)

    def _runs(self, starts: Rows, counts: Rows) -> Rows:
        """Return so many rows from each start, one group after another."""
        shifts = (starts - (counts.cumsum() - counts)).repeat(counts)
        return self.rows[shifts + np.arange(len(shifts))]


def _keys(X: Floats) -> NDArray[np.uint64]:
    """Return a number for each row. Equal rows get the same, and others hardly ever do."""
    keys, multipliers = np.empty(len(X), np.uint64), _multipliers(2 * X.shape[1])
    for some in blocks(len(X), BLOCK // 4 // X.shape[1]):
        halves = np.add(X[some], 0.0, order="C").view(np.uint32)  # adding 0 turns −0 into 0
        keys[some] = np.einsum("nj,j->n", halves, multipliers)
    return keys


@lru_cache(1)
def _multipliers(count: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)
