"""Polynomials of one input, held by their values at some nodes in the complex plane.

Lagrange's basis has a term for each node: the product of x − n over all the other nodes n. A
product of differences cancels nothing, however far from 0 or close together the nodes are.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.newton import check_values

type Complex = NDArray[np.complex128]


class Lagrange(NamedTuple):
    """A `Fit` h = Σ cₖ ∏(x − other nodes) + Σ dₖ ∏(x − earlier nodes)."""

    nodes: Complex
    c: Complex
    d: Complex

    @np.errstate(over="ignore", invalid="ignore")
    def predict(self, X: Floats) -> Floats:
        """See `Fit`. Only rounding makes the values complex."""
        parts = row_blocks(X.shape[-2], 8 * len(self.c), least=32)
        return check_values(np.hstack([self.at(X[..., rows, 0]).real for rows in parts]))

    def at(self, x: NDArray[Any]) -> Complex:
        """Take x of shape (M,) or (rounds, M), and return shape (rounds, M)."""
        first, second, product = np.zeros((3, len(self.c), x.shape[-1]), complex)
        x = x.astype(complex)
        product += 1
        for node, c, d in np.transpose(self, (2, 0, 1))[..., None]:
            factor = x - node
            first *= factor
            first += c * product
            second += d * product
            product *= factor
        return first + second

    def take(self, rounds: Any) -> Lagrange:
        """See `Fit`."""
        return Lagrange(*(part[rounds] for part in self))
