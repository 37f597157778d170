"""The perceptron learning algorithm on checked input: X without x0, y = ±1, and w with w0 first."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import BLOCK
from sl_core.checks import Floats, Rows

# The row of each update, and the weights after it. They are changed in place: copy to keep them.
type Updates = Iterator[tuple[int, Floats]]

LONG = 2**19  # BLAS's own threads share a matrix of this size times a vector
CALL_COST = 6000  # starting a few NumPy calls takes as long as this many multiplications


def random_pla(X: Floats, y: Floats, rng: np.random.Generator) -> Updates:
    """Update on a random mistake until none is left."""
    return ((n, w) for n, w, _ in _random_steps(X, y, rng))


def _random_steps(
    X: Floats, y: Floats, rng: np.random.Generator
) -> Iterator[tuple[int, Floats, Floats]]:
    """Yield the row of each update, then the new weights and their margins."""
    w, margins = np.zeros(X.shape[1] + 1), np.zeros(len(X))
    while (wrong := (margins <= 0).nonzero()[0]).size:
        n = int(wrong[rng.integers(wrong.size)])
        _update(w, X[n], y[n])
        margins = _margins(X, y, w)
        yield n, w, margins


def cyclic_pla(X: Floats, y: Floats, squares: float) -> Updates:
    """Update on the next mistake, going round the rows, until none is left. `squares` is Σx²."""
    w, n = np.zeros(X.shape[1] + 1), -1
    if 1e-200 < squares < 1e200:  # then no score needs scaling
        # A small copy saves two calls in three. Among large products that cancel it would lose w0.
        A = signed_rows(X, y) if X.size <= 4 * BLOCK and squares < 1e9 else None
        for n in _look_ahead(X, y, A, w) if A is None or A.size > CALL_COST else _few_rows(A, w):
            yield n, w
    while (wrong := mistakes(X, y, w)).size:
        n = int(wrong[np.searchsorted(wrong, n + 1) % wrong.size])
        _update(w, X[n], y[n])
        yield n, w


def finish(X: Floats, y: Floats, updates: Updates, limit: int) -> tuple[Floats, int, bool]:
    """Make the updates, which stop at `limit`. Return w, their count, and if PLA converged."""
    ((count, (_, w)),) = deque(enumerate(updates, start=1), maxlen=1)
    return w, count, count < limit or not mistakes(X, y, w).size


def pocket(X: Floats, y: Floats, rng: np.random.Generator, limit: int) -> tuple[Floats, Floats]:
    """Make random updates. Return the best weights seen, and E_in after each update."""
    errors, least, enough = [], math.inf, least_right_margin(y)
    for _, w, margins in islice(_random_steps(X, y, rng), limit):
        error = np.count_nonzero(margins < enough) / len(X)
        if error < least or (error == 0 and margins.all()):
            best, least = w.copy(), error
        errors.append(error)
    return best, np.array(errors)


def least_right_margin(y: Floats) -> Floats:
    """Return the margin that each row needs to be predicted right. A score of 0 predicts −1."""
    return np.where(y > 0, np.finfo(np.float64).smallest_subnormal, 0)


def mistakes(X: Floats, y: Floats, w: Floats) -> Rows:
    """Return the rows whose score has the wrong sign or is 0."""
    return (_margins(X, y, w) <= 0).nonzero()[0]


def _margins(X: Floats, y: Floats, w: Floats) -> Floats:
    """Return each row's label times its score, up to one positive factor."""
    scores, _ = scaled_scores(X, w)
    scores *= y
    return scores


def scaled_scores(X: Floats, w: Floats) -> tuple[Floats, float]:
    """Return the scores times a power of two, and that power.

    The weights are sums of inputs, so a score is about the square of an input, which may be too
    large or too small for a float. A power of two brings it into range and changes no digit.
    """
    _, exponent = math.frexp(np.abs(w[1:]).max())
    if exponent > 1010:
        raise ValueError("X is so large that the weights could overflow. Divide X by a constant.")
    scale = 2.0 ** -max(exponent, -1000)
    v = scale * w
    scores = X @ v[1:]
    scores += v[0]
    return scores, scale


def signed_rows(X: Floats, signs: NDArray[np.number]) -> Floats:
    """Return the matrix A with rows $y_n (1, x_n)$, so that w separates if A @ w > 0."""
    A = np.empty((len(X), X.shape[1] + 1))
    A[:, 0] = signs
    np.multiply(X, A[:, :1], out=A[:, 1:])
    return A


def _update(w: Floats, x: Floats, y: float) -> None:
    slopes = w[1:]
    w[0] += y
    if y > 0:
        slopes += x
    else:
        slopes -= x


def _few_rows(A: Floats, w: Floats) -> Iterator[int]:
    """Make the cyclic rule's updates to w, and yield their rows, in three NumPy calls for each.

    The mistakes are marked in a string with one byte to a row, which Python searches quickly.
    """
    n, zero = -1, np.zeros(())
    while True in (wrong := (A.dot(w) <= zero).tobytes()):
        n = (wrong + wrong).find(True, n + 1) % len(A)  # doubled, so the search goes round
        w += A[n]
        yield n


def _look_ahead(X: Floats, y: Floats, A: Floats | None, w: Floats) -> Iterator[int]:
    """Do as `_few_rows` does, without scoring all of X for each update.

    Only the next mistake matters, so it is enough to score a block of the rows that come next. A
    long block wastes the rows after the mistake and a short one wastes calls: the length that
    balances the two grows as the root of the gap between mistakes.
    """
    N, d = X.shape
    slopes, w0, zero = w[1:], w[0, ...], np.zeros(())  # arrays, so NumPy need not convert them
    product = np.ndarray.dot if X.flags.c_contiguous else np.matmul  # dot is quicker, or copies
    call_cost = CALL_COST / (d + 4)
    start, clean, gap = 0, 0, 1.0
    while clean < N:
        stop = start + 1 + int(math.sqrt(2 * call_cost * gap) + clean / 4)
        if A is None:
            if max(gap, clean) * d > LONG / 2:
                stop = max(stop, start + LONG // d)
            scores = product(X[start:stop], slopes)
            scores += w0
            scores *= y[start:stop]
        else:
            scores = A[start:stop].dot(w)
        first = (scores <= zero).tobytes().find(True)
        if first < 0:
            start, clean = stop if stop < N else 0, clean + len(scores)
            continue
        n = start + first
        if A is None:
            _update(w, X[n], y[n])
        else:
            w += A[n]
        yield n
        start, clean, gap = (n + 1) % N, 0, 0.9 * gap + 0.1 * (clean + first + 1)
