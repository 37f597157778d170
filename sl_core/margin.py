"""The largest margin, which bounds the number of updates that PLA makes."""

import decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.checks import Floats
from sl_core.separability import as_two_classes, separating_weights


def max_margin(X: ArrayLike, y: ArrayLike) -> tuple[Floats, float]:
    r"""Return the unit vector $\mathbf{w}$ with the largest margin, and that margin $\gamma$.

    $$\gamma = \max_{\|\mathbf{w}\| = 1} \; \min_n \; y_n \mathbf{w}^\top \mathbf{x}_n$$

    Here $x_0 = 1$, and $w_0$ comes first and counts in the norm, as it does not in a support
    vector machine. PLA makes at most $(R / \gamma)^2$ updates, where $R = \max_n \|\mathbf{x}_n\|$.
    The positive class is the later one in sorted order.

    Raises:
        ValueError: If no hyperplane separates the classes.

    ```python
    import sl_core as sl

    X, y = [[1], [2]], [-1, +1]
    w, gamma = sl.max_margin(X, y)
    assert abs(gamma - 1 / 13**0.5) < 1e-12  # w is (-3, 2) / sqrt(13)
    assert sl.Perceptron().fit(X, y).n_updates_ <= (1 + 2**2) / gamma**2
    ```
    """
    inputs, signs, _ = as_two_classes(X, y)
    if separating_weights(inputs, signs) is None:
        raise ValueError(
            "No hyperplane separates the classes in y, so there is no margin. "
            "Test with is_separable(X, y) first, and use Pocket on such data."
        )
    A = signs[:, None] * np.column_stack([np.ones(len(inputs)), inputs])
    return _in_floats(A) or _in_decimals(A)


def _in_floats(A: Floats) -> tuple[Floats, float] | None:
    """Find the shortest v with A @ v ≥ 1, whose length is 1/γ. Return None if rounding spoils it.

    The u ≥ 0 that brings (Aᵀu, Σu) closest to (0, 1) is positive only on rows that touch the
    margin. It also checks the answer, for no margin exceeds ‖Aᵀu‖ / Σu.
    """
    from scipy.optimize import nnls

    size = np.abs(A).max()
    A = A / size
    try:
        u, _ = nnls(np.vstack([A.T, np.ones(len(A))]), np.append(np.zeros(A.shape[1]), 1))
    except (RuntimeError, np.linalg.LinAlgError):
        return None
    v = np.linalg.lstsq(A[u > 0], np.ones(np.count_nonzero(u)))[0]
    gamma = (A @ v).min() / np.linalg.norm(v) if v.any() else 0
    if gamma < 1e-7 or np.linalg.norm(u @ A) / u.sum() > gamma * (1 + 1e-9):
        return None
    return v / np.linalg.norm(v), float(gamma * size)


def _in_decimals(A: Floats) -> tuple[Floats, float]:
    """Solve the same problem with as many digits as it needs, by Lawson and Hanson's method.

    Large offsets and extreme units need this, since they make γ/R too small for floats.
    """
    decades = np.ptp(np.log10(np.abs(A[A != 0])))
    with decimal.localcontext(decimal.Context(prec=120 + 4 * int(decades))):
        B = np.frompyfunc(decimal.Decimal, 1, 1)(A)
        B /= np.abs(B).max()
        rows, u = np.array([0]), _least_squares(B[:1])
        while True:
            v = u @ B[rows] / (1 - u.sum())
            scores = B @ v
            if scores.min() > 1 - decimal.Decimal("1e-20"):
                length = (v @ v).sqrt()
                return (v / length).astype(float), float(decimal.Decimal(np.abs(A).max()) / length)
            rows, u = np.append(rows, scores.argmin()), np.append(u, 0)
            while (goal := _least_squares(B[rows])).min() < 0:
                step, blocked = min((u[i] / (u[i] - goal[i]), i) for i in np.flatnonzero(goal < 0))
                rows, u = np.delete(rows, blocked), np.delete(u + step * (goal - u), blocked)
            u = goal


def _least_squares(B: NDArray[Any]) -> NDArray[Any]:
    """Solve the normal equations (BBᵀ + 1) u = 1 by elimination, as LAPACK takes no decimals."""
    M = np.column_stack([B @ B.T + 1, np.ones(len(B), dtype=object)])
    for i in range(len(M)):
        pivot = M[i, i:] / M[i, i]
        M[:, i:] -= np.outer(M[:, i], pivot)
        M[i, i:] = pivot
    return M[:, -1]
