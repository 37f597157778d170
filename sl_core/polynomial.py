"""Polynomial regression: least squares on the powers of the inputs."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sl_core.blocks import measured_from, row_blocks
from sl_core.checks import Floats, as_count, as_examples, as_number
from sl_core.estimator import Regressor
from sl_core.least_squares import Hyperplane, LeastSquares
from sl_core.monomials import count_monomials, monomials, substitute
from sl_core.orthogonal import EPSILON


class Polynomial(NamedTuple):
    """For each round, a hyperplane in the monomials of (x − centre) / unit."""

    degree: int
    centre: Floats
    unit: Floats
    plane: Hyperplane

    def predict(self, X: Floats) -> Floats:
        """Take X of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""
        predictions = np.empty((len(self.centre), X.shape[-2]))
        for rows in row_blocks(X.shape[-2], self.plane.w.size // 4):
            Z = monomials(measured_from(self.centre, X[..., rows, :]) / self.unit, self.degree)
            predictions[:, rows] = self.plane.predict(Z)
        return predictions

    @np.errstate(over="ignore", invalid="ignore")
    def coefficients(self) -> Floats:
        """Return the first round's weights for the plain monomials of x, the constant first."""
        v = np.concatenate([self.plane.intercept()[:1], self.plane.w[0, 1:]])
        return substitute(v, self.degree, self.centre[0, 0], self.unit[0, 0])


def fit_polynomial(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial:
    """Fit a stack of data sets, with X of shape (rounds, N, d) and y of shape (rounds, N).

    Far from 0 the powers of x are nearly parallel, so we move x into [−1, 1] first. That changes
    the weights and not the best polynomial, unless their norm has a say: under a penalty, or
    where many polynomials fit equally well. Then we use the plain powers.
    """
    count = count_monomials(X.shape[2], degree, X.shape[1])
    if alpha > 0 or degree <= 1:
        return _plain_fit(X, y, degree, alpha)
    low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    centre, unit = low / 2 + high / 2, np.where(high > low, high / 2 - low / 2, 1.0)
    plane = LeastSquares(monomials((X - centre) / unit, degree), y).solve(0)
    moved = Polynomial(degree, centre, unit, plane)

    in_range = np.abs([low, high]).max(axis=(0, 2, 3)) < 1e300 ** (1 / degree)
    tied = np.flatnonzero((plane.rank < count - 1) & in_range)
    if len(tied):
        plain = _plain_fit(X[tied], y[tied], degree, 0)
        # The least norm only breaks ties. It must not cost the fit, as it would where rounding
        # has made the plain powers dependent.
        rounding = 1e4 * EPSILON * np.abs(y).max(axis=1)
        allowed = _misfit(moved, X, y) + 1e-7 * np.ptp(y, axis=1) + rounding
        as_good = _misfit(plain, X[tied], y[tied]) <= allowed[tied]
        chosen = tied[as_good]
        centre[chosen], unit[chosen] = 0, 1
        for ours, theirs in zip(plane, plain.plane, strict=True):
            ours[chosen] = theirs[as_good]
    return moved


def _plain_fit(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial:
    plane = LeastSquares(monomials(X, degree), y).solve(alpha)
    return Polynomial(degree, np.zeros_like(X[:, :1]), np.ones_like(X[:, :1]), plane)


def _misfit(polynomial: Polynomial, X: Floats, y: Floats) -> Floats:
    """Return the root mean squared residual of each round."""
    return np.hypot.reduce(polynomial.predict(X) - y, axis=1, initial=0) / y.shape[1] ** 0.5


class PolynomialRegression(Regressor):
    r"""Fit $h(x) = b + w_1 x + \dots + w_p x^p$ by least squares, or by ridge.

    It minimises $\sum_n (y_n - h(x_n))^2 + \alpha \lVert \mathbf{w} \rVert^2$. With several inputs
    the terms are those of `PolynomialFeatures`, whose limits apply. So this is `Ridge` on those
    features, but with $\alpha = 0$ it is more accurate: it fits and predicts with $x$ moved into
    $[-1, 1]$. Far from 0, `predict` keeps digits that a sum over `coef_` would lose.

    Where many polynomials fit equally well, the result has the least $\lVert \mathbf{w} \rVert$.
    If floats cannot hold that one, as with degree 12 through ten consecutive years, it has the
    least norm in the moved $x$. Predictions are right to about $10^{-15}$ of the polynomial's
    largest value over the range of X, which matters only for a curve that swings enormously
    between its examples, as one of degree 6 does through $x = 1, 10, \dots, 10^6$.

    ```python
    import sl_core as sl

    X, y = [[100], [200], [300], [400], [500]], [0, 1, 0, 1, 0]
    model = sl.PolynomialRegression(degree=4).fit(X, y)

    assert abs(model.predict([[250]])[0] - 5 / 16) < 1e-12
    ```

    Args:
        degree: The highest power $p$. Degree 0 fits a constant, the mean of y.
        alpha: The penalty $\alpha \ge 0$ on the weights of the plain powers. $b$ is free.

    Attributes:
        coef_: The weights $w_1, \dots, w_p$ of the plain powers. With several inputs, they follow
            the columns of `PolynomialFeatures` after the constant.
        intercept_: The constant term $b$.
    """

    def __init__(self, degree: int = 2, alpha: float = 0.0) -> None:
        self.degree = degree
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the polynomial for the N × d inputs X and the N targets y."""
        inputs, targets = as_examples(X, y)
        self._polynomial = self._solve(inputs[None], targets[None])
        w = self._polynomial.coefficients()
        self.intercept_, self.coef_ = float(w[0]), w[1:]
        self._remember_columns(X, inputs.shape[1])
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the value of the polynomial at each row of X."""
        queries = self._query(X)
        return self._polynomial.predict(queries)[0]

    def _fit_many(self, X: Floats, y: Floats) -> Callable[[Floats], Floats]:
        """Fit a checked stack of data sets, and return the function that predicts for them all."""
        return self._solve(X, y).predict

    def _solve(self, X: Floats, y: Floats) -> Polynomial:
        degree = as_count(self.degree, "degree", minimum=0)
        return fit_polynomial(X, y, degree, as_number(self.alpha, "alpha", low=0))
