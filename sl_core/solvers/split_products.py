"""Products Zᵀr with about seven more digits than usual, for sums that nearly cancel.

Split each number into a high part on a coarse grid, and a small rest. Floats multiply and add the
high parts with no rounding at all, and the rounding in the rest is small.
Every array has a first axis of rounds, one to a data set.
"""

import numpy as np

from sl_core.blocks import blocks, row_blocks
from sl_core.checks import Floats

WIDTH = 1024  # the most columns to take at once


def split_product(X: Floats, origin: Floats, mean: Floats, lengths: Floats, r: Floats) -> Floats:
    """Return Zᵀr for Z = X − origin − mean and a column r.

    With X − origin = high + low and r = r₁ + r₂, that is highᵀr₁ + highᵀr₂ + lowᵀr − mean × Σr,
    of which only the first term is large. `lengths` are those of the columns of X − origin.
    """
    (rounds, N, d), lengths = X.shape, lengths[:, None]
    parts = np.concatenate(_split(r.mT, np.sqrt(r.mT @ r)), axis=1)  # r₁ and r₂, as rows
    of_high, of_low = np.zeros((rounds, 2, d)), np.zeros((rounds, 1, d))
    moved = np.count_nonzero(origin)
    for j in blocks(d, WIDTH):
        origin_high, origin_low = _split(origin[..., j], lengths[..., j])
        for rows in row_blocks(N, rounds * min(d, WIDTH), least=8):
            high, low = _split(X[:, rows, j], lengths[..., j])
            if moved:
                high -= origin_high  # this rounds nothing, unlike X − origin
                low -= origin_low
            of_high[..., j] += parts[..., rows] @ high
            of_low[..., j] += r[:, rows].mT @ low
    total = parts.sum(axis=2, keepdims=True).sum(axis=1, keepdims=True)
    return (of_high.sum(axis=1, keepdims=True) + of_low - total * mean).mT


def _split(A: Floats, length: Floats) -> tuple[Floats, Floats]:
    """Make `length` under 2²⁶ steps of the grid, so that a dot product fits in 52 bits."""
    step = np.ldexp(2.0**-26, np.frexp(length)[1])
    high = A * (1 / step)
    np.rint(high, out=high)
    high *= step
    return high, A - high
