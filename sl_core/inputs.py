"""Distributions of the inputs, and averages over them."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from sl_core.averages import norm
from sl_core.checks import Floats, Seed, as_count, as_number

NODES = 200  # test inputs of the quadrature rule
DRAWS = 1000  # test inputs drawn at random, where there is no such rule


@dataclass(frozen=True)
class Uniform:
    r"""Inputs spread evenly over the cube $[\text{low}, \text{high}]^d$.

    ```python
    import sl_core as sl

    X = sl.Uniform(2, low=0, high=10).sample(10_000, random_state=0)
    assert 0 <= X.min() < 0.01 and 9.99 < X.max() <= 10
    ```
    """

    d: int = 1
    low: float = -1
    high: float = 1

    def __post_init__(self) -> None:
        d = as_count(self.d, "d")
        low, high = as_number(self.low, "low"), as_number(self.high, "high")
        if not low < high:
            raise ValueError(f"low must be below high, but low is {low} and high is {high}.")
        vars(self).update(d=d, low=low, high=high)

    def sample(self, n: int, random_state: Seed = None) -> Floats:
        """Return n independent inputs, one to a row."""
        rng = np.random.default_rng(random_state)
        return rng.uniform(self.low, self.high, (as_count(n, "n"), self.d))


@dataclass(frozen=True)
class Gaussian:
    r"""Standard Gaussian inputs, $\mathbf{x} \sim \mathcal{N}(\mathbf{0}, \mathrm{I}_d)$.

    ```python
    import sl_core as sl

    X = sl.Gaussian(3).sample(10_000, random_state=0)
    assert abs(X.mean()) < 0.02 and abs(X.std() - 1) < 0.02
    ```
    """

    d: int = 1

    def __post_init__(self) -> None:
        vars(self).update(d=as_count(self.d, "d"))

    def sample(self, n: int, random_state: Seed = None) -> Floats:
        """Return n independent inputs, one to a row."""
        return np.random.default_rng(random_state).standard_normal((as_count(n, "n"), self.d))


class RandomRule:
    """Test inputs `X` drawn at random: `values @ weights` estimates the mean of a function."""

    def __init__(self, inputs: Uniform | Gaussian, rng: np.random.Generator) -> None:
        self.X = inputs.sample(DRAWS, rng)
        self.weights = np.full(DRAWS, 1 / DRAWS)

    def error(self, values: Floats) -> float:
        """Return the standard error of `values @ weights`."""
        return norm(values - values @ self.weights) / math.sqrt(DRAWS * (DRAWS - 1))


class GaussRule:
    """Gauss–Legendre quadrature: for a smooth function of one input, the exact mean."""

    def __init__(self, inputs: Uniform) -> None:
        nodes, self.weights, self.fine_detail = _gauss_legendre()
        self.X = inputs.low + (inputs.high - inputs.low) * (nodes[:, None] + 1) / 2

    def error(self, values: Floats) -> float:
        """Return the likely error of `values @ weights`, which matters if the function jumps.

        The rule errs by the Legendre coefficients of the function that are too high for it to
        see. The highest that it can see are about as large, or larger.
        """
        coefficients = (values - values @ self.weights) @ self.fine_detail
        return norm(coefficients) / math.sqrt(len(coefficients))


def averaging_rule(inputs: Uniform | Gaussian, rng: np.random.Generator) -> RandomRule | GaussRule:
    """Choose test inputs: by quadrature for one uniform input, and otherwise at random."""
    if type(inputs) is Uniform and inputs.d == 1:
        return GaussRule(inputs)
    return RandomRule(inputs, rng)


@cache
def _gauss_legendre() -> tuple[Floats, Floats, Floats]:
    """Return nodes, weights that add up to 1, and the map from values to top coefficients."""
    legendre = np.polynomial.legendre
    nodes, weights = legendre.leggauss(NODES)
    orthonormal = legendre.legvander(nodes, NODES - 1) * np.sqrt(2 * np.arange(NODES) + 1)
    return nodes, weights / 2, weights[:, None] / 2 * orthonormal[:, -NODES // 4 :]
