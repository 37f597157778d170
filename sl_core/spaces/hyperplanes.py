"""Hyperplanes: lines in the plane, planes in space, and so on."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sl_core.bounds import sauer
from sl_core.checks import Floats, as_count
from sl_core.separability import separating_weights
from sl_core.solvers.pla import signed_rows
from sl_core.spaces.arrangement import cells, cone, independent_columns, integer_points
from sl_core.spaces.base import Hypothesis, Space, VersionSpace
from sl_core.spaces.exact import Number, as_parameter, exact, exact_array, rounded, sure_signs
from sl_core.spaces.subsets import Bools, as_signs, check_size, subset


@dataclass(unsafe_hash=True)
class Hyperplane(Hypothesis):
    r"""Positive where $w_0 + w_1 x_1 + \dots + w_d x_d > 0$.

    Attributes:
        w: The weights, $w_0$ first. `learn` makes $w_0$ a `Fraction` if no float is fine enough.

    ```python
    import sl_core as sl

    h = sl.spaces.Hyperplane(w=(-1, 1, 1))

    assert h.predict([[0, 0], [0, 1], [1, 1]]).tolist() == [-1, -1, +1]
    ```
    """

    w: tuple[Number, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.w = tuple(as_parameter(weight, f"w[{j}]") for j, weight in enumerate(self.w))
        self.n_features_in_ = len(self.w) - 1

    def _accepts(self, X: Floats) -> Bools:
        return _sides(X, list(map(exact, self.w))) > 0


class HyperplaneVersions(VersionSpace[Hyperplane]):
    r"""The hyperplanes that separate the examples.

    Their weights fill the cone $y_n \mathbf{w}^\top \mathbf{x}_n > 0$, so they all agree on an
    input when the edges of that cone do. The limits are 20 inputs and 500 edges.

    ```python
    import sl_core as sl

    versions = sl.Hyperplanes().version_space([[0], [1], [3]], [-1, -1, +1])

    assert versions.predict([[-5], [2], [4]]).tolist() == [-1, 0, +1]
    ```
    """

    def __init__(self, h: Hyperplane, X: Floats, positive: Bools) -> None:
        super().__init__(h, X, positive)
        Z = signed_rows(X, np.where(positive, 1, -1))
        mixed = np.argsort(np.arange(len(Z)) * 0.618034 % 1)  # sorted rows make many more cuts
        self._edges = [list(map(Fraction, w)) for w in cone(Z[mixed])]

    def _unanimous(self, X: Floats) -> tuple[Bools, Bools]:
        accept, reject = np.ones((2, len(X)), dtype=bool)
        for w in self._edges:
            sides = _sides(X, w)
            accept, reject = accept & (sides >= 0), reject & (sides <= 0)
        return accept, reject


@dataclass(frozen=True)
class Hyperplanes(Space[Hyperplane, HyperplaneVersions]):
    r"""The hypotheses of the perceptron. The VC dimension is $d + 1$.

    $$h(\mathbf{x}) = +1 \iff w_0 + w_1 x_1 + \dots + w_d x_d > 0$$

    As in `is_separable`, a gap that rounding could have made does not count. `dichotomies` takes
    at most 215 points in the plane, and at least 16 in any dimension.

    ```python
    import sl_core as sl

    square = [[0, 0], [0, 1], [1, 0], [1, 1]]

    assert len(sl.Hyperplanes().dichotomies(square)) == 14  # all but XOR, twice
    ```
    """

    def growth(self, N: int, d: int = 2) -> int:
        r"""Return the number of dichotomies of N points in general position in d dimensions.

        $$m_\mathcal{H}(N) = 2 \sum_{k=0}^{d} \binom{N - 1}{k}$$

        ```python
        import sl_core as sl

        assert [sl.Hyperplanes().growth(N) for N in (3, 4, 5)] == [8, 14, 22]
        ```
        """
        return 2 * sauer(as_count(N, "N") - 1, as_count(d, "d"))

    def _subsets(self, X: Floats) -> set[int]:
        """Count exactly. Only if some cell is about as thin as rounding, check each dichotomy."""
        distinct = len(set(map(bytes, X + 0.0)))
        check_size(self.growth(distinct, X.shape[1]), len(X))
        if self._shatters(X):
            return set(range(2 ** len(X)))
        Z = integer_points(X)
        columns = independent_columns(Z)
        found, least_volume = cells(Z[:, columns], len(X))
        box = math.prod(np.ptp(Z[:, columns[1:]], axis=0))
        varying = X[:, [j - 1 for j in columns[1:]]]
        blur = np.sum(np.spacing(np.abs(varying).max(axis=0)) / np.ptp(varying, axis=0))
        if Fraction(least_volume, box) > 1000 * blur:
            return found
        halves = (y for y in as_signs(found, len(X)) if y[0] == 1)
        real = [y for y in halves if separating_weights(X, y) is not None]
        return {subset(y == side) for y in real for side in (1, -1)}

    def _shatters(self, X: Floats) -> bool:
        """The rows (1, x) must be independent. If λ @ Z = 0, no hyperplane gives sign(λ)."""
        if len(X) > X.shape[1] + 1:
            return False
        spread = np.ptp(X, axis=0)
        Z = np.column_stack([np.ones(len(X)), (X - X[0]) / np.where(spread, spread, 1)])
        U, s, _ = np.linalg.svd(Z, full_matrices=False)
        if separating_weights(X, np.where(U[:, -1] > 0, 1, -1)) is None:
            return False
        return bool(s[-1] > 1e-8) or len(independent_columns(integer_points(X))) == len(X)

    def _consistent(self, X: Floats, positive: Bools) -> Hyperplane | None:
        if (w := separating_weights(X, np.where(positive, 1, -1))) is None:
            return None
        h = Hyperplane(tuple(w))
        if np.array_equal(h._accepts(X), positive):
            return h
        scores = exact_array(X) @ exact_array(w[1:])  # a huge offset has rounded w0 too coarsely
        return Hyperplane((-(scores[positive].min() + scores[~positive].max()) / 2, *w[1:]))

    def _versions(self, h: Hyperplane, X: Floats, positive: Bools) -> HyperplaneVersions:
        return HyperplaneVersions(h, X, positive)


def _sides(X: Floats, w: list[Fraction]) -> Floats:
    """Return the exact sign of w0 + w1 x1 + ... + wd xd for each row."""
    largest = max(map(abs, w)) or 1
    v = np.array([rounded(weight / largest) for weight in w])
    with np.errstate(over="ignore", invalid="ignore"):
        scores, sizes = v[0] + X @ v[1:], abs(v[0]) + np.abs(X) @ (np.abs(v[1:]) + 1e-300)
    return sure_signs(scores, sizes, lambda n: w[0] + exact_array(X[n]) @ np.array(w[1:]))
