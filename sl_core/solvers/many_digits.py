"""The last resort for separability and margins: decimal arithmetic, when floats are too coarse."""

from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats

MAX_OPERATIONS = 10**8  # about half a minute


def widest_margin(A: Floats, blur: Floats) -> tuple[Floats, float] | None:
    """Return the unit w with the largest least entry of A @ w, and that entry, if it is positive.

    Each cell of A may be off by its `blur`, and the worst case counts. This is Lawson and Hanson's
    method for the u ≥ 0 that brings (Aᵀu, Σu) closest to (0, 1): bring in the row with the least
    score, solve least squares, and let go of any row whose u would turn negative.
    """
    (N, d), k = A.shape, min(A.shape)
    if k * d * (N + k * k) > MAX_OPERATIONS:  # it takes about one step for each column
        raise ValueError(
            "Any margin between the classes is too thin to find with floats, and X is too large "
            "to solve with more digits. Standardise X, or pass fewer rows or columns."
        )
    digits = 120 + 4 * int(np.ptp(np.log10(np.abs(A[A != 0]))))
    with localcontext(Context(prec=digits)):
        size = Decimal(np.abs(A).max())
        B, E = decimals(A) / size, decimals(blur) / size
        active, u = B[:1], _least_squares(B[:1])
        while (gap := 1 - u.sum()) > Decimal(10) ** (-digits // 2):
            v = u @ active / gap  # the shortest v that scores 1 on the active rows
            scores = B @ v - E @ np.abs(v)
            n = scores.argmin()
            if scores[n] > 1 - Decimal("1e-20"):
                length = (v @ v).sqrt()
                return (v / length).astype(float), float(size / length)
            active, u = np.vstack([active, B[n] - E[n] * np.sign(v)]), np.append(u, 0)
            while (goal := _least_squares(active)).min() < 0:
                step, out = min((u[i] / (u[i] - goal[i]), i) for i in np.flatnonzero(goal < 0))
                active, u = np.delete(active, out, axis=0), np.delete(u + step * (goal - u), out)
            u = goal
    return None


def decimals(A: Floats) -> NDArray[Any]:
    """Return exactly the same numbers, as decimals."""
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(A))


def _least_squares(B: NDArray[Any]) -> NDArray[Any]:
    """Solve the normal equations (BBᵀ + 1) u = 1 by elimination, as LAPACK takes no decimals."""
    M = np.column_stack([B @ B.T + 1, np.ones(len(B), dtype=object)])
    for i in range(len(M)):
        pivot = M[i, i:] / M[i, i]
        M[:, i:] -= np.outer(M[:, i], pivot)
        M[i, i:] = pivot
    return M[:, -1]
