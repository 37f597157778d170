"""Measuring distances in double precision. These decide which rows are the nearest."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks
from sl_core.checks import Floats, Rows


@np.errstate(over="ignore")  # a distance too large for a float is infinite
def nearest(X: Floats, Q: Floats, candidates: Rows, k: int) -> tuple[Floats, Rows]:
    """The plain method: measure the distance to each candidate, sort, and keep the first k.

    Each query has a row of candidates, in rising order, so that a stable sort favours earlier rows.
    A short row is filled up with −1.
    """
    distances, d = np.empty(candidates.shape), X.shape[1]
    subtract = partial(np.subtract, order="F" if d < 8 else "K")  # NumPy is slow along a short axis
    for i in blocks(len(Q), BLOCK // (candidates.shape[1] * d)):
        for j in blocks(candidates.shape[1], BLOCK // d):
            distances[i, j] = lengths(subtract(X.take(candidates[i, j], axis=0), Q[i, None]))
    distances[candidates < 0] = np.inf
    first = np.arange(len(Q))[:, None], distances.argsort(axis=1, kind="stable")[:, :k]
    return distances[first], candidates[first]


def lengths(V: Floats) -> Floats:
    """Return the Euclidean lengths along the last axis, even if their squares are out of range."""
    with np.errstate(over="ignore", under="ignore"):
        result = np.sqrt((V * V).sum(axis=-1))
        unsafe = (result < 1e-140) | (result > 1e140)
        if np.count_nonzero(unsafe) and V[unsafe].any():
            _, exponents = np.frexp(np.abs(V[unsafe]).max(axis=1))
            scaled = np.ldexp(V[unsafe], -exponents[:, None])  # a power of two changes no digit
            result[unsafe] = np.ldexp(np.sqrt((scaled * scaled).sum(axis=1)), exponents)
    return result


@np.errstate(over="ignore")
def fill_up(X: Floats, Q: Floats, query: Rows, row: Rows, sure: NDArray[np.bool_], k: int) -> None:
    """Measure only the pairs (query, row) that are not sure, and mark the nearest as sure too.

    Each query gets as many as make k. A tie goes to the earlier row.
    """
    (doubtful,) = (~sure).nonzero()
    doubtful = doubtful[(query[doubtful].astype(np.int64) * len(X) + row[doubtful]).argsort()]
    q, distances = query[doubtful], np.empty(len(doubtful))
    for some in blocks(len(q), BLOCK // X.shape[1]):
        distances[some] = lengths(X[row[doubtful[some]]] - Q[q[some]])
    room = k - np.bincount(query[sure], minlength=len(Q))
    rank = np.arange(len(q)) - q.searchsorted(q)
    sure[doubtful[np.lexsort((distances, q))[rank < room[q]]]] = True
