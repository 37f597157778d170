"""Walking through large arrays. X is a stack of data sets, of shape (rounds, N, d)."""

from collections.abc import Iterator

import numpy as np

from sl_core.checks import Floats

BLOCK = 2**16  # this many floats stay in the processor's cache


def row_blocks(N: int, width: int, least: int = 64) -> Iterator[slice]:
    """Cut N rows of `width` numbers into slices that fit the cache, of at least `least` rows."""
    step = max(BLOCK // max(width, 1), least)
    return (slice(start, start + step) for start in range(0, N, step))


def choose_origin(X: Floats) -> Floats:
    """Return a point to measure X from, so that large offsets cancel before they cost digits.

    It is the first row in the columns that lie far from 0 for their spread, and 0 in the rest.
    """
    first, sample = X[:, :1], X[:, :: max(X.shape[1] // 16, 1)]
    spread = np.abs(sample - first).max(axis=1, keepdims=True)
    return np.where(np.abs(first) / 4 > spread, first, 0.0)


def measured_from(origin: Floats, X: Floats) -> Floats:
    """Return X − origin, without a copy where the origin is 0."""
    return X - origin if origin.any() else X
