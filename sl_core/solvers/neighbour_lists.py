"""The fast path for many samples of one data set, each of which predicts at all its rows.

A row's distances to the others are the same in every round. So list its nearest rows once, in
order. Its neighbours in a sample are then the first k on that list that the sample holds.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks, copy_and_squares
from sl_core.checks import Floats, Rows
from sl_core.cores import side_by_side
from sl_core.solvers.distances import nearest
from sl_core.solvers.runs import well_apart
from sl_core.solvers.search import Search, tree_pays
from sl_core.solvers.selection import peel
from sl_core.solvers.votes import Decide

MOST = 2**23  # the most entries in all the lists
TILE = 2**20  # the number of keys to work on at once


def neighbour_lists(X: Floats, n: int, k: int, rounds: int) -> NeighbourLists | None:
    """Return lists that seldom run out in samples of n rows, or None if they would not pay."""
    N, d = X.shape
    if k >= n or rounds < max(40, 10 * N / n):
        return None
    if d == 1 and n <= 2000 and well_apart(X[None]):  # then `runs.py` is quicker
        return None
    # Costs for one row in one round, in about nanoseconds.
    entry = 0.2 + 0.1 * k + (250 + 4 * d) / rounds
    search = 20 * k + (min(2 * n, 600) if tree_pays(X) else min(n, 20 * n**0.5) * (3 + d / 20))
    length = min(N, math.ceil((k + 3.5 * k**0.5 + 3) * N / n))
    while 1.5 * length * entry < search and N * length <= MOST:
        trial = NeighbourLists(X, X[:: N // 128 + 1], n, k, length)
        if trial.share_in_doubt() * n * (d + 8) <= length * entry:
            return NeighbourLists(X, X, n, k, length)
        length = min(N, 4 * length)  # long runs of ties need longer lists
    return None


class NeighbourLists:
    """For each row of Q, its nearest rows of X as a column, and their ranks, which ties share.

    A rank, with a row's place in a sample as its last bits, makes a key. The least keys belong to
    the nearest rows, and of equal distances to the earlier in the sample.
    """

    def __init__(self, X: Floats, Q: Floats, n: int, k: int, length: int) -> None:
        self.X, self.Q, self.n, self.k = X, Q, n, k
        self.places = 2 ** (n - 1).bit_length()  # a power of 2 with room for every place
        key = np.uint16 if length * self.places < 2**16 else np.uint32  # `MOST` keeps keys in range
        self.rows = np.empty((length, len(Q)), np.int32)
        self.ranks = np.zeros((length, len(Q)), key)
        search = Search(*copy_and_squares(X), length)
        for some in blocks(len(Q), 2 * BLOCK // length):
            self.rows[:, some] = search.neighbours(Q[some]).T

        def arrange(some: slice) -> None:
            distances, rows = nearest(search.X, Q[some], self.rows[:, some].T, length)
            self.rows[:, some] = rows.T
            self.ranks[1:, some] = (distances[:, 1:] > distances[:, :-1]).cumsum(axis=1).T

        side_by_side(arrange, blocks(len(Q), BLOCK // 4 // length))
        self.ranks *= self.places
        # A row that is not on a list may tie with its last, so only a lower rank is sure.
        self.limits = self.ranks[-1] if length < len(X) else self.ranks[-1] + self.places

    def predict(self, decide: Decide, samples: Rows) -> NDArray[Any]:
        """Take the rows of each round's sample, and return predictions of shape (rounds, M)."""
        place_of = self._places(samples)

        def solve(queries: slice) -> NDArray[Any]:
            rows, sure = self._first(samples, place_of, queries)
            doubtful, rounds = np.nonzero(~sure)
            for i in blocks(len(rounds), BLOCK // self.n):
                Q, candidates = self.Q[queries][doubtful[i]], samples[rounds[i]]
                rows[:, doubtful[i], rounds[i]] = nearest(self.X, Q, candidates, self.k)[1].T
            which = np.arange(sure.size).reshape(sure.shape).T
            return decide(rows.reshape(self.k, -1).T, which, lambda panels, _: panels)

        size = TILE // (len(samples) * (len(self.rows) + 16 * self.k))
        return np.hstack(side_by_side(solve, blocks(len(self.Q), size)))

    def share_in_doubt(self) -> float:
        """Return the share of the lists that run out, in a trial."""
        rng = np.random.default_rng(0)
        samples = np.array([rng.choice(len(self.X), self.n, replace=False) for _ in range(4)])
        return float(np.mean(~self._first(samples, self._places(samples), slice(None))[1]))

    def _places(self, samples: Rows) -> NDArray[Any]:
        """Return each row's place in each sample. If it is not there, every bit is 1."""
        place_of = ~np.zeros((len(self.X), len(samples)), self.ranks.dtype)
        np.put_along_axis(place_of, samples.T, np.arange(self.n)[:, None], axis=0)
        return place_of

    def _first(
        self, samples: Rows, place_of: NDArray[Any], queries: slice
    ) -> tuple[Rows, NDArray[np.bool_]]:
        """Return k rows, nearest first, and whether they are sure, by query and round."""
        keys = place_of.take(self.rows[:, queries], axis=0)
        keys |= self.ranks[:, queries, None]
        least = peel(keys.reshape(len(keys), -1).T, self.k).reshape(self.k, *keys.shape[1:])
        places = (least & (self.places - 1)).astype(np.intp) + self.n * np.arange(len(samples))
        return samples.take(places, mode="clip"), least.max(axis=0) < self.limits[queries, None]
