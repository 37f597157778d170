"""The screen of `shortlists.py` for many rows, whose rough distances would not all fit in memory.

It works them out a tile at a time, and passes each tile through a sieve. Single precision is twice
as quick, and the sieve's cutoff allows for its rounding too.
"""

import math
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import blocks
from sl_core.checks import Floats
from sl_core.cores import SHARED, side_by_side, threads_for_products
from sl_core.solvers.distances import fill_up
from sl_core.solvers.shortlists import Shortlists, by_query, tie_break
from sl_core.solvers.sieve import PAIRS, Rough, Sieve

TILE = 2**19  # the number of distances to work out at once
TERMS = 800  # the most terms in one sum
WORK = 2**27  # from about this many multiplications, a search repays a second thread
PANEL = 64  # the most queries in one small product
NARROW = 200  # with more columns than this, BLAS shares out the products better than we can


class TiledScreen:
    """X, with an origin inside the data, which keeps ‖q‖ and so the rounding small."""

    @np.errstate(over="ignore")
    def __init__(self, X: Floats, Q: Floats) -> None:
        sample = X[:: len(X) // 16 + 1]
        low, middle, high = np.sort(sample, axis=0)[len(sample) * np.arange(1, 4) // 4]
        centred = np.abs(middle).sum() < (high - low).sum() / 2  # then 0 is as good, and quicker
        self.X, self.origin = X, np.zeros_like(middle) if centred else middle
        _, exponent = math.frexp(np.abs(sample - self.origin).max() or np.ptp(X, axis=0).max())
        self.scale = 2.0 ** -max(exponent, -1000)
        self.tie_break, d = tie_break(X, Q), X.shape[1]
        self.threads = threads_for_products() if d <= NARROW else 1
        # A long sum may round badly. Taken in parts, it has few additions above any one term.
        self.columns = list(blocks(d + 1, _even_share(d + 1, TERMS)))
        self.terms = self.columns[0].stop + len(self.columns)

    def shortlists(self, Q: Floats, k: int, dtype: Any, size: int) -> Shortlists:
        """Screen `size` queries at a time. Fewer is slower, but leaves room for longer lists.

        Threads share out the queries if there are many, and otherwise the rows.
        """
        (N, d), M = self.X.shape, len(Q)
        most = min(size, PAIRS // (4 * k), 2 * TILE // d)
        work = N * (min(M, size) + 4 * d) * (d + 16) + 4096 * k * M  # the last is the sieve's
        threads = self.threads if work > WORK and 16 * k < N else 1
        across, down = (threads, 1) if min(most, 16 * d) < M else (1, threads)
        parts = list(blocks(M, _even_share(M, across * most, unit=across) // across))
        for some in blocks(len(parts), across):
            with np.errstate(all="ignore"):
                found = side_by_side(lambda i: self._pairs(Q[i], k, dtype, down), parts[some])
            for pairs, part in zip(found, parts[some], strict=True):
                yield from by_query(pairs, N, k, part)

    def _pairs(self, Q: Floats, k: int, dtype: Any, shares: int) -> NDArray[np.int64]:
        """Return the k nearest pairs of each query that the sieve keeps, for `by_query`."""
        N, sift = len(self.X), partial(self._sift, *self._panels(Q, dtype), k)
        sieves = side_by_side(sift, blocks(N, math.ceil(N / shares)))
        query, row, sure = reduce(Sieve.join, sieves).survivors()
        if not sure.all():
            fill_up(self.X, Q, query, row, sure, k)
        return np.sort((query.astype(np.int64) * N + row)[sure])

    def _panels(self, Q: Floats, dtype: Any) -> tuple[Rough, Rough]:
        """Return equal panels with a column (−2q, 1) to a query, and ‖q‖², which is ∞ for filler.

        A row (x, ‖x‖²) times such a column is ‖x‖² − 2x·q.
        """
        M, d = Q.shape
        width = _even_share(M, PANEL, unit=min(M, 16))
        R = np.zeros((width * math.ceil(M / width), d + 1), dtype)
        q2 = np.full(len(R), np.inf, dtype)
        q2[:M] = self._move(Q, R[:M])
        R *= -2
        R[:, d] = 1
        panels = R.reshape(-1, width, d + 1).mT
        return panels.copy() if self.threads > 1 else panels, q2

    def _sift(self, panels: Rough, q2: Rough, k: int, rows: slice) -> Sieve:
        """Pass some rows of X through a new sieve. A tile is a band of rows times a few panels."""
        X, (count, _, width) = self.X[rows], panels.shape
        N, d = X.shape
        height, layers, groups = self._band_shape(N, k)
        at_once = _even_share(count, TILE // (height * width))
        sieve, band = Sieve(q2, k, self.terms, groups), np.zeros((height, d + 1), q2.dtype)
        space = np.empty(height * at_once * width, q2.dtype)
        for part in blocks(N, height):
            n = part.stop - part.start
            if not self._move(X[part], band[:n]).max() < sieve.huge:
                sieve.cutoffs[:] = -np.inf
            if self.tie_break:
                band[:n, d] += self.tie_break * (rows.start + np.arange(part.start, part.stop))
            if sieve.cutoffs.max() == -np.inf:  # every query is given up
                break
            band = band[: n + -n % (layers * groups)]  # the last may be shorter
            band[n:, d] = np.inf  # rows of filler, which are never near
            for some in blocks(count, at_once):
                S = self._multiply(band, panels[some], space)
                queries = slice(some.start * width, some.stop * width)
                sieve.add(S.reshape(layers, -1, S.shape[1]), rows.start + part.start, queries)
        return sieve

    def _band_shape(self, N: int, k: int) -> tuple[int, int, int]:
        """Return a band's height, its number of layers, and the groups that each is dealt to."""
        d = self.X.shape[1]
        tallest = min(N, TILE // max(PANEL, 4 * d if self.threads > 1 else d))
        layers = 2 ** min(4, (tallest // k).bit_length() // 2)  # about √(tallest / k), up to 16
        groups = 32 * math.ceil(min(len(self.X), 4 * k + 12) / 32)
        return _even_share(N, tallest, unit=layers * groups), layers, groups

    def _multiply(self, band: Rough, panels: Rough, space: Rough) -> Rough:
        """Return the tile for a band of rows and some panels. With threads, use small products."""
        count, depth, width = panels.shape
        S = space[: len(band) * count * width].reshape(len(band), -1)
        if self.threads == 1:
            R, (first, *others) = panels.mT.reshape(-1, depth), self.columns
            np.matmul(band[:, first], R[:, first].T, out=S)
            for columns in others:
                S += band[:, columns] @ R[:, columns].T
            return S
        n = next(n for n in (128, 64, 32) if len(band) % n == 0 and n * depth * PANEL < SHARED)
        squares = S.reshape(-1, n, count, width).swapaxes(1, 2)
        np.matmul(band.reshape(-1, 1, n, depth), panels, out=squares)
        return S

    def _move(self, X: Floats, out: Rough) -> Rough:
        """Write each row in the screen's coordinates, then its squared length. Return those."""
        Z = out[:, :-1]
        if not 2**-20 < self.scale < 2**20:
            Z[:] = (X - self.origin) * self.scale
        elif self.origin.any():
            np.subtract(X, self.origin, out=Z)  # in double precision, and only then rounded
        else:
            Z[:] = X
        out[:, -1] = sum(np.vecdot(Z[:, columns], Z[:, columns]) for columns in self.columns)
        return out[:, -1]


def _even_share(n: int, most: int, unit: int = 1) -> int:
    """Return the size, in whole units, that cuts n into even parts of up to about `most`."""
    parts = math.ceil(n / max(most, unit))
    return unit * math.ceil(n / parts / unit)
