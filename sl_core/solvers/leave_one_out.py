"""The leave-one-out errors of ridge regression, without a fit for each row.

The fitted values are Hy for a matrix H. Leaving out row n turns its residual ((I − H)y)ₙ into
((I − H)y)ₙ / (I − H)ₙₙ. `_from_factors` computes that, and refits only for a doubtful row.
`tall_errors.py`, `wide_errors.py` and `small.py` are fast paths. The errors have about nine
digits, except in a nearly exact fit. There the rounding of y limits them, and a row of high
leverage magnifies that.
"""

import numpy as np

from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import SAFE
from sl_core.solvers.factors import Factors
from sl_core.solvers.least_squares import LeastSquares, least_squares
from sl_core.solvers.planes import Planes
from sl_core.solvers.small import small_fits
from sl_core.solvers.tall import Tall
from sl_core.solvers.tall_errors import TIGHT, tall_errors
from sl_core.solvers.wide_errors import wide_errors


@np.errstate(all="ignore")
def choose_penalty(X: Floats, y: Floats, alphas: Floats) -> tuple[int, Floats, Planes]:
    """For a stack of one, return the index of the best α, the error of each, and the best fit."""
    if X.shape[1] == 1:
        raise ValueError("X has 1 sample, and leaving it out leaves none. Pass 2 rows or more.")
    fits = small_fits(X, y, alphas.tolist())
    if fits and (errors := fits.leave_one_out_errors()) is not None:
        best = int(errors.argmin())
        return best, errors, fits.plane(best)
    problem = LeastSquares(X, y)
    equations, unit = problem.equations, problem.unit.item()  # the errors below are in this unit
    if isinstance(equations, Tall):
        errors = tall_errors(equations, alphas)
    else:
        errors = wide_errors(equations, alphas)
    if np.count_nonzero(unsure := np.isnan(errors)):
        errors[unsure] = _from_factors(problem, alphas[unsure])
    best = int(errors.argmin())
    return best, errors * unit * unit, problem.solve(alphas[best])


def _from_factors(problem: LeastSquares, alphas: Floats) -> Floats:
    """With X = QR, I − H = P + αQ(RRᵀ + αI)⁻¹Qᵀ, where P projects on what no weights can fit.

    A row of leverage 1 has no part in P. Then α cancels from the ratio, which so holds at α = 0.
    """
    X, y = problem.X[0], problem.z[0]
    problem.factors = factors = Factors(X, y, problem.origin[0, 0])
    N, Q, blur = len(X), factors.Q, factors.blur

    def project(v: Floats) -> Floats:
        return v - v.mean(axis=0) - Q @ (Q.T @ v)

    residuals, slack = project(y), 1 - 1 / N - np.vecdot(Q, Q)
    # Near leverage 1 that subtraction cancels, so take the row of P itself: Pₙₙ is its square.
    high = np.flatnonzero(slack < TIGHT)
    P = project(project((np.arange(N)[:, None] == high).astype(np.float64)))
    residuals[high], slack[high] = residuals @ P, np.vecdot(P.T, P.T)
    alone = high[np.sqrt(slack[high]) <= np.abs(Q[high]) @ blur]  # leverage 1, up to rounding
    surely_alone = alone[np.sqrt(slack[alone]) < 1e-12]
    trimmed = _without_blur(Q[alone], blur)

    errors, (far, distance) = [], _far_rows(X)
    for alpha in alphas:
        (W,), (size,) = factors.rows.invert(alpha)
        B = W.T / size  # (RRᵀ + αI)⁻¹ = BBᵀ
        v, V = factors.coordinates @ B, Q @ (alpha**0.5 * B)
        diagonal = slack + np.vecdot(V, V)
        left_out = (residuals + V @ (alpha**0.5 * v)) / diagonal
        second = left_out.copy()  # a second opinion, which puts as little as it can down to blur
        second[surely_alone] = _ratios(Q[surely_alone] @ B, v)
        left_out[alone] = _ratios(trimmed @ B, v)
        diagonal[alone] = 1  # those results were not divided by it
        for n in {*far[alpha <= SAFE * distance**2], *_swamped_row(diagonal, left_out, y)}:
            left_out[n] = second[n] = _refitted(problem, n, alpha)
        _check(problem, alpha, left_out, second)
        errors.append(np.mean(left_out**2))
    return np.array(errors)


def _check(problem: LeastSquares, alpha: float, left_out: Floats, second: Floats) -> None:
    """Refit the rows on which two opinions differ most, in place, until the first proves right."""
    gaps, total = np.nan_to_num(np.abs(second**2 - left_out**2), nan=np.inf), np.sum(left_out**2)
    for n in np.argsort(-gaps)[: np.count_nonzero(gaps > 1e-10 * total)]:
        first, left_out[n] = left_out[n], _refitted(problem, n, alpha)
        if abs(left_out[n] ** 2 - first**2) <= 1e-9 * total:
            break


def _swamped_row(diagonal: Floats, left_out: Floats, y: Floats) -> list[int]:
    """Return the row of least 1 − Hₙₙ, if dividing by that lets the rounding of y count."""
    limit = min(TIGHT, (SAFE * np.linalg.norm(y) / np.linalg.norm(left_out)) ** 2)
    return [int(diagonal.argmin())] if diagonal.min() < limit else []


def _ratios(V: Floats, v: Floats) -> Floats:
    """Return Vₙ·v / ‖Vₙ‖² for each row, even if that square is out of range."""
    largest = np.abs(V).max(axis=1, initial=0)
    V = V / largest[:, None]
    return V @ v / largest / np.vecdot(V, V)


def _without_blur(rows: Floats, blur: Floats) -> Floats:
    """Cut off each row of Q where the rest of it is only the rounding error of what came before.

    `blur` is the error in each column of Q. Later columns are smaller in the caller's units, so
    an error in them would count for too much.
    """
    rest = np.sqrt(np.cumsum(rows[:, ::-1] ** 2, axis=1))[:, ::-1]
    return rows * (rest > np.cumsum(np.abs(rows) * blur, axis=1))


def _far_rows(X: Floats) -> tuple[Rows, Floats]:
    """Return the rows so far out in a column that its other values blur together, and how far.

    At a distance L the blur is about 1e-16 L, and a prediction there magnifies it by up to L / α.
    So a penalty of more than SAFE × L² makes it harmless.
    """
    gaps = np.abs(X - np.median(X, axis=0))
    second, largest = np.partition(gaps, -2, axis=0)[-2:]
    far = (second > 0) & (second < SAFE * largest)
    return gaps.argmax(axis=0)[far], largest[far]


def _refitted(problem: LeastSquares, n: int, alpha: float) -> float:
    """Return the residual of row n under a fit to the others."""
    plane = least_squares(np.delete(problem.X, n, axis=1), np.delete(problem.y, n, axis=1), alpha)
    residual = problem.y[:, n] - plane.predict(problem.X[:, [n]])
    return float((residual / problem.unit).item())
