"""Predicting with plain weights that have more digits than a float.

Far from 0 their huge terms cancel. Rewritten for x moved into [−1, 1], they mostly do not, so
floats serve. The few predictions that still lose digits are worked out again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Context, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.many_digits import decimals
from sl_core.solvers.monomials import monomials, substitute
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomials import Polynomial, frame

type Exact = Callable[[Floats], Floats]  # predicts slowly, with every digit


def mended(
    X: Floats, y: Floats, degree: int, w: NDArray[Any], digits: int, rank: int, exact: Exact
) -> Polynomial:
    """Return the polynomial whose plain weights w, as decimals, were fitted to X and y."""
    centre, unit = frame(X)
    with localcontext(Context(prec=digits)):
        c, u = decimals(centre[0]), decimals(unit[0])
        v = substitute(w, degree, -c / u, 1 / u).astype(float)[None]
    plane = Planes(np.zeros((1, 1, v.size - 1)), v[:, 0], v[:, 1:], np.full(1, rank))
    fit = Polynomial(degree, centre[None], unit[None], plane, w.astype(float))
    return replace(fit, menders=np.array([_Mender(fit, exact, np.ptp(y))]))


@dataclass
class _Mender:
    """A polynomial in floats, the slow way to predict with it, and the spread of its targets."""

    fit: Polynomial
    exact: Exact
    spread: float

    def __call__(self, X: Floats, values: Floats) -> None:
        """Work out again, in place, the values in which huge terms have cancelled four digits."""
        fit, sizes = self.fit, np.abs(np.append(self.fit.plane.height, self.fit.plane.w))
        for rows in row_blocks(len(X), len(sizes)):
            terms = np.abs(monomials((X[rows] - fit.centre[0]) / fit.unit[0], fit.degree)) @ sizes
            (lost,) = np.nonzero(~(terms / 1e4 <= np.abs(values[rows]) + self.spread))
            if len(lost):
                values[rows][lost] = self.exact(X[rows][lost])
