"""Ridge regression in exact fractions, and data to trouble it in floats."""

import pickle
from fractions import Fraction
from functools import cache

import numpy as np
from sklearn import preprocessing

fractions = np.vectorize(Fraction, otypes=[object])


def exact_ridge(X, y, alpha, intercept=True):
    """Return b and w in fractions. A vanishing penalty gives the weights of least norm."""
    b, w = _solve(pickle.dumps((X, y, alpha, intercept)))
    return b, w.copy()


@cache  # most tests run once for each path through the solvers, on the same data
def _solve(arguments):
    X, y, alpha, intercept = pickle.loads(arguments)
    X, y = fractions(X), fractions(y)
    mean, level = X.mean(axis=0) * int(intercept), y.mean() * int(intercept)
    Z, d = X - mean, X.shape[1]
    penalty = Fraction(alpha) or Fraction(1, 2**1400)
    A = np.column_stack([Z.T @ Z + penalty * np.eye(d, dtype=object), Z.T @ (y - level)])
    for k in range(d):
        A[k] /= A[k, k]
        for j in set(range(d)) - {k}:
            A[j] -= A[j, k] * A[k]
    return level - mean @ A[:, -1], A[:, -1]


def exact_polynomial(X, y, degree, alpha, queries):
    """Return the intercept, the weights and the predictions."""
    powers = preprocessing.PolynomialFeatures(degree).fit(X).powers_[1:].astype(object)
    Z = (fractions([*X.tolist(), *queries.tolist()])[:, None] ** powers).prod(axis=2)
    b, w = exact_ridge(Z[: len(X)], y, alpha)
    return float(b), w.astype(float), (b + Z[len(X) :] @ w).astype(float)


def exact_leave_one_out(X, y, alpha):
    squares = []
    for n in range(len(y)):
        b, w = exact_ridge(np.delete(X, n, axis=0), np.delete(y, n), alpha)
        squares.append(float(b + fractions(X[n]) @ w - Fraction(y[n])) ** 2)
    return np.mean(squares)


def awkward(seed, N, d, span):
    """Exactly held data with dependent, constant and one-row columns, offsets and mixed scales."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 100, (N, d)).astype(float)
    for j, kind in enumerate(rng.integers(8, size=d)):
        if kind == 0:
            X[:, j] = 7
        elif kind == 1:
            X[:, j] = np.arange(N) == rng.integers(N)
        elif kind <= 3 and j:
            X[:, j] = X[:, :j] @ rng.integers(-1, 3, j)
    if rng.random() < 0.3:
        X[0] = X[-1]
    X += rng.choice([0, 0, 2.0**20], d)
    return X * 2.0 ** rng.integers(-span, span + 1, d), rng.normal(size=N)
