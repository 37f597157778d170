"""The fast path for few rows and many queries, as when a classifier's regions are drawn.

One product in single precision gives all the rough squared distances, and `selection.py` picks the
least. They are the neighbours if rounding cannot have closed the gap to the rest.
"""

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks, product
from sl_core.checks import Floats, Rows
from sl_core.cores import map_products
from sl_core.solvers.selection import PEELED, count_layers, select_in_layers
from sl_core.solvers.shortlists import Shortlists, cutoff, tie_break
from sl_core.solvers.sieve import HUGE
from sl_core.solvers.tiles import NARROW

ONE_GO = 2**21  # up to this many distances, BLAS's threads share a product better than ours


def selecting_pays(X: Floats, Q: Floats, k: int, has_tree: bool) -> bool:
    """Say whether to select among all the rows. Unlike other ways, it hardly slows as k grows."""
    (N, d), M = X.shape, len(Q)
    if N * M <= BLOCK // 2 or d >= M or (has_tree and not beats_tree(N, k)):
        return False
    return (few(N, d, k) and d <= 64) or (_in_one_go(N, M, k) and N <= 2**14 and d <= NARROW)


def few(N: int, d: int, k: int) -> bool:
    """Say whether N rows of d are few enough to select among, with only small products."""
    return (
        k < N <= (2000 if k < 30 else 4096)
        and d <= NARROW
        and N * d <= BLOCK // 2 * min(count_layers(N, k), 4)
    )


def beats_tree(N: int, k: int) -> bool:
    """Say whether selecting among N rows is quicker than a tree, even in few dimensions."""
    return 350 + 70 * k >= N


def _in_one_go(N: int, M: int, k: int) -> bool:
    """Say whether to take all M queries at once. Without layers, selecting is worth sharing."""
    return N * M <= ONE_GO and count_layers(N, k) > 1


def clear_winners(X: Floats, Q: Floats, k: int) -> Shortlists:
    """Yield the k nearest rows, for each query whose next row is clearly further away."""
    selection, hopeless = Selection(X, k, tie_break(X, Q)), False  # as where distances often tie
    (N, d), in_one_go = X.shape, _in_one_go(len(X), len(Q), k)

    def solve(block: slice) -> tuple[Rows, Rows] | None:
        nonlocal hopeless
        if hopeless:
            return None
        rows, sure = selection.nearest(Q[block], in_one_go)
        (clear,) = sure.nonzero()
        hopeless |= len(clear) < len(rows) / 4
        return block.start + clear, np.sort(rows.take(clear, axis=0))

    size = len(Q) if in_one_go else 16 * BLOCK // (N + d + 8 * k)
    yield from filter(None, map_products(solve, blocks(len(Q), size)))


class Selection:
    """X in single precision, with more than k rows. X may also be a stack of data sets.

    `step` is what `tie_break` returns.
    """

    @np.errstate(all="ignore")
    def __init__(self, X: Floats, k: int, step: float = 0) -> None:
        *stack, N, d = X.shape
        table, layers = X.reshape(-1, d), count_layers(N, k)
        sample = np.sort(table[:: len(table) // 16 + 1], axis=0)
        self.k, self.origin = k, sample[len(sample) // 2]
        Z = np.zeros((*stack, N + -N % layers, d + 2), np.float32)  # rows (x, 1, ‖x‖²)
        Z[..., d:] = 1, np.inf  # rows of filler are never near
        moved = np.subtract(X, self.origin, out=Z[..., :N, :d])
        squares = np.einsum("...j,...j->...", moved, moved, out=Z[..., :N, -1])
        squares += step * np.arange(N)
        self.in_range = squares.max(axis=-1, keepdims=True) < HUGE
        self.Z = Z.reshape(*stack, layers, -1, d + 2).swapaxes(0, -3)

    @np.errstate(all="ignore")
    def nearest(self, Q: Floats, in_one_go: bool = False) -> tuple[Rows, NDArray[np.bool_]]:
        """Return k rows for each query, in any order, and whether they are surely the nearest."""
        (layers, *stack, height, terms), M = self.Z.shape, Q.shape[-2]
        R = np.ones((*Q.shape[:-2], terms, M), np.float32)  # columns (−2q, ‖q‖², 1)
        moved = np.subtract(Q.mT, self.origin[:, None], out=R[..., :-2, :])
        q2 = np.einsum("...jm,...jm->...m", moved, moved, out=R[..., -2, :])
        moved *= -2
        S = np.empty((layers, *stack, M, height), np.float32)
        if layers > 1 or self.k <= PEELED:  # selecting is then quicker with S stored by columns
            S = np.moveaxis(S.reshape(layers, height, *stack, M), 1, -1)
        if in_one_go:
            np.matmul(self.Z.reshape(-1, terms), R, out=S.mT.reshape(-1, M))
        else:
            product(R.mT, self.Z.mT, out=S)
        rows, *bounds = select_in_layers(S.reshape(layers, -1, height), self.k)
        kth, following = (bound.reshape(*stack, M) - q2 for bound in bounds)
        slope, offset = cutoff(q2, terms)
        sure = (following > slope * kth + offset) & ((q2 < HUGE) & self.in_range)
        return rows.reshape(*stack, M, -1), sure
