"""The fast path for one wide data set in which a few columns are huge, as timestamps are.

In XXᵀ they drown the others. So split X into the large columns L and the small ones S. In
`wide.py`, w = Xᵀa and Xw + αa = y. With the weights v of L as unknowns of their own, that is
(SSᵀ + αI)a + Lv = y and Lᵀa = v. If WᵀW inverts SSᵀ + αI, then v is the ridge fit of Wy on WL,
with penalty 1. That is a tall problem, in which the sizes of the columns do no harm.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.cholesky import SAFE, invert
from sl_core.solvers.wide import Wide


def lopsided_fit(whole: Wide, alpha: float) -> tuple[Floats, bool]:
    """Return the weights for a stack of one, and whether they can be trusted."""
    (y,), S = whole.y, whole.X[0] - whole.origin[0]
    squares = np.einsum("nj,nj->j", S, S)
    (large,) = np.nonzero(squares > 1e3 * np.sort(squares)[::-1][len(y) // 2])
    a, v, w = np.zeros(len(y)), np.zeros(len(large)), np.zeros(len(squares))
    L = S[:, large] - whole.mean[0][:, large]
    if not len(large) or not _factor(L, 0)[1] >= SAFE / 100:  # W would hardly mend that
        return w, False
    S[:, large] = 0
    small = Wide(S[None], whole.y, whole.intercept, np.zeros_like(whole.origin))
    (W,), smallest = small.invert(alpha)
    B = W @ L
    (V,), smallest_in_B = _factor(B, 1)
    if not smallest * smallest_in_B >= SAFE:
        return w, False
    S -= small.mean[0]
    for _ in range(2):  # solve, and then solve once more for the residuals
        residuals = W @ (y - S @ w - L @ v - alpha * a)
        change = V.T @ (V @ (residuals @ B + a @ L - v))
        step = (residuals - B @ change) @ W
        a, v, w = a + step, v + change, w + step @ S
    w[large] = v
    terms = np.linalg.norm(a) * np.sqrt(np.delete(squares, large).max())  # the size of those in Sᵀa
    return w, bool(terms <= 1e3 * np.abs(w).max() < np.inf)  # so few digits have cancelled there


def _factor(B: Floats, penalty: float) -> tuple[Floats, Floats]:
    return invert((B.T @ B)[None], penalty, np.vecdot(B.T, B.T)[None])
