"""Least squares by orthogonal factors: the method that is right for any data.

Write the centred inputs as X = QR, where Q has one orthonormal column for each independent
column of X. Then w = Rᵀ(RRᵀ + αI)⁻¹Qᵀy is the ridge solution, and at α = 0 it is the
least-squares solution of least norm. Every array has a first axis of rounds, one to a data set.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.triangles import compress, triangle

EPSILON = float(np.finfo(np.float64).eps)


def orthogonal_fit(
    X: Floats, y: Floats, alpha: float, intercept: bool, origin: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the weights, the mean of X − origin, and the rank. With an intercept, centre y."""
    N = X.shape[1]
    centre = X.mean(axis=1, keepdims=True, dtype=np.float64) if intercept else origin
    T = compress(X, y, centre, intercept)

    # The first row holds all that is parallel to the ones, so the other rows are centred.
    first = int(intercept)
    mean = (centre - origin)[:, 0] + (T[:, 0, 1:-1] / T[:, 0, :1] if intercept else 0)
    Q, R, _ = factorise(T[:, :, first:-1], centre, N, intercept)
    L, size = ridge_factor(R, alpha)
    coordinates = (Q.mT @ T[:, first:, -1:]) / size
    w = (R / size).mT @ np.linalg.solve(L.mT, np.linalg.solve(L, coordinates))
    return w[..., 0], mean, R.any(axis=2).sum(axis=1)


def factorise(T: Floats, centre: Floats, N: int, intercept: bool) -> tuple[Floats, Floats, Floats]:
    """Return Q, R and the rounding error in each column of Q, for the centred rows of T.

    This is Gram–Schmidt, taking next the column with most left in the caller's units. A column
    drops out once what is left of it is no more than its own rounding error. So the rank does
    not depend on the units, and the noise in a large column never passes for a small column.
    """
    unit = np.abs(T).max(axis=1)
    unit[unit == 0] = 1
    Z = np.ascontiguousarray(T.mT) / unit[..., None]  # one row for each column, of size about 1
    lengths = _lengths(Z)
    # Errors come from our arithmetic, and from storing a number with an offset, such as x + 273.15.
    stored = np.minimum(EPSILON * N**0.5 * np.abs(centre[:, 0]) / unit, 1e-6 * lengths)
    noise = EPSILON * (8 + N**0.5) * lengths + stored

    Z = Z[..., int(intercept) :]
    rounds, d, n = Z.shape
    most, each = min(d, n), np.arange(rounds)
    Q, R, blur = np.zeros((rounds, most, n)), np.zeros((rounds, most, d)), np.zeros((rounds, most))
    waiting = np.ones((rounds, d), dtype=bool)
    for k in range(most):
        lengths = _lengths(Z)
        waiting &= lengths > noise
        if not waiting.any():
            return Q[:, :k].mT, R[:, :k], blur[:, :k]
        pivot = each, np.where(waiting, lengths * unit, -1).argmax(axis=1)
        q = Z[pivot][:, None]
        q -= (q @ Q[:, :k].mT) @ Q[:, :k]  # a second pass removes what rounding left behind
        length = np.where(waiting[pivot], _lengths(q)[:, 0], np.inf)  # a finished round gets q = 0
        q /= length[:, None, None]
        r = (Z @ q.mT)[..., 0] * waiting
        Z -= r[..., None] * q
        Q[:, k], R[:, k], blur[:, k] = q[:, 0], r * unit, noise[pivot] / length
        noise = np.hypot(noise, r * blur[:, k, None])
        waiting[pivot] = False
    return Q.mT, R, blur


def ridge_factor(R: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Return a triangle L and row sizes S such that RRᵀ + αI = (SL)(SL)ᵀ.

    The sizes carry the units and the ill conditioning, which leaves L safe to solve with.
    """
    size = np.abs(R).max(axis=2, keepdims=True)
    root = np.where(size > 0, alpha**0.5, 1.0)  # a row of zeros is padding, and must not divide
    size = np.maximum(size, root)
    rows = np.concatenate([root * np.eye(R.shape[1]), R], axis=2) / size
    return triangle(rows.mT).mT, size


def _lengths(rows: Floats) -> Floats:
    return np.sqrt(np.einsum("rjn,rjn->rj", rows, rows))
