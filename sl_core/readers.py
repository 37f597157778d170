"""Fast paths for `np.asarray`, which is slow on data frames and on lists of lists."""

import marshal
from typing import Any

import numpy as np
from numpy.typing import NDArray

HEAD = 5  # marshal starts a list with "[" and a length of four bytes
CELLS = {  # and writes a float, or an integer that fits four bytes, as a letter and its bytes
    float: (b"g", np.dtype([("letter", "S1"), ("value", "<f8")])),
    int: (b"i", np.dtype([("letter", "S1"), ("value", "<i4")])),
}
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


def read_rows(X: Any) -> NDArray[Any] | None:
    """Read a list of lists of floats, or of integers, in half the time. Return None for other X.

    If every row has the same head and every cell the same letter, the rest is the numbers.
    """
    if not (type(X) is list and X and type(X[0]) is list and X[0] and type(X[0][0]) in CELLS):
        return None
    d, kind = len(X[0]), type(X[0][0])
    head, (letter, cell) = b"[" + d.to_bytes(4, "little"), CELLS[kind]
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
