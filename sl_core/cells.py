"""Reading the cells of a table, and naming the one at fault. `checks.py` is built on this."""

import math
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.cores import sum_of_squares
from sl_core.readers import all_text

EXACT_INTEGERS = 2.0**53  # a float64 holds every integer below this
NOT_REAL = {np.datetime64, np.timedelta64, np.complex64, np.complex128}  # yet NumPy would cast them


class NotANumberError(ValueError, TypeError):
    """A cell holds text, or some other object, where a number is needed."""


def column_names(X: object) -> list[Any] | None:
    """Return the column names of a data frame, or None for a list or an array."""
    columns = getattr(X, "columns", None)
    return None if columns is None else list(columns)


def to_floats(cells: NDArray[Any], source: ArrayLike, name: str) -> NDArray[np.float64]:
    """Convert to float64, and refuse whatever is not a finite number."""
    values = cells if cells.dtype == np.float64 else _convert(cells, source, name)
    if is_ordinary(values):
        return values
    for index in zip(*np.nonzero(~np.isfinite(values)), strict=True):
        _check_cell(cells[index], source, index, name)
    if not (isinstance(source, np.ndarray) and source.dtype.kind == "f"):
        _check_integers(values, source, name)
    return values


def is_ordinary(values: NDArray[np.number[Any]]) -> bool:
    """Clear nearly all data in one quick look, which no NaN or huge number can hide from."""
    if values.dtype.kind != "f":
        return -EXACT_INTEGERS < float(values.min()) <= float(values.max()) < EXACT_INTEGERS
    return sum_of_squares(values) < EXACT_INTEGERS**2


def _convert(cells: NDArray[Any], source: ArrayLike, name: str) -> NDArray[np.float64]:
    """Return the cells as floats, or all NaN if some cell will not convert."""
    if cells.dtype.kind == "c":
        raise ValueError(
            f"Complex data not supported: pass the real part of {name}, or both parts."
        )
    if cells.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations. Convert them to numbers, such as days.")
    if cells.dtype.kind == "O" and not NOT_REAL.isdisjoint(map(type, cells.flat)):
        index = next(i for i, cell in np.ndenumerate(cells) if type(cell) in NOT_REAL)
        raise NotANumberError(
            f"{name} has {cells[index]}, a date, a duration or a complex number, in "
            f"{_place(source, index)}. Convert it to a real number, such as days."
        )
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return cells.astype(np.float64)
    except TypeError, ValueError, OverflowError:
        return np.full(cells.shape, np.nan)


def _check_cell(cell: Any, source: ArrayLike, index: tuple[int, ...], name: str) -> None:
    """Refuse a cell that is not a finite number."""
    if _is_missing(cell):
        fault, remedy = f"a missing value (NaN, None or NA: {cell})", "Drop it or fill the gap."
    else:
        try:
            if math.isfinite(float(cell)):
                return
            fault, remedy = f"a value that is not finite ({cell})", "Drop or replace it."
        except OverflowError:
            fault, remedy = "a number too large for a float", "Rescale it."
        except (TypeError, ValueError) as reason:
            raise NotANumberError(
                f"{name} has {str(cell)!r}, which is not a number, in {_place(source, index)} "
                f"({reason}). Write decimals with a point, dates as numbers such as days, and "
                "categories as columns of 0 and 1."
            ) from None
    raise ValueError(f"{name} has {fault} in {_place(source, index)}. {remedy}")


def _check_integers(values: NDArray[np.float64], source: Any, name: str) -> None:
    """Refuse integers so large that rounding them to floats blurs the gaps between the rows."""
    table = values.reshape(len(values), -1)
    large = np.flatnonzero(np.abs(table).max(axis=0) >= EXACT_INTEGERS).tolist()
    if not large:
        return
    exact = source.astype(object) if hasattr(source, "iloc") else source  # pandas would round
    columns = np.asarray(exact, dtype=object).reshape(table.shape).T
    for j in large:
        if not any(issubclass(kind, Integral) for kind in set(map(type, columns[j]))):
            continue
        rounded = [int(value) for value in table[:, j]]
        whole = [
            int(cell) if isinstance(cell, Integral) else near
            for cell, near in zip(columns[j], rounded, strict=True)
        ]
        gap = (max(whole) - min(whole)) / len(whole)
        for row, (cell, near) in enumerate(zip(whole, rounded, strict=True)):
            if gap and abs(cell - near) > 1e-6 * gap:
                raise ValueError(
                    f"{name} has an integer with more digits than a float holds in "
                    f"{_place(source, (row, j)[: values.ndim])}. Subtract an offset, or convert "
                    "it to float yourself to accept the rounding."
                )


def check_labels(labels: NDArray[Any], name: str) -> None:
    if all_text(labels.tolist()):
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
