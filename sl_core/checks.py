"""Input checks. Every public function passes its arguments through here, once, at the edge."""

import math
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[Any]
Seed: TypeAlias = int | np.random.Generator | None

EXACT_INTEGERS = 2.0**53  # a float64 holds every integer below this


def as_matrix(X: ArrayLike, name: str = "X") -> Floats:
    """Return X as an N × d array of finite floats. It may be X itself, so never write to it."""
    cells = _as_array(X, name)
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
    return _as_floats(cells, X, name)


def as_vector(y: ArrayLike, name: str = "y") -> Floats:
    """Return y, a sequence or a single column, as a flat array of finite floats."""
    return _as_floats(_as_column(y, name), y, name)


def as_examples(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return the inputs and the real targets of a regression, checked against each other."""
    inputs, targets = as_matrix(X), as_vector(y)
    check_same_length(X=inputs, y=targets)
    return inputs, targets


def as_labels(y: ArrayLike, name: str = "y") -> Labels:
    """Return class labels as a flat array, in the caller's own coding."""
    labels = _as_column(y, name)
    if labels.dtype.kind in "US" and not isinstance(y, np.ndarray):
        _check_labels(np.asarray(y, dtype=object).ravel(), name)  # NumPy turns NaN into "nan"
    elif labels.dtype.kind == "O":
        _check_labels(labels, name)
    elif labels.dtype.kind not in "USbiu":
        _as_floats(labels, y, name)
    return labels


def as_classes(y: ArrayLike, name: str = "y") -> tuple[Labels, NDArray[np.intp]]:
    """Return the sorted classes of y and, for each row, the index of its class."""
    classes, index = np.unique(as_labels(y, name), return_inverse=True)
    for label in classes.tolist():
        if isinstance(label, float) and not label.is_integer():
            raise ValueError(
                f"Unknown label type: {name} holds continuous values such as {label}. "
                "Name classes by integers, booleans or strings, or use a regression model."
            )
    return classes, index


def check_same_length(**arrays: NDArray[Any]) -> None:
    """Refuse arrays, passed by name, that differ in their number of rows."""
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"The numbers of rows differ: {lengths}. Give each one row to an example.")


def as_count(value: object, name: str, minimum: int = 1) -> int:
    """Return a whole number of at least `minimum` as a Python int. 1e5 counts as whole."""
    if isinstance(value, Real) and not isinstance(value, bool):
        whole = isinstance(value, Integral) or float(value).is_integer()
        if whole and not value < minimum:
            return math.floor(value)
    raise ValueError(f"{name} must be a whole number of at least {minimum}, but is {value!r}.")


def as_number(value: object, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """Return a finite number between `low` and `high`, both included, as a Python float."""
    if isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high:
        return float(value)
    wanted = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
    raise ValueError(f"{name} must be a finite number {wanted}, but is {value!r}.")


def as_flag(value: object, name: str) -> bool:
    """Return True or False. Anything else is refused, since the text "False" counts as true."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise ValueError(f"{name} must be True or False, but is {value!r}.")


def column_names(X: object) -> list[Any] | None:
    """Return the column names of a data frame, or None for a list or an array."""
    columns = getattr(X, "columns", None)
    return None if columns is None else list(columns)


def _as_array(data: ArrayLike, name: str) -> NDArray[Any]:
    if data is None:
        raise ValueError(f"This requires {name} to be passed, but the target {name} is None.")
    if hasattr(data, "toarray"):
        raise TypeError(f"{name} is sparse, and sl_core needs dense data. Pass {name}.toarray().")
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        data = np.array(data.tolist(), dtype=object)  # a masked cell becomes None
    try:
        cells = np.asarray(data)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give each row d values.") from None
    if cells.ndim and len(cells) == 0:
        raise ValueError(f"{name} has no rows. Pass at least one example.")
    return cells


def _as_column(y: ArrayLike, name: str) -> NDArray[Any]:
    cells = _as_array(y, name)
    if cells.ndim == 0 or cells.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"{name} has shape {cells.shape}. Pass a sequence with one value to an example."
        )
    return cells.reshape(-1)


def _as_floats(cells: NDArray[Any], source: ArrayLike, name: str) -> Floats:
    """Convert to float64. One dot product clears ordinary data; the rest is read cell by cell."""
    if cells.dtype.kind == "c":
        raise ValueError(
            f"Complex data not supported: pass the real part of {name}, or both parts."
        )
    if cells.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations. Convert them to numbers, such as days.")
    with np.errstate(over="ignore", invalid="ignore"):
        try:
            values = cells.astype(np.float64, copy=False)
            flat = values.ravel(order="K")
            if flat @ flat < EXACT_INTEGERS**2:
                return values
            suspects = np.nonzero(~(np.abs(values) < EXACT_INTEGERS))
        except (TypeError, ValueError, OverflowError):
            suspects = np.nonzero(np.ones(cells.shape, dtype=bool))
    originals = np.asarray(source, dtype=object).reshape(cells.shape)
    if np.ma.is_masked(source):
        originals = cells
    for index in zip(*suspects, strict=True):
        if fault := _fault(originals[index]):
            raise ValueError(f"{name} has {fault[0]} in {_place(source, index)}. {fault[1]}")
    return cells.astype(np.float64, copy=False)


def _fault(cell: Any) -> tuple[str, str] | None:
    """Say what keeps a cell from being a finite float, and the remedy."""
    if _is_missing(cell):
        return f"a missing value (NaN, None or NA: {cell})", "Drop that row or fill the gap."
    if isinstance(cell, Integral) and (abs(int(cell)) > 1e308 or float(cell) != int(cell)):
        remedy = "Subtract an offset, or convert it to float yourself to accept the rounding."
        return "an integer with more digits than a float holds", remedy
    try:
        number = float(cell)
    except (TypeError, ValueError):
        remedy = "Write decimals with a point, and encode categories as columns of 0 and 1."
        return f"{cell!r}, which is not a number,", remedy
    if not math.isfinite(number):
        return f"a value that is not finite ({cell})", "Drop that row or replace the value."
    return None


def _check_labels(labels: Labels, name: str) -> None:
    if set(map(type, labels)) == {str}:
        return
    for row, label in enumerate(labels):
        if _is_missing(label) or label in (math.inf, -math.inf):
            raise ValueError(f"{name} has no label ({label}) in row {row}. Drop that row.")
        if isinstance(label, str) != isinstance(labels[0], str):
            raise ValueError(
                f"{name} mixes text and numbers: {labels[0]!r} in row 0, {label!r} in row {row}. "
                "Name all the classes in one way."
            )


def _is_missing(cell: Any) -> bool:
    """None is missing, and so is whatever does not equal itself: NaN, NaT and pandas' NA."""
    same = cell == cell
    return cell is None or same is False or same is np.False_ or str(same) == "<NA>"


def _place(source: object, index: tuple[int, ...]) -> str:
    """Name a cell as the caller knows it: by position from 0, and by column name if it has one."""
    names = column_names(source)
    if len(index) == 2:
        return f"row {index[0]}, column {repr(names[index[1]]) if names else index[1]}"
    column = names[0] if names else getattr(source, "name", None)
    return f"row {index[0]}" + ("" if column is None else f", column {column!r}")
