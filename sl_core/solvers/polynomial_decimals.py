"""The last resort for ridge on plain powers that are huge and dependent: decimal arithmetic.

Take years beside one-hot columns. The penalty alone decides the weights along the dependence, and
in floats the rounding in a power such as 2020⁴ outweighs it.

Let Z hold the plain powers of a few rows, which make up all the others. If the polynomial's values
at those rows are s = b + Zw, its values at all rows are As, for some matrix A. Floats find A, and
the ŝ of least error. The best weights combine the rows, w = Zᵀa, and a gradient of 0 then means
(ZZᵀ + α(AᵀA)⁻¹)a + b = ŝ, with Σa = 0. Decimals solve that.
"""

from decimal import Context, Decimal, localcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats
from sl_core.solvers.many_digits import decimals
from sl_core.solvers.monomials import count_monomials, list_monomials, monomials
from sl_core.solvers.polynomial_doubt import disagreement
from sl_core.solvers.polynomial_mending import Mended
from sl_core.solvers.polynomials import frame

FEW_ROWS = 50  # decimals solve for so many in a moment, which is worth it for any doubt
MAX_ROWS = 500  # and for so many in about 15 seconds, at 100 digits. More digits allow fewer rows


@np.errstate(all="ignore")
def decimal_ridge(X: Floats, y: Floats, degree: int, alpha: float, most: int) -> Mended | None:
    """Fit one data set, with X of shape (N, d). Return None if that takes over `most` rows.

    Use a few rows that make up the others, if that is accurate. If X is short, use all at once.
    """
    most = min(most, int(MAX_ROWS * (100 / _digits(X, degree, alpha)) ** (2 / 3)))
    if len(X) > FEW_ROWS:
        if not (found := _spanning_rows(X, degree, most)):
            return None
        if fit := _checked_fit(X, y, degree, alpha, *found):
            return fit
    _, firsts, copies = np.unique(X, axis=0, return_index=True, return_inverse=True)
    count = count_monomials(X.shape[1], degree)
    if (3 * len(X) + count) * count**2 < min(len(firsts), most) ** 3:  # each is 6 × the products
        return _by_normal_equations(X, y, degree, alpha)
    if len(firsts) > most:
        return None
    return _fit(X, y, degree, alpha, firsts.tolist(), np.eye(len(firsts))[copies])[0]


def _checked_fit(
    X: Floats, y: Floats, degree: int, alpha: float, rows: list[int], A: Floats, pivot: float
) -> Mended | None:
    """Rows make up the others only to within rounding, which huge weights then magnify.

    So check the values As. After a small pivot, the error may show only between the examples, so
    there compare with a second fit, of other rows.
    """
    fit, fitted = _fit(X, y, degree, alpha, rows, A)
    if not np.abs(fit.predict(X)[0] - fitted).max() <= 1e-8 * np.ptp(y):
        return None
    if pivot > 1e-3:
        return fit
    if not (found := _spanning_rows(X[::-1], degree, 2 * len(rows))):
        return None
    other, _ = _fit(X[::-1], y[::-1], degree, alpha, *found[:2])
    return fit if disagreement(fit, other, X[None], y[None], *frame(X))[0] < 1e-7 else None


def _digits(X: Floats, degree: int, alpha: float) -> int:
    """The condition number is up to about N × x²ᵖ / α, and Zᵀa loses half as many digits again."""
    largest = np.abs(X).max(initial=1)  # small inputs save no digits, since the constant is 1
    lost = 1.5 * (2 * degree * np.log10(largest) + np.log10(len(X)) - np.log10(alpha))
    return 25 + int(max(lost, 0))


def _fit(
    X: Floats, y: Floats, degree: int, alpha: float, rows: list[int], A: Floats
) -> tuple[Mended, Floats]:
    """Return the polynomial, and As."""
    inverse = np.linalg.inv(A.T @ A)
    best = inverse @ (A.T @ (y - y[0]))
    with localcontext(Context(prec=(digits := _digits(X, degree, alpha)))):
        x = decimals(X[rows])
        K = _kernel(x, degree) + Decimal(alpha) * decimals(inverse)
        a, ones = _solve(K, decimals(best), decimals(np.ones(len(x))))
        b = a.sum() / ones.sum()
        a -= b * ones
        s = best - inverse @ (Decimal(alpha) * a).astype(float)
        w = a @ monomials(x, degree)
        w[0] = b + Decimal(y[0])
    exact = partial(decimal_values, degree, w, digits)
    return Mended(X, y, degree, w, digits, exact), y[0] + A @ s


def _by_normal_equations(X: Floats, y: Floats, degree: int, alpha: float) -> Mended:
    """With enough digits they are safe, and with few terms they are quicker than using each row."""
    with localcontext(Context(prec=(digits := _digits(X, degree, alpha)))):
        Z = monomials(decimals(X), degree).T
        gram = np.diag(decimals(np.append(0, np.full(len(Z) - 1, alpha))))
        for i, z in enumerate(Z):
            gram[i:, i] += Z[i:] @ z
        (w,) = _solve(gram, Z @ decimals(y))
    return Mended(X, y, degree, w, digits, partial(decimal_values, degree, w, digits))


def decimal_values(degree: int, w: NDArray[Any], digits: int, X: Floats) -> Floats:
    """Return the values of the polynomial whose plain weights are the decimals w."""
    with localcontext(Context(prec=digits)):
        return np.asarray(monomials(decimals(X), degree) @ w, dtype=float)


def _spanning_rows(X: Floats, degree: int, most: int) -> tuple[list[int], Floats, float] | None:
    """Return some rows, an A of modest size with Z = A @ Z[rows], and the smallest pivot.

    This is Gaussian elimination. Each monomial is an input times an earlier one. Multiplying only
    what was left of that one adds the same direction, and cancels far fewer digits.
    """
    centre, unit = frame(X)
    u, names = ((X - centre) / unit).T, list_monomials(X.shape[1], degree)
    room = min(len(X), len(names), most + 1)
    L, W = np.ones((room, len(X))), np.eye(room)  # A is LᵀW, where W inverts Lᵀ[rows]
    rows, left_of, pivot = [0], {names[0]: L[0]}, 1.0
    for name in names[1:]:
        if (r := len(rows)) < room and name[1:] in left_of:
            column = u[name[0]] * left_of[name[1:]]
            left = column - (W[:r, :r] @ column[rows]) @ L[:r]
            left[rows] = 0
            if abs(left[n := int(np.abs(left).argmax())]) > 1e-13:
                L[r], W[r, :r] = left / left[n], -L[:r, n] @ W[:r, :r]
                left_of[name], pivot = L[r], min(pivot, abs(left[n]))
                rows.append(n)
    r = len(rows)
    return (rows, L[:r].T @ W[:r, :r], pivot) if r <= most else None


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


def _solve(K: NDArray[Any], *sides: NDArray[Any]) -> NDArray[Any]:
    """Return K⁻¹ times each side. The factors K = LDLᵀ take half the work of elimination."""
    r = len(K)
    L, D = np.vstack([K, *sides]), np.zeros(r, dtype=object)  # each side s becomes D⁻¹L⁻¹s
    for i in range(r):
        L[i:, i] -= L[i:, :i] @ (D[:i] * L[i, :i])
        D[i] = L[i, i]
        L[i:, i] /= D[i]
    for i in reversed(range(r)):
        L[r:, :i] -= L[r:, i, None] * L[i, :i]
    return L[r:]
