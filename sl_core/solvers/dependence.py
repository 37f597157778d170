"""The fast path for columns that are plainly dependent, as one-hot columns are.

If Zn = 0, the weights of least norm have nᵀw = 0, whatever the penalty. So adding nnᵀ to ZᵀZ
changes no solution, and it raises the eigenvalue 0 that kept the normal equations from being used.
All of this is for one data set.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import LEAST, USABLE, invert

# Given candidates n as columns, return ZᵀZn from the data, and the largest ratio of ‖Zn‖ to its
# rounding error. A ratio of at most 1 confirms them.
type Measure = Callable[[Floats], tuple[Floats, float]]
HOPELESS = 1e5  # no correction of n would bring such a ratio down to 1


class Dependences(NamedTuple):
    """The columns of Z that larger ones make up. For each, an n with nnᵀ about as large as ZᵀZ."""

    columns: Rows
    null: Floats

    def settle(self, w: Floats) -> None:
        """Set those columns' weights by nᵀw = 0. A fit cannot tell much about a tiny column."""
        w[self.columns] = 0
        w[self.columns] = -(w @ self.null) / self.null[self.columns].diagonal()


def dependences(gram: Floats, squares: Floats, measure: Measure) -> Dependences | None:
    """Find all the dependences from `gram` = ZᵀZ, or return None if any is in doubt.

    Large columns go first, so that the noise in a large one never passes for a small one. Under a
    tiny penalty, each row of W combines a column with those before it so as to leave least. The
    column is a suspect if the penalty is most of what is left. Then the data must confirm it.
    """
    order = np.argsort(-gram.diagonal(), kind="stable")
    (W,), (smallest,) = invert(gram[order][None, :, order], LEAST * squares[order], squares[order])
    if not (smallest > 0 and 1e-100 < squares.min() <= squares.max() < 1e100):
        return None
    suspect = LEAST * (W**2 @ squares[order]) > 0.5
    columns, others = order[suspect], order[~suspect]
    null = np.zeros((len(gram), len(columns)))
    if not null.size:
        return Dependences(columns, null)
    (W,), (smallest,) = invert(gram[others][None, :, others], 0, squares[others])
    if not smallest >= USABLE:  # then n would keep too few digits
        return None
    larger = np.flatnonzero(~suspect)[:, None] < np.flatnonzero(suspect)  # may make up a suspect
    null[columns, np.arange(len(columns))] = 1
    null[others] = -W.T @ (larger * (W @ gram[:, columns][others]))
    for _ in range(2):  # rounding in `gram` may spoil n, so correct it from the data and try again
        products, excess = measure(null)
        null[others] -= W.T @ (larger * (W @ products[others]))
        if excess <= 1:
            return Dependences(columns, null / np.sqrt(1 / squares @ null**2))
        if not excess < HOPELESS:
            break
    return None
