"""The perceptron learning algorithm, on checked input: X without x0, y = ±1, and w with w0 first."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats

CALL_COST = 20_000  # starting a matrix product takes as long as about this many multiplications


def random_pla(X: Floats, y: Floats, rng: np.random.Generator) -> Iterator[tuple[int, Floats]]:
    """Update on a random mistake until none is left. Yield the row, and w, which is reused."""
    w = np.zeros(X.shape[1] + 1)
    while (wrong := mistakes(X, y, w)).size:
        n = int(wrong[rng.integers(wrong.size)])
        w[0] += y[n]
        w[1:] += y[n] * X[n]
        yield n, w


def cyclic_pla(X: Floats, y: Floats) -> Iterator[tuple[int, Floats]]:
    """Update on the next mistake, going round the rows. Yield the row, and w, which is reused."""
    w, n = np.zeros(X.shape[1] + 1), -1
    while (wrong := mistakes(X, y, w)).size:
        n = int(wrong[np.searchsorted(wrong, n + 1) % wrong.size])
        w[0] += y[n]
        w[1:] += y[n] * X[n]
        yield n, w


def pocket(X: Floats, y: Floats, rng: np.random.Generator, limit: int) -> tuple[Floats, Floats]:
    """Return the best weights that the random rule reaches, and E_in after each update."""
    errors: list[float] = []
    least, positive = math.inf, y > 0
    for _, w in random_pla(X, y, rng):
        errors.append(np.count_nonzero((scaled_scores(X, w)[0] > 0) != positive) / len(X))
        if errors[-1] < least or (errors[-1] == 0 and not mistakes(X, y, w).size):
            best, least = w.copy(), errors[-1]
        if len(errors) == limit:
            break
    return best, np.array(errors)


def mistakes(X: Floats, y: Floats, w: Floats) -> NDArray[np.intp]:
    """Return the rows whose score has the wrong sign or is 0."""
    return np.flatnonzero(y * scaled_scores(X, w)[0] <= 0)


def scaled_scores(X: Floats, w: Floats) -> tuple[Floats, float]:
    """Return the scores times a power of two, and that power."""
    scale = 2.0 ** -max(math.frexp(np.abs(w[1:]).max())[1], -900)
    return X @ (scale * w[1:]) + scale * w[0], scale
