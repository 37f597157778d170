"""Keeping the pairs (query, row) that may be neighbours, as their rough distances go by in tiles.

The rows are dealt into groups. The best of each are different rows, so the kth best of those is no
nearer than the kth neighbour. That gives each query a cutoff, which falls as nearer rows turn up.

A tile's rows are cut into layers, which lie on top of one another. A pile is one query's distances
to the rows at one place, one from each layer. If its least is beyond the cutoff, all of it is.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Rows
from sl_core.solvers.shortlists import cutoff

type Rough = NDArray[np.floating[Any]]  # in either precision
type Pairs = tuple[Rows, Rows, Rough]  # queries, rows of X, and their rough distances

HUGE = 1e30  # squared lengths up to here are safe in single precision
PAIRS = 2**16  # the number of pairs to hold at once


class Layer(NamedTuple):
    """Where the top layer of a tile lies among all the distances."""

    first_row: int
    first_query: int
    height: int
    width: int


class Sieve:
    """The pairs so far, for queries of squared lengths q2. A cutoff of −∞ gives a query up."""

    def __init__(self, q2: Rough, k: int, terms: int, groups: int) -> None:
        self.k, (self.slope, self.offset) = k, cutoff(q2, terms)
        self.best = np.full((len(q2), groups), np.inf, q2.dtype)
        self.huge = HUGE if q2.dtype == np.float32 else HUGE**9
        self.cutoffs = np.where(q2 < self.huge, 10 * self.huge, -np.inf).astype(q2.dtype)
        self.found: list[Pairs] = [(np.arange(0), np.arange(0), q2[:0])]
        self.piles: list[tuple[Layer, Rows, Rough]] = []  # places in the layer, and the distances
        self.held = 0  # the number of those distances

    def add(self, S: Rough, first_row: int, queries: slice) -> None:
        """Take in a tile, S[layer, row, query]. Set aside the few piles that are not ruled out."""
        least, best = S.min(axis=0), self.best[queries]
        np.minimum(best, least.reshape(-1, *best.T.shape).min(axis=0).T, out=best)
        self._lower(queries)
        (places,) = (least <= self.cutoffs[queries]).ravel().nonzero()
        rough = S.reshape(len(S), -1).take(places, axis=1)
        self.piles.append((Layer(first_row, queries.start, *least.shape), places, rough))
        self.held += rough.size
        if self.held > 2 * PAIRS:
            self._prune()

    def join(self, other: Self) -> Self:
        """Take in what another sieve found among other rows."""
        self.best = np.hstack([self.best, other.best])
        self.cutoffs = np.minimum(self.cutoffs, other.cutoffs)
        self.found += other.found
        self.piles += other.piles
        self._lower(slice(None))
        return self

    def survivors(self) -> tuple[Rows, Rows, NDArray[np.bool_]]:
        """Return the pairs that are left at the end, and which of them are surely neighbours.

        Two neighbours in one group leave the cutoff too high, so first deal each query's rows out
        again, to a group each. If there are too many, whichever stay still give a true cutoff.
        If all stay, we also know the rough distance of the following row, the (k + 1)th. A row is
        surely a neighbour if it is nearer than that by more than rounding could explain.
        """
        query, _, rough = self._prune()
        order = query.argsort()
        self.best[:] = np.inf
        self.best[query[order], np.arange(len(order)) % self.best.shape[1]] = rough[order]
        following = self._lower(slice(None))[:, self.k]
        counts = np.bincount(query, minlength=len(following))
        following[counts > self.best.shape[1]] = -np.inf
        query, row, rough = self._prune()
        return query, row, self.slope * rough + self.offset[query] < following[query]

    def _prune(self) -> Pairs:
        """Keep and return the pairs within the cutoffs. If too many, give up crowded queries."""
        self._open_piles()
        cutoffs, M = self.cutoffs, len(self.cutoffs)
        query, row, rough = map(np.concatenate, zip(*self.found, strict=True))
        keep = rough <= cutoffs[query]
        if np.count_nonzero(keep) > PAIRS:
            cutoffs[np.bincount(query[keep], minlength=M) > PAIRS / M] = -np.inf
        (kept,) = (keep & (cutoffs > -np.inf)[query]).nonzero()
        self.found = [(query[kept], row[kept], rough[kept])]
        return self.found[0]

    def _open_piles(self) -> None:
        """Turn the piles into the pairs in them that are within the latest cutoffs."""
        if not self.piles:
            return
        layers, places, roughs = zip(*self.piles, strict=True)
        first_row, first_query, height, width = np.repeat(layers, [*map(len, places)], axis=0).T
        row, query = np.divmod(np.concatenate(places), width)
        row, query, rough = row + first_row, query + first_query, np.hstack(roughs)
        (inside,) = (rough <= self.cutoffs[query]).ravel().nonzero()
        depth, pile = np.divmod(inside, len(query))
        self.found.append((query[pile], row[pile] + depth * height[pile], rough.take(inside)))
        self.piles, self.held = [], 0

    def _lower(self, queries: slice) -> Rough:
        """Bring the cutoffs up to date, and return the groups' best in order."""
        best, cutoffs = np.sort(self.best[queries]), self.cutoffs[queries]
        lower = self.slope * best[:, self.k - 1] + self.offset[queries]
        np.fmin(cutoffs, lower, out=cutoffs)
        return best
