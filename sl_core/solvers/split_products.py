"""Products Zᵀr with about seven more digits than usual, for sums that nearly cancel.

Split each number into a high part on a coarse grid, and a small rest. Floats multiply and add the
high parts with no rounding at all, and the rounding in the rest is small.
Every array has a first axis of rounds, one to a data set.
"""

import numpy as np

from sl_core.blocks import row_blocks
from sl_core.checks import Floats


def split_product(X: Floats, origin: Floats, mean: Floats, lengths: Floats, r: Floats) -> Floats:
    """Return Zᵀr for Z = X − origin − mean, and a column r. X − origin has columns this long."""
    (rounds, N, d), lengths = X.shape, lengths[:, None]
    parts = np.concatenate(_split(r.mT, np.sqrt(r.mT @ r)), axis=1)
    start, rest = _split(origin, lengths)
    of_high, of_low = np.zeros((rounds, 2, d)), np.zeros((rounds, 1, d))
    for rows in row_blocks(N, rounds * d, least=8):
        high, low = _split(X[:, rows], lengths)
        if np.count_nonzero(start):
            high -= start  # this rounds nothing, unlike X − origin
        of_high += parts[..., rows] @ high
        of_low += r[:, rows].mT @ low
    total = parts.sum(axis=2, keepdims=True).sum(axis=1, keepdims=True)
    return (of_high.sum(axis=1, keepdims=True) + of_low - total * (mean + rest)).mT


def _split(A: Floats, length: Floats) -> tuple[Floats, Floats]:
    """Make `length` under 2²⁶ steps of the grid, so that a dot product fits in 52 bits."""
    step = np.ldexp(2.0**-26, np.frexp(length)[1])
    high = A * (1 / step)
    np.rint(high, out=high)
    high *= step
    return high, A - high
