"""A small table of named columns: enough of a data frame for the book, on NumPy alone."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.checks import Floats, Labels, as_labels, check_same_length

SHOWN_ROWS = 10
LINE_WIDTH = 88


class Table:
    """Named columns of numbers or text, with one row to an example.

    `table["age"]` is a column, as a NumPy array. `table[rows]` is a new table of the rows that a
    mask, a slice or a list of positions picks. `pandas.DataFrame(dict(table))` is a data frame.

    Args:
        columns: The values of each column, by name. The table keeps its own copy.

    ```python
    import sl_core as sl

    table = sl.datasets.Table({"age": [23, 41], "home": ["rent", "own"]})
    young = table[table["age"] < 30]

    assert young.matrix_names("age", "home") == ["age", "home=own", "home=rent"]
    assert young.matrix("age", "home").tolist() == [[23, 0, 1]]
    ```
    """

    def __init__(self, columns: Mapping[str, ArrayLike]) -> None:
        self._columns = {name: _as_column(values, name) for name, values in dict(columns).items()}
        if not self._columns:
            raise ValueError("columns is empty. Give the table at least one column.")
        check_same_length(**self._columns)
        self._categories = {
            name: np.unique(column)
            for name, column in self._columns.items()
            if column.dtype.kind == "U"
        }

    @property
    def names(self) -> list[str]:
        """The names of the columns, in order."""
        return list(self._columns)

    def matrix(self, *names: str) -> Floats:
        """Return the named columns as an N × d array of floats.

        A text column becomes one column of 0 and 1 to a category, in sorted order. The categories
        are those of the table that the rows were picked from, so that training rows and test rows
        are encoded alike.
        """
        if not names:
            raise ValueError(f"Name the columns that you want, from {self.names}.")
        blocks = [
            column[:, None] == self._categories[name] if name in self._categories else column
            for name, column in zip(names, map(self._column, names), strict=True)
        ]
        return np.column_stack(blocks).astype(np.float64, copy=False)

    def matrix_names(self, *names: str) -> list[str]:
        """Return a name for each column of `matrix(*names)`, such as `"housing=rent"`."""
        labels = []
        for name in names:
            if self._column(name).dtype.kind == "U":
                labels += [f"{name}={category}" for category in self._categories[name]]
            else:
                labels.append(name)
        return labels

    def keys(self) -> list[str]:
        """Return `names`. This is the method that `dict(table)` looks for."""
        return self.names

    @overload
    def __getitem__(self, key: str) -> Labels: ...
    @overload
    def __getitem__(self, key: int | slice | Sequence[Any] | NDArray[Any]) -> Table: ...
    def __getitem__(self, key: Any) -> Labels | Table:
        if isinstance(key, str):
            return self._column(key)
        if isinstance(key, tuple | list) and any(isinstance(item, str) for item in key):
            raise TypeError("Take one column as table[name], or several as table.matrix(*names).")
        rows = np.atleast_1d(np.arange(len(self))[key])
        if rows.ndim != 1:
            raise IndexError("Pick rows by a flat mask, a slice or a flat list of positions.")
        part = object.__new__(Table)
        part._columns = {name: column[rows] for name, column in self._columns.items()}
        part._categories = self._categories
        return part

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        raise TypeError("A Table is not an array. Pass table.matrix(*names) or table[name].")

    def __repr__(self) -> str:
        """Show the first rows, with as many columns side by side as fit a line."""
        blocks: list[list[str]] = []
        for name, column in self._columns.items():
            lines = _aligned(name, column[:SHOWN_ROWS])
            if blocks and len(blocks[-1][0]) + 2 + len(lines[0]) <= LINE_WIDTH:
                blocks[-1] = [f"{a}  {b}" for a, b in zip(blocks[-1], lines, strict=True)]
            else:
                blocks.append(lines)
        text = "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)
        return text + (f"\n... {len(self)} rows in all" if len(self) > SHOWN_ROWS else "")

    def _column(self, name: str) -> Labels:
        if not isinstance(name, str):
            raise TypeError(f"{name!r} is not one name. Unpack a list: table.matrix(*names).")
        if name not in self._columns:
            raise KeyError(f"The table has no column {name!r}. Use one of {self.names}.")
        return self._columns[name]


def _as_column(values: ArrayLike, name: str) -> Labels:
    """Copy a column, giving Python objects (a data frame's text, say) a NumPy type."""
    column = as_labels(values, name)
    return np.array(column.tolist()) if column.dtype.kind == "O" else column.copy()


def _aligned(name: str, column: Labels) -> list[str]:
    """Return a column's name and cells as lines of one width: text left, numbers right."""
    if column.dtype.kind == "f":
        exact = (places for places in range(3) if np.array_equal(column.round(places), column))
        places = next(exact, 3)
        cells = [f"{value:.{places}f}" for value in column]
    else:
        cells = [str(value) for value in column]
    width = max(map(len, [name, *cells]))
    pad = str.ljust if column.dtype.kind == "U" else str.rjust
    return [pad(line, width) for line in [name, *cells]]
