"""Rectangles with sides parallel to the axes, in any number of dimensions."""

from dataclasses import dataclass
from math import inf

import numpy as np

from sl_core.checks import Floats, as_vector, check_same_length
from sl_core.spaces.base import Hypothesis, Space, VersionSpace
from sl_core.spaces.subsets import Bools, each_can_be_left_out, intersections


@dataclass(unsafe_hash=True)
class Rectangle(Hypothesis):
    r"""Positive where $\text{low}_j \le x_j \le \text{high}_j$ for every $j$.

    Attributes:
        low: The lower corner. That of the empty rectangle, which `learn` may return, is +∞.
        high: The upper corner. That of the empty rectangle is −∞.

    ```python
    import sl_core as sl

    h = sl.spaces.Rectangle(low=(0, 0), high=(2, 1))

    assert h.predict([[2, 1], [1, 2]]).tolist() == [+1, -1]
    ```
    """

    low: tuple[float, ...]
    high: tuple[float, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        low, high = _as_corner(self.low, "low"), _as_corner(self.high, "high")
        check_same_length(low=low, high=high)
        self.low, self.high = tuple(low.tolist()), tuple(high.tolist())
        self.n_features_in_ = len(low)

    def _accepts(self, X: Floats) -> Bools:
        return _within(X, np.array(self.low), np.array(self.high))


class RectangleVersions(VersionSpace[Rectangle]):
    """The rectangles that hold every positive example and no negative one.

    There is no largest: a side can come ever closer to a negative example without touching it.

    ```python
    import sl_core as sl

    versions = sl.Rectangles().version_space([[1], [2], [4]], [+1, +1, -1])

    assert versions.most_specific == sl.spaces.Rectangle((1,), (2,))
    assert versions.predict([[1.5], [3], [5]]).tolist() == [+1, 0, -1]
    ```
    """

    @property
    def most_specific(self) -> Rectangle:
        """The member that lies inside all the others."""
        return self._h

    def _unanimous(self, X: Floats) -> tuple[Bools, Bools]:
        """No member accepts x if stretching the smallest one to reach x takes in a negative."""
        low, high = np.minimum(self._h.low, X), np.maximum(self._h.high, X)
        blocked = np.zeros(len(X), dtype=bool)
        for negative in self._negatives:
            blocked |= _within(negative, low, high)
        return self._h._accepts(X), blocked


@dataclass(frozen=True)
class Rectangles(Space[Rectangle, RectangleVersions]):
    r"""Axis-aligned rectangles, positive inside and on the edge. The VC dimension is $2d$.

    $$h(\mathbf{x}) = +1 \iff \text{low}_j \le x_j \le \text{high}_j \text{ for every } j$$

    `learn` returns the smallest rectangle around the positive examples. With one input the
    rectangles are intervals, and with three they are boxes.

    ```python
    import sl_core as sl

    diamond = [[0, 1], [1, 0], [0, -1], [-1, 0]]

    assert sl.Rectangles().shatters(diamond)
    assert not sl.Rectangles().shatters([*diamond, [0, 0]])
    ```
    """

    def _subsets(self, X: Floats) -> set[int]:
        sides = (x >= np.append(x, inf)[:, None] for x in np.hstack([X, -X]).T)
        return intersections(sides, len(X))

    def _shatters(self, X: Floats) -> bool:
        return each_can_be_left_out(np.hstack([X.min(axis=0) == X, X.max(axis=0) == X]))

    def _consistent(self, X: Floats, positive: Bools) -> Rectangle | None:
        low, high = X[positive].min(axis=0, initial=inf), X[positive].max(axis=0, initial=-inf)
        spoilt = _within(X[~positive], low, high).any()
        return None if spoilt else Rectangle(tuple(low), tuple(high))

    def _versions(self, h: Rectangle, X: Floats, positive: Bools) -> RectangleVersions:
        return RectangleVersions(h, X, positive)


def _within(X: Floats, low: Floats, high: Floats) -> Bools:
    return np.all((low <= X) & (high >= X), axis=1)


def _as_corner(corner: tuple[float, ...], name: str) -> Floats:
    """Check a corner like any vector, but let it lie at infinity."""
    cells = np.array(corner, dtype=object)
    as_vector(np.where(np.isin(cells, [inf, -inf]), 0, cells), name)
    return cells.astype(np.float64).ravel()
