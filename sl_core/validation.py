"""Estimating the out-of-sample error from data that the fit has not seen."""

import math
import reprlib
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sl_core.blocks import take
from sl_core.checks import (
    Floats,
    Labels,
    Seed,
    as_array,
    as_classes,
    as_count,
    as_labels,
    as_matrix,
    as_number,
    as_vector,
    check_same_length,
)
from sl_core.fitting import Learner, clone, kind
from sl_core.metrics import mean_squared_error
from sl_core.progress import Progress
from sl_core.readers import read_words


def train_test_split(
    X: ArrayLike, y: ArrayLike, test_size: float = 0.25, random_state: Seed = None
) -> tuple[Any, Any, Any, Any]:
    """Shuffle the examples, and set some aside for a test.

    Frames and series stay what they are, and lists become arrays. X may hold text or gaps that
    are still to be encoded or filled, since that is best learnt from the training part alone.

    Args:
        X: The inputs, one row to an example.
        y: Their targets.
        test_size: A share between 0 and 1, which is rounded up to whole rows, or a number of
            rows as an integer.
        random_state: The seed of the shuffle.

    Returns:
        Copies of the rows, as `X_train, X_test, y_train, y_test`.

    ```python
    import sl_core as sl

    X, y = [[n] for n in range(10)], range(10)
    X_train, X_test, y_train, y_test = sl.train_test_split(X, y, 0.3, 0)
    assert len(y_test) == 3 and sorted([*y_train, *y_test]) == list(y)
    assert list(X_test[:, 0]) == list(y_test)
    ```
    """
    labels = as_labels(y) if (words := read_words(y)) is None else words
    inputs, targets, N = _as_table(X, "X"), _as_table(y, "y"), len(labels)
    check_same_length(X=inputs, y=labels)
    if isinstance(test_size, Integral):
        held_out = as_count(test_size, "test_size", 0)
    else:  # rounding first, because 0.07 * 100 is just over 7
        held_out = math.ceil(round(as_number(test_size, "test_size", 0, 1) * N, 6))
    if not 0 < held_out < N:
        raise ValueError(
            f"test_size={test_size} puts {held_out} of {N} rows in the test set. "
            "Leave at least one row on each side."
        )
    test, train = np.split(np.random.default_rng(random_state).permutation(N), [held_out])
    return take(inputs, train), take(inputs, test), take(targets, train), take(targets, test)


def cross_val_error(
    model: Any, X: ArrayLike, y: ArrayLike, folds: int = 5, random_state: Seed = None
) -> Floats:
    r"""Return the error on each fold of a model fitted to the other folds.

    The rows are shuffled and dealt into $K$ folds, whose sizes differ by at most one. The mean
    of the result is $E_\text{cv} = \frac{1}{K} \sum_j E_\text{val}(g_j^-)$. The error is
    squared error for a regression model, and the share of wrong labels for a classifier.

    Args:
        model: Any model with `fit` and `predict`. It is copied, and never changed.
        X: The inputs. A frame reaches the model as a frame, with its columns.
        y: The targets.
        folds: $K$, from 2 to $N$. With $N$ it is leave-one-out, and error $n$ is that of row $n$.
        random_state: The seed of the shuffle, and of a model whose own `random_state` is None.

    ```python
    import sl_core as sl

    X, y = [[0], [1], [2], [4]], [0, 1, 3, 4]
    errors = sl.cross_val_error(sl.LinearRegression(), X, y, folds=4)
    assert abs(errors.mean() - 85 / 72) < 1e-12
    ```
    """
    learner, folds = Learner(model), as_count(folds, "folds", 2)
    inputs, targets = as_data_set(learner, X, y)
    N, rng = len(targets), np.random.default_rng(random_state)
    if folds > N:
        raise ValueError(f"folds is {folds}, but X has only {N} rows. Use at most {N} folds.")
    fold_of = np.arange(N) if folds == N else rng.permutation(N) % folds
    one_pass = learner.ours and hasattr(model, "_fold_errors")
    errors = model._fold_errors(inputs, targets, fold_of) if one_pass else np.full(folds, np.nan)
    (waiting,) = np.isnan(errors).nonzero()
    with Progress(len(waiting)) as progress:
        for k in waiting:
            train, test = np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)
            queries, truth = [take(inputs, test)], targets[test]
            [guess] = learner.fit_predict(take(inputs, train), targets[train], queries, rng)
            errors[k] = (
                np.mean(guess != truth) if learner.classifies else mean_squared_error(truth, guess)
            )
            progress.advance(1)
    return errors


def as_data_set(learner: Learner, X: ArrayLike, y: ArrayLike) -> tuple[Any, Labels]:
    """Check the data whole, so that an error names the caller's row and not a shuffled one.

    Only our own models are known to need numbers: a pipeline may encode text or fill gaps.
    Ours also ignore what classes are called, so they get numbers, which are quicker than text.
    """
    inputs, targets = as_matrix(X) if learner.ours else _as_table(X, "X"), as_labels(y)
    check_same_length(X=inputs, y=targets)
    if kind(learner.model) is None:  # a classifier will give itself away by setting classes_
        trial = clone(learner.model)
        trial.fit(take(inputs, np.arange(len(targets))), targets.copy())
        learner.classifies = kind(trial) == "classifier"
    if not learner.classifies:
        return inputs, as_vector(y)
    classes, index = as_classes(y)
    return inputs, index if learner.ours else classes[index]


def _as_table(data: Any, name: str) -> Any:
    """Return a frame or a series as it is, and anything else as an array."""
    if hasattr(data, "iloc") or hasattr(data, "columns"):
        return data
    if (words := read_words(data)) is not None:
        return words
    cells = as_array(data, name)
    if cells.ndim == 0:
        raise ValueError(
            f"{name} is {reprlib.repr(data)}. Pass a table with one row to an example."
        )
    if cells.dtype.kind in "US" and not isinstance(data, np.ndarray):
        return np.asarray(data, dtype=object)  # or the numbers beside the text would become text
    return cells
