"""The fast paths for cross-validating least squares: one pass over the data serves every fold."""

import numpy as np

from sl_core.blocks import CHUNK, augment, choose_origin, gram_of, row_blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import SAFE, invert
from sl_core.solvers.wide import Wide


@np.errstate(all="ignore")
def fold_errors(
    X: Floats, y: Floats, fold_of: Rows, alpha: float, intercept: bool
) -> Floats | None:
    """Return each fold's mean squared error, or None unless sure of nine digits of their mean."""
    sizes, (N, d) = np.bincount(fold_of), X.shape
    wide = d >= N
    if not wide and (d >= N - sizes.max() or len(sizes) * d * d > max(X.size, CHUNK)):
        return None
    origin = choose_origin(X[None]) if intercept else np.zeros((1, 1, d))
    targets = y - y.mean() if intercept else y
    real = np.arange(sizes.max()) < sizes[:, None]
    folds = np.full(real.shape, -1)  # the rows of each fold. A short one is filled up with −1
    folds[real] = fold_of.argsort(kind="stable")
    if wide:
        errors = _wide(Wide(X[None], targets[None], intercept, origin), folds, alpha)
    else:
        errors = _tall(_products(X, targets, folds, origin, intercept), alpha, intercept)
    return None if errors is None else errors / sizes


def _wide(equations: Wide, folds: Rows, alpha: float) -> Floats | None:
    """Leave out a fold as `leave_one_out.py` does a row. Return the sums of squared residuals.

    With M = I − H, the residuals r on the fold F solve M[F, F] r = (My)[F].
    Apart from the intercept's direction, M is a multiple of (XXᵀ + αI)⁻¹.
    """
    (W,), (smallest,) = equations.invert(alpha)
    if not smallest >= SAFE:
        return None
    W = W / np.abs(W).max()
    W -= W @ equations.share.T  # takes out the intercept's direction
    errors, z = [], W @ equations.y[0]
    for rows in folds:
        V = W[:, rows[rows >= 0]]  # M = WᵀW
        errors.append(np.sum(np.linalg.solve(V.T @ V, V.T @ z) ** 2))
    return np.array(errors) if np.isfinite(sum(errors)) else None


def _tall(parts: Floats, alpha: float, intercept: bool) -> Floats | None:
    """Take AᵀA over each fold, for A = [1, X, y]. Return the sums of squared residuals.

    The product over a training set is that over all the rows less that over the fold. It holds the
    normal equations, and the fold's own gives the error of any weights: ‖Av‖² for v = (b, w, −1).
    """
    total = parts.sum(axis=0)
    squares, train = total.diagonal()[:-1], total - parts

    penalty = np.full(len(squares), alpha)
    penalty[: int(intercept)] = 0
    W, smallest = invert(train[:, :-1, :-1], penalty, squares)
    v = np.full((len(parts), len(total), 1), -1.0)
    v[:, :-1] = W.mT @ (W @ train[:, :-1, -1:])
    slope = parts @ v  # half the gradient of the fold's error
    errors = (v.mT @ slope).ravel()
    terms = np.vecdot(v[..., 0] ** 2, parts.diagonal(0, 1, 2))  # the size of what cancels in them
    # Rounding in `train` moves v too, and a far row in the fold magnifies that. 10 is a margin.
    reach = (W.mT @ (W @ slope[:, :-1]))[..., 0]
    terms += 10 * np.sqrt(reach**2 @ squares) * np.sqrt(v[..., 0] ** 2 @ total.diagonal())
    if smallest.min() >= SAFE and SAFE * terms.sum() < errors.sum() < np.inf:
        return errors.clip(0)
    return None


def _products(X: Floats, y: Floats, folds: Rows, origin: Floats, intercept: bool) -> Floats:
    """Return AᵀA over each fold."""
    width = intercept + X.shape[1] + 1
    parts = np.zeros((len(folds), width, width))
    for block in row_blocks(folds.shape[1], len(folds) * width, least=2 * width):
        rows = folds[:, block]
        A = augment(X[rows], y[rows], origin, intercept)
        A[rows < 0] = 0
        parts += gram_of(A)
    return parts
