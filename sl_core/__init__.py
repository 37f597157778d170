"""The library behind Supervised Learning, Executed. Use it as `import sl_core as sl`."""

from sl_core import bounds, datasets, plots
from sl_core.estimator import NotFittedError
from sl_core.margin import max_margin
from sl_core.metrics import error_rate, mean_squared_error
from sl_core.neighbours import KNeighborsClassifier, KNeighborsRegressor
from sl_core.perceptron import ConvergenceWarning, Perceptron, Pocket, Step
from sl_core.separability import is_separable

__all__ = [
    "ConvergenceWarning",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "NotFittedError",
    "Perceptron",
    "Pocket",
    "Step",
    "bounds",
    "datasets",
    "error_rate",
    "is_separable",
    "max_margin",
    "mean_squared_error",
    "plots",
]
