"""The fast path for cross-validating nearest neighbours: one search serves every fold.

List each row's nearest rows among all the data. Its neighbours are the first k on that list that
lie outside its own fold. A row whose list runs out gets a longer one.
"""

import math
from collections.abc import Iterator

import numpy as np

from sl_core.blocks import BLOCK, blocks, copy_and_squares
from sl_core.checks import Floats, Rows
from sl_core.solvers.distances import nearest
from sl_core.solvers.search import Search


def one_search_pays(X: Floats, sizes: Rows, k: int) -> bool:
    """Say whether ordering the lists is quicker than preparing a search for each fold.

    Measuring an entry takes a little longer than preparing a row. Each fold must leave k rows.
    """
    N, d = X.shape
    start_up = 100_000 / (25 + d)  # of a search, counted in rows
    return k <= N - sizes.max() and N * _length(sizes, k) <= len(sizes) * (0.8 * N + start_up)


def neighbours_outside(X: Floats, fold_of: Rows, k: int) -> Iterator[tuple[Rows, Rows]]:
    """Yield some rows at a time, and the k nearest to each outside its fold, nearest first."""
    (N, d), (X, squares) = X.shape, copy_and_squares(X)
    waiting, length = np.arange(N), _length(np.bincount(fold_of), k)
    while len(waiting):
        search, short = Search(X, squares, length), []
        for block in blocks(len(waiting), BLOCK // max(length, d // 8)):
            queries = waiting[block]
            Q = X[queries]
            _, lists = nearest(X, Q, search.neighbours(Q), length)
            outside = fold_of[lists] != fold_of[queries, None]
            counts = outside.cumsum(axis=1)
            enough = counts[:, -1] >= k
            yield queries[enough], lists[outside & (counts <= k) & enough[:, None]].reshape(-1, k)
            short.append(queries[~enough])
        waiting, length = np.concatenate(short), min(N, 3 * length)


def _length(sizes: Rows, k: int) -> int:
    """Return a length of list that seldom runs out."""
    N, largest = int(sizes.sum()), int(sizes.max())
    inside = k * (largest - 1) / (N - largest)  # the usual number from a row's own fold, bar itself
    return min(N, k + 1 + math.ceil(inside + 3 * inside**0.5))
