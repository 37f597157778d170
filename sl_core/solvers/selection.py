"""Picking each query's k least rough distances without a sort. S has a row for each query.

Positive floats are in the same order as their bits, read as integers. So write each distance's
place over its last bits, which makes a key. The least keys then give both the places of the least
distances and, nearly, their values.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Rows
from sl_core.solvers.sieve import Rough

type Keys = NDArray[np.unsignedinteger[Any]]
type Selected = tuple[Rows, Rough, Rough]  # k places, a ceiling on them, a floor under the rest

PEELED = 6  # up to this k, taking the least keys one at a time beats a partition


def select(S: Rough, k: int) -> Selected:
    """Return the places of each query's k least distances, with bounds on those and on the rest.

    S is overwritten. It holds squared distances, and any that rounding made negative lose the sign.
    """
    keys, N = S.view(np.uint32), S.shape[1]
    last_bits = 2 ** (N - 1).bit_length() - 1
    keys &= 2**31 - 1 - last_bits
    keys |= np.arange(N, dtype=np.uint32)
    if k <= PEELED:
        least = peel(keys, k + 1)
    else:
        keys = np.ascontiguousarray(keys)
        keys.partition(k)
        least = keys[:, : k + 1].T.copy()
    ceiling, floor = least[:k].max(axis=0) | last_bits, (least[k] | last_bits) - last_bits
    return (
        (least[:k] & last_bits).T.view(np.int32),
        ceiling.view(np.float32),
        floor.view(np.float32),
    )


def select_in_layers(S: Rough, k: int) -> Selected:
    """Do as `select` does, for S cut into layers: S[layer, query, place].

    As in `sieve.py`, a pile is the distances at one place, one from each layer. The k least of all
    are in the k piles whose own least are smallest, so only those piles are opened.
    """
    layers, M, height = S.shape
    if layers == 1:
        return select(S[0], k)
    queries = np.arange(M)
    piles, _, unopened = select(S.min(axis=0), k)
    opened = S.mT.reshape(layers, -1).take(piles.T * M + queries, axis=1)  # by layer, pile, query
    best, ceiling, floor = select(opened.reshape(-1, M).T, k)
    places = piles.T + height * np.arange(layers, dtype=np.int32)[:, None, None]  # of `opened`
    return places.take(best.T * M + queries).T, ceiling, np.minimum(floor, unopened)


def count_layers(N: int, k: int) -> int:
    """Return how many layers give both selections the same size, or 1 if none pay."""
    return math.isqrt(N // (k + 1)) if max(300, (k + 1) * (k + 10)) <= N else 1


def peel(keys: Keys, count: int) -> Keys:
    """Return each query's least keys in order, as a column.

    Subtract the least key plus 1 from every key. The least cannot go below 0, and so wraps round
    to the top. That leaves the next one least.
    """
    steps = np.empty((count, len(keys)), keys.dtype)
    for step in steps[:-1]:
        keys.min(axis=1, out=step)
        step += 1
        keys -= step[:, None]
    steps[-1] = keys.min(axis=1) + 1
    for i in range(1, count):
        steps[i] += steps[i - 1]
    return steps - 1
