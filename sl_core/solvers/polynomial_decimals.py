"""Ridge on plain powers that are both huge and dependent, as with years beside one-hot columns.

The penalty alone decides the weights along a dependence, and the rounding in a power such as 2020⁴
would outweigh it. So floats only shrink the data to a few rows that make up all the others. The
weights combine those rows, w = Zᵀa, and decimals with enough digits solve for a.
"""

from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats
from sl_core.solvers.many_digits import decimals
from sl_core.solvers.monomials import monomials, substitute
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomials import Polynomial, frame

MAX_RANK = 500  # this many independent terms take about 15 seconds


def decimal_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial | None:
    """Fit one data set, with X of shape (N, d). Return None if its rank is above `MAX_RANK`.

    Let s be the polynomial's values at the chosen rows, so that As is its values at all rows. The
    error is least at some ŝ, and the optimum has (ZZᵀ + α(AᵀA)⁻¹)a + b = ŝ with Σa = 0.
    """
    centre, unit = frame(X)
    U = monomials((X - centre) / unit, degree)
    if not (found := _spanning_rows(U)):
        return None
    rows, A = found
    inverse = np.linalg.inv(A.T @ A)
    best = inverse @ (A.T @ (y - y[0]))
    condition = 2 * degree * np.log10(np.abs(X).max()) + np.log10(len(X)) - np.log10(alpha)
    with localcontext(Context(prec=25 + int(1.5 * max(condition, 0)))):
        x, c, u = decimals(X[rows]), decimals(centre[0]), decimals(unit[0])
        K = _kernel(x, degree) + Decimal(alpha) * decimals(inverse)
        a, b = _solve(K, decimals(best))
        w = a @ monomials(x, degree)
        w[0] = b
        whole = substitute(w, degree, -c / u, 1 / u).astype(float)
        s, plain = best - inverse @ (Decimal(alpha) * a).astype(float), w.astype(float)
    v = np.linalg.lstsq(U[rows], s)[0][None]  # the smallest weights that give the same values
    plane = Planes(np.zeros((1, 1, v.size - 1)), y[0] + v[:, 0], v[:, 1:], np.full(1, len(s) - 1))
    plain[0] += y[0]
    return Polynomial(degree, centre[None], unit[None], plane, plain, unseen=whole - v)


def _spanning_rows(U: Floats) -> tuple[list[int], Floats] | None:
    """Return some rows, and an A of modest size with U = A @ U[rows], by Gaussian elimination.

    A row too many does no harm, so only what is plainly rounding error counts as nothing.
    """
    most = min(*U.shape, MAX_RANK + 1)
    L, W = np.zeros((most, len(U))), np.eye(most)  # A is LᵀW, where W inverts Lᵀ[rows]
    rows: list[int] = []
    for column in U.T[U.any(axis=0)]:
        r = len(rows)
        left = column - (W[:r, :r] @ column[rows]) @ L[:r]
        left[rows] = 0
        n = int(np.abs(left).argmax())
        if abs(left[n]) > 1e-13 * np.abs(column).max():
            L[r], W[r, :r] = left / left[n], -L[:r, n] @ W[:r, :r]
            rows.append(n)
        if len(rows) == most:
            break
    r = len(rows)
    return (rows, L[:r].T @ W[:r, :r]) if r <= MAX_RANK else None


def _kernel(x: NDArray[Any], degree: int) -> NDArray[Any]:
    """Return the lower triangle of ZZᵀ. Each entry sums the monomials of two rows' products."""
    sums = np.zeros((degree + 1, len(x), len(x)), dtype=object)  # by degree, of the inputs so far
    sums[0] = 1
    for column in x.T:
        i, j = np.tril(np.outer(column != 0, column != 0)).nonzero()
        products, some = column[i] * column[j], sums[:, i, j]
        for k in range(degree):
            some[k + 1] += products * some[k]
        sums[:, i, j] = some
    return np.asarray(sums[1:].sum(axis=0))


def _solve(K: NDArray[Any], s: NDArray[Any]) -> tuple[NDArray[Any], Decimal]:
    """Solve Ka + b = s with Σa = 0. The factors K = LDLᵀ take half the work of elimination."""
    r = len(s)
    L = np.vstack([K, np.ones_like(s), s])  # the last rows become D⁻¹L⁻¹1 and D⁻¹L⁻¹s
    D = np.zeros_like(s)
    for i in range(r):
        L[i:, i] -= L[i:, :i] @ (D[:i] * L[i, :i])
        D[i] = L[i, i]
        L[i:, i] /= D[i]
    b = (D * L[r]) @ L[r + 1] / ((D * L[r]) @ L[r])
    a = L[r + 1] - b * L[r]
    for i in reversed(range(r)):
        a[:i] -= a[i] * L[i, :i]
    return a, b
