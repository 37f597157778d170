"""Finding the independent columns of a table, in whatever units they come.

Every array has a first axis of rounds, one to a data set.
"""

import numpy as np

from sl_core.checks import Floats

EPSILON = float(np.finfo(np.float64).eps)
STALE = 1e-4  # a square that subtraction has cut to this share is measured again


def rounding(lengths: Floats, centre: Floats, N: int) -> Floats:
    """Return the length of the rounding error in centred columns of N numbers.

    It comes from our arithmetic, and from storing a number with an offset, such as x + 273.15.
    In a sum of equal numbers the errors pile up in step with N, until BLAS starts a new block.
    """
    stored = np.minimum(EPSILON * N**0.5 * np.abs(centre), 1e-6 * lengths)
    return EPSILON * (8 + min(N, 32 * N**0.5)) * lengths + stored


def gram_schmidt(
    T: Floats, centre: Floats, N: int, intercept: bool
) -> tuple[Floats, Floats, Floats]:
    """Return Q, R and the rounding error in each column of Q, for the centred rows of T.

    It takes next the column with most left in the caller's units. A column drops out once what is
    left of it is no more than its rounding error. So the rank does not depend on the units, and
    the noise in a large column never passes for a small column.

    That error is its own, and what it inherits from the directions q taken out of it. Row k of E
    holds the error of the kth q, with a part for each column that it is made from.

    It is far quicker to take many q out at once. While they wait, Pythagoras says what is left.
    """
    Z, unit, own = scaled_columns(T, centre, N, intercept)
    rounds, d, n = Z.shape
    most, each = min(d, n), np.arange(rounds)
    Q, R, E = (np.zeros((rounds, most, width)) for width in (n, d, most))
    waiting, whole = np.ones((rounds, d), dtype=bool), _squares(Z)
    left, done = whole.copy(), 0  # squares. The q before `done` have been taken out
    floor = np.full_like(left, np.inf)  # below this a square is measured again: at first, all are
    for k in range(most + 1):
        if k < most and np.count_nonzero(waiting & (left < floor)):
            taken = slice(done, k + 1)  # with a row of zeros, as NumPy is slow on a single row
            Z -= R[:, taken].mT @ Q[:, taken]
            left = _squares(Z)
            share = np.where(waiting, STALE**2 * left / whole, np.inf)  # `floor` needs a margin
            noise = own**2 + inherited(E[:, :k, :k], R[:, :k], share)
            waiting &= left > noise
            floor, done = STALE * left + noise / STALE, k
        if k == most or not np.count_nonzero(waiting):
            break
        pivot = each, (np.sqrt(left * waiting) * unit).argmax(axis=1)
        r = R[each, None, :k, pivot[1]]
        q = Z[pivot][:, None] - r[..., done:] @ Q[:, done:k]
        q -= (q @ Q[:, :k].mT) @ Q[:, :k]  # a second pass removes what rounding left behind
        length = np.sqrt(np.where(waiting[pivot][:, None], _squares(q), np.inf))  # or q = 0
        Q[:, k] = q[:, 0] / length
        E[:, k, :k], E[:, k, k] = -(r @ E[:, :k, :k])[:, 0], own[pivot]
        E[:, k] /= length
        R[:, k] = (Q[:, k, None] @ Z.mT)[:, 0] * waiting
        left -= R[:, k] ** 2
        waiting[pivot] = False
    R *= unit[:, None]
    return Q[:, :k].mT, R[:, :k], np.sqrt(_squares(E[:, :k]))


def scaled_columns(
    T: Floats, centre: Floats, N: int, intercept: bool
) -> tuple[Floats, Floats, Floats]:
    """Return each centred column as a row of size about 1, its unit, and its own rounding error."""
    unit = np.abs(T).max(axis=1)
    unit[unit == 0] = 1
    Z = np.divide(T.mT, unit[..., None], order="C")
    own = rounding(np.sqrt(_squares(Z)), centre[:, 0] / unit, N)
    return Z[..., int(intercept) :], unit, own


def inherited(E: Floats, R: Floats, share: Floats) -> Floats:
    """Return the squared error that each column inherits, or 0 if surely under this share of it."""
    most = _squares(E).sum(axis=1, keepdims=True)  # as a share of the whole column, squared
    errors, near = np.zeros_like(share), (share < most).any(axis=0)
    errors[:, near] = _squares(R[..., near].mT @ E)
    return errors


def _squares(rows: Floats) -> Floats:
    return np.einsum("rjn,rjn->rj", rows, rows)
