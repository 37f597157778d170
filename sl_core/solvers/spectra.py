"""The fast paths of `leave_one_out.py`, in which one set of eigenvectors serves every α.

Each takes the normal equations of one data set, and returns the mean squared error for each α, or
None unless sure of about nine digits.
"""

from collections.abc import Iterator

import numpy as np

from sl_core.blocks import gram_of, measured_from, row_blocks
from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, SAFE, invert
from sl_core.solvers.tall import Tall
from sl_core.solvers.wide import Wide

SHORT = 1e-4  # an eigenvalue under this share of the largest can be measured better from the data


def tall_errors(equations: Tall, alphas: Floats) -> Floats | None:
    """Use one basis B that makes B(XᵀX + αI)Bᵀ diagonal for every α.

    It makes the matrix the identity at the least α, and BBᵀ = diag(μ). So H = XBᵀ F BXᵀ + 1/N,
    with F = diag(1 / (1 + (α − least) μ)). Rounding in μ costs a larger α as many digits as F
    spans. A row of high leverage or a close fit makes that matter, and then α gets its own B.
    """
    first, spread = alphas.argmin(), equations.y.var()
    for W, least_slack, least_error in _factors(equations, alphas[first]):
        mu, V = np.linalg.eigh(W @ W.T)
        F = 1 / (1 + np.outer(alphas - alphas[first], mu.clip(0)))
        errors, slack = _errors(equations, V.T @ W, F)
        span = F[:, 0] / F[:, -1]
        sure = (span < 100) | (span * SAFE / 10 < slack * np.sqrt(errors / spread).clip(max=1))
        sure &= (slack >= least_slack) & (errors >= least_error * spread)
        if sure[first]:
            break
    else:
        return None
    if not sure.all():
        if (others := tall_errors(equations, alphas[~sure])) is None:
            return None
        errors[~sure] = others
    return errors


def _factors(equations: Tall, alpha: float) -> Iterator[tuple[Floats, float, float]]:
    """Yield W as it comes, and then sharpened. With each comes what it needs to give nine digits.

    That is the least 1 − Hₙₙ, and the least mean error as a share of the variance of y.
    """
    (W,), (smallest,) = equations.invert(alpha, SAFE)
    W = W[~equations.constant[0]]
    if len(W) and smallest >= SAFE:
        yield W, SAFE / 10 / smallest, 0
    if len(W) and smallest >= LEAST:
        lost = SAFE / smallest**0.5
        yield _sharpened(W, equations, alpha), lost / 10, lost**2


def _sharpened(W: Floats, equations: Tall, alpha: float) -> Floats:
    """Win back half the digits that W has lost. The columns of XWᵀ are well conditioned."""
    gram = W @ equations.penalty(alpha, W.T)
    for rows in _blocks(equations):
        gram += gram_of(_times_examples(W, equations, rows).T)
    return invert(gram[None], 0, np.ones(len(W)))[0][0] @ W


def _errors(equations: Tall, B: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Return the error for each row of F, and its least 1 − Hₙₙ."""
    N, total, least = equations.y.size, np.zeros(len(F)), np.ones(len(F))
    weights = F * (B @ equations.moment[0]).T
    for rows in _blocks(equations):
        U = _times_examples(B, equations, rows)
        residuals = weights @ U - equations.y[:, rows]
        slack = 1 - 1 / N - F @ np.square(U, out=U)
        del U  # so that the next block can have its place in the cache
        residuals /= slack
        total += np.vecdot(residuals, residuals)
        np.minimum(least, slack.min(axis=1), out=least)
    return total / N, least


def _blocks(equations: Tall) -> Iterator[slice]:
    _, N, d = equations.X.shape
    return row_blocks(N, d, least=4096)


def _times_examples(B: Floats, equations: Tall, rows: slice) -> Floats:
    """Return B times some centred examples, each as a column."""
    U = B @ measured_from(equations.origin[0], equations.X[0, rows]).T
    U -= B @ equations.mean[0].T
    return U


def wide_errors(equations: Wide, alphas: Floats) -> Floats | None:
    """Use the eigenvectors of XXᵀ. Apart from the intercept's direction, I − H = α(XXᵀ + αI)⁻¹."""
    if not 1e-280 < equations.largest.item() < 1e280:
        return None
    (values,), (U,) = equations.spectrum = np.linalg.eigh(equations.gram)
    short = np.count_nonzero(values < SHORT * values[-1])
    rough = values[0] + alphas.min() < SAFE * values[-1]
    if rough:  # the short vectors span the right space, so find them again within it
        if not values[0] + alphas.min() > SHORT * SAFE * values[-1]:
            return None
        S = U[:, :short] - U[:, :short].mean(axis=0)
        B = measured_from(equations.origin[0], equations.X[0]).T @ S
        values[:short], V = np.linalg.eigh(B.T @ B)
        U[:, :short] = U[:, :short] @ V
    F = 1 / (values[:, None] + alphas)
    U = U - U.mean(axis=0)  # takes out the intercept's direction
    a = U @ (F * (U.T @ equations.y.T))
    diagonal = np.square(U, out=U) @ F
    if rough and (F[0] * F[short] * values[-1] * SAFE / 10 > diagonal.min(axis=0)).any():
        return None  # what a short vector holds of the long ones would swamp some row
    return np.mean((a / diagonal) ** 2, axis=0)
