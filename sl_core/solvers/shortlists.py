"""Fast paths for nearest neighbours: rule out rows that are certainly not among the k nearest.

A shortlist keeps every row that rounding leaves in doubt, so the plain method gives the same answer
on it as on all of X. A query that a method cannot help is left out, for the next method to try.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK, blocks, row_blocks
from sl_core.checks import Floats, Rows
from sl_core.cores import cores

# Some rows of Q, and rising rows of X for each. A short list is filled up with −1.
type Shortlists = Iterator[tuple[Rows, Rows]]


def screen(X: Floats, x2: Floats, Q: Floats, k: int) -> Shortlists:
    """Keep the rows whose rough distance is not clearly more than the kth least.

    One matrix product gives all the rough squared distances, as ‖x‖² − 2x·q + ‖q‖². Far from 0
    they are too rough to rule much out, and then the queries are left for the next method.
    """
    N, d = X.shape
    if not x2.max() < 1e300:
        return
    for block in blocks(len(Q), 4 * BLOCK // N):
        with np.errstate(all="ignore"):
            S = Q[block] @ X.T
            S *= -2
            S += x2  # ‖q‖² is the same for every row
            slope, offset = cutoff(np.vecdot(Q[block], Q[block]), d)
            most = slope * np.partition(S, k - 1)[:, k - 1] + offset
        pairs = np.flatnonzero(~(most[:, None] < S))  # NaN rules out none
        if len(pairs) <= len(S) * (k + N // 16) + BLOCK // d:
            yield from by_query(pairs, N, k, block)


def cutoff(q2: NDArray[Any], terms: int) -> tuple[float, NDArray[Any]]:
    """Return a and b. If ‖x‖² − 2x·q comes to at most s for k rows, no neighbour's exceeds as + b.

    Rounding changes a rough squared distance by less than ε(‖x‖ + ‖q‖)². Here ε is a machine
    epsilon for each of the terms in a sum, and 8 more for moving the data and for this cutoff.
    Since ‖x‖ ≤ ‖q‖ + D for the true distance D, that is less than 5ε(‖q‖² + D²). We allow for it
    twice: in the k rows, which may truly be further, and in the neighbour.
    """
    precision = np.finfo(q2.dtype)
    error = 5 * (terms + 8) * float(precision.eps)
    if error > 0.5:
        return 1, np.full_like(q2, np.inf)
    slope, slack = (1 + error) / (1 - error), error * q2 + terms * precision.tiny
    return slope, (slope - 1) * q2 + (slope + 1) * slack


@np.errstate(all="ignore")
def needs_doubles(X: Floats, Q: Floats) -> bool:
    """Say whether single precision would blur the nearest rows, for most queries in a trial.

    In tight clusters it cannot tell them apart, though double precision can. Beside one huge column
    the blur is a good share of their distance, and the whole of X has far nearer rows.
    """
    X, Q = X[:: len(X) // 96 + 1], Q[:: len(Q) // 16 + 1]
    few = np.sort(X[:: len(X) // 8 + 1], axis=0)
    X, Q = X - few[len(few) // 2], Q - few[len(few) // 2]
    q2, S = np.vecdot(Q, Q), np.vecdot(X, Q[:, None])
    S = np.sort(np.vecdot(X, X) - 2 * S)
    first, second = S[:, 0] + q2, S[:, min(1, len(X) - 1)] + q2
    blur = 10 * (X.shape[1] + 8) * (q2 + first) * 2**-23  # as in `cutoff`
    sizes = np.array([second - first, first / 10]) / blur
    lost = (sizes < 1) & (sizes > 2**-29)  # less would be lost in double precision too
    return 2 * int(lost.any(axis=0).sum()) > len(Q)


def tie_break(X: Floats, Q: Floats) -> float:
    """Return a step, perhaps 0, so that row n can have n steps added to its squared distance.

    If the squared distances are whole numbers, and small, they often tie. Adding a fraction that
    rises with the row keeps their order, and settles the ties. X may be a stack of data sets.
    """
    N, X = X.shape[-2], X.reshape(-1, X.shape[-1])
    sample = X[:: len(X) // 16 + 1]
    parts = (A[rows] for A in (sample, Q, X) for rows in row_blocks(len(A), A[:1].size))
    whole = ((part.clip(-(2**14), 2**14).round() == part).all() for part in parts)
    if next(whole) and sample.var(axis=0).sum() < 1000 and all(whole):
        return 0.5 / N
    return 0


def by_query(pairs: NDArray[np.integer[Any]], N: int, k: int, block: slice) -> Shortlists:
    """Turn sorted pairs, each written as query × N + row, into a few tables of shortlists.

    Lists of length k have one table. Each further table takes lists up to twice as long as before.
    """
    query = pairs // N  # `divmod` takes several times as long
    query, row = (part.astype(np.intp, copy=False) for part in (query, pairs - N * query))
    counts = np.bincount(query)
    if len(counts) and counts.min() == counts.max() == k:  # as usual, nothing is in doubt
        yield block.start + query[::k], row.reshape(-1, k)
        return
    starts = counts.cumsum() - counts
    tables = np.where(counts > k, 1 + np.log2(1 + counts // (2 * k + 32)) // 1, 0)
    for table in set(tables[counts > 0].tolist()):
        (some,) = ((tables == table) & (counts > 0)).nonzero()
        places = np.arange(counts[some].max())
        rows = row.take(starts[some, None] + places, mode="clip")
        yield block.start + some, np.where(places < counts[some, None], rows, -1)


class Tree:
    """For many rows in few dimensions: SciPy's k-d tree, which breaks ties as it likes.

    A `step` from `tie_break` settles them first. It enters as one more column, 0 in the queries.
    """

    def __init__(self, X: Floats, step: float) -> None:
        from scipy.spatial import KDTree

        self.step, X = step, np.c_[X, np.sqrt(step * np.arange(len(X)))] if step else X
        self.tree = KDTree(X, leafsize=32, balanced_tree=False, compact_nodes=False)

    def shortlists(self, Q: Floats, k: int) -> Shortlists:
        """Ask for more and more rows, until the last is clearly further away than the kth."""
        Q = np.c_[Q, np.zeros(len(Q))] if self.step else Q
        queries, spare = Q[:, 0].argsort(), 1 + self._usual_ties(Q, k)  # in order, for the cache
        while queries.size and k + spare < self.tree.n / 16:
            again = []
            for block in blocks(len(queries), BLOCK // (k + spare)):
                asked = queries[block]
                rows, ties = self._query(Q[asked], k, spare)
                for some in ties == 0, (ties > 0) & (ties < spare):
                    if np.count_nonzero(some):
                        yield asked[some], np.sort(rows[some, : k + ties[some].max()])
                again.append(asked[ties == spare])
            queries, spare = np.concatenate(again), 3 * spare + 6

    def _usual_ties(self, Q: Floats, k: int) -> int:
        """Return room for the ties of nine queries in ten. Try only if values repeat."""
        values = self.tree.data[:64, 0].tolist()
        if self.step or len(Q) < 400 or len(set(values)) == len(values):
            return 0
        return max(0, int(np.sort(self._query(Q[:: len(Q) // 24], k, 32)[1])[-3]))

    def _query(self, Q: Floats, k: int, spare: int) -> tuple[Rows, Rows]:
        """Return k + spare rows, and how many spare ones may tie with the kth, or −1 if too far."""
        workers = cores() if len(Q) * (k + spare + 10) > 10_000 else 1
        distances, rows = self.tree.query(Q, k + spare, workers=workers)
        ties = (distances[:, k:] <= distances[:, k - 1, None] * (1 + 1e-9) + 1e-140).sum(axis=1)
        return rows, np.where(distances[:, -1] < 1e140, ties, -1)
