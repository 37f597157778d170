"""Polynomials of one input, held by their values at some nodes in the complex plane.

Lagrange's basis has a term for each node: the product of x − n over all the other nodes n. A
product of differences cancels nothing, however far from 0 or close together the nodes are.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.newton import check_values

type Complex = NDArray[np.complex128]


class Form(NamedTuple):
    """For each round, Σ cₖ ∏(x − other nodes) + Σ dₖ ∏(x − earlier nodes)."""

    nodes: Complex
    c: Complex
    d: Complex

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

    def take(self, rounds: Any) -> Form:
        """Return the forms of some rounds."""
        return Form(*(part[rounds] for part in self))


@dataclass
class Lagrange:
    """A `Fit` h = level + unit × `shape`. That shape is b + `bare`, where `bare` is 0 at 0."""

    level: Floats
    unit: Floats
    reach: float  # the largest |x| of the examples
    b: Floats
    shape: Form
    bare: Form

    @np.errstate(over="ignore", invalid="ignore")
    def predict(self, X: Floats) -> Floats:
        """See `Fit`."""
        parts = (X[..., rows, 0] for rows in row_blocks(X.shape[-2], 8 * len(self.b), least=32))
        shape = np.hstack([self.shape.at(x).real for x in parts])
        return check_values(self.level + self.unit * shape)

    @cached_property
    @np.errstate(all="ignore")
    def coefficients(self) -> Floats:
        """The Fourier transform of the values around a circle of radius ρ is wₖρᵏ.

        Its error is a share of the largest value, so each weight takes the ρ that suits it.
        """
        powers, radii = np.arange(self.bare.c.shape[1]), np.geomspace(1, self.reach or 1, 12)
        circles = np.outer(radii, np.exp(2j * np.pi * powers / len(powers)))
        values = self.bare.take([0]).at(circles.ravel()).reshape(circles.shape)
        scales = radii[:, None] ** powers
        errors = np.abs(values).max(axis=1, keepdims=True) / scales
        weights = np.fft.fft(values, norm="forward").real / scales
        w = self.unit[0] * weights[np.nan_to_num(errors, nan=np.inf).argmin(axis=0), powers]
        w[0] = (self.level + self.unit * self.b)[0, 0]
        return w

    def take(self, rounds: Any) -> Lagrange:
        """See `Fit`."""
        forms = self.shape.take(rounds), self.bare.take(rounds)
        return Lagrange(self.level[rounds], self.unit[rounds], self.reach, self.b[rounds], *forms)
