"""Least squares by orthogonal factors: the method that is right for any data.

Write the centred inputs as X = QR, where Q has one orthonormal column for each independent
column of X. Then w = Rᵀ(RRᵀ + αI)⁻¹Qᵀy is the ridge solution, and at α = 0 it is the
least-squares solution of least norm. Every array has a first axis of rounds, one to a data set.
"""

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import SAFE, invert
from sl_core.solvers.gram_schmidt import EPSILON, rounding
from sl_core.solvers.panels import factorise
from sl_core.solvers.triangles import compress, triangle


def orthogonal_fit(
    X: Floats, y: Floats, alpha: float, intercept: bool, origin: Floats
) -> tuple[Floats, Floats, Rows]:
    """Return the weights, the mean of X − origin, and the rank. With an intercept, centre y."""
    used = X.any(axis=(0, 1))  # most products of one-hot columns are all zeros
    if 0 < used.mean() < 0.9:
        *parts, rank = orthogonal_fit(X[..., used], y, alpha, intercept, origin[..., used])
        whole = np.zeros((2, len(X), len(used)))
        whole[..., used] = parts
        return whole[0], whole[1], rank
    N = X.shape[1]
    centre = X.mean(axis=1, keepdims=True, dtype=np.float64) if intercept else origin
    T = compress(X, y, centre, intercept)

    # The first row holds all that is parallel to the ones, so the other rows are centred.
    first = int(intercept)
    mean = (centre - origin)[:, 0] + (T[:, 0, 1:-1] / T[:, 0, :1] if intercept else 0)
    if alpha == 0 and (w := _back_substitute(T, centre, N, first)) is not None:
        return w, mean, np.full(len(w), w.shape[1])
    Q, R, _ = factorise(T[:, :, first:-1], centre, N, intercept)
    rank = R.any(axis=2).sum(axis=1)
    return ScaledRows(R).solve(Q.mT @ T[:, first:, -1:], alpha), mean, rank


def _back_substitute(T: Floats, centre: Floats, N: int, first: int) -> Floats | None:
    """The fast path for independent columns, whose triangle is itself an R: w = R⁻¹Qᵀy.

    Return None unless every combination of the columns is far longer than its rounding error.
    """
    d = T.shape[2] - first - 1
    if d >= N:
        return None
    unit = np.abs(T[..., first:-1]).max(axis=1, keepdims=True)
    Z = T[..., first:-1] / unit
    R = Z[:, first : first + d]
    if not (np.abs(R.diagonal(0, 1, 2)) > EPSILON).all():
        return None
    noise = rounding(np.linalg.norm(Z, axis=1, keepdims=True), centre / unit, N)
    right = np.concatenate([T[:, first : first + d, -1:], np.eye(d) * np.ones_like(unit)], axis=2)
    solution = np.linalg.solve(R, right)
    if not (np.linalg.norm(noise.mT * solution[..., 1:], axis=(1, 2)) < 0.1).all():
        return None
    return solution[..., 0] / unit[:, 0]


class ScaledRows:
    """The rows of R, scaled in place to size 1.

    The sizes carry the units and the ill conditioning, which leaves the rest safe to solve with.
    """

    def __init__(self, R: Floats) -> None:
        self.size = np.abs(R).max(axis=2, keepdims=True)
        self.rows = np.divide(R, self.size, out=R, where=self.size > 0)
        self.gram = self.rows @ self.rows.mT

    def invert(self, alpha: float) -> tuple[Floats, Floats]:
        """Return W and sizes S such that RRᵀ + αI = S(WᵀW)⁻¹S."""
        root = np.where(self.size > 0, alpha**0.5, 1.0)  # a row of zeros is padding
        size = np.maximum(self.size, root)
        share, root = self.size / size, root / size
        gram = self.gram * share * share.mT
        W, smallest = invert(gram, root[..., 0] ** 2, gram.diagonal(0, 1, 2).copy())
        if not (smallest >= SAFE).all():  # rare, thanks to the order in which columns were taken
            both = np.concatenate([root * np.eye(W.shape[1]), share * self.rows], axis=2)
            W[:] = np.linalg.inv(triangle(both.mT)).mT
        return W, size

    def solve(self, coordinates: Floats, alpha: float) -> Floats:
        """Return Rᵀ(RRᵀ + αI)⁻¹ times the coordinates, solving once more for the residuals."""
        W, size = self.invert(alpha)
        share, residuals = self.size / size, coordinates / size
        a = W.mT @ (W @ residuals)
        w = self.rows.mT @ (share * a)
        residuals -= share * (self.rows @ w) + (alpha**0.5 / size) ** 2 * a
        return (w + self.rows.mT @ (share * (W.mT @ (W @ residuals))))[..., 0]
