"""Ridge on the plain powers of one input, in floats. x and y have a row to a round.

Take p points z, evenly spaced around the unit circle in the complex plane. By Parseval's identity,
‖w‖² is the mean of |h(z) − b|² over them. So the penalty acts as p more examples, which ask for
h − b to be 0. We choose p of all these points as nodes, and 0 as one more. The unknowns are b, and
the weighted values at the nodes. Those decide the other values without magnifying them, so the
normal equations are well conditioned.
"""

from functools import partial
from typing import Any

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.gram_schmidt import jiggled
from sl_core.solvers.lagrange import Complex, Form, Lagrange


@np.errstate(all="ignore")
def lagrange_ridge(x: Floats, y: Floats, p: int, alpha: float) -> tuple[Lagrange, Lagrange, Any]:
    """Return the fits, the same with other rounding, and the rounds that stayed in range."""
    basis = _Basis(x, p, alpha)
    S, z = basis.table, y - y[:, :1]
    unit = np.abs(z).max(axis=1, keepdims=True) + 1e-300
    wanted, inverse = np.hstack([z / unit, np.zeros((len(x), p))]), np.linalg.inv(S.conj() @ S.mT)

    def improve(v: Complex, S: Complex) -> Complex:
        """Solve the normal equations for the residuals."""
        residuals = wanted - np.matvec(S.mT, v)
        return v + np.matvec(inverse, np.vecdot(S, residuals[:, None]))

    v = improve(improve(np.zeros_like(basis.peaks), S), S)
    other, reach = improve(v, jiggled(S)), np.abs(x).max()
    in_range = (np.abs(np.log10(np.abs(basis.peaks))) < 280).all(axis=1) & np.isfinite(other).all(1)
    fit = partial(Lagrange, y[:, :1], unit, reach)
    in_range &= 2 * reach < 1e300 ** (1 / p)
    return fit(*basis.forms(v)), fit(*basis.forms(other)), in_range


class _Basis:
    """`table` has a row for each term: its weighted values at the points, divided by its peak.

    The term for b is not the constant 1, which the other terms can nearly make up. It is what they
    cannot: the step that is 0 at the nodes that are examples, and 1 at the rest.
    """

    def __init__(self, x: Floats, p: int, alpha: float) -> None:
        rounds, N = x.shape
        circle = np.exp(2j * np.pi * (np.arange(p) + 0.25) / p)  # turned, so that none is real
        points = np.hstack([x, np.tile(circle, (rounds, 1))])
        weights = np.repeat([1, (alpha / p) ** 0.5], [N, p])
        chosen, nodes, product = _choose_nodes(points, weights, p)
        example = np.insert(chosen < N, 0, False, axis=1)
        self.steps = _step(nodes, ~example), _step(nodes, example)  # the second is 1 − the first

        self.table = S = np.empty((rounds, p + 1, N + p), complex)
        S[:, 0, :N] = self.steps[0][1].at(x)
        S[:, 0, N:] = self.steps[1][1].at(circle) * -weights[-1]
        size = np.abs(S[:, 0]).max(axis=1, keepdims=True)
        S[:, 0] /= size
        peaks = (nodes[:, 1:, None] - nodes[:, None] + np.eye(p, p + 1, 1)).prod(axis=2)
        self.peaks = np.hstack([size, peaks * weights[chosen]])
        terms = np.subtract(points[:, None], nodes[:, 1:, None], out=S[:, 1:])
        at_node = terms == 0
        terms *= self.peaks[:, 1:, None]
        np.divide(product[:, None], terms, out=terms)
        terms[at_node] = 1

    def forms(self, v: Complex) -> tuple[Floats, Form, Form]:
        """Sum the terms with weights v. Return its value at 0, the sum, and their difference."""
        c = v / self.peaks
        b, c[:, 0] = c[:, :1].copy(), 0
        shape, bare = (
            Form(step.nodes, np.take_along_axis(c, order, axis=1), height * step.d)
            for (order, step), height in zip(self.steps, (b, -b), strict=True)
        )
        return b.real, shape, bare


def _choose_nodes(points: Complex, weights: Floats, p: int) -> tuple[Rows, Complex, Complex]:
    """Start from 0. The next node is the point where the weighted product of x − node is largest.

    Return the positions of those p points, the nodes, and the last product.
    """
    each, product = np.arange(len(points)), weights * points
    chosen, nodes = np.empty((len(points), p), np.intp), np.zeros((len(points), p + 1), complex)
    for k in range(p):
        chosen[:, k] = np.abs(product).argmax(axis=1)
        nodes[:, k + 1] = points[each, chosen[:, k]]
        product *= points - nodes[:, k + 1, None]
    return chosen, nodes, product


def _step(nodes: Complex, ones: Any) -> tuple[Rows, Form]:
    """Return an order of the nodes, and in it the polynomial that is 1 at `ones`, and 0 at others.

    With the zeros first, Newton's divided differences cancel little, even where it is tiny.
    """
    order = ones.argsort(axis=1, kind="stable")
    nodes, d = np.take_along_axis(nodes, order, axis=1), np.sort(ones) + 0j
    for k in range(1, d.shape[1]):
        d[:, k:] = (d[:, k:] - d[:, k - 1 : -1]) / (nodes[:, k:] - nodes[:, :-k])
    return order, Form(nodes, np.zeros_like(d), d)
