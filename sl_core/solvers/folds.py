"""The fast path for cross-validating least squares: one pass over the data serves every fold.

With A = [1, X, y], the product AᵀA over a training set is that over all the rows less that over the
fold. It holds the normal equations, and the fold's own product gives the squared error of any
weights: ‖Av‖² for v = (b, w, −1).
"""

import numpy as np

from sl_core.blocks import CHUNK, augment, choose_origin, row_blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import SAFE, invert


@np.errstate(all="ignore")
def fold_errors(
    X: Floats, y: Floats, fold_of: Rows, alpha: float, intercept: bool
) -> Floats | None:
    """Return each fold's mean squared error, or None unless sure of nine digits of their mean."""
    sizes, (N, d) = np.bincount(fold_of), X.shape
    if d >= N - sizes.max() or len(sizes) * d * d > max(X.size, CHUNK):
        return None
    origin = choose_origin(X[None]) if intercept else np.zeros((1, 1, d))
    targets = y - y.mean() if intercept else y
    parts = _products(X, targets, fold_of, origin, intercept)
    total = parts.sum(axis=0)
    squares, train = total.diagonal()[:-1], total - parts

    penalty = np.full(len(squares), alpha)
    penalty[: int(intercept)] = 0
    W, smallest = invert(train[:, :-1, :-1], penalty, squares)
    v = np.full((len(sizes), len(total), 1), -1.0)
    v[:, :-1] = W.mT @ (W @ train[:, :-1, -1:])
    errors = (v.mT @ parts @ v).ravel()
    terms = np.vecdot(v[..., 0] ** 2, parts.diagonal(0, 1, 2))  # the size of what cancels in them
    if smallest.min() >= SAFE and SAFE * terms.sum() < errors.sum() < np.inf:
        return errors.clip(0) / sizes
    return None


def _products(X: Floats, y: Floats, fold_of: Rows, origin: Floats, intercept: bool) -> Floats:
    """Return AᵀA over each fold. The short folds are filled up with a row of zeros."""
    sizes = np.bincount(fold_of)
    real = np.arange(sizes.max()) < sizes[:, None]
    members = np.zeros(real.shape, dtype=np.intp)
    members[real] = fold_of.argsort(kind="stable")
    width = intercept + X.shape[1] + 1
    parts = np.zeros((len(sizes), width, width))
    for block in row_blocks(sizes.max(), len(sizes) * width, least=2 * width):
        rows = members[:, block]
        A = augment(X[rows], y[rows], origin, intercept)
        A[~real[:, block]] = 0
        parts += A.mT @ A
    return parts
