"""Exact search for the nearest rows of X to each row of Q, on checked input."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats

Rows: TypeAlias = NDArray[np.intp]

CELLS = 2**16  # the size of a working array: it fits in the processor's cache


def nearest(X: Floats, Q: Floats, candidates: Rows, k: int) -> tuple[Floats, Rows]:
    """The plain method: measure the distance to each candidate, sort, and keep the first k.

    Each query has a row of candidates, in rising order, so that a stable sort favours earlier rows.
    """
    distances = np.empty(candidates.shape)
    d = X.shape[1]
    for i in blocks(len(Q), CELLS // (candidates.shape[1] * d)):
        for j in blocks(candidates.shape[1], CELLS // d):
            distances[i, j] = lengths(X.take(candidates[i, j], axis=0) - Q[i, None])
    first = np.arange(len(Q))[:, None], distances.argsort(axis=1, kind="stable")[:, :k]
    return distances[first], candidates[first]


def lengths(V: Floats) -> Floats:
    """Return the Euclidean lengths along the last axis, even if their squares are out of range."""
    with np.errstate(over="ignore", under="ignore"):
        result = np.sqrt((V * V).sum(axis=-1))
        unsafe = (result < 1e-140) | (result > 1e140)
        if V[unsafe].any():
            _, exponents = np.frexp(np.abs(V[unsafe]).max(axis=1))
            scaled = np.ldexp(V[unsafe], -exponents[:, None])  # a power of two changes no digit
            result[unsafe] = np.ldexp(np.sqrt((scaled * scaled).sum(axis=1)), exponents)
    return result


def blocks(n: int, size: int) -> Iterator[slice]:
    """Cut range(n) into slices of the given size, or of one item if that is 0."""
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, n, size))


class Search:
    def __init__(self, X: Floats) -> None:
        self.X = X.copy()

    def neighbours(self, Q: Floats, k: int) -> Rows:
        X = self.X
        return np.concatenate(
            [
                np.sort(
                    nearest(X, Q[i], np.broadcast_to(np.arange(len(X)), (len(Q[i]), len(X))), k)[1]
                )
                for i in blocks(len(Q), CELLS // len(X))
            ]
        )
