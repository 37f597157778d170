"""The fast path for one small data set, where a NumPy call costs more than its arithmetic.

For the table [Z, y] with Z = [1, X], one product holds both sides of the normal equations
(ZᵀZ + αI)v = Zᵀy. They are solved for several α at once, as if each were a round.
"""

from typing import NamedTuple

import numpy as np

from sl_core.blocks import augment, choose_origin
from sl_core.checks import Floats
from sl_core.solvers.cholesky import ACCURATE, SAFE, USABLE, invert
from sl_core.solvers.planes import Planes
from sl_core.solvers.tall_errors import TIGHT

SMALL = 2**16  # the most numbers in the table, counted once for each α


class SmallFits(NamedTuple):
    """For each α, the weights v = (b, w), and what `invert` gave. Z and y are moved towards 0."""

    origin: Floats
    level: float
    Z: Floats
    y: Floats
    v: Floats
    W: Floats
    smallest: float

    def plane(self, i: int) -> Planes:
        """Return the fit for one α."""
        v = self.v[i].T
        return Planes(self.origin, self.level + v[0, :1], v[:, 1:], np.array([v.size - 1]))

    def leave_one_out_errors(self) -> Floats | None:
        """Use Hₙₙ = ‖Wzₙ‖². Return None if conditioning or leverage would cost too many digits."""
        U = self.W @ self.Z.T
        slack = 1 - np.einsum("ajn,ajn->an", U, U)
        if self.smallest < SAFE or slack.min() < max(TIGHT, SAFE / 10 / self.smallest):
            return None
        left_out = (self.y - self.v[..., 0] @ self.Z.T) / slack
        return np.vecdot(left_out, left_out) / len(self.y)


@np.errstate(all="ignore")
def small_fits(X: Floats, y: Floats, alphas: list[float], room: int = 0) -> SmallFits | None:
    """Fit a stack of one, with an intercept. Return None unless sure to lose no digits.

    A caller that has more to gain can give `room` for a larger table.
    """
    rounds, N, d = X.shape
    room = max(room, SMALL if d <= 32 else SMALL // 8)  # with many columns, a failure is dear
    if rounds > 1 or d >= N or N * (d + 2) * len(alphas) > room:
        return None
    origin, level = choose_origin(X), y[0, 0]
    table = augment(X, y - level, origin, intercept=True)[0]
    gram = table.T.dot(table)
    squares, penalty = gram.diagonal(), np.array([[0.0] + [alpha] * d for alpha in alphas])
    if not all(1e-200 < square < 1e200 for square in squares.tolist()):
        return None
    W, bounds = invert(gram[None, :-1, :-1].repeat(len(alphas), axis=0), penalty, squares[:-1])
    if not all(bound >= USABLE for bound in bounds.tolist()):
        return None
    Z, v, smallest = table[:, :-1], W.mT @ (W @ gram[:-1, -1:]), min(bounds.tolist())
    if smallest < ACCURATE:  # solve once more, for the residuals
        v += W.mT @ (W @ (Z.T @ (table[:, -1:] - Z @ v) - penalty[..., None] * v))
    return SmallFits(origin, level, Z, table[:, -1], v, W, smallest)
