"""The fast path for few rows and many queries, as when a classifier's regions are drawn.

Positive floats are in the same order as their bits, read as integers. So write each row's number
over the last bits of its rough squared distance, which makes a key. Selecting the least keys then
gives both the nearest rows and, nearly, their distances.
"""

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks, product
from sl_core.checks import Floats, Rows
from sl_core.cores import map_products
from sl_core.solvers.shortlists import Shortlists, cutoff
from sl_core.solvers.sieve import HUGE, Rough

type Keys = NDArray[np.uint32]


def selecting_pays(X: Floats, Q: Floats, k: int) -> bool:
    """Say whether to select among all the rows. Unlike other ways, it hardly slows as k grows."""
    N, d = X.shape
    return few(N, d, k) and N * len(Q) > BLOCK // 2


def few(N: int, d: int, k: int) -> bool:
    """Say whether N rows of d are few enough to select among."""
    return k < N <= min(500 + 50 * k, 2000) and d <= 64 and N * d <= BLOCK // 2


def clear_winners(X: Floats, Q: Floats, k: int) -> Shortlists:
    """Yield the k nearest rows, for each query whose next row is clearly further away."""
    selection, hopeless = Selection(X, k), False  # as where distances often tie

    def solve(block: slice) -> tuple[Rows, Rows] | None:
        nonlocal hopeless
        if hopeless:
            return None
        rows, sure = selection.nearest(Q[block])
        (clear,) = sure.nonzero()
        hopeless |= len(clear) < len(rows) / 4
        return block.start + clear, np.sort(rows.take(clear, axis=0))

    N, d = X.shape
    yield from filter(None, map_products(solve, blocks(len(Q), 4 * BLOCK // (N + d + 16))))


class Selection:
    """X in single precision, with more than k rows. X may also be a stack of data sets."""

    @np.errstate(all="ignore")
    def __init__(self, X: Floats, k: int) -> None:
        d = X.shape[-1]
        table = X.reshape(-1, d)
        sample = np.sort(table[:: len(table) // 16 + 1], axis=0)
        self.k, self.origin = k, sample[len(sample) // 2]
        Z = self._columns(X)
        self.in_range = Z[..., d, :].max() < HUGE
        self.Z = Z.take([*range(d), d + 1, d], axis=-2)
        self.Z[..., :d, :] *= -2  # times (q, ‖q‖², 1), a column gives ‖x − q‖²

    @np.errstate(all="ignore")
    def nearest(self, Q: Floats) -> tuple[Rows, NDArray[np.bool_]]:
        """Return k rows for each query, in any order, and whether they are surely the nearest."""
        R, (*stack, terms, N), M = self._columns(Q), self.Z.shape, Q.shape[-2]
        S = np.empty((*stack, M, N), np.float32)
        if self.k <= 5 and N <= 200:  # store S by columns, along which `_peel` is quick
            S = S.reshape(*stack, N, M).mT
        rows, kth, following = _select(product(R.mT, self.Z, out=S), self.k)
        slope, offset = cutoff(q2 := R[..., -2, :], terms)
        return rows, (following - q2 > slope * (kth - q2) + offset) & ((q2 < HUGE) & self.in_range)

    def _columns(self, X: Floats) -> Rough:
        """Return a column (x, ‖x‖², 1) for each row, measured from the origin."""
        *stack, N, d = X.shape
        Z = np.ones((*stack, d + 2, N), np.float32)
        moved = np.subtract(X.mT, self.origin[:, None], out=Z[..., :d, :])
        np.einsum("...jn,...jn->...n", moved, moved, out=Z[..., d, :])
        return Z


def _select(S: Rough, k: int) -> tuple[Rows, Rough, Rough]:
    """Return each query's best k rows, a ceiling on their entries of S, and a floor under the rest.

    S holds squared distances, and is overwritten. Any that rounding made negative lose the sign.
    """
    keys, N = S.view(np.uint32), S.shape[-1]
    last_bits = 2 ** (N - 1).bit_length() - 1
    keys &= 2**31 - 1 - last_bits
    keys |= np.arange(N, dtype=np.uint32)
    if k > 1 and keys.flags.c_contiguous:  # S is stored by rows, which suits partitioning
        keys.partition(k)
        least = np.moveaxis(keys[..., : k + 1], -1, 0).copy()
    else:
        least = _peel(keys, k + 1)
    ceiling, floor = least[:k].max(axis=0) | last_bits, (least[k] | last_bits) - last_bits
    rows = np.moveaxis(least[:k] & last_bits, 0, -1).view(np.int32)
    return rows, ceiling.view(np.float32), floor.view(np.float32)


def _peel(keys: Keys, count: int) -> Keys:
    """Return each query's least keys in order, along a new first axis.

    Subtract the least key plus 1 from every key. The least cannot go below 0, and so wraps round
    to the top. That leaves the next one least.
    """
    least = np.empty((count, *keys.shape[:-1]), np.uint32)
    step = keys.min(axis=-1, out=least[0])
    for i in range(1, count):
        keys -= step[..., None] + 1
        step = keys.min(axis=-1)
        least[i] = least[i - 1] + 1 + step
    return least
