"""Whether a hyperplane can separate two classes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.cells import EXACT_INTEGERS
from sl_core.checks import Floats, Rows, as_two_classes
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.many_digits import widest_margin
from sl_core.solvers.pla import signed_rows

SLACK = 1e-9  # a least-squares residual smaller than this proves nothing
LEAST_SQUARES_ROUNDS, LINEAR_PROGRAM_ROUNDS = 25, 4


def is_separable(X: ArrayLike, y: ArrayLike) -> bool:
    r"""Return whether some hyperplane has the two classes strictly on opposite sides.

    With $x_0 = 1$ and labels $y_n = \pm 1$, that is so when this linear program reaches $t > 0$:

    $$\max_{\mathbf{w}, t} \; t \quad \text{subject to} \quad
    y_n \mathbf{w}^\top \mathbf{x}_n \ge t, \quad -1 \le w_j \le 1.$$

    Units and offsets do not matter, and the answer is True only after the weights have been checked
    on every row. A gap that rounding could have made, in the last of a float's 16 digits or so,
    does not count: (1, 0.1), (2, 0.2) and (3, 0.3) lie on one line. A single class is separable.

    Raises:
        ValueError: If floats cannot settle it, as when cells differ in size by dozens of powers of
            ten, and X is also too large to solve with more digits.

    ```python
    import sl_core as sl

    square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert sl.is_separable(square, [-1, -1, -1, +1])  # AND
    assert not sl.is_separable(square, [-1, +1, +1, -1])  # XOR
    ```
    """
    inputs, signs, _ = as_two_classes(X, y)
    return separating_weights(inputs, signs) is not None


def separating_weights(X: Floats, signs: NDArray[np.number]) -> Floats | None:
    """Return w, with w0 first, such that signs * (w0 + X @ w[1:]) > 0, or None if there is none.

    X is a checked N × d array, without a column of ones, and signs are ±1. A solver cannot see a
    gap below its tolerance, so each round zooms in on the rows that were in the way in the last.
    If that settles nothing, small data are solved with more digits. The weights are verified
    before the offset of X goes back into w0, which rounds it.
    """
    rows, blur = np.arange(len(X)), _blur(X)
    for attempt in range(LEAST_SQUARES_ROUNDS + LINEAR_PROGRAM_ROUNDS):
        view = _View(X, blur, signs, rows)
        w, residuals = view.least_squares()
        if residuals.min() > SLACK:
            return None
        if attempt < LEAST_SQUARES_ROUNDS:
            rows = _rows_below_one(view.A @ w, rows, residuals)
        else:
            w, rows = view.linear_program()
        if view.separates(w):
            return view.in_original_units(w)
    A = signed_rows(X, signs)
    found = widest_margin(A, np.insert(blur, 0, 0, axis=1))
    return None if found is None else found[0]


class _View:
    """The signed rows A, with the origin and units that suit some of them.

    Neither a change of coordinates nor scaling a row affects whether A @ w > 0 has a solution.
    """

    def __init__(self, X: Floats, blur: Floats, signs: NDArray[np.number], rows: Rows) -> None:
        self.blur, self.origin = blur, X[rows[0]]
        self.A = np.ones((len(X), X.shape[1] + 1))
        Z = np.subtract(X, self.origin, out=self.A[:, 1:])
        self.units = np.abs(Z[rows]).max(axis=0)
        if not self.units.all():
            self.units = np.where(self.units > 0, self.units, np.abs(Z).max(axis=0))
            self.units[self.units == 0] = np.inf  # a constant column gets no weight
        Z /= self.units
        self.lengths = np.abs(self.A).max(axis=1)
        self.A *= (signs / self.lengths)[:, None]
        U, s, Vt = np.linalg.svd(self.A[rows], full_matrices=False)
        rounding = (blur[rows] / self.units).max(axis=0) @ np.abs(Vt.T[1:])
        real = (s > 8 * EPSILON * s[0]) & (s * np.abs(U).max(axis=0) > rounding)
        self.U, self.s, self.V = U[:, real], s[real], Vt[real].T

    def linear_program(self) -> tuple[Floats, Rows]:
        """Return the w that maximises the least score, and the rows that hold that score down."""
        from scipy.optimize import linprog

        N, d = self.A.shape
        stretch = np.eye(d) + (self.V * (1 / self.s - 1)) @ self.V.T  # widens thin directions
        A = self.A @ stretch
        A /= np.abs(A).max(axis=1, keepdims=True)
        minus_t, bounds = np.append(np.zeros(d), -1), [(-1, 1)] * d + [(None, None)]
        result = linprog(minus_t, np.column_stack([-A, np.ones(N)]), np.zeros(N), bounds=bounds)
        if not result.success:
            return np.zeros(d), np.arange(N)
        return stretch @ result.x[:d], np.flatnonzero(result.ineqlin.marginals < -SLACK)

    def least_squares(self) -> tuple[Floats, Floats]:
        """Fit A @ w = 1 on the chosen rows, and return w and the residuals r.

        This shortcut settles most cases without the linear program. Residuals are orthogonal to
        the columns, so r @ A @ v = 0 for every v. If r is positive, no v has A @ v positive.
        """
        projection = self.U.sum(axis=0)
        return self.V @ (projection / self.s), 1 - self.U @ projection

    def separates(self, w: Floats) -> bool:
        """Is every score larger than rounding, in this sum or in the data, could have made it?"""
        scores = self.A @ w
        if not (scores > 0).all():
            return False
        in_data = self.blur / self.units @ np.abs(w[1:]) / self.lengths
        in_sum = (len(w) + 4) * EPSILON / 2 * (np.abs(self.A) @ np.abs(w))
        return bool((scores > in_data + in_sum).all())

    def in_original_units(self, w: Floats) -> Floats:
        """Return the same hyperplane in the coordinates of X."""
        slopes = w[1:] / self.units
        return np.append(w[0] - self.origin @ slopes, slopes)


def _blur(X: Floats) -> Floats:
    """Return how far rounding may have moved each number: integers are exact, and none overlap."""
    size = np.abs(X)
    return np.where((size == np.floor(size)) & (size < EXACT_INTEGERS), 0, 0.49 * np.spacing(size))


def _rows_below_one(scores: Floats, rows: Rows, residuals: Floats) -> Rows:
    """Choose the rows to fit next: those that score 1 or less, as the others are not in the way."""
    if residuals.min() > -SLACK and residuals.max() > SLACK:
        return rows[residuals > SLACK]  # these alone may prove that there is no solution
    return np.flatnonzero(scores <= max(1 + SLACK, scores.min()))
