"""Measures of error."""

import numpy as np
from numpy.typing import ArrayLike

from sl_core.checks import as_labels, as_vector, check_same_length


def mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    r"""Return the mean squared error, $\frac{1}{N} \sum_n (\hat y_n - y_n)^2$.

    ```python
    import sl_core as sl

    assert sl.mean_squared_error([1, 2, 6], [1, 2, 3]) == 3
    ```
    """
    truth, predictions = as_vector(y_true, "y_true"), as_vector(y_pred, "y_pred")
    check_same_length(y_true=truth, y_pred=predictions)
    return float(np.mean((predictions - truth) ** 2))


def error_rate(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    r"""Return the share of wrong labels, $\frac{1}{N} \sum_n [\![\hat y_n \ne y_n]\!]$.

    ```python
    import sl_core as sl

    assert sl.error_rate(["good", "bad", "bad", "good"], ["good"] * 4) == 0.5
    ```
    """
    truth, predictions = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    check_same_length(y_true=truth, y_pred=predictions)
    return float(np.mean(predictions != truth))
