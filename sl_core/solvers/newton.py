"""Newton's basis for one input, which takes the place of the powers at a high degree.

Even in [−1, 1] the powers grow alike: by degree 40, floats cannot tell them apart. The products
ψₖ(x) = (x − t₁)⋯(x − tₖ) make the same polynomials. They stay distinct if each node t is the
example at which the product so far is largest (Leja's order), since all later ones are 0 there.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sl_core.checks import Floats


@dataclass
class Newton:
    """A `Fit` h = Σ vₖψₖ, where ψ₀ = 1 and each next ψ gains a factor f = (x − node) / scale.

    Once every example is a node, the remaining degrees are spare. Their scales are ∞, so f = 0.
    """

    nodes: Floats
    scales: Floats
    v: Floats

    @np.errstate(over="ignore", invalid="ignore")
    def predict(self, X: Floats) -> Floats:
        """Work outwards through v₀ + f₁(v₁ + f₂(v₂ + …))."""
        x, values = X[..., 0], self.v[:, -1:].repeat(X.shape[-2], axis=1)
        for k in reversed(range(self.nodes.shape[1])):
            factor = x - self.nodes[:, k, None]
            factor /= self.scales[:, k, None]
            values *= factor
            values += self.v[:, k, None]
        return check_values(values)

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def coefficients(self) -> Floats:
        """Work in a unit 2ᵉ that suits x, so that only the last step can overflow."""
        e = np.frexp(np.abs(self.nodes[0]).max())[1]
        (M,) = plain_weights(*np.ldexp([self.nodes[:1], self.scales[:1]], -e))
        w, powers = self.v[0] @ M, np.arange(len(M))
        return np.ldexp(w, -e * powers)

    def take(self, rounds: Any) -> Newton:
        """See `Fit`."""
        return Newton(self.nodes[rounds], self.scales[rounds], self.v[rounds])


def check_values(values: Floats) -> Floats:
    """Return a polynomial's values, unless one has overflowed."""
    if not np.isfinite(values).all():
        raise ValueError(
            "A value of the polynomial is too large for a float. Rescale X or y towards 1, "
            "or lower the degree."
        )
    return values


def newton_basis(x: Floats, degree: int, alpha: float) -> tuple[Floats, Floats, Floats]:
    """Return the nodes and scales for each row of x, and a table with a row for each ψ.

    That row holds its values and, under a penalty, √α times its plain weights after the constant.
    Its largest entry is scaled to 1. If that is a weight, the next node is 0: multiplying by x
    moves each weight to the next power, which makes the next row unlike this one.
    """
    (rounds, N), terms = x.shape, degree if alpha else 0
    each, w = np.arange(rounds), np.eye(1, terms + 1) * alpha**0.5
    nodes, scales = np.empty((2, rounds, degree))
    table = np.zeros((rounds, degree + 1, N + terms))
    table[:, 0, :N] = values = np.ones_like(x)
    node = x[each, np.abs(x).argmax(axis=1), None]
    for k in range(degree):
        values *= x - node
        w = _times(w, node)
        best = each, np.abs(values).argmax(axis=1), None
        size, penalty = np.abs(values[best]), np.abs(w[:, 1:]).max(axis=1, initial=0)[:, None]
        scale = np.maximum(size, penalty)
        scale[scale == 0] = np.inf
        values /= scale
        w /= scale
        table[:, k + 1, :N], table[:, k + 1, N:] = values, w[:, 1:]
        nodes[:, k, None], scales[:, k, None] = node, scale
        node = np.where(size > penalty, x[best], 0)
    return nodes, scales, table


def plain_weights(nodes: Floats, scales: Floats) -> Floats:
    """Return a row for each ψ: its weights on the plain powers, the constant first."""
    rounds, degree = nodes.shape
    M = np.zeros((rounds, degree + 1, degree + 1))
    M[:, 0, 0] = 1
    for k in range(degree):
        M[:, k + 1] = _times(M[:, k] / scales[:, k, None], nodes[:, k, None])
    return M


def _times(w: Floats, node: Floats) -> Floats:
    """Multiply polynomials, given by their weights, by x − node."""
    product = -node * w
    product[..., 1:] += w[..., :-1]
    return product
