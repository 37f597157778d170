"""Fitting one model many times, whoever wrote it, and leaving the caller's copy alone."""

import math
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import CHUNK, GUESSES, take
from sl_core.checks import Rows, Seed, as_labels, as_vector
from sl_core.estimator import Classifier, Estimator, Regressor
from sl_core.linear import LinearModel
from sl_core.perceptron import LinearClassifier
from sl_core.progress import Progress
from sl_core.solvers.assorted import Fit

# Takes some rounds and tables of queries. For each table, returns a row to a round.
type Predict = Callable[[slice, list[Any], Progress], list[NDArray[Any]]]


class Learner:
    """A private copy of a model, from which each round of an experiment starts afresh."""

    def __init__(self, model: Any) -> None:
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise TypeError(
                "model must be an object with fit and predict, such as sl.LinearRegression(), "
                f"but is {model!r}."
            )
        self.model = clone(model)
        self.classifies = kind(model) == "classifier"
        owners = [cls for cls in type(model).__mro__ if not cls.__module__.startswith("sl_core.")]
        overridden = any({"fit", "predict"} & vars(owner).keys() for owner in owners)
        self.ours = isinstance(model, Estimator) and not overridden
        self.linear = self.ours and isinstance(model, LinearModel)
        params = model.get_params() if hasattr(model, "get_params") else {}
        unset = [name for name, value in params.items() if value is None]
        self.unseeded = [name for name in unset if name.split("__")[-1] == "random_state"]

    def fit_predict(
        self, X: Any, y: Any, queries: list[Any], rng: np.random.Generator
    ) -> list[NDArray[Any]]:
        """Fit to one data set, and predict at each table of queries.

        Many classifiers refuse a sample of one class, which small samples often are: the hypothesis
        is then that class everywhere.
        """
        if self.classifies and (y == y[0]).all():
            return [y[:1].repeat(len(Q)) for Q in queries]
        model = self._fresh(rng)
        if self.ours:
            model.fit(X, y)
            return [model.predict(Q) for Q in queries]
        model.fit(deepcopy(X), y.copy())  # other people's models may write to their arguments
        return [evaluate(model.predict, Q, "predict(X)", self.classifies) for Q in queries]

    def fit_many(self, X: Any, y: Any, rng: np.random.Generator) -> Predict:
        """Fit to each data set (X[r], y[r]), and return the function that predicts for some rounds.

        A table of queries serves all those rounds; a stack of tables gives each its own. Most of
        our models make the same fits, up to rounding, as one batch. Others are fitted when asked,
        so ask only once.
        """
        fits = self._batch(X, y, rng)

        def predict(some: slice, queries: list[Any], progress: Progress) -> list[NDArray[Any]]:
            if fits:
                predictions = [*map(fits.take(some).predict, queries)]
                progress.advance(len(predictions[0]))
                return predictions
            rows = []
            for i, r in enumerate(range(len(y))[some]):
                own = [Q[i] if len(Q.shape) == 3 else Q for Q in queries]
                rows.append(self.fit_predict(X[r], y[r], own, rng))
                progress.advance(1)
            return [np.stack(predictions) for predictions in zip(*rows, strict=True)]

        return predict

    def fit_samples(
        self, X: Any, y: Any, n: int, rounds: int, rng: np.random.Generator
    ) -> tuple[int, Callable[[Rows, Progress], NDArray[Any]]]:
        """Prepare to fit many samples of n rows of one data set, and to predict at all its rows.

        Return how many samples to take at once, and the function that does so, given their rows.
        """
        prepares = self.ours and hasattr(self.model, "_fit_samples")
        prepared = self.model._fit_samples(X, y, n, rounds) if prepares else None

        def predict(rows: Rows, progress: Progress) -> NDArray[Any]:
            if prepared:
                progress.advance(len(rows))
                return prepared(rows)
            samples = take(X, rows) if isinstance(X, np.ndarray) else [take(X, r) for r in rows]
            return self.fit_many(samples, y[rows], rng)(slice(None), [X], progress)[0]

        cells = 1 if prepared else n * math.prod(X.shape[1:])
        return min(CHUNK // max(cells, 1), GUESSES // len(y)), predict

    def cells(self, N: int, d: int) -> int:
        """Return the size of the table that the model works on, given N × d inputs."""
        return self.model._cells(N, d) if self.ours and hasattr(self.model, "_cells") else N * d

    def _batch(self, X: Any, y: Any, rng: np.random.Generator) -> Fit | None:
        if not (self.ours and hasattr(self.model, "_fit_many")):
            return None
        if isinstance(self.model, LinearClassifier):  # which needs a seed for each round
            return self.model._fit_many(X, y, lambda: self._fresh(rng).random_state)
        return self.model._fit_many(X, y)

    def _fresh(self, rng: np.random.Generator) -> Any:
        """Return a copy of the model. If it has no seed of its own, it gets one from `rng`."""
        model = clone(self.model)
        if self.unseeded:
            model.set_params(**{name: int(rng.integers(2**31 - 1)) for name in self.unseeded})
        return model


def clone(model: Any) -> Any:
    """Return an unfitted model with the same parameters, which shares nothing with the first."""
    if isinstance(model, type):
        return model
    if hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    if hasattr(model, "get_params"):
        params = model.get_params(deep=False)
        return type(model)(**{name: clone(value) for name, value in params.items()})
    return deepcopy(model)


def kind(model: Any) -> str | None:
    """Return "classifier" or "regressor", or None for a model that gives no sign of either."""
    if isinstance(model, Regressor):
        return "regressor"
    if isinstance(model, Classifier) or hasattr(model, "classes_"):
        return "classifier"
    with suppress(AttributeError):
        return model.__sklearn_tags__().estimator_type
    return getattr(model, "_estimator_type", None)


def evaluate(function: Any, X: Any, name: str, labels: bool = False) -> NDArray[Any]:
    """Call the caller's function on a copy of X, and insist on one value to a row."""
    values = (as_labels if labels else as_vector)(function(deepcopy(X)), name)
    if len(values) != len(X):
        raise ValueError(
            f"{name} gave {len(values)} values for {len(X)} rows. Return one value to a row: "
            "the first input of every row is X[:, 0], not X[0]."
        )
    return values


def draw_seed(random_state: Seed) -> int:
    """Return one number from which a whole experiment can be run, and run again."""
    return int(np.random.default_rng(random_state).integers(2**63, dtype=np.int64))
