"""Walking through large arrays. X is a stack of data sets, of shape (rounds, N, d)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats, Rows
from sl_core.cores import SHARED, side_by_side

BLOCK = 2**16  # this many floats stay in the processor's cache
CHUNK = 2**17  # the numbers in the largest array of a chunk of an experiment's rounds
GUESSES = 2**20  # the most predictions to hold at once, for samples of one data set
FAR = 0.12  # a column is far from 0 if its values typically differ by less than this share


def blocks(n: int, size: int) -> Iterator[slice]:
    """Cut range(n) into slices of the given size, or of one item if that is 0."""
    size = max(size, 1)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))


def row_blocks(N: int, width: int, least: int = 64) -> Iterator[slice]:
    """Cut N rows of `width` numbers into slices that fit the cache, of at least `least` rows."""
    return blocks(N, max(BLOCK // max(width, 1), least))


def copy_and_squares(X: Floats) -> tuple[Floats, Floats]:
    """Return a copy of a table as floats, and each row's ‖x‖², which may overflow.

    A large table is mostly a wait for memory, so the cores share it, and read it only once.
    """
    copy, squares = np.empty(X.shape), np.empty(len(X))

    def work(rows: slice) -> None:
        copy[rows] = X[rows]
        np.einsum("nj,nj->n", copy[rows], copy[rows], out=squares[rows])

    side_by_side(work, blocks(len(X), 4 * BLOCK // X.shape[1]))
    return copy, squares


def take(table: Any, rows: Rows) -> Any:
    """Return a copy of some rows of an array or a frame, chosen by position.

    As in `copy_and_squares`, the cores share a large array.
    """
    if type(table) is not np.ndarray:
        return table.take(rows, axis=0) if hasattr(table, "take") else table[rows]
    if not table.flags.c_contiguous:  # then NumPy's `take` starts by copying all of it
        return table[rows] if 3 * rows.size < len(table) else take(table.copy(), rows)
    if rows.size * table[:1].size < 8 * BLOCK or table.dtype.kind not in "biuf":
        return table.take(rows, axis=0)
    copy = np.empty(rows.shape + table.shape[1:], table.dtype)
    side_by_side(  # in its usual mode, `take` would write to a second copy first
        lambda some: table.take(rows[some], axis=0, out=copy[some], mode="wrap"),
        blocks(len(rows), 4 * BLOCK // copy[0].size),
    )
    return copy


def choose_origin(X: Floats) -> Floats:
    """Return a point to measure X from, so that large offsets cancel before they cost digits.

    If any column lies far from 0 for its spread, it is a median of each. Otherwise it is 0.
    Call this with NumPy's warnings off, since it may divide by 0.
    """
    rounds, N, d = X.shape
    few = X[:, :: N // 8 + 1]
    steps = few / few[:, :1] - 1  # from the first row, as a share of it
    far = np.einsum("rnj,rnj->rj", steps, steps) < few.shape[1] * FAR**2
    if not np.count_nonzero(far) or (rounds == 1 and _false_alarm(X[0], far[0])):
        return np.zeros((rounds, 1, d))
    ordered = np.sort(X[:, :: N // 32 + 1] if d < N else few, axis=1)  # wide rows are dear to sort
    return ordered[:, None, ordered.shape[1] // 2].astype(np.float64)


def _false_alarm(X: Floats, far: NDArray[np.bool_]) -> bool:
    """Look at more rows, where that is far quicker than moving X. An outlier counts for little."""
    if X.size <= 2**13 or np.count_nonzero(far) > len(far) // 8 + 1:
        return False
    more = X[:: len(X) // 256 + 1, far]
    squares = np.minimum((more / more[0] - 1) ** 2, 1)
    return bool((squares.sum(axis=0) > len(more) * FAR**2).all())


def measured_from(origin: Floats, X: Floats, in_place: bool = False) -> Floats:
    """Return X − origin in double precision, without a copy where X is that already."""
    if not np.count_nonzero(origin):
        return X.astype(np.float64, copy=False)
    spare = None
    if X.flags.c_contiguous and X.shape[-1] <= 64:
        origin = origin.repeat(X.shape[-2], axis=-2)  # one long subtraction beats one to a row
        spare = origin if origin.size >= X.size else None
    return np.subtract(X, origin, out=X if in_place else spare)


def product(A: NDArray[Any], B: NDArray[Any], out: NDArray[Any]) -> NDArray[Any]:
    """Write AB into `out`. For a small B, take few rows of A at once, so BLAS's threads sleep."""
    N, size = A.shape[-2], B.shape[-2] * B.shape[-1]
    for rows in blocks(N, SHARED // size if size < BLOCK else N):
        np.matmul(A[..., rows, :], B, out=out[..., rows, :])
    return out


def gram_of(Z: Floats) -> Floats:
    """Return ZᵀZ. BLAS's routine for a matrix and its own transpose is slow on a few columns."""
    return Z.mT @ (Z.copy(order="K") if 1 < Z.shape[-1] <= 8 else Z)


def augment(X: Floats, y: Floats, origin: Floats, intercept: bool) -> Floats:
    """Return the table [1, X − origin, y]. Without an intercept there is no 1."""
    first = int(intercept)
    A = np.empty((*y.shape, first + X.shape[-1] + 1))
    A[..., :first], A[..., first:-1], A[..., -1] = 1, X, y
    if np.count_nonzero(origin):
        shift = np.zeros((len(origin), 1, A.shape[-1]))
        shift[..., first:-1] = origin
        measured_from(shift, A, in_place=True)
    return A
