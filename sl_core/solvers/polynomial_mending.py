"""Predicting with plain weights that have more digits than a float.

Far from 0 their huge terms cancel. Rewritten for x moved into [−1, 1], they mostly do not, so
floats serve. The few predictions that still lose digits are worked out again.
"""

from collections.abc import Callable
from decimal import Context, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.many_digits import decimals
from sl_core.solvers.monomials import monomials, substitute
from sl_core.solvers.polynomials import frame

type Exact = Callable[[Floats], Floats]  # predicts slowly, with every digit


class Mended:
    """A `Fit` of one round, whose plain weights w, as decimals, were fitted to X and y."""

    def __init__(
        self, X: Floats, y: Floats, degree: int, w: NDArray[Any], digits: int, exact: Exact
    ) -> None:
        self.degree, self.exact, self.spread = degree, exact, np.ptp(y)
        self.coefficients: Floats = w.astype(float)
        (self.centre,), (self.unit,) = frame(X)
        with localcontext(Context(prec=digits)):
            c, u = decimals(self.centre), decimals(self.unit)
            self.v = substitute(w, degree, -c / u, 1 / u).astype(float)

    def predict(self, X: Floats) -> Floats:
        """Use floats, except where huge terms cancel four digits."""
        X = X.reshape(X.shape[-2:])
        values, terms = np.empty((2, len(X)))
        for rows in row_blocks(len(X), len(self.v)):
            U = monomials((X[rows] - self.centre) / self.unit, self.degree)
            values[rows], terms[rows] = U @ self.v, np.abs(U) @ np.abs(self.v)
        (lost,) = np.nonzero(~(terms / 1e4 <= np.abs(values) + self.spread))
        for rows in row_blocks(len(lost), len(self.v)):
            values[lost[rows]] = self.exact(X[lost[rows]])
        return values[None]

    def take(self, rounds: Any) -> Mended:
        """Return the one round."""
        return self
