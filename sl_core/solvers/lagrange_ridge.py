"""Ridge on the plain powers of one input, in floats. x and y have a row to a round.

Take p points z, evenly spaced around the unit circle in the complex plane. By Parseval's identity,
‖w‖² is the mean of |h(z) − b|² over them. So the penalty acts as p more examples, which ask for
h − b to be 0. We choose p of all these points as nodes, and 0 as one more. The unknowns are b, and
the weighted values at the nodes. Those decide the other values without magnifying them, so the
normal equations are well conditioned.

This serves experiments, which show only predictions. It would lose the smallest plain weights.
"""

from typing import Any

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.lagrange import Complex, Lagrange
from sl_core.solvers.polynomial_doubt import solve_twice


@np.errstate(all="ignore")
def lagrange_ridge(x: Floats, y: Floats, p: int, alpha: float) -> tuple[Lagrange, Lagrange, Any]:
    """Return the fits, the same with other rounding, and the rounds that stayed in range."""
    S, sizes, order, step = _basis(x, p, alpha)
    inverse = np.linalg.inv(S.conj() @ S.mT)
    v, other = solve_twice(S, y, lambda gradient: np.matvec(inverse, gradient), steps=2)

    def polynomials(v: Complex) -> Lagrange:
        c = v / sizes
        d, c[:, 0] = c[:, :1] * step.d, 0
        d[:, 0] += y[:, 0]
        return Lagrange(step.nodes, np.take_along_axis(c, order, axis=1), d)

    bits = np.abs(np.log2(np.abs(sizes))).max(axis=1) + np.abs(np.frexp(np.ptp(y, axis=1))[1])
    in_range = (bits < 850) & np.isfinite(v).all(axis=1)
    return polynomials(v), polynomials(other), in_range


def _basis(x: Floats, p: int, alpha: float) -> tuple[Complex, Complex, Rows, Lagrange]:
    """Return a row of weighted values for each term, the sizes that divide them, and b's `_step`.

    The term for b is not the constant 1, which the other terms can nearly make up. It is what they
    cannot: the step that is 0 at the nodes that are examples, and 1 at the rest.
    """
    rounds, N = x.shape
    circle = np.exp(2j * np.pi * (np.arange(p) + 0.25) / p)  # turned, so that none is real
    points = np.hstack([x, np.tile(circle, (rounds, 1))])
    weights = np.repeat([1, alpha**0.5 / p**0.5], [N, p])
    chosen, nodes, product = _choose_nodes(points, weights, p)
    example = np.insert(chosen < N, 0, False, axis=1)
    (order, step), (_, one_less_step) = _step(nodes, ~example), _step(nodes, example)

    S, sizes = np.empty((rounds, p + 1, N + p), complex), np.empty_like(nodes)
    S[:, 0, :N], S[:, 0, N:] = step.at(x), one_less_step.at(circle) * -weights[-1]
    sizes[:, 0] = np.abs(S[:, 0]).max(axis=1)
    S[:, 0] /= sizes[:, :1]

    gaps = nodes[:, 1:, None] - nodes[:, None] + np.eye(p, p + 1, 1)  # 1 for a node with itself
    sizes[:, 1:] = gaps.prod(axis=2) * weights[chosen]  # each term's value at its own node
    terms = np.subtract(points[:, None], nodes[:, 1:, None], out=S[:, 1:])
    at_node = terms == 0
    terms *= sizes[:, 1:, None]
    np.divide(product[:, None], terms, out=terms)
    terms[at_node] = 1
    return S, sizes, order, step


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


def _step(nodes: Complex, ones: Any) -> tuple[Rows, Lagrange]:
    """Return an order of the nodes, and in it the polynomial that is 1 at `ones`, and 0 at others.

    With the zeros first, Newton's divided differences cancel little, even where it is tiny.
    """
    order = ones.argsort(axis=1, kind="stable")
    nodes, d = np.take_along_axis(nodes, order, axis=1), np.sort(ones) + 0j
    for k in range(1, d.shape[1]):
        d[:, k:] = (d[:, k:] - d[:, k - 1 : -1]) / (nodes[:, k:] - nodes[:, :-k])
    return order, Lagrange(nodes, np.zeros_like(d), d)
