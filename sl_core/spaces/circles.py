"""Circles centred on the origin, in any number of dimensions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from sl_core.checks import Floats, as_count
from sl_core.spaces.base import Hypothesis, Space, VersionSpace
from sl_core.spaces.exact import Number, as_parameter, exact, exact_array, rounded, sure_signs
from sl_core.spaces.subsets import Bools, check_size, subset


@dataclass(unsafe_hash=True)
class Circle(Hypothesis):
    r"""Gives the label `outside` where $\|\mathbf{x}\|^2 > b$, and the other label elsewhere.

    Attributes:
        b: The squared radius. Below 0, everything is outside. `learn` returns a `Fraction` if no
            float is fine enough.
        outside: +1 or −1.
        d: The number of inputs.

    ```python
    import sl_core as sl

    h = sl.spaces.Circle(b=25)

    assert h.predict([[3, 4], [4, 4]]).tolist() == [-1, +1]
    ```
    """

    b: Number
    outside: int = 1
    d: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.outside not in (1, -1):
            raise ValueError(f"outside is {self.outside!r}. Pass +1 or -1.")
        self.b, self.n_features_in_ = as_parameter(self.b, "b"), as_count(self.d, "d")

    @property
    def radius(self) -> float:
        r"""$\sqrt{b}$, or 0 if $b$ is negative."""
        return math.sqrt(max(self.b, 0))

    def _accepts(self, X: Floats) -> Bools:
        return (_compare(X, self.b) > 0) == (self.outside == 1)


class CircleVersions(VersionSpace[Circle]):
    r"""The circles that pass between the examples of one class and those of the other.

    Attributes:
        intervals: For each label that the outside can have, the pair (low, high) such that the
            members are the circles with $\text{low} \le b < \text{high}$. An end may be infinite.

    ```python
    import sl_core as sl

    versions = sl.OriginCircles().version_space([[1, 0], [3, 0]], [-1, +1])

    assert versions.intervals == {+1: (1, 9)}
    ```
    """

    def __init__(self, h: Circle, X: Floats, positive: Bools, sides: tuple[int, ...]) -> None:
        super().__init__(h, X, positive)
        self._gaps = _gaps(X, positive, sides)
        self.intervals = {
            outside: tuple(b if isinstance(b, float) else rounded(b) for b in gap)
            for outside, gap in self._gaps.items()
        }

    def _unanimous(self, X: Floats) -> tuple[Bools, Bools]:
        votes = [
            outside * (1 * (_compare(X, high) >= 0) - (_compare(X, low) <= 0))
            for outside, (low, high) in self._gaps.items()
        ]
        return np.min(votes, axis=0) == 1, np.max(votes, axis=0) == -1


@dataclass(frozen=True)
class OriginCircles(Space[Circle, CircleVersions]):
    r"""Circles around the origin, positive outside. The VC dimension is 1.

    $$h(\mathbf{x}) = +1 \iff \|\mathbf{x}\|^2 > b, \qquad b \in \mathbb{R}$$

    `learn` puts $b$ halfway between the two classes. Distances are compared exactly, with a float
    of up to 12 digits read as the decimal that was typed.

    Args:
        either_side: Also allow circles that are positive inside. The VC dimension is then 2.

    ```python
    import sl_core as sl

    X = [[1, 0], [0, 2], [3, 0]]

    assert len(sl.OriginCircles().dichotomies(X)) == 3 + 1
    assert len(sl.OriginCircles(either_side=True).dichotomies(X)) == 2 * 3
    ```
    """

    either_side: bool = False

    @property
    def _sides(self) -> tuple[int, ...]:
        return (1, -1) if self.either_side else (1,)

    def _subsets(self, X: Floats) -> set[int]:
        radii, rank = np.unique(_squared_norms(X), return_inverse=True)
        outsides = [rank >= k for k in range(len(radii) + 1)]
        found = {subset(rows == (side == 1)) for rows in outsides for side in self._sides}
        check_size(len(found), len(X))
        return found

    def _shatters(self, X: Floats) -> bool:
        return len(X) <= 2 and len(self._subsets(X)) == 2 ** len(X)

    def _consistent(self, X: Floats, positive: Bools) -> Circle | None:
        for outside, (low, high) in _gaps(X, positive, self._sides).items():
            if low == -math.inf:
                b = high / 2 if high else Fraction(-1)
            else:
                b = 2 * low if high == math.inf else (low + high) / 2
            return Circle(rounded(b) if low <= exact(rounded(b)) < high else b, outside, X.shape[1])
        return None

    def _versions(self, h: Circle, X: Floats, positive: Bools) -> CircleVersions:
        return CircleVersions(h, X, positive, self._sides)


def _gaps(X: Floats, positive: Bools, sides: tuple[int, ...]) -> dict[int, tuple[Number, Number]]:
    """For each label that the outside can have, return the range low ≤ b < high that fits."""
    gaps = {}
    for side in sides:
        outside = positive == (side == 1)
        low = -math.inf if outside.all() else _extreme(X[~outside], np.max)
        high = _extreme(X[outside], np.min) if outside.any() else math.inf
        if low < high:
            gaps[side] = low, high
    return gaps


def _squared_norms(X: Floats) -> Any:
    return np.sum(exact_array(X) ** 2, axis=-1)


def _extreme(X: Floats, pick: Callable[[Any], Any]) -> Fraction:
    """Return the least or greatest squared norm. Only near ties in floats need exact arithmetic."""
    with np.errstate(over="ignore"):
        squares = np.sum(X**2, axis=1)
    close = np.isclose(squares, pick(squares), rtol=1e-12, atol=1e-300)
    return pick(_squared_norms(np.unique(X[close], axis=0)))


def _compare(X: Floats, b: Number) -> Floats:
    """Return the sign of ‖x‖² − b for each row."""
    if b in (-math.inf, math.inf):
        return np.full(len(X), -np.sign(float(b)))
    with np.errstate(over="ignore"):
        squares = np.sum(X**2, axis=1)
        return sure_signs(squares - rounded(b), squares, lambda n: _squared_norms(X[n]) - exact(b))
