"""Input checks. Every public function passes its arguments through here, once, at the edge."""

import math
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.cells import check_labels, is_ordinary, to_floats
from sl_core.coding import number_classes
from sl_core.readers import read_frame, read_numbers, read_words

type Floats = NDArray[np.float64]
type Labels = NDArray[Any]
type Rows = NDArray[np.intp]
type Seed = int | np.random.Generator | None

LARGE = 10_000  # from this many cells, a pass over them takes long enough to matter


def as_matrix(X: ArrayLike, name: str = "X", lazy: bool = False) -> Floats:
    """Return X as an N × d array of finite floats. It may be X itself, so never write to it.

    `lazy` saves passes over X, for a caller that makes its own. Integers and float32 may then stay
    as they are, and a large array of floats is left for `check_finite`.
    """
    cells = as_array(X, name)
    if cells.ndim != 2:
        raise ValueError(
            f"{name} must be a table with one row to an example, but has shape {cells.shape}. "
            f"Reshape your data: np.reshape({name}, (-1, 1)) if it is one feature, "
            f"[{name}] if it is one example."
        )
    if cells.shape[1] == 0:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={cells.shape}) while a minimum of 1 is required. "
            "Pass at least one column."
        )
    if lazy and _is_left_unchecked(X):
        return cells
    if lazy and (cells.dtype == np.float32 or cells.dtype.kind in "iu") and is_ordinary(cells):
        return cells
    return to_floats(cells, X, name)


def check_finite(X: Any, sums: Floats | float, weights: Floats | float = 1.0) -> None:
    """Finish a lazy check of X, given weighted sums that between them take in every cell.

    Finite sums with no weight of 0 can hide no NaN or infinity. Otherwise X is checked in full.
    """
    if _is_left_unchecked(X) and not (np.isfinite(sums).all() and np.all(weights)):
        as_matrix(X)


def _is_left_unchecked(X: Any) -> bool:
    return type(X) is np.ndarray and X.size >= LARGE and X.dtype in (np.float64, np.float32)


def as_vector(y: ArrayLike, name: str = "y") -> Floats:
    """Return y, a sequence or a single column, as a flat array of finite floats."""
    return to_floats(_as_column(y, name), y, name)


def as_examples(X: ArrayLike, y: ArrayLike, lazy: bool = False) -> tuple[Floats, Floats]:
    """Return the inputs and the real targets of a regression, checked against each other."""
    inputs, targets = as_matrix(X, lazy=lazy), as_vector(y)
    check_same_length(X=inputs, y=targets)
    return inputs, targets


def as_labels(y: ArrayLike, name: str = "y") -> Labels:
    """Return class labels as a flat array, in the caller's own coding."""
    labels = _as_column(y, name)
    if labels.dtype.kind == "T":  # NumPy's text of any length, which may hold missing values
        labels = labels.astype(object)
    if labels.dtype.kind in "US" and not isinstance(y, np.ndarray):
        cells = np.asarray(y, dtype=object).ravel()
        check_labels(cells, name)  # NumPy turns NaN into "nan"
        return _text_if_equal(labels, cells)
    if labels.dtype.kind == "O":
        check_labels(labels, name)
    elif labels.dtype.kind not in "USbiu":
        to_floats(labels, y, name)
    return labels


def _text_if_equal(text: Labels, objects: Labels) -> Labels:
    """Prefer NumPy's text, unless it has changed a label. It garbles the members of an Enum."""
    return text if np.array_equal(text, objects) else objects


def as_classes(y: ArrayLike, name: str = "y") -> tuple[Labels, NDArray[np.intp]]:
    """Return the sorted classes of y and, for each row, the index of its class."""
    if (words := read_words(y)) is not None:
        classes, index = number_classes(words)
        return _text_if_equal(classes.astype(str), classes), index
    classes, index = number_classes(as_labels(y, name))
    for label in classes.tolist():
        if isinstance(label, float) and not label.is_integer():
            raise ValueError(
                f"Unknown label type: {name} holds continuous values such as {label}. "
                "Name classes by integers, booleans or strings, or use a regression model."
            )
    return classes, index


def as_two_classes(X: ArrayLike, y: ArrayLike, lazy: bool = False) -> tuple[Floats, Floats, Labels]:
    """Return X, the labels as ±1, and the sorted classes, of which the second is positive.

    A class on its own is negative if it is called −1, 0 or False, and otherwise positive.
    """
    inputs, (classes, index) = as_matrix(X, lazy=lazy).astype(np.float64, copy=False), as_classes(y)
    check_same_length(X=inputs, y=index)
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes, and a "
            "hyperplane has two sides. Set one class against the rest, as in y == label, "
            "or use KNeighborsClassifier."
        )
    if classes.tolist() in ([-1], [0]):
        return inputs, -np.ones(len(index)), classes
    return inputs, 2.0 * (index == len(classes) - 1) - 1, classes


def check_same_length(**arrays: NDArray[Any]) -> None:
    """Refuse arrays, passed by name, that differ in their number of rows."""
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"The numbers of rows differ: {lengths}. Give each one row to an example.")


def as_count(value: Any, name: str, minimum: int = 1) -> int:
    """Return a whole number of at least `minimum` as a Python int. 1e5 counts as whole."""
    if _is_finite(value) and value == int(value) >= minimum:
        return int(value)
    raise ValueError(f"{name} must be a whole number of at least {minimum}, but is {value!r}.")


def as_number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """Return a finite number between `low` and `high`, both included, as a Python float."""
    with suppress(OverflowError):
        if _is_finite(value) and low <= float(value) <= high:
            return float(value)
    wanted = f" of at least {low:g}" if low > -math.inf else ""
    wanted = f" from {low:g} to {high:g}" if high < math.inf else wanted
    raise ValueError(f"{name} must be a finite number{wanted}, but is {value!r}.")


def as_flag(value: object, name: str) -> bool:
    """Return True or False. Anything else is refused, since the text "False" counts as true."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise ValueError(f"{name} must be True or False, but is {value!r}.")


def as_array(data: Any, name: str) -> NDArray[Any]:
    """Return an array with at least one row, whatever its cells hold."""
    cells = data if type(data) is np.ndarray else _read(data, name)
    if cells.ndim and len(cells) == 0:
        raise ValueError(f"{name} has no rows. Pass at least one example.")
    return cells


def _read(data: Any, name: str) -> NDArray[Any]:
    if hasattr(type(data), "iloc"):
        return read_frame(data)
    if (numbers := read_numbers(data)) is not None:
        return numbers
    if data is None:
        raise ValueError(f"{name} is None. Pass the data, with one row to an example.")
    if hasattr(data, "toarray"):
        raise TypeError(f"{name} is sparse, and sl_core needs dense data. Pass {name}.toarray().")
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        data = np.array(data.tolist(), dtype=object)  # a masked cell becomes None
    try:
        return np.asarray(data)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give each row d values.") from None


def _as_column(y: ArrayLike, name: str) -> NDArray[Any]:
    if y is None:
        raise ValueError(f"This requires {name} to be passed, but the target {name} is None.")
    cells = as_array(y, name)
    if cells.ndim == 0 or cells.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"{name} has shape {cells.shape}. Pass a sequence with one value to an example."
        )
    return cells.reshape(-1)


def _is_finite(value: Any) -> bool:
    """True and False are not numbers here: as an argument, one is a slip."""
    real = isinstance(value, (float, int, Real)) and not isinstance(value, bool)
    return real and -math.inf < value < math.inf
