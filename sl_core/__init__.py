"""The library behind Supervised Learning, Executed. Use it as `import sl_core as sl`."""

from sl_core import datasets, plots
from sl_core.estimator import NotFittedError
from sl_core.metrics import error_rate, mean_squared_error

__all__ = [
    "NotFittedError",
    "datasets",
    "error_rate",
    "mean_squared_error",
    "plots",
]
