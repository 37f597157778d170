"""Walking through large arrays. X is a stack of data sets, of shape (rounds, N, d)."""

from collections.abc import Iterator

import numpy as np

from sl_core.checks import Floats

BLOCK = 2**16  # this many floats stay in the processor's cache
CHUNK = 2**17  # the numbers in the largest array of a chunk of an experiment's rounds


def blocks(n: int, size: int) -> Iterator[slice]:
    """Cut range(n) into slices of the given size, or of one item if that is 0."""
    size = max(size, 1)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))


def row_blocks(N: int, width: int, least: int = 64) -> Iterator[slice]:
    """Cut N rows of `width` numbers into slices that fit the cache, of at least `least` rows."""
    return blocks(N, max(BLOCK // max(width, 1), least))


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
