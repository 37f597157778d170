"""The perceptron as an estimator: PLA, and the pocket algorithm."""

import sys
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sl_core.checks import Floats, Labels, Seed, as_classes, as_count, as_two_classes, check_finite
from sl_core.cores import sum_of_squares
from sl_core.estimator import Classifier
from sl_core.solvers import many_pla
from sl_core.solvers.many_pla import Halfspaces
from sl_core.solvers.pla import (
    Updates,
    cyclic_pla,
    finish,
    mistakes,
    pocket,
    random_pla,
    scaled_scores,
)


class ConvergenceWarning(UserWarning):
    """An algorithm reached its limit on updates before it had finished.

    ```python
    import sl_core as sl
    import warnings

    with warnings.catch_warnings(record=True, action="always") as caught:
        sl.Perceptron(max_updates=5).fit([[1], [2]], [-1, +1])
    assert caught[0].category is sl.ConvergenceWarning
    ```
    """


class Step(NamedTuple):
    """One update of PLA.

    Attributes:
        row: The misclassified row that was used, counted from 0.
        w: The weights after the update, with $w_0$ first.

    ```python
    import sl_core as sl

    step = next(sl.Perceptron().steps([[3], [5]], [-1, +1]))
    assert step.row == 0 and step.w.tolist() == [-1, -3]
    ```
    """

    row: int
    w: Floats


class LinearClassifier(Classifier):
    """A model that predicts `classes_[1]` where its score is positive."""

    max_updates: int
    coef_: Floats
    intercept_: float
    n_updates_: int
    converged_: bool

    def decision_function(self, X: ArrayLike) -> Floats:
        r"""Return the score $\mathbf{w}^\top \mathbf{x}$ of each row of X."""
        scores, scale = self._scores(X)
        return scores / scale

    def predict(self, X: ArrayLike) -> Labels:
        """Return `classes_[1]` where the score is positive, and `classes_[0]` elsewhere."""
        scores, _ = self._scores(X)
        return np.where(scores > 0, self.classes_[-1:], self.classes_[:1])  # there may be one class

    @np.errstate(invalid="ignore")  # infinite inputs are refused afterwards
    def _scores(self, X: ArrayLike) -> tuple[Floats, float]:
        queries = self._query(X, lazy=True)
        scores, scale = scaled_scores(queries, np.concatenate([[self.intercept_], self.coef_]))
        check_finite(X, scores, scale * self.coef_)
        return scores, scale

    def _keep(self, X: ArrayLike, classes: Labels, w: Floats, updates: int, done: bool) -> None:
        self.classes_, self.intercept_, self.coef_ = classes, float(w[0]), w[1:].copy()
        self.n_updates_, self.converged_ = updates, done
        self._remember_columns(X, len(self.coef_))

    def _fit_many(self, X: Floats, y: Labels, seed: Callable[[], Seed]) -> Halfspaces | None:
        """Fit a stack of data sets, or return None to fit each alone. `seed` gives a round's."""
        classes, index = as_classes(y.ravel())
        if len(classes) != 2 or len(X) < 4 or not many_pla.in_range(X):
            return None
        signs = 2.0 * index.reshape(y.shape) - 1
        mixed = (signs != signs[:, :1]).any(axis=1)
        w = np.zeros((len(X), X.shape[2] + 1))
        w[:, 0] = signs[:, 0]  # a sample of one class predicts it everywhere
        if (learnt := self._learn_many(X[mixed], signs[mixed], seed)) is None:
            return None
        w[mixed] = learnt
        return Halfspaces(w, classes)

    def _learn_many(self, X: Floats, y: Floats, seed: Callable[[], Seed]) -> Floats | None:
        raise NotImplementedError

    def _limit(self) -> int:
        return min(as_count(self.max_updates, "max_updates"), sys.maxsize)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class Perceptron(LinearClassifier):
    r"""The perceptron learning algorithm, PLA.

    Start from $\mathbf{w} = \mathbf{0}$, with $x_0 = 1$ and labels $y_n = \pm 1$. While some
    example is a mistake, $y_n \mathbf{w}^\top \mathbf{x}_n \le 0$, update

    $$\mathbf{w} \leftarrow \mathbf{w} + y_n \mathbf{x}_n.$$

    On separable data this stops within $(R / \gamma)^2$ updates (see `max_margin`). That can be
    very many, so reaching `max_updates` does not show that the data are inseparable.

    Given one class only, the model always predicts it. The weights are still PLA's, with the
    class taken as negative if it is called −1, 0 or False.

    Args:
        rule: `"cyclic"` takes the next mistake, going round the rows; `"random"` takes any.
        max_updates: Stop after this many updates, with a `ConvergenceWarning`.
        random_state: The seed or generator for the random rule.

    Attributes:
        classes_: The sorted classes. The second is the positive one.
        coef_: The weights $w_1, \dots, w_d$.
        intercept_: The weight $w_0$.
        n_updates_: The number of updates made.
        converged_: Whether no mistake is left.

    ```python
    import sl_core as sl

    model = sl.Perceptron().fit([[1], [2]], ["no", "yes"])
    assert model.n_updates_ == 13
    assert (model.intercept_, model.coef_[0]) == (-3, 2)
    assert model.predict([[0], [5]]).tolist() == ["no", "yes"]
    ```
    """

    def __init__(
        self, rule: str = "cyclic", max_updates: int = 100_000, random_state: Seed = None
    ) -> None:
        self.rule = rule
        self.max_updates = max_updates
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Run PLA until no mistake is left, or for `max_updates` updates."""
        inputs, signs, classes = as_two_classes(X, y, lazy=True)
        w, updates, converged = finish(inputs, signs, self._run(inputs, signs), self._limit())
        if not converged:
            self._warn()
        self._keep(X, classes, w, updates, converged)
        return self

    def steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[Step]:
        """Yield a `Step` for each update that `fit` would make. The model is left as it is."""
        inputs, signs, _ = as_two_classes(X, y)
        return (Step(row, w.copy()) for row, w in self._run(inputs.copy(), signs))

    def _run(self, X: Floats, y: Floats) -> Updates:
        limit = self._limit()
        check_finite(X, squares := sum_of_squares(X))
        if self.rule == "cyclic":
            return islice(cyclic_pla(X, y, squares), limit)
        if self.rule == "random":
            return islice(random_pla(X, y, np.random.default_rng(self.random_state)), limit)
        raise ValueError(f"rule must be 'cyclic' or 'random', but is {self.rule!r}.")

    def _learn_many(self, X: Floats, y: Floats, seed: Callable[[], Seed]) -> Floats | None:
        _, N, d = X.shape
        if self.rule == "cyclic" and N * (d + 6) < 2000:  # larger rounds are quicker alone
            w, converged = many_pla.cyclic_weights(X, y, self._limit())
        elif self.rule == "random":
            w, converged = many_pla.random_weights(X, y, self._limit(), [seed() for _ in y])
        else:
            return None
        if not converged:
            self._warn()
        return w

    def _warn(self) -> None:
        warnings.warn(
            f"PLA still makes mistakes after max_updates={self._limit()} updates. If "
            "is_separable(X, y), standardise X or raise max_updates. If not, use Pocket.",
            ConvergenceWarning,
            stacklevel=3,
        )


class Pocket(LinearClassifier):
    r"""The pocket algorithm: run PLA on random mistakes, and keep the best weights seen.

    Of the weights $\mathbf{w}_1, \mathbf{w}_2, \dots$ it keeps the first with the least
    $E_\text{in}$, the share of rows that `predict` would get wrong. If PLA converges, it keeps the
    last. It is meant for data that no hyperplane separates, so it does not warn when it stops.

    Args:
        max_updates: The most updates to make.
        random_state: The seed or generator. The updates are those of `Perceptron(rule="random")`.

    Attributes:
        errors_: $E_\text{in}$ of PLA's weights after each update. Its running minimum is the
            error of the weights in the pocket. The other attributes are as in `Perceptron`.

    ```python
    import sl_core as sl

    X, y = [[0], [1], [2], [3], [4]], [-1, -1, +1, -1, +1]
    model = sl.Pocket(max_updates=100, random_state=0).fit(X, y)
    assert sl.error_rate(y, model.predict(X)) == model.errors_.min() == 1 / 5
    ```
    """

    def __init__(self, max_updates: int = 1000, random_state: Seed = None) -> None:
        self.max_updates = max_updates
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Make up to `max_updates` updates, and keep the weights that did best."""
        inputs, signs, classes = as_two_classes(X, y)
        rng = np.random.default_rng(self.random_state)
        w, self.errors_ = pocket(inputs, signs, rng, self._limit())
        self._keep(X, classes, w, len(self.errors_), not mistakes(inputs, signs, w).size)
        return self

    def _learn_many(self, X: Floats, y: Floats, seed: Callable[[], Seed]) -> Floats:
        return many_pla.pocket_weights(X, y, self._limit(), [seed() for _ in y])
