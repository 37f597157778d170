"""The fast path for testing many hyperplanes: predict at d + 1 corners, not at every test input.

The corners form a simplex with the same mean and covariance as the test inputs. So the product of
two hyperplanes has the same mean over either, and so has the square of one.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.triangles import reflect


def corners_pay(X: Floats, rounds: int) -> bool:
    """Say whether the corners are few, and near enough to 0 that rounding does not move them."""
    (M, d), low, high = X.shape, float(X.min()), float(X.max())
    return 10 * d < min(M / 2, rounds) and 1e-100 < max(-low, high) < min(1e3 * (high - low), 1e100)


class Corners:
    """A hyperplane's values at the corners `X`, times `spread`, are those at the test inputs."""

    def __init__(self, X: Floats, weights: Floats) -> None:
        m, mean, root = X.shape[1] + 1, weights @ X, np.sqrt(weights)[:, None]
        table = np.column_stack([np.ones(len(X)), X - mean])
        U, R = np.linalg.qr(root * table)
        simplex = reflect(np.eye(m))[:, 1:] * m**0.5  # with mean 0 and covariance I
        self.X, self.test_weights = mean + simplex @ R[1:, 1:], weights
        self.spread = (1 + simplex @ (U[:, 1:] / root).T) / m

    def nearest(self, values: Floats) -> Floats:
        """Return, at the corners, the hyperplane that best fits these values at the test inputs."""
        return len(self.X) * self.spread @ (self.test_weights * values)

    def variance(self, covariance: Floats) -> Floats:
        """Turn the covariance of the values at the corners into a variance at each test input."""
        return np.einsum("im,im->m", self.spread, covariance @ self.spread).clip(0)
