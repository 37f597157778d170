"""Exact search for the nearest rows of X to each row of Q, on checked input."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from sl_core.blocks import BLOCK, blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.copies import Copies, thinned
from sl_core.solvers.distances import lengths, nearest
from sl_core.solvers.few_rows import clear_winners, selecting_pays
from sl_core.solvers.line import Line
from sl_core.solvers.shortlists import Shortlists, Tree, needs_doubles, screen, tie_break
from sl_core.solvers.tiles import NARROW, TiledScreen

FEW_ROWS = 500  # up to here a tree is not worth importing SciPy for


def tree_pays(X: Floats) -> bool:
    """Say whether X has few dimensions for its rows. Each one makes a tree visit more of them.

    Columns of equal spread count in full, and one that is narrow beside the others hardly at all.
    A tree also gains from narrow directions that lie aslant, as in correlated columns, but less.
    """
    N, d = X.shape
    if N <= FEW_ROWS or d > 15:
        return False
    with np.errstate(over="ignore"):
        steps = np.diff(X[:: N // 64], axis=0)
    if not 1e-100 < np.abs(steps).max() < 1e100:
        return False
    steps /= lengths(steps)[:, None] + 1e-300  # so that no outlier dominates
    most = math.log(N / 16, 2.5)
    if (pays := _dimensions(np.abs(steps).mean(axis=0)) < most) or N < 5000:
        return pays
    return 2.5 * _dimensions(np.linalg.svdvals(steps)) < most


def _dimensions(spread: Floats) -> float:
    return float(spread.sum() ** 2 / (spread @ spread))


class Search:
    """X and each ‖x‖², with quick ways to rule out most rows as one of the k nearest."""

    def __init__(self, X: Floats, squares: Floats, k: int, thin: bool = False) -> None:
        self.X, self.squares, self.k = X, squares, k
        self.thin = thin or len(X) > FEW_ROWS  # with few rows, only many queries repay it
        self.kept, self.copies = thinned(X, k) if self.thin else (None, None)
        kept = slice(None) if self.kept is None else self.kept
        self.pool, self.pool_squares = X[kept], squares[kept]
        self.line = Line(self.pool) if X.shape[1] == 1 else None
        self.has_tree = tree_pays(self.pool)
        self.trees: dict[float, Tree] = {}  # by their step, and built only when first needed

    def neighbours(self, Q: Floats) -> Rows:
        """Return the k nearest rows to each query, in rising order of row."""
        if len(Q) >= 200 and self.line:  # there queries often repeat, and are quicker in order
            q, back = np.unique(Q[:, 0], return_inverse=True)
            return self._neighbours(q[:, None]).take(back, axis=0)
        if not self.thin and len(Q) * len(self.X) > 2 * BLOCK:
            return Search(self.X, self.squares, self.k, thin=True).neighbours(Q)
        if len(Q) >= 200 and self.kept is not None:
            asked = Copies(Q)
            return self._neighbours(Q[asked.originals]).take(asked.groups(), axis=0)
        return self._neighbours(Q)

    def _neighbours(self, Q: Floats) -> Rows:
        near = self._in_pool(Q, min(self.k, len(self.pool)))
        if self.copies:
            return self.copies.neighbours(self.pool, Q, near, self.k)
        return near if self.kept is None else self.kept[near]

    def _in_pool(self, Q: Floats, k: int) -> Rows:
        """A shortlist always holds the k nearest rows, so one of length k needs no more work."""
        rows, waiting = np.empty((len(Q), k), dtype=np.intp), np.arange(len(Q))
        for method in self._methods(Q, k):
            unsolved = np.ones(len(Q), dtype=bool)
            for queries, shortlist in method(Q, k):
                if shortlist.shape[1] > k:
                    shortlist = np.sort(nearest(self.pool, Q[queries], shortlist, k)[1])
                rows[waiting[queries]], unsolved[queries] = shortlist, False
            if not unsolved.any():
                break
            Q, waiting = Q[unsolved], waiting[unsolved]
        return rows

    def _methods(self, Q: Floats, k: int) -> Iterator[Callable[[Floats, int], Shortlists]]:
        """Yield the ways to make shortlists for some queries, the quickest first by our timings."""
        if k == len(self.pool):
            yield self._every_row
        if self.line:
            yield self.line.shortlists
        doubles = cache(partial(needs_doubles, self.pool, Q))
        small = self.pool.size * len(Q) < 2**26  # then a rare failure costs less than the trials
        if selecting_pays(self.pool, Q, k, self.has_tree) and (small or not doubles()):
            yield partial(clear_winners, self.pool)
        if self.has_tree:
            yield self._by_tree
        yield self._screen
        tiles = TiledScreen(self.pool, Q)
        yield partial(tiles.shortlists, dtype=np.float64 if doubles() else np.float32, size=4096)
        yield partial(tiles.shortlists, dtype=np.float64, size=256)
        yield partial(tiles.shortlists, dtype=np.float64, size=16)
        yield self._every_row

    def _by_tree(self, Q: Floats, k: int) -> Shortlists:
        step = tie_break(self.pool, Q) if len(self.pool) < 50 * len(Q) else 0  # it reads every row
        if step not in self.trees:
            self.trees[step] = Tree(self.pool, step)
        return self.trees[step].shortlists(Q, k)

    def _screen(self, Q: Floats, k: int) -> Shortlists:
        """Tiles are quicker, unless k is large or too few pairs repay the single precision."""
        (N, d), M = self.pool.shape, len(Q)
        pairs, most = N * M, 4 * BLOCK if d >= M or d > NARROW else BLOCK
        short = d >= N or (N <= 300 and d <= 64)  # then a tile costs more by query than by row
        if pairs <= most or M <= 4 or short or k > max(10, N / (35 + d / 4)):
            yield from screen(self.pool, self.pool_squares, Q, k)

    def _every_row(self, Q: Floats, k: int) -> Shortlists:
        N = len(self.pool)
        for block in blocks(len(Q), BLOCK // N):
            queries = np.arange(block.start, block.stop)
            yield queries, np.tile(np.arange(N), (len(queries), 1))
