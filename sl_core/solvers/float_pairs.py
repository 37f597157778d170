"""Numbers of about 30 digits, each held as a pair of floats: a rounded value, and what it lacks."""

import numpy as np

from sl_core.blocks import row_blocks
from sl_core.checks import Floats
from sl_core.solvers.monomials import monomial_steps, monomials

type Pair = tuple[Floats, Floats]


def add(a: Floats, b: Floats) -> Pair:
    """Return a + b, and its rounding error (Knuth's method)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def multiply(a: Floats, b: Floats) -> Pair:
    """Return ab, and its rounding error (Dekker's method). Products of halves are exact."""
    product, (a1, a2), (b1, b2) = a * b, _halves(a), _halves(b)
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def times(A: Pair, v: Pair) -> Pair:
    """Return a matrix times a vector. Adding a large number rounds the terms to a common grid."""
    high, low = np.empty(len(A[0])), A[0] @ v[1] + A[1] @ v[0]
    for rows in row_blocks(len(high), 4 * len(v[0]), least=1):
        terms, errors = multiply(A[0][rows], v[0])
        large = 4 * np.abs(terms).sum(axis=1, keepdims=True)
        coarse = terms + large - large
        high[rows] = coarse.sum(axis=1)  # which rounds nothing
        low[rows] += (terms - coarse + errors).sum(axis=1)
    return add(high, low)


def paired_monomials(X: Floats, degree: int) -> Pair:
    """Return `monomials`, and their errors. Each is its first input times an earlier monomial."""
    Z = monomials(X, degree).T
    errors = np.zeros_like(Z)
    for j, earlier, new in monomial_steps(X.shape[1], degree):
        for rows in row_blocks(len(X), 2 * (new.stop - new.start)):
            x = Z[j + 1, rows]
            errors[new, rows] = multiply(x, Z[earlier, rows])[1] + x * errors[earlier, rows]
    return Z.T, errors.T


def _halves(a: Floats) -> Pair:
    scaled = a * (2.0**27 + 1)
    high = scaled - (scaled - a)
    return high, a - high
