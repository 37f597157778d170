"""Linear regression, with and without a penalty on the weights."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sl_core.checks import Floats, Rows, as_examples, as_flag, as_number, as_vector, check_finite
from sl_core.estimator import Regressor
from sl_core.solvers.folds import fold_errors
from sl_core.solvers.least_squares import least_squares
from sl_core.solvers.leave_one_out import choose_penalty
from sl_core.solvers.many_penalties import choose_penalties
from sl_core.solvers.planes import Planes


class LinearModel(Regressor):
    """A fitted hyperplane. The models below differ only in how they choose it."""

    coef_: Floats
    intercept_: float

    @np.errstate(invalid="ignore")  # infinite inputs are refused afterwards
    def predict(self, X: ArrayLike) -> Floats:
        r"""Return $b + \mathbf{w}^\top \mathbf{x}$ for each row of X."""
        queries = self._query(X, lazy=True)
        predictions = self._plane.predict(queries)[0]
        check_finite(X, predictions, self.coef_)
        return predictions

    def _keep(self, plane: Planes, X: ArrayLike) -> Self:
        self._plane = plane
        self.coef_, self.intercept_ = plane.w[0], float(plane.intercept()[0])
        self._remember_columns(X, len(self.coef_))
        return self


class PenalisedModel(LinearModel):
    """Least squares with a given penalty, which may be 0."""

    fit_intercept: bool

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the weights for the N × d inputs X and the N targets y."""
        inputs, targets = as_examples(X, y, lazy=True)
        return self._keep(self._fit_many(inputs[None], targets[None]), X)

    def _fit_many(self, X: Floats, y: Floats) -> Planes:
        """Fit a checked stack of data sets."""
        return least_squares(X, y, self._penalty(), self._has_intercept())

    def _fold_errors(self, X: Floats, y: Floats, fold_of: Rows) -> Floats:
        """Cross-validate on checked data in one pass. A fold where that is not safe gets NaN."""
        return fold_errors(X, y, fold_of, self._penalty(), self._has_intercept())

    def _has_intercept(self) -> bool:
        return as_flag(self.fit_intercept, "fit_intercept")

    def _penalty(self) -> float:
        return 0.0


class LinearRegression(PenalisedModel):
    r"""Least squares: minimise $\lVert \mathbf{y} - b - \mathrm{X}\mathbf{w} \rVert^2$.

    Where many weights fit equally well, because columns are dependent or $d \ge N$, the result
    is the $\mathbf{w}$ of least norm in the units of X. The intercept $b$ is not part of that
    norm. Columns may differ in scale and offset by any amount: there is no need to standardise.

    ```python
    import sl_core as sl

    # The second column is twice the first, so any w1 + 2 w2 = 1 fits.
    model = sl.LinearRegression().fit([[1, 2], [2, 4], [3, 6]], [1, 2, 3])

    assert model.coef_.round(12).tolist() == [1 / 5, 2 / 5]
    ```

    Args:
        fit_intercept: If false, $b = 0$.

    Attributes:
        coef_: The weights $w_1, \dots, w_d$.
        intercept_: The intercept $b$, also written $w_0$.
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept


class Ridge(PenalisedModel):
    r"""Least squares with a penalty on large weights.

    It minimises
    $\lVert \mathbf{y} - b - \mathrm{X}\mathbf{w} \rVert^2 + \alpha \lVert \mathbf{w} \rVert^2$.
    As in scikit-learn, the errors are summed, not averaged, and $b$ is not penalised. For centred
    data,
    $\mathbf{w} = (\mathrm{X}^\top \mathrm{X} + \alpha \mathrm{I})^{-1} \mathrm{X}^\top \mathbf{y}$.

    ```python
    import sl_core as sl

    model = sl.Ridge(alpha=1).fit([[0], [1], [2]], [1, 3, 5])

    assert abs(model.coef_[0] - 4 / 3) < 1e-12  # 2 without the penalty
    ```

    Args:
        alpha: The penalty $\alpha \ge 0$. With 0 this is `LinearRegression`.
        fit_intercept: If false, $b = 0$.

    Attributes:
        coef_: The weights $w_1, \dots, w_d$.
        intercept_: The intercept $b$.
    """

    def __init__(self, alpha: float = 1.0, fit_intercept: bool = True) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def _penalty(self) -> float:
        return as_number(self.alpha, "alpha", low=0)


class RidgeCV(LinearModel):
    r"""`Ridge` with the $\alpha$ of least leave-one-out error.

    If the fitted values are $\hat{\mathbf{y}} = \mathrm{H} \mathbf{y}$, that error is
    $\frac{1}{N} \sum_n \left( \frac{y_n - \hat y_n}{1 - \mathrm{H}_{nn}} \right)^2$. The
    result equals the error of $N$ separate fits, also where $\mathrm{H}_{nn} = 1$.

    ```python
    import sl_core as sl

    model = sl.RidgeCV([0, 1, 10]).fit([[0], [1], [2], [4]], [0, 1, 3, 4])

    assert model.alpha_ == 1
    assert abs(model.loo_errors_[0] - 85 / 72) < 1e-12
    ```

    Args:
        alphas: The penalties to try, each at least 0.

    Attributes:
        alpha_: The best penalty; of equal ones, the first.
        loo_errors_: The mean squared leave-one-out error for each of `alphas`, in their order.
            One that is too large for a float is infinite.
        coef_: The weights of the fit to all the rows with `alpha_`.
        intercept_: Its intercept.
    """

    def __init__(self, alphas: ArrayLike = (0.1, 1.0, 10.0)) -> None:
        self.alphas = alphas

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the penalty, then fit all the rows with it."""
        alphas = self._penalties()
        inputs, targets = as_examples(X, y, lazy=True)
        best, self.loo_errors_, plane = choose_penalty(inputs[None], targets[None], alphas)
        self.alpha_ = float(alphas[best])
        return self._keep(plane, X)

    def _fit_many(self, X: Floats, y: Floats) -> Planes:
        """Fit a checked stack of data sets."""
        return choose_penalties(X, y, self._penalties())

    def _penalties(self) -> Floats:
        if np.ndim(self.alphas) != 1 or not np.size(self.alphas):
            raise ValueError(f"alphas is {self.alphas!r}. Pass a list such as [0.1, 1, 10].")
        alphas = as_vector(self.alphas, "alphas")
        as_number(min(alphas.tolist()), "Each of alphas", low=0)
        return alphas
