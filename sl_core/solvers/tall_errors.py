"""The fast path of `leave_one_out.py` for one data set with more rows than columns.

It returns the mean squared error for each α, or NaN unless sure to be about as accurate as that
file promises.
"""

from collections.abc import Iterator

import numpy as np

from sl_core.blocks import gram_of, measured_from, row_blocks
from sl_core.checks import Floats
from sl_core.solvers.cholesky import ACCURATE, LEAST, SAFE, invert
from sl_core.solvers.tall import Tall

TIGHT = 1e-3  # if 1 − Hₙₙ is under this, it has cancelled, and so has the residual of row n


def tall_errors(equations: Tall, alphas: Floats) -> Floats:
    """Use one basis B that makes B(XᵀX + αI)Bᵀ diagonal for every α.

    It makes the matrix the identity at the least α, and BBᵀ = diag(μ). So H = XBᵀ F BXᵀ + 1/N,
    with F = diag(1 / (1 + (α − least) μ)). Rounding in μ costs a larger α as many digits as F
    spans. A row of high leverage makes that matter, and then α gets its own B.
    """
    first, spread = alphas.argmin(), equations.y.var()
    for W, loss_in_W in _factors(equations, alphas[first]):
        mu, V = np.linalg.eigh(W @ W.T)
        B, F = V.T @ W, 1 / (1 + np.outer(mu.clip(0), alphas - alphas[first]))
        loss = np.maximum(loss_in_W, F[0] / F[-1])
        w = B.T @ (F * (B @ equations.moment[0]))  # a column for each α
        if loss.max() > 1 / ACCURATE:  # solve once more, for the residuals
            w += B.T @ (F * (B @ equations.downhill(w[None], alphas)[0]))
        errors, slack = _errors(equations, w, B, F)
        # A row's residual is about slack × √error, which the rounding of y may swamp.
        swamped = (slack < TIGHT) & (slack**2 * errors < SAFE**2 * spread)
        sure = (slack >= loss * SAFE / 10) & ~swamped
        if sure[first]:
            break
    else:
        return np.full(len(alphas), np.nan)
    if not sure.all():
        errors[~sure] = tall_errors(equations, alphas[~sure])
    return errors


def _factors(equations: Tall, alpha: float) -> Iterator[tuple[Floats, float]]:
    """Yield W as it comes, and then sharpened, each with how much it magnifies rounding errors.

    With few rows to a column, high leverage is likely and sharpening is cheap, so we ask for more.
    """
    (W,), (smallest,) = equations.invert(alpha, SAFE)
    W = W[~equations.constant[0]]
    if len(W) and smallest >= (SAFE if equations.y.size > 8 * len(W) else 100 * SAFE):
        yield W, 1 / smallest
    if len(W) and smallest >= LEAST:
        yield _sharpened(W, equations, alpha), 1 / smallest**0.5


def _sharpened(W: Floats, equations: Tall, alpha: float) -> Floats:
    """Win back half the digits that W has lost. The columns of XWᵀ are well conditioned."""
    gram = W @ equations.penalty(alpha, W.T[None])[0]
    for rows in row_blocks(equations.y.size, len(W), least=4096):
        gram += gram_of(_times_examples(W, equations, rows).T)
    return invert(gram[None], 0, np.ones(len(W)))[0][0] @ W


def _errors(equations: Tall, w: Floats, B: Floats, F: Floats) -> tuple[Floats, Floats]:
    """Return the error for each α, and its least 1 − Hₙₙ."""
    N, count, both = equations.y.size, len(w.T), np.vstack([w.T, B])
    total, least = np.zeros(count), np.ones(count)
    for rows in row_blocks(N, len(both), least=4096):
        U = _times_examples(both, equations, rows)
        residuals = U[:count] - equations.y[:, rows]
        slack = 1 - 1 / N - F.T @ np.square(U[count:], out=U[count:])
        del U  # so that the next block can have its place in the cache
        residuals /= slack
        total += np.vecdot(residuals, residuals)
        np.minimum(least, slack.min(axis=1), out=least)
    return total / N, least


def _times_examples(B: Floats, equations: Tall, rows: slice) -> Floats:
    """Return B times some centred examples, each as a column."""
    U = B @ measured_from(equations.origin[0], equations.X[0, rows]).T
    U -= B @ equations.mean[0].T
    return U
