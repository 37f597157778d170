"""The fast path for a table that comes as a list of lists of floats."""

import marshal
from typing import Any

import numpy as np
from numpy.typing import NDArray

CELL = np.dtype([("kind", "S1"), ("value", "<f8")])  # marshal writes "g", then a float's bytes
HEAD = 5  # and starts a list with "[" and a length of four bytes
AT_ONCE = 2**13  # cells


def read_float_rows(X: Any) -> NDArray[np.float64] | None:
    """Return what `np.asarray(X)` would, in half the time, or None for any other kind of X.

    If every row has the same head and every cell is of the kind "g", the rest is the numbers.
    """
    if not (type(X) is list and X and type(X[0]) is list and X[0] and type(X[0][0]) is float):
        return None
    d = len(X[0])
    values, step, head = np.empty((len(X), d)), AT_ONCE // d + 1, b"[" + d.to_bytes(4, "little")
    for start in range(0, len(X), step):
        rows = X[start : start + step]
        try:
            written = np.frombuffer(marshal.dumps(rows, 2), np.uint8, offset=HEAD)
            table = written.reshape(len(rows), HEAD + CELL.itemsize * d)
        except ValueError:
            return None
        heads, cells = table[:, :HEAD], table[:, HEAD:].view(CELL)
        if heads.tobytes() != head * len(rows) or cells["kind"].tobytes() != b"g" * cells.size:
            return None
        values[start : start + step] = cells["value"]
    return values
