"""How neighbours decide a prediction. Each row of `rows` names k examples, which make a panel.

`which` says which panel each query has, so a panel that many queries share decides only once.
"""

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.search import nearest


def count_votes(y: Rows, classes: int, rows: Rows) -> Rows:
    """Return the votes for each class, with a row to a class and a column to a panel."""
    M = len(rows)
    ballots = y.take(rows.T)
    ballots *= M
    ballots += np.arange(M)  # each panel has a counter of its own for each class
    return np.bincount(ballots.ravel(), minlength=classes * M).reshape(classes, M)


def winners(X: Floats, y: Rows, classes: int, Q: Floats, rows: Rows, which: Rows) -> Rows:
    """Return the class with the most votes at each query. Of tied classes, the nearest wins."""
    votes = count_votes(y, classes, rows)
    leading = votes == votes.max(axis=0)
    # Class c counts as C + c, so the sum is under 2C only if one class leads alone.
    result = (np.arange(classes, 2 * classes) @ leading - classes).take(which)
    if np.count_nonzero(tied := result >= classes):
        panels = which[tied]
        voters = y[nearest(X, Q[tied], np.sort(rows[panels]), rows.shape[1])[1]]
        first = leading[voters, panels[:, None]].argmax(axis=1)
        result[tied] = voters[np.arange(len(panels)), first]
    return result
