"""One pass over many rows, a block at a time. X has shape (rounds, N, d) and y (rounds, N)."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from sl_core.blocks import BLOCK, row_blocks
from sl_core.checks import Floats
from sl_core.cores import SHARED, side_by_side, threads_for_products

type Sums = Callable[[Floats, Floats], Sequence[Floats]]  # from some rows of X and y, sums by round


def sum_over_rows(sums: Sums, X: Floats, y: Floats, width: int) -> Sequence[Floats]:
    """Return `sums(X, y)`, whose products have at most `width` columns on either side."""
    if worth_sharing(X, width):
        return _add(_shared(sums, X[0], y[0], min(256, SHARED // (width * (width + 1)))))
    N = X.shape[1]  # the plain way: one block after another, and any sharing left to BLAS
    return _add(sums(X[:, rows], y[:, rows]) for rows in row_blocks(N, width, least=4096))


def worth_sharing(X: Floats, width: int) -> bool:
    """Say whether X is one large data set, of a width at which our threads beat BLAS's."""
    large = X.size > SHARED and X.size * width > 2**24
    return large and len(X) == 1 and width <= 64 and threads_for_products() > 1


def tasks(X: Floats, piece: int = 1) -> list[slice]:
    """Cut the rows of a table into tasks of whole pieces, and a last one for what is left over.

    Long tasks are quicker, but may be copied. So within fixed limits, all below `SHARED`, the
    threads hold a tenth of X between them.
    """
    N, d = X.shape
    cells = min(max(X.size // (10 * threads_for_products()), BLOCK), 4 * BLOCK)
    size = cells // (d * piece) * piece
    ends = sorted({*range(0, N, size), N - N % piece, N})
    return [slice(*pair) for pair in pairwise(ends)]


def _shared(sums: Sums, X: Floats, y: Floats, piece: int) -> list[Sequence[Floats]]:
    """Stack short pieces as if they were rounds, so that one call makes many small products."""

    def task(rows: slice) -> Sequence[Floats]:
        n = min(piece, rows.stop - rows.start)
        parts = sums(X[rows].reshape(-1, n, X.shape[1]), y[rows].reshape(-1, n))
        return [part.sum(axis=0, keepdims=True) for part in parts]

    return side_by_side(task, tasks(X, piece))


def _add(parts: Iterable[Sequence[Floats]]) -> Sequence[Floats]:
    """Add in order, so that the rounding does not depend on which thread came first."""
    totals = next(parts := iter(parts))
    for more in parts:
        for total, part in zip(totals, more, strict=True):
            total += part
    return totals
