"""Finding the independent columns of a table, in whatever units they come.

Every array has a first axis of rounds, one to a data set.
"""

import numpy as np

from sl_core.checks import Floats

EPSILON = float(np.finfo(np.float64).eps)
DELAY = 64  # the most directions that wait to be taken out of the columns
STALE = 1e-4  # a square that subtraction has cut to this share is measured again


def rounding(lengths: Floats, centre: Floats, N: int) -> Floats:
    """Return the length of the rounding error in centred columns of N numbers.

    It comes from our arithmetic, and from storing a number with an offset, such as x + 273.15.
    """
    stored = np.minimum(EPSILON * N**0.5 * np.abs(centre), 1e-6 * lengths)
    return EPSILON * (8 + N**0.5) * lengths + stored


def factorise(T: Floats, centre: Floats, N: int, intercept: bool) -> tuple[Floats, Floats, Floats]:
    """Return Q, R and the rounding error in each column of Q, for the centred rows of T.

    This is Gram–Schmidt, taking next the column with most left in the caller's units. A column
    drops out once what is left of it is no more than its own rounding error. So the rank does
    not depend on the units, and the noise in a large column never passes for a small column.

    It is far quicker to take many directions q out of the columns at once. While they wait,
    Pythagoras says how much is left. Below, `left`, `noise` and `blur` are all squares.
    """
    unit = np.abs(T).max(axis=1)
    unit[unit == 0] = 1
    Z = np.divide(T.mT, unit[..., None], order="C")  # one row for each column, of size about 1
    noise = rounding(np.sqrt(_squares(Z)), centre[:, 0] / unit, N) ** 2

    Z = Z[..., int(intercept) :]
    rounds, d, n = Z.shape
    most, each = min(d, n), np.arange(rounds)
    Q, R, blur = np.zeros((rounds, most, n)), np.zeros((rounds, most, d)), np.zeros((rounds, most))
    waiting, left = np.ones((rounds, d), dtype=bool), _squares(Z)
    done, floor = 0, STALE * left  # the directions before `done` have been taken out
    for k in range(most + 1):
        if k < most and (k - done == DELAY or np.count_nonzero(waiting & (left < floor))):
            Z -= R[:, done:k].mT @ Q[:, done:k]
            left = _squares(Z)
            done, floor = k, STALE * left
        waiting &= left > noise
        if k == most or not np.count_nonzero(waiting):
            break
        pivot = each, (np.sqrt(left * waiting) * unit).argmax(axis=1)
        q = Z[pivot][:, None] - R[each, None, done:k, pivot[1]] @ Q[:, done:k]
        q -= (q @ Q[:, :k].mT) @ Q[:, :k]  # a second pass removes what rounding left behind
        square = np.where(waiting[pivot], _squares(q)[:, 0], np.inf)  # a finished round gets q = 0
        q /= np.sqrt(square)[:, None, None]
        r = (q @ Z.mT)[:, 0] * waiting
        Q[:, k], R[:, k], blur[:, k] = q[:, 0], r, noise[pivot] / square
        r *= r
        left -= r
        noise += r * blur[:, k, None]
        waiting[pivot] = False
    R *= unit[:, None]
    return Q[:, :k].mT, R[:, :k], np.sqrt(blur[:, :k])


def _squares(rows: Floats) -> Floats:
    return np.einsum("rjn,rjn->rj", rows, rows)
