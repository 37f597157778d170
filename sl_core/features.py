"""Feature transforms: maps from the inputs x to the features z that a linear model then sees."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sl_core.checks import Floats, as_count, as_flag, as_matrix, as_vector, check_finite
from sl_core.cores import sum_of_squares
from sl_core.estimator import Transformer
from sl_core.solvers.moments import moments, standardise
from sl_core.solvers.monomials import count_monomials, monomials


class PolynomialFeatures(Transformer):
    r"""All products of the inputs up to a degree: $x \mapsto (1, x, \dots, x^p)$.

    The first column is the constant 1, and the order is scikit-learn's: two inputs and degree 2
    give $(1, x_1, x_2, x_1^2, x_1 x_2, x_2^2)$. In all there are $\binom{d + p}{p}$ columns.
    A least-squares model with its own intercept gives the constant the weight 0.

    ```python
    import sl_core as sl

    Z = sl.PolynomialFeatures(degree=2).fit_transform([[2, 3]])

    assert Z.tolist() == [[1, 2, 3, 4, 6, 9]]
    ```

    Args:
        degree: The highest total power $p \ge 0$.

    Attributes:
        n_output_features_: The number of columns, the constant included.

    Raises:
        ValueError: Beyond degree 1,000, 200,000 columns or 500 million numbers in all, or if a
            power is too large for a float.
    """

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Note the columns of X. y is ignored."""
        degree, d = as_count(self.degree, "degree", minimum=0), as_matrix(X).shape[1]
        self.n_output_features_, self._degree = count_monomials(d, degree), degree
        self._remember_columns(X, d)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Return the monomials of each row of X."""
        return monomials(self._query(X), self._degree)


class StandardScaler(Transformer):
    r"""Give each column mean 0 and standard deviation 1: $z = (x - \mu) / \sigma$.

    $\mu$ and $\sigma$ come from the rows given to `fit`, and $\sigma^2$ divides by $N$.
    A constant column is only centred.

    ```python
    import sl_core as sl

    scaler = sl.StandardScaler().fit([[10, 7], [30, 7]])

    assert scaler.transform([[40, 7]]).tolist() == [[2, 0]]
    ```

    Args:
        with_mean: If false, only divide by $\sigma$, so that 0 stays 0.

    Attributes:
        mean_: The mean $\mu$ of each column.
        scale_: The standard deviation $\sigma$ of each column, or 1 for a constant one.
    """

    def __init__(self, with_mean: bool = True) -> None:
        self.with_mean = with_mean

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Measure the mean and the spread of each column. y is ignored."""
        inputs = as_matrix(X, lazy=True)
        origin, offset, deviation = moments(inputs)
        check_finite(X, deviation)
        self.mean_, self.scale_ = origin + offset, np.where(deviation > 0, deviation, 1.0)
        self._lost = (origin - self.mean_) + offset  # what rounding took from mean_
        self._remember_columns(X, inputs.shape[1])
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Return X in standard deviations from the mean."""
        if not as_flag(self.with_mean, "with_mean"):
            return self._query(X) / self.scale_
        inputs = self._query(X, lazy=True)
        check_finite(X, sum_of_squares(inputs))
        return standardise(inputs, self.mean_, self._lost, self.scale_)


class ThresholdFeatures(Transformer):
    r"""Replace each input by indicators such as $[\![x < 1]\!]$ and $[\![x > 5]\!]$.

    Each column of X gives one column of 0 and 1 for each threshold: those of `below`, then those
    of `above`. The comparisons are strict, and $x$ itself is not kept.

    ```python
    import sl_core as sl

    years = [[0.5], [1], [3], [8]]
    Z = sl.ThresholdFeatures(below=[1], above=[5]).fit_transform(years)

    assert Z.tolist() == [[1, 0], [0, 0], [0, 0], [0, 1]]
    ```

    Args:
        below: The thresholds $t$ for $[\![x < t]\!]$: a number, or a sequence of them.
        above: The thresholds $t$ for $[\![x > t]\!]$.
    """

    def __init__(self, below: ArrayLike = (), above: ArrayLike = ()) -> None:
        self.below = below
        self.above = above

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Note the columns of X. y is ignored."""
        below, above = _thresholds(self.below, "below"), _thresholds(self.above, "above")
        if not len(below) + len(above):
            raise ValueError("below and above are both empty. Pass a threshold, such as below=[1].")
        d = as_matrix(X).shape[1]
        self._below, self._above = below, above
        self._remember_columns(X, d)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Return the indicators for each row of X."""
        x = self._query(X)[..., None]
        indicators = np.concatenate([x < self._below, x > self._above], axis=2)
        return indicators.reshape(len(x), -1).astype(np.float64)


def _thresholds(values: ArrayLike, name: str) -> Floats:
    return as_vector(np.atleast_1d(values), name).copy() if np.size(values) else np.empty(0)
