"""The fast path for least squares: the normal equations, used only where they lose no digits.

Forming XᵀX squares the condition number, so `solve` also says in which rounds its answer can be
trusted. Every array has a first axis of rounds, one to a data set. With an intercept, centre y.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, USABLE, invert
from sl_core.solvers.dependence import Dependences, dependences


class Equations:
    """What both forms share: a matrix `gram`, whose rounding errors go with `squares`."""

    gram: Floats
    squares: Floats
    smallest: Floats  # the last bound on λ, before any dependences were raised
    full_rank: Floats  # the rank, if there are no dependences

    def __init__(self, X: Floats, y: Floats, intercept: bool, origin: Floats) -> None:
        self.X, self.y, self.intercept, self.origin = X, y, intercept, origin
        self.known: Dependences | None = None  # once looked for and found. There may be none
        self.spent = False
        self._form()

    def invert(self, alpha: float, wanted: float = 0) -> tuple[Floats, Floats]:
        """Return W such that WᵀW inverts `gram` + αI, and the bound on λ of `cholesky.py`.

        If a good share of the rounds fall short of the wanted bound, look for dependences to raise.
        """
        gram, squares = self._matrix(), self.squares
        self.spent = len(gram) == 1 and 2 * gram.size > self.X.size  # a copy would be too large
        gram = gram if self.spent else gram.copy()
        if self.known:
            gram += self.known.null @ self.known.null.mT
            squares = squares + np.vecdot(self.known.null, self.known.null)
        W, smallest = invert(gram, alpha, squares)
        if not self.known:
            self.smallest = smallest
        if wanted and not self.known and np.count_nonzero(smallest >= wanted) < 0.6 * len(W):
            self.known = dependences(self._matrix(), squares, self._measure)
            if self.known and self.known.null.size:
                return self.invert(alpha)
        return W, smallest

    def wanted(self, alpha: float) -> float:
        """Return the λ under which a fit looks for dependences.

        Above `LEAST`, only a penalty can be hiding one, and split products serve as well. But they
        pass over X several times, so if X is far larger than `gram`, looking is quicker.
        """
        _, N, d = self.X.shape
        return USABLE if alpha and max(N, d) > 32 * min(N, d) else LEAST

    def penalty(self, alpha: Floats | float, v: Floats) -> Floats:
        """Multiply v by all that `invert` adds to `gram`."""
        return alpha * v + self.known.null @ (self.known.null.mT @ v) if self.known else alpha * v

    def rank(self) -> Floats:
        """Return the rank of the centred X, in the rounds that can be trusted."""
        return self.full_rank - self.known.redundant.sum(axis=1) if self.known else self.full_rank

    def _matrix(self) -> Floats:
        """Return `gram`, which is formed again if `invert` has used it up."""
        if self.spent:
            self._form()
            self.spent = False
        return self.gram

    def _form(self) -> None:
        raise NotImplementedError

    def _measure(self, null: Floats) -> tuple[Floats, Floats]:
        """See `Measure`, in `dependence.py`."""
        raise NotImplementedError
