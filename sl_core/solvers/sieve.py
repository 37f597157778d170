"""Keeping the pairs (query, row) that may be neighbours, as their rough distances go by in tiles.

The rows are dealt into groups. The best of each are different rows, so the kth best of those is no
nearer than the kth neighbour. That gives each query a cutoff, which falls as nearer rows turn up.
"""

from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Rows
from sl_core.solvers.shortlists import cutoff

Rough: TypeAlias = NDArray[np.floating[Any]]  # in either precision
Pairs: TypeAlias = tuple[Rows, Rows, Rough]  # queries, rows of X, and their rough distances
Piles: TypeAlias = tuple[Rows, Rough, tuple[int, ...]]  # places in a tile, contents, and the tile

HUGE = 1e30  # squared lengths up to here are safe in single precision
PAIRS = 2**16  # the number of pairs to hold at once


class Sieve:
    """The pairs so far, for queries of squared lengths q2. A cutoff of −∞ gives a query up."""

    def __init__(self, q2: Rough, k: int, d: int, groups: int) -> None:
        self.k, (self.slope, self.offset) = k, cutoff(q2, d)
        self.best = np.full((len(q2), groups), np.inf, q2.dtype)
        self.most = np.where(q2 < HUGE, 10 * HUGE, -np.inf).astype(q2.dtype)
        self.found: list[Pairs] = [(np.arange(0), np.arange(0), q2[:0])]
        self.piles: list[Piles] = []
        self.held = 0  # the distances in those piles

    def add(self, S: Rough, first_row: int, queries: slice) -> None:
        """Take in a tile, with its rows stacked in layers: S[layer, row of the layer, query].

        One quick pass finds the least of each pile through the layers. Few piles come within the
        cutoff, and those are set aside to be opened together.
        """
        least, best, most = S.min(axis=0), self.best[queries], self.most[queries]
        np.minimum(best, least.reshape(-1, *best.T.shape).min(axis=0).T, out=best)
        self._lower(queries)
        (close,) = (least <= most).ravel().nonzero()
        rough = S.reshape(len(S), -1).take(close, axis=1)
        self.piles.append((close, rough, (first_row, queries.start, *least.shape)))
        self.held += rough.size
        if self.held > 2 * PAIRS:
            self._prune()

    def join(self, other: Self) -> Self:
        """Take in what another sieve found among other rows. Open the piles of both first."""
        self.best = np.hstack([self.best, other.best])
        self.most = np.minimum(self.most, other.most)
        self.found += other.found
        self._lower(slice(None))
        return self

    def open_piles(self) -> None:
        """Turn the piles into the pairs in them that are within the latest cutoffs."""
        if not self.piles:
            return
        closes, roughs, tiles = zip(*self.piles, strict=True)
        first_row, first_query, height, width = np.repeat(tiles, [*map(len, closes)], axis=0).T
        row, query = np.divmod(np.concatenate(closes), width)
        row, query, rough = row + first_row, query + first_query, np.hstack(roughs)
        (inside,) = (rough <= self.most[query]).ravel().nonzero()
        layer, pile = np.divmod(inside, len(query))
        self.found.append((query[pile], row[pile] + layer * height[pile], rough.take(inside)))
        self.piles, self.held = [], 0

    def survivors(self) -> tuple[Rows, Rows]:
        """Return the pairs that are left at the end.

        Two neighbours in one group leave the cutoff too high, so first deal each query's few rows
        out again, to a group each.
        """
        query, _, rough = self._prune()
        order = query.argsort()
        self.best[:] = np.inf
        self.best[query[order], np.arange(len(order)) % self.best.shape[1]] = rough[order]
        self._lower(slice(None))
        return self._prune()[:2]

    def _prune(self) -> Pairs:
        """Keep and return the pairs within the cutoffs. If too many, give up crowded queries."""
        self.open_piles()
        most = self.most
        query, row, rough = map(np.concatenate, zip(*self.found, strict=True))
        keep = rough <= most[query]
        if np.count_nonzero(keep) > PAIRS:
            most[np.bincount(query[keep], minlength=len(most)) > PAIRS / len(most)] = -np.inf
        (kept,) = (keep & (most > -np.inf)[query]).nonzero()
        self.found = [(query[kept], row[kept], rough[kept])]
        return self.found[0]

    def _lower(self, queries: slice) -> None:
        kth, most = np.sort(self.best[queries])[:, self.k - 1], self.most[queries]
        np.fmin(most, self.slope * kth + self.offset[queries], out=most)
