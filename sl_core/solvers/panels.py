"""The fast path of `gram_schmidt.py` for one large table: take a panel of columns at a time.

A Gram matrix keeps only half the digits of its columns. That is enough to plan the order in which
to take them. Then one QR factorisation finds all their directions, with every digit.
"""

import numpy as np

from sl_core.blocks import row_blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.gram_schmidt import gram_schmidt, inherited, scaled_columns

FEW = 12  # for fewer directions than this, the plain method is as quick
PANEL = 48  # the most columns to take at once
CANDIDATES = 128  # they are chosen from so many, those with most left
NEARLY = 0.25  # a column may go next if what is left of it is this share of the most


def factorise(T: Floats, centre: Floats, N: int, intercept: bool) -> tuple[Floats, Floats, Floats]:
    """Return what `gram_schmidt` does."""
    if len(T) > 1 or min(T.shape[1:]) < FEW:
        return gram_schmidt(T, centre, N, intercept)
    (Z,), (unit,), (own,) = scaled_columns(T, centre, N, intercept)
    table = Table(Z, unit, own)
    while table.drop_noise():
        table.take_panel()
    Q, R, E = (M[None, : table.k] for M in (table.Q, table.R, table.E))
    R *= unit
    return Q.mT, R, np.sqrt(np.vecdot(E, E))


class Table:
    """The first k rows of Q, R and E, and what is left of the columns that are still waiting."""

    def __init__(self, Z: Floats, unit: Floats, own: Floats) -> None:
        d, n = Z.shape
        self.Z, self.unit, self.own = Z, unit, own
        self.Q, self.R, self.E = (np.zeros((min(d, n), width)) for width in (n, d, min(d, n)))
        self.waiting, self.whole = np.arange(d), np.vecdot(Z, Z)
        self.places, self.left = self.waiting, self.whole  # their rows of Z, and their squares
        self.k = 0
        self.latest = 0  # the row at which the latest panel began

    def drop_noise(self) -> bool:
        """Drop the columns with only rounding error left, and say whether any still wait.

        One may have come to that in the middle of the panel. From there on, its part of R is noise.
        """
        k, waiting, left = self.k, self.waiting, self.left
        share = left / self.whole[waiting]
        noise = self.own[waiting] ** 2
        noise += inherited(self.E[None, :k, :k], self.R[None, :k, waiting], share[None])[0]
        done = ~(left > noise)
        backwards = self.R[self.latest : k][::-1]
        parts = backwards[:, waiting[done]]
        backwards[:, waiting[done]] = parts * (np.cumsum(parts**2, axis=0) > noise[done])
        self.waiting, self.places, self.left = waiting[~done], self.places[~done], left[~done]
        return k < len(self.Q) and not done.all()

    def take_panel(self) -> None:
        """Follow a plan for as long as each column proves to be nearly the best, and not noise."""
        k, waiting, places, Z, Q = self.k, self.waiting, self.places, self.Z, self.Q[: self.k]
        lengths = np.sqrt(self.left)
        sizes = lengths * self.unit[waiting]
        weight = sizes / sizes.max() / lengths  # turns Z into the caller's units, up to a factor
        top = np.argsort(-sizes, kind="stable")[:CANDIDATES]
        plan = top[_plan(Z[places[top]] * weight[top, None], min(PANEL, len(self.Q) - k))]

        q = _without(Q, np.linalg.qr(_without(Q, Z[places[plan]]).T)[0].T)
        r = (q @ Z.T).take(places, axis=1)
        r[:, plan] = U = np.triu(r[:, plan])
        # A planned column is Uᵀq plus earlier directions. So q has its error, less theirs, over Uᵀ.
        before = self.R[:k, waiting[plan]].T @ self.E[:k, :k]
        own = np.diag(self.own[waiting[plan]])
        parts = np.hstack([-before, own])
        errors = np.linalg.inv(U).T @ parts

        squares = np.square(r * weight)
        most_left = (np.square(lengths * weight) - squares.cumsum(axis=0)).max(axis=1)
        good = squares[:, plan].diagonal()[1:] >= NEARLY**2 * most_left[:-1]
        good &= np.vecdot(errors, errors)[1:] < 1
        m = 1 + int(np.append(good, False).argmin())  # the first is always good

        self.latest, self.k, new = k, k + m, slice(k, k + m)
        self.Q[new], self.R[new, waiting], self.E[new, : k + m] = q[:m], r[:m], errors[:m, : k + m]
        self._keep(np.delete(np.arange(len(waiting)), plan[:m]), r[:m], q[:m])

    def _keep(self, kept: Rows, r: Floats, q: Floats) -> None:
        """Move these columns up within Z, to save memory, and take out their parts r along q."""
        Z = self.Z[: len(kept)]
        for rows in row_blocks(*Z.shape):
            whole, along = self.Z[self.places[kept[rows]]], r[:, kept[rows]].T @ q
            np.subtract(whole, along, out=Z[rows])
        self.Z, self.waiting = Z, self.waiting[kept]
        self.places, self.left = np.arange(len(Z)), np.vecdot(Z, Z)


def _plan(C: Floats, most: int) -> Rows:
    """Return the order in which Gram–Schmidt takes the rows of C, as far as CCᵀ can tell."""
    gram, order = C @ C.T, []
    left, R = gram.diagonal().copy(), np.empty((most, len(C)))
    for k in range(most):
        j = left.argmax()
        if not left[j] > 1e-12 * gram[j, j] > 1e-200:  # rounding has blurred it, or may underflow
            break
        R[k] = row = (gram[j] - R[:k, j] @ R[:k]) / left[j] ** 0.5
        left -= row * row
        left[j] = 0
        order.append(j)
    return np.array(order)


def _without(Q: Floats, rows: Floats) -> Floats:
    """Take out what rounding has left of the directions Q."""
    return rows - rows @ Q.T @ Q if len(Q) else rows
