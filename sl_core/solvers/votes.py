"""How neighbours vote. The classes in y are numbered from 0 to C − 1.

Each line of `rows` names k neighbours, and is called a panel. `which` holds the number of each
query's panel, so a panel that many queries share votes only once.
"""

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.search import nearest


def count_votes(y: Rows, C: int, rows: Rows) -> Rows:
    """Return the votes for each class, with a row to a class and a column to a panel."""
    M = len(rows)
    ballots = y.take(rows.T)
    ballots *= M
    ballots += np.arange(M)  # each panel has a counter of its own for each class
    return np.bincount(ballots.ravel(), minlength=C * M).reshape(C, M)


def winners(X: Floats, y: Rows, C: int, Q: Floats, rows: Rows, which: Rows) -> Rows:
    """Return each query's class, in the shape of `which`. A tie goes to the nearest voter's."""
    votes = count_votes(y, C, rows)
    leading = votes == votes.max(axis=0)
    # Class c counts as C + c, so the sum is under 2C only if one class leads alone.
    result = (np.arange(C, 2 * C) @ leading - C).take(which)
    if np.count_nonzero(tied := result >= C):
        panels = which[tied]
        voters = y[nearest(X, Q[tied], np.sort(rows[panels]), rows.shape[1])[1]]
        first = leading[voters, panels[:, None]].argmax(axis=1)
        result[tied] = voters[np.arange(len(panels)), first]
    return result
