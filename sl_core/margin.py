"""The largest margin, which bounds the number of updates that PLA makes."""

import numpy as np
from numpy.typing import ArrayLike

from sl_core.checks import Floats, as_two_classes
from sl_core.separability import separating_weights
from sl_core.solvers.many_digits import widest_margin
from sl_core.solvers.pla import signed_rows


def max_margin(X: ArrayLike, y: ArrayLike) -> tuple[Floats, float]:
    r"""Return the unit vector $\mathbf{w}$ with the largest margin, and that margin $\gamma$.

    $$\gamma = \max_{\|\mathbf{w}\| = 1} \; \min_n \; y_n \mathbf{w}^\top \mathbf{x}_n$$

    Here $x_0 = 1$, and $w_0$ comes first and counts in the norm, as it does not in a support
    vector machine. PLA makes at most $(R / \gamma)^2$ updates, where $R = \max_n \|\mathbf{x}_n\|$.
    The positive class is the later one in sorted order.

    Raises:
        ValueError: If no hyperplane separates the classes, or if X is large and its margin is too
            thin for floats, below about $10^{-7} R$. Small data are solved with more digits.

    ```python
    import sl_core as sl

    X, y = [[1], [2]], [-1, +1]
    w, gamma = sl.max_margin(X, y)
    assert abs(gamma - 1 / 13**0.5) < 1e-12  # w is (-3, 2) / sqrt(13)
    assert sl.Perceptron().fit(X, y).n_updates_ <= (1 + 2**2) / gamma**2
    ```
    """
    inputs, signs, _ = as_two_classes(X, y)
    separable = separating_weights(inputs, signs) is not None
    A = signed_rows(inputs, signs)
    result = (_in_floats(A) or widest_margin(A, blur=np.zeros_like(A))) if separable else None
    if result is None:
        raise ValueError(
            "No hyperplane separates the classes in y, so there is no margin. "
            "Test with is_separable(X, y) first, and use Pocket on such data."
        )
    return result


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
    except RuntimeError, np.linalg.LinAlgError:
        return None
    v = np.linalg.lstsq(A[u > 0], np.ones(np.count_nonzero(u)))[0]
    gamma = (A @ v).min() / np.linalg.norm(v) if v.any() else 0
    if gamma < 1e-7 or np.linalg.norm(u @ A) / u.sum() > gamma * (1 + 1e-9):
        return None
    return v / np.linalg.norm(v), float(gamma * size)
