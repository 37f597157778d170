"""Solving with a matrix such as XᵀX + αI, and knowing how many digits that costs.

Scale the columns of X to length 1, and call the matrix's smallest eigenvalue λ. The relative error
of a solution is about 1e-16 / λ. Every array has a first axis of rounds, one to a data set.
"""

from functools import cache

import numpy as np

from sl_core.checks import Floats

ACCURATE = 0.02  # above this λ, the error is at rounding level
SAFE = 1e-6  # above this, nine digits are left
USABLE = 1e-8  # above this, solving once more for the residuals brings it to rounding level
LEAST = 1e-12  # above this, no column is mere rounding error, and a few more such steps will do


def refinements(smallest: Floats) -> int:
    """Return how many times to solve again for the residuals, to serve every round of these λ."""
    worst = float(smallest.min(initial=1))
    return sum(worst < limit for limit in (ACCURATE, USABLE, 100 * LEAST))


def invert(gram: Floats, penalty: Floats | float, squares: Floats) -> tuple[Floats, Floats]:
    """Return W such that WᵀW inverts gram + diag(penalty), and a lower bound on λ, or 0 or NaN.

    `squares` is the diagonal before any subtraction, such as centring, since rounding errors are
    of that size. To save memory, this overwrites `gram`.

    The n eigenvalues μ of the scaled matrix add up to at most n, and the 1/μ add up to the trace
    of its inverse. So the terms μ + 1/μ − 2 add up to at most trace − n. None is negative, so
    1/λ ≤ trace − n + 2. A square that overflows or underflows makes the trace infinite or NaN.
    """
    np.einsum("rii->ri", gram)[:] += penalty  # a view of the diagonal
    W = _inverse_factor(gram)
    trace = np.vecdot(np.vecdot(W.mT, W.mT), squares + penalty)
    return W, 1 / (trace - (W.shape[1] - 2))


def _inverse_factor(A: Floats) -> Floats:
    """Return L⁻¹ for the Cholesky factor, A = LLᵀ. It is not finite in a round that has none.

    Working by halves turns a large matrix into quick products.
    """
    n, half = A.shape[1], A.shape[1] // 2
    if n == 1:
        return 1 / np.sqrt(A)
    if n <= 20 and len(A) > 40:
        return _by_columns(A)
    if n <= (63 if len(A) == 1 else 20):  # from there on, halves are quicker
        bordered = _border(n).repeat(len(A), axis=0)
        bordered[:, :n, :n] = A
        try:  # the factor of [[A, I], [I, ∞]] has L at the top, and so the transpose of L⁻¹ below
            return np.asarray(np.linalg.cholesky(bordered), np.float64)[:, n:, :n].mT
        except np.linalg.LinAlgError:  # Pyodide gives NaN instead, which serves as well
            return np.full_like(A, np.nan) if len(A) == 1 else _by_columns(A)
    first, second = slice(half), slice(half, n)
    A[:, first, first] = top = _inverse_factor(A[:, first, first])
    corner = A[:, second, first] @ top.mT  # the lower left of L
    A[:, second, second] -= corner @ corner.mT
    A[:, second, second] = bottom = _inverse_factor(A[:, second, second])
    A[:, second, first], A[:, first, second] = bottom @ corner @ -top, 0
    return A


def _by_columns(A: Floats) -> Floats:
    """Factor the left half of the bordered matrix a column at a time, in all the rounds at once.

    With the rounds last, each step is one long loop. A singular round does not stop the others.
    """
    rounds, n, _ = A.shape
    L = np.empty((2 * n, n, rounds))
    L[:n], L[n:] = A.transpose(1, 2, 0), np.eye(n)[..., None]
    for k in range(n):
        rows = slice(k, n + k + 1)  # the others are 0 in this column
        column = L[rows, k]
        column -= np.einsum("ijr,jr->ir", L[rows, :k], L[k, :k])
        column /= np.sqrt(column[0])
    return L[n:].T.copy()


@cache
def _border(n: int) -> Floats:
    identity = np.eye(n)
    return np.block([[0 * identity, identity], [identity, np.diag(np.full(n, np.inf))]])[None]
