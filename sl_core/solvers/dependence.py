"""The fast path for columns that are plainly dependent, as one-hot columns are.

If Zn = 0, the weights of least norm have nᵀw = 0, whatever the penalty. So adding nnᵀ to ZᵀZ
changes no solution, and it raises the eigenvalue 0 that kept the normal equations from being used.
Every array has a first axis of rounds, one to a data set.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, USABLE, invert

# Given candidates n as columns, return ZᵀZn from the data, and each round's largest ratio of ‖Zn‖
# to its rounding error. A ratio of at most 1 confirms them.
type Measure = Callable[[Floats], tuple[Floats, Floats]]
HOPELESS = 1e5  # no correction of n would bring such a ratio down to 1


class Dependences(NamedTuple):
    """The columns of Z that larger ones make up. For each, an n with nnᵀ about as large as ZᵀZ."""

    complete: NDArray[np.bool_]  # the rounds in which none is in doubt. Other rounds list none
    redundant: NDArray[np.bool_]
    null: Floats  # each n as a column, and zeros where a round has fewer than others

    def settle(self, w: Floats) -> None:
        """Set those columns' weights by nᵀw = 0. A fit cannot tell much about a tiny column."""
        w[self.redundant] = 0
        rows = self.null[self.redundant]  # each has one entry, in its own n
        pulls = np.vecmat(w, self.null)[self.redundant.nonzero()[0]]
        w[self.redundant] = -np.vecdot(pulls, rows != 0) / rows.sum(axis=1)


def dependences(gram: Floats, squares: Floats, measure: Measure) -> Dependences | None:
    """Find all the dependences from `gram` = ZᵀZ, or return None if every round is in doubt.

    Large columns go first, so that the noise in a large one never passes for a small one. Under a
    tiny penalty, each row of W combines a column with those before it so as to leave least. The
    column is a suspect if the penalty is most of what is left. Then the data must confirm it.
    """
    each, order = np.arange(len(gram))[:, None], (-gram.diagonal(0, 1, 2)).argsort(kind="stable")
    there, back = (each, order), (each, order.argsort())  # into that order, and out of it
    gram, squares = gram[there].mT[there], squares[there]
    W, smallest = invert(gram.copy(), LEAST * squares, squares)
    hopeful = (smallest > 0) & ((squares > 1e-100) & (squares < 1e100)).all(axis=1)
    suspect = (LEAST * np.matvec(np.square(W, out=W), squares) > 0.5) & hopeful[:, None]
    count = suspect.sum(axis=1)
    places = (~suspect).argsort(kind="stable")[:, : count.max()]  # of the suspects
    real = (np.arange(places.shape[1]) < count[:, None])[:, None]
    columns = np.arange(gram.shape[1])[:, None]
    null = 1.0 * (real & (columns == places[:, None]))
    complete = hopeful & (count == 0)
    if null.size:
        products = gram[each, places].mT
        gram[suspect], gram.mT[suspect] = 0, 0  # W is for the other columns alone
        W, smallest = invert(gram, suspect * squares, squares * ~suspect)
        hopeful &= smallest >= USABLE  # or n would keep too few digits
        larger = real & (columns < places[:, None]) & ~suspect[..., None]  # may make up a suspect
        null -= W.mT @ (larger * (W @ products))
    for _ in range(2):  # rounding in `gram` may spoil n, so correct it from the data and try again
        if not np.count_nonzero(hopeful & ~complete):
            break
        products, excess = measure(null[back])
        null -= W.mT @ (larger * (W @ products[there]))
        complete |= hopeful & (excess <= 1)
        hopeful &= excess < HOPELESS
    if not np.count_nonzero(complete):
        return None
    null /= np.sqrt(np.vecmat(1 / squares, null**2))[:, None]
    null = np.where(real & complete[:, None, None], null, 0)
    return Dependences(complete, (suspect & complete[:, None])[back], null[back])
