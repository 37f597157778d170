"""Shrinking the table A = [1, X − centre, y] to a triangle T with TᵀT = AᵀA.

Every combination of the columns keeps its length, so T poses the same least-squares problem in at
most d + 2 rows. Every array has a first axis of rounds, one to a data set.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sl_core.blocks import augment, gram_of, row_blocks
from sl_core.checks import Floats
from sl_core.solvers.cholesky import ACCURATE
from sl_core.solvers.passes import sum_over_rows


def triangle(A: Floats) -> Floats:
    """Rotate the rows of A into a triangle."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def reflect(A: Floats) -> Floats:
    """Reflect the columns of A, in place, in the mirror that turns (1, …, 1) to the first axis."""
    root = A.shape[-2] ** 0.5
    shift = (A.sum(axis=-2) / root + A[..., 0, :]) / (root + 1)
    A -= shift[..., None, :]
    A[..., 0, :] -= root * shift
    return A


def compress(X: Floats, y: Floats, centre: Floats, intercept: bool) -> Floats:
    """Return T, working through A a block of rows at a time.

    A wide A cannot shrink. Its T is no triangle: only the column of ones is 0 below the first row.
    """
    rounds, N, d = X.shape
    table = partial(augment, origin=centre, intercept=intercept)
    if d >= N:
        return reflect(table(X, y)) if intercept else table(X, y)
    blocks = list(row_blocks(N, d, least=8 * d))
    if len(blocks) > 2 and (square := _by_products(X, y, table)) is not None:
        return triangle(square)
    T = np.empty((rounds, 0, intercept + d + 1))
    for rows in blocks:
        T = triangle(np.concatenate([T, table(X[:, rows], y[:, rows])], axis=1))
    return T


def _by_products(X: Floats, y: Floats, table: Callable[[Floats, Floats], Floats]) -> Floats | None:
    """The fast path for many rows: return S with SᵀS = AᵀA, or None if a square is out of range.

    Scale the columns of A to length 1. A combination of them that is under 1e-8 long is lost in
    the rounding of AᵀA, but the eigenvectors V still point to it. In AV it is a column of its own,
    so a second pass measures it well. Only short columns, with a square under ACCURATE, need that.
    """
    width = X.shape[2] + 2
    gram, size = _scaled(*sum_over_rows(lambda X, y: [gram_of(table(X, y))], X, y, width))
    if not ((size > 1e-100) & (size < 1e100)).all():
        return None
    squares, V = np.linalg.eigh(gram)
    gram = squares[:, None] * np.eye(squares.shape[1])  # that of AV, whose lower triangle we mend
    short, directions = np.count_nonzero(squares < ACCURATE, axis=1).max(), V / size.mT

    def sums(X: Floats, y: Floats) -> tuple[Floats, Floats]:
        A = table(X, y)
        B = A @ directions[..., :short]
        return gram_of(B), A.mT @ B

    gram[:, :short, :short], across = sum_over_rows(sums, X, y, width)
    gram[:, short:, :short] = directions[..., short:].mT @ across
    gram, new_size = _scaled(gram)
    squares, U = np.linalg.eigh(gram)
    return (np.sqrt(squares.clip(0))[..., None] * U.mT * new_size) @ V.mT * size


def _scaled(gram: Floats) -> tuple[Floats, Floats]:
    """Return AᵀA for columns scaled to length 1, and their lengths. Zeros stay as they are."""
    size = np.sqrt(gram.diagonal(0, 1, 2))[:, None]
    unit = np.where(size > 0, size, 1)
    return gram / unit / unit.mT, size
