"""What every model shares: scikit-learn's protocol, without depending on scikit-learn."""

import inspect
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from sl_core.cells import column_names
from sl_core.checks import (
    Floats,
    Labels,
    as_classes,
    as_matrix,
    as_vector,
    check_same_length,
)
from sl_core.metrics import error_rate, mean_squared_error


class NotFittedError(ValueError, AttributeError):
    """A model was asked to predict before it had seen data.

    ```python
    import sl_core as sl

    try:
        message = sl.Ridge().predict([[1]])
    except sl.NotFittedError as error:
        message = str(error)
    assert message.endswith("Call fit first.")
    ```
    """


class Estimator:
    """A model's `__init__` only stores its arguments; `fit` checks them and sets `names_`."""

    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {name: getattr(self, name) for name in self._parameters()}

    def set_params(self, **params: Any) -> Self:
        """Change constructor arguments, and return the model."""
        known = self.get_params()
        if unknown := sorted(params.keys() - known.keys()):
            raise ValueError(f"{self!r} has no parameter {unknown[0]!r}. Use one of {list(known)}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({arguments})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=False))

    @classmethod
    @cache
    def _parameters(cls) -> tuple[str, ...]:
        return tuple(inspect.signature(cls).parameters)

    def _remember_columns(self, X: ArrayLike, d: int) -> None:
        """Mark the model as fitted to X. `fit` calls this last, so a refusal changes nothing."""
        self.n_features_in_ = d
        vars(self).pop("feature_names_in_", None)
        if names := column_names(X):
            self.feature_names_in_ = np.fromiter(names, dtype=object)

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _query(self, X: ArrayLike, lazy: bool = False) -> Floats:
        """Check new inputs against those of `fit`, and put a frame's columns in the same order."""
        self._check_fitted()
        model = type(self).__name__
        values, names = as_matrix(X, lazy=lazy), column_names(X)
        fitted = list(getattr(self, "feature_names_in_", [])) if names else []
        if names and fitted and names != fitted:
            if set(names) != set(fitted) or not len(names) == len(fitted) == len(set(names)):
                raise ValueError(
                    f"X has the columns {names}, but {model} was fitted to {fitted}. "
                    "Pass those columns."
                )
            return values[:, [names.index(name) for name in fitted]]
        if values.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {values.shape[1]} features, but {model} is expecting "
                f"{self.n_features_in_} features as input. Pass the columns that fit saw."
            )
        return values


class Regressor(Estimator):
    """A model that predicts real numbers."""

    def predict(self, X: ArrayLike) -> Floats:
        """Return the prediction for each row of X."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return $R^2$: 1 for a perfect fit, 0 for one no better than the mean of y."""
        predictions, targets = self.predict(X), as_vector(y)
        check_same_length(X=predictions, y=targets)
        spread = np.ptp(targets)
        if spread == 0:
            return float(np.array_equal(predictions, targets))
        error = mean_squared_error((targets - predictions) / spread, np.zeros_like(targets))
        return float(1 - error / np.var((targets - targets[0]) / spread))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


class Classifier(Estimator):
    """A model that predicts one of `classes_`, in the coding that `fit` was given."""

    classes_: Labels

    def predict(self, X: ArrayLike) -> Labels:
        """Return the class of each row of X."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy: the share of rows classified correctly."""
        predictions, known = self.predict(X), set(self.classes_.tolist())
        familiar = set(as_classes(y)[0].tolist()) <= known  # then y cannot be in another coding
        return 1 - error_rate(y, predictions, self.classes_ if familiar else None)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


class Transformer(Estimator):
    """A map from inputs x to features z."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn what the map needs from X. y is ignored."""
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Floats:
        """Return the features of each row of X."""
        raise NotImplementedError

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        """Fit to X, and return its features."""
        return self.fit(X, y).transform(X)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags())
