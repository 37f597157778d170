"""Fast paths for `np.asarray`, which is slow on data frames and on lists."""

import marshal
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

HEAD = 5  # marshal starts a row with a bracket and a length of four bytes
CELLS = {  # and writes a float, or an integer that fits four bytes, as a letter and its bytes
    float: (b"g", np.dtype([("letter", "S1"), ("value", "<f8")])),
    int: (b"i", np.dtype([("letter", "S1"), ("value", "<i4")])),
}
ROWS: dict[type, bytes] = {list: b"[", tuple: b"("}
AT_ONCE = 2**13  # cells


def read_frame(frame: Any) -> NDArray[Any]:
    """Return a pandas frame or series as an array.

    With booleans beside numbers, as `get_dummies` leaves them, pandas would make an object of each
    cell. Looking at the types takes as long as that would for a thousand cells.
    """
    if frame.ndim == 2 and frame.shape[0] * frame.shape[1] > 1000:
        kinds = {dtype.kind for dtype in frame.dtypes}
        if len(kinds) > 1 and kinds <= set("biuf"):
            return frame.to_numpy(np.float64, na_value=np.nan)
    return frame.to_numpy()


def read_words(y: Any) -> NDArray[np.object_] | None:
    """Return a list of strings as an array of those same objects. Return None for other y."""
    return np.fromiter(y, object, len(y)) if type(y) is list and y and all_text(y) else None


def all_text(cells: Iterable[Any]) -> bool:
    """Say whether every cell is a string. Joining them is the quickest way to ask."""
    try:
        "".join(cells)
    except TypeError:
        return False
    return True


def read_numbers(data: Any) -> NDArray[Any] | None:
    """Read a list of numbers as one row, if it is long enough to gain, or else read it as rows."""
    if type(data) is list and len(data) > 500 and type(data[0]) in CELLS:
        return None if (table := read_rows([data])) is None else table[0]
    return read_rows(data)


def read_rows(X: Any) -> NDArray[Any] | None:
    """Read a list of rows of floats, or of integers, in half the time. Return None for other X.

    If every row has the same head and every cell the same letter, the rest is the numbers.
    """
    if not (type(X) is list and X and type(X[0]) in ROWS and X[0] and type(X[0][0]) in CELLS):
        return None
    d, kind = len(X[0]), type(X[0][0])
    head, (letter, cell) = ROWS[type(X[0])] + d.to_bytes(4, "little"), CELLS[kind]
    values, step = np.empty((len(X), d), kind), AT_ONCE // d + 1
    for start in range(0, len(X), step):
        rows = X[start : start + step]
        try:
            written = np.frombuffer(marshal.dumps(rows, 2), np.uint8, offset=HEAD)
            table = written.reshape(len(rows), HEAD + cell.itemsize * d)
        except ValueError:
            return None
        heads, cells = table[:, :HEAD], table[:, HEAD:].view(cell)
        if heads.tobytes() != head * len(rows) or cells["letter"].tobytes() != letter * cells.size:
            return None
        values[start : start + step] = cells["value"]
    return values
