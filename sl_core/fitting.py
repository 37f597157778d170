"""Fitting one model many times, whoever wrote it, and leaving the caller's copy alone."""

import sys
import time
from contextlib import suppress
from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Seed, as_labels, as_vector
from sl_core.estimator import Classifier, Estimator, Regressor

PATIENCE = 2.0  # seconds before a progress bar appears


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
        params = model.get_params() if hasattr(model, "get_params") else {}
        unset = [name for name, value in params.items() if value is None]
        self.unseeded = [name for name in unset if name.split("__")[-1] == "random_state"]

    def fit_predict(
        self, X: Any, y: Any, queries: list[Any], rng: np.random.Generator
    ) -> list[NDArray[Any]]:
        """Fit to one data set, and predict at each table of queries.

        A model with no seed of its own gets one from `rng`. Many classifiers refuse a sample of
        one class, which small samples often are: the hypothesis is then that class everywhere.
        """
        if self.classifies and (y == y[0]).all():
            return [y[:1].repeat(len(Q)) for Q in queries]
        model = clone(self.model)
        if self.unseeded:
            model.set_params(**{name: int(rng.integers(2**31 - 1)) for name in self.unseeded})
        if self.ours:
            model.fit(X, y)
            return [model.predict(Q) for Q in queries]
        model.fit(deepcopy(X), y.copy())  # other people's models may write to their arguments
        return [evaluate(model.predict, Q, "predict(X)", self.classifies) for Q in queries]

    def fit_predict_many(
        self, X: Any, y: Any, queries: list[Any], rng: np.random.Generator, progress: Progress
    ) -> list[NDArray[Any]]:
        """Fit to each data set (X[r], y[r]), and return arrays with one row to a round.

        A table of queries serves every round; a stack of tables gives each round its own.
        """
        batches = self.ours and hasattr(self.model, "_fit_many")
        if batches and (predict := self.model._fit_many(X, y)):  # the same fits, solved as one
            progress.advance(len(y))
            return [predict(Q) for Q in queries]
        rows = []
        for r in range(len(y)):
            own = [Q[r] if len(Q.shape) == 3 else Q for Q in queries]
            rows.append(self.fit_predict(X[r], y[r], own, rng))
            progress.advance(1)
        return [np.stack(predictions) for predictions in zip(*rows, strict=True)]


class Progress:
    """A progress bar that appears only in a long run, on a terminal or in a notebook."""

    def __init__(self, total: int) -> None:
        self.total, self.done, self.start = total, 0, time.monotonic()
        self.watched = "ipykernel" in sys.modules or getattr(sys.stderr, "isatty", bool)()
        self.bar: Any = None

    def advance(self, fits: int) -> None:
        """Count some more fits as done."""
        self.done += fits
        if self.bar is not None:
            self.bar.update(fits)
        elif self.watched and time.monotonic() - self.start >= PATIENCE:
            from tqdm import tqdm

            self.bar = tqdm(total=self.total, initial=self.done, unit="fit", leave=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.bar is not None:
            self.bar.close()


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
