"""How neighbours vote. The classes in y are numbered from 0 to C − 1.

Each line of `rows` names k neighbours, and is called a panel. `which` holds the number of each
query's panel, so a panel that many queries share votes only once.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats, Rows
from sl_core.solvers.distances import nearest

# Takes the panels of some queries, and a mask that picks those queries. Puts the nearest first.
type Arrange = Callable[[Rows, NDArray[np.bool_]], Rows]
type Decide = Callable[[Rows, Rows, Arrange], NDArray[Any]]  # from `rows` and `which`, predictions


def by_distance(X: Floats, Q: Floats) -> Arrange:
    """Return the function that arranges panels by measuring from their queries."""
    return lambda panels, picked: nearest(X, Q[picked], np.sort(panels), panels.shape[1])[1]


def mean_vote(y: Floats, rows: Rows, which: Rows, _: Arrange) -> Floats:
    """Return the mean target of each query's panel, in the shape of `which`."""
    return y.take(rows.T).mean(axis=0).take(which)


def count_votes(y: Rows, C: int, rows: Rows) -> Rows:
    """Return the votes for each class, with a row to a class and a column to a panel."""
    M = len(rows)
    ballots = y.take(rows.T)
    ballots *= M
    ballots += np.arange(M)  # each panel has a counter of its own for each class
    return np.bincount(ballots.ravel(), minlength=C * M).reshape(C, M)


def winners(y: Rows, C: int, rows: Rows, which: Rows, arrange: Arrange) -> Rows:
    """Return each query's class, in the shape of `which`. A tie goes to the nearest voter's."""
    votes = count_votes(y, C, rows)
    leading = votes == votes.max(axis=0)
    # Class c counts as C + c, so the sum is under 2C only if one class leads alone.
    result = (np.arange(C, 2 * C) @ leading - C).take(which)
    if np.count_nonzero(tied := result >= C):
        panels = which[tied]
        voters = y[arrange(rows[panels], tied)]
        first = leading[voters, panels[:, None]].argmax(axis=1)
        result[tied] = voters[np.arange(len(panels)), first]
    return result
