"""Polynomial regression: least squares on the powers of the inputs."""

from typing import Self

from numpy.typing import ArrayLike

from sl_core.checks import Floats, Rows, as_count, as_examples, as_number
from sl_core.estimator import Regressor
from sl_core.solvers.assorted import Fit, coefficients
from sl_core.solvers.monomials import count_monomials
from sl_core.solvers.polynomial_fit import fit_polynomial
from sl_core.solvers.polynomial_folds import polynomial_fold_errors


class PolynomialRegression(Regressor):
    r"""Fit $h(x) = b + w_1 x + \dots + w_p x^p$ by least squares, or by ridge.

    It minimises $\sum_n (y_n - h(x_n))^2 + \alpha \lVert \mathbf{w} \rVert^2$. With several inputs
    the terms are those of `PolynomialFeatures`, whose limits apply. So this is `Ridge` on those
    features, but more accurate: it moves $x$ into $[-1, 1]$, or uses a basis whose terms are less
    alike than the powers. Far from 0, `predict` keeps digits that a sum over `coef_` would lose.

    With $\alpha > 0$, we give up the plain powers only if they would lose digits: far from 0 for
    their range, as years are, or at a high degree on large values. Rounding may still decide the
    result, as it does beside one-hot columns. Then we fit with more digits, which can take many
    seconds, or minutes over an experiment's rounds. If that would take too long (about 15 seconds a
    fit), a fit that would keep under five digits is refused. Rescaling X into $[-1, 1]$ avoids
    this, though it changes what is penalised. With several inputs and a tiny $\alpha$, rounding
    in the powers can cost digits between tight clusters of examples.

    Large tables and experiments get more digits only if two fits with different rounding disagree,
    which can miss an error. With over 2,000 terms they must disagree in the fifth digit. Columns
    that are dependent only up to rounding, as x and x / 10 are, can cost most of the digits.

    Where many polynomials fit equally well, the result has the least $\lVert \mathbf{w} \rVert$. If
    floats cannot hold that one, as with degree 12 through ten consecutive years, it has the least
    norm in the moved $x$. Past degree 20 it may be another of the tied polynomials. Inputs that
    differ only by rounding, at the size of the largest, count as repeats.

    With $\alpha = 0$, predictions at the examples are right to about seven digits of y, given one
    input and a degree under $64N$. Otherwise they are right to about seven digits of the
    polynomial's largest value over the range of X. That matters for a curve that swings enormously
    between the examples, as one of degree 16 does on two skewed or correlated inputs.

    ```python
    import sl_core as sl

    X, y = [[100], [200], [300], [400], [500]], [0, 1, 0, 1, 0]
    model = sl.PolynomialRegression(degree=4).fit(X, y)

    assert abs(model.predict([[250]])[0] - 5 / 16) < 1e-12
    ```

    Args:
        degree: The highest power $p$. Degree 0 fits a constant, the mean of y.
        alpha: The penalty $\alpha \ge 0$ on the weights of the plain powers. $b$ is free.
    """

    def __init__(self, degree: int = 2, alpha: float = 0.0) -> None:
        self.degree = degree
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the polynomial for the N × d inputs X and the N targets y."""
        inputs, targets = as_examples(X, y)
        self._polynomial = self._fit_many(inputs[None], targets[None])
        self._remember_columns(X, inputs.shape[1])
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the value of the polynomial at each row of X."""
        queries = self._query(X)
        return self._polynomial.predict(queries)[0]

    @property
    def coef_(self) -> Floats:
        r"""The weights $w_1, \dots, w_p$ of the plain powers.

        With several inputs, they follow the columns of `PolynomialFeatures` after the constant.
        """
        self._check_fitted()
        return coefficients(self._polynomial)[1:]

    @property
    def intercept_(self) -> float:
        """The constant term $b$."""
        self._check_fitted()
        return float(coefficients(self._polynomial)[0])

    def _fold_errors(self, X: Floats, y: Floats, fold_of: Rows) -> Floats:
        """Cross-validate on checked data in one pass. A fold where that is not safe gets NaN."""
        return polynomial_fold_errors(X, y, fold_of, *self._checked())

    def _cells(self, N: int, d: int) -> int:
        """Return the size of the table that a fit makes from N × d inputs."""
        return N * count_monomials(d, self._checked()[0], N)

    def _fit_many(self, X: Floats, y: Floats) -> Fit:
        """Fit a checked stack of data sets."""
        return fit_polynomial(X, y, *self._checked())

    def _checked(self) -> tuple[int, float]:
        return as_count(self.degree, "degree", minimum=0), as_number(self.alpha, "alpha", low=0)
