"""The fast path for cross-validating nearest neighbours: one search serves every fold.

List each row's nearest rows among all the data. Its neighbours are the first k on that list that
lie outside its own fold. A row whose list runs out gets a longer one.
"""

import math
from collections.abc import Iterator

import numpy as np

from sl_core.blocks import BLOCK, blocks, copy_and_squares
from sl_core.checks import Floats, Rows
from sl_core.solvers.search import Search, nearest


def one_search_pays(N: int, folds: int, k: int) -> bool:
    """Say whether the folds are many or small enough. Each must leave k rows to choose from."""
    return k <= N - math.ceil(N / folds) and (folds >= 20 or N * k <= 2000 * folds)


def neighbours_outside(X: Floats, fold_of: Rows, k: int) -> Iterator[tuple[Rows, Rows]]:
    """Yield some rows at a time, and the k nearest to each outside its fold, nearest first."""
    N, largest = len(X), int(np.bincount(fold_of).max())
    inside = k * (largest - 1) / (N - largest)  # the usual number on a list, apart from the row
    waiting, length = np.arange(N), min(N, k + 1 + math.ceil(inside + 3 * inside**0.5))
    while len(waiting):
        search, short = Search(*copy_and_squares(X), length), []
        for block in blocks(len(waiting), BLOCK // length):
            queries = waiting[block]
            _, lists = nearest(search.X, X[queries], search.neighbours(X[queries]), length)
            outside = fold_of[lists] != fold_of[queries, None]
            counts = outside.cumsum(axis=1)
            enough = counts[:, -1] >= k
            yield queries[enough], lists[outside & (counts <= k) & enough[:, None]].reshape(-1, k)
            short.append(queries[~enough])
        waiting, length = np.concatenate(short), min(N, 3 * length)
