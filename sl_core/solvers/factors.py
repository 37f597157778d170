"""The factors X = QR of one centred data set, with a row of Q for each example.

`orthogonal.py` needs only Qᵀy. Leave-one-out errors and refinement need Q itself.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.orthogonal import ScaledRows
from sl_core.solvers.panels import factorise
from sl_core.solvers.triangles import reflect


class Factors:
    """Q, the rounding error `blur` in each of its columns, Qᵀy, and the rows of R."""

    def __init__(self, X: Floats, y: Floats, origin: Floats) -> None:
        (N, d), centre = X.shape, X.mean(axis=0, dtype=np.float64)
        A = np.column_stack([np.ones(N), X - centre])
        self.mean = centre - origin + A[:, 1:].mean(axis=0)
        rotation, T = np.linalg.qr(A) if d < N else (reflect(np.eye(N)), reflect(A))
        (Q,), R, (self.blur,) = factorise(T[None, :, 1:], centre[None, None], N, intercept=True)
        self.Q, self.rank = rotation[:, 1:] @ Q, len(self.blur)
        self.coordinates, self.rows = y @ self.Q, ScaledRows(R)

    def fit(self, alpha: float) -> tuple[Floats, Floats, int]:
        """Return the weights, the mean of X − origin, and the rank."""
        w = self.rows.solve(self.coordinates[None, :, None], alpha)
        return w, self.mean, self.rank
