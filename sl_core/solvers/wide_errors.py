"""The fast paths of `leave_one_out.py` for one data set with at least as many columns as rows.

Apart from the intercept's direction, I − H = αM for M = (XXᵀ + αI)⁻¹. So the residual of row n,
when it is left out, is (My)ₙ / Mₙₙ. Each path returns My and those Mₙₙ, with a column to an α.
"""

import numpy as np

from sl_core.blocks import measured_from
from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import LEAST, SAFE, invert
from sl_core.solvers.spectrum import Spectrum
from sl_core.solvers.wide import Wide

FEW = 4  # up to so many α, a Cholesky factor for each is quicker than the eigenvectors
HOPELESS = 1e-18  # no mending serves a penalty under this share of the largest eigenvalue


def wide_errors(equations: Wide, alphas: Floats) -> Floats:
    """Return the mean squared error for each α, or NaN unless sure of about nine digits.

    Repeated rows give XXᵀ eigenvalues of 0, in directions that we know exactly. So we raise those
    to c, the largest ‖x‖². That takes c / (c + α) of their part out of I − H, which we put back.
    This leaves `equations` with the raised matrix, and with a `factor` for the fit that follows.
    """
    c, (y,) = equations.largest.item(), equations.y
    if not 1e-280 < c < 1e280:
        return np.full(len(alphas), np.nan)
    rows, P = _repeats(equations)
    equations.gram[0, rows[:, None], rows] += c * P
    found = _by_cholesky(equations, alphas) if len(alphas) <= FEW else None
    a, diagonal = found or _by_eigenvectors(equations, alphas, rows, P)
    a[rows] = alphas * a[rows] + np.outer(P @ y[rows], c / (c + alphas))
    diagonal[rows] = alphas * diagonal[rows] + np.outer(P.diagonal(), c / (c + alphas))
    return _mean_square(a / diagonal)


def _repeats(equations: Wide) -> tuple[Rows, Floats]:
    """Return the rows that have copies, and the matrix that subtracts the mean of those copies."""
    squares, X = equations.gram[0].diagonal(), equations.X[0]
    order = squares.argsort()
    (alike,) = np.nonzero(np.diff(squares[order]) < 1e-13 * equations.largest.item())
    if not len(alike):  # copies would be equally long
        return alike, np.zeros((0, 0))
    rows, firsts = np.union1d(order[alike], order[alike + 1]), dict[bytes, int]()
    first = np.array([firsts.setdefault(X[n].tobytes(), n) for n in rows])
    repeated = np.bincount(first)[first] > 1
    same = first[repeated] == first[repeated, None]
    return rows[repeated], np.eye(len(same)) - same / same.sum(axis=0)


def _by_cholesky(equations: Wide, alphas: Floats) -> tuple[Floats, Floats] | None:
    """Find M = WᵀW for each α in turn. Return None if the least α is ill conditioned."""
    (y,), factors = equations.y, {}
    a, diagonal = np.empty((2, len(y), len(alphas)))
    for i in alphas.argsort():
        factors[alphas[i]] = invert(equations.gram.copy(), alphas[i], equations.squares)
        (W,), (smallest,) = factors[alphas[i]]
        if not smallest >= SAFE:
            return None
        W -= W.mean(axis=1, keepdims=True)  # takes out the intercept's direction
        a[:, i], diagonal[:, i] = W @ y @ W, np.einsum("jn,jn->n", W, W)
    equations.factor = factors.__getitem__
    return a, diagonal


def _by_eigenvectors(
    equations: Wide, alphas: Floats, rows: Rows, P: Floats
) -> tuple[Floats, Floats]:
    """Use one `Spectrum`. If rounding has blurred it, mend it, and check the result on the data."""
    spectrum, y = Spectrum(equations.gram[0]), equations.y.T
    smallest = (spectrum.values[0] + alphas) / spectrum.values[-1]
    sure = (smallest > LEAST) | (alphas > HOPELESS * spectrum.values[-1])
    if blurred := (smallest[sure] < SAFE).any():
        spectrum.mend(measured_from(equations.origin[0], equations.X[0]), alphas[sure].min())
    equations.factor = spectrum.factor
    a, diagonal = spectrum.solve(y, alphas), spectrum.diagonal(alphas)
    if blurred:  # solving again for the residuals shows how wrong My is. Mₙₙ has no such check
        residuals = y - equations.times(a) - alphas * a
        residuals[rows] -= P @ residuals[rows]  # the data know nothing of what we raised
        error = spectrum.solve(residuals, alphas)
        allowed = 2e-10**2 * _mean_square(a / diagonal) + 1e-14**2 * y.var()  # y is rounded too
        sure &= _mean_square(error / diagonal) <= allowed
    return np.where(sure, a, np.nan), diagonal


def _mean_square(left_out: Floats) -> Floats:
    return np.asarray(np.mean(left_out**2, axis=0))
