"""`fit` and then `predict` on dependent, ill-conditioned or lopsided data.

scikit-learn loses digits on some of it, so the answers need agree only to three.
"""

from functools import partial

import numpy as np
from data import linear, separable
from measure import close, compare
from models import ALPHAS, pair, perceptrons
from sklearn import linear_model, neighbors

import sl_core as sl


def categories(N, d):
    """Only one-hot columns, in tens."""
    X, y = linear(N, d)
    return np.eye(10)[X.reshape(N, -1, 10).argmax(axis=2)].reshape(N, d), y


def repeats(N, d):
    """A row and a column that each come twice."""
    X, y = linear(N, d)
    X[1] = X[0]
    X[:, 1] = X[:, 0]
    return X, y


def curves(N, d):
    """Each row is a smooth curve, so that neighbouring columns are nearly equal."""
    X, y = linear(N, d)
    return X.cumsum(axis=1).cumsum(axis=1), y


def mixed_units(N, d):
    """Columns whose sizes span five powers of ten."""
    X, y = linear(N, d)
    return X * np.geomspace(1, 1e5, d), y


def huge_column(N, d):
    """One column that is a million times the others."""
    X, y = linear(N, d)
    X[:, 0] *= 1e6
    return X, y


def linear_models():
    yield "Least squares", sl.LinearRegression(), linear_model.LinearRegression(tol=1e-10)
    yield "Ridge", sl.Ridge(), linear_model.Ridge()
    yield "Leave-one-out ridge", sl.RidgeCV(ALPHAS), linear_model.RidgeCV(ALPHAS)


def least_squares():
    for name, data, N, d in [
        ("categories", categories, 200, 30),
        ("categories", categories, 5000, 500),
        ("repeats", repeats, 3000, 300),
        ("repeats", repeats, 200, 5000),
        ("curves", curves, 3000, 300),
        ("curves", curves, 200, 1000),
        ("mixed units", mixed_units, 300, 320),
        ("a huge column", huge_column, 200, 1000),
    ]:
        X, y = data(N, d)
        for model, ours, theirs in linear_models():
            agree = partial(close, tolerance=1e-3)
            yield pair(f"{model}, {N:,} × {d:,}, {name}", ours, theirs, X, y, agree=agree)


def neighbours():
    for N, d, M, k in [
        (20, 2, 40_000, 5),
        (200, 2, 40_000, 1),
        (200, 2, 40_000, 15),
        (600, 20, 20_000, 5),
        (400, 2, 10_000, 400),
        (10_000, 30, 1000, 50),
        (5000, 30, 1000, 700),
        (3000, 784, 500, 15),
        (1000, 5000, 200, 5),
        (100_000, 20, 1, 5),
        (20_000, 500, 10, 5),
    ]:
        X, y = separable(N + M, d)
        models = sl.KNeighborsRegressor(k), neighbors.KNeighborsRegressor(k)
        yield pair(f"kNN, {N:,} × {d:,}, {M:,} at k = {k}", *models, X[:N], y[:N], X[N:])


def tied_neighbours(name, X, y, Q):
    """The two sides break ties differently, so compare the distances."""
    ours, peer = sl.KNeighborsRegressor(), neighbors.KNeighborsRegressor()

    def same_distances(*_):
        return close(ours.kneighbors(Q)[0], peer.kneighbors(Q)[0])

    return pair(name, ours, peer, X, y, Q, agree=same_distances)


def rounded_neighbours():
    for N, d, M in [(300, 1, 3000), (8000, 1, 2000), (8000, 2, 2000), (800, 3, 200)]:
        X, y = linear(N + M, d)
        X, Q = np.split(X.round(1), [N])
        yield tied_neighbours(f"kNN, {N:,} × {d}, rounded, {M:,} at k = 5", X, y[:N], Q)


def lumpy_neighbours():
    rng = np.random.default_rng(1)
    for N, d in [(10_000, 10), (10_000, 40), (3000, 200)]:
        X, y = linear(N + N // 10, d)
        for name, Z in {
            "clusters": X + 300 * rng.choice(X[:8], len(X)),
            "rows of zeros": X * (rng.random((len(X), 1)) > 0.05),
            "a huge column": np.column_stack([1e6 * X[:, 0], X[:, 1:]]),
        }.items():
            job = f"kNN, {N:,} × {d}, {name}, {N // 10:,} at k = 5"
            yield tied_neighbours(job, Z[:N], y[:N], Z[N:])


def report():
    jobs = [*least_squares(), *perceptrons([(1300, 64, "")]), *neighbours(), *rounded_neighbours()]
    jobs += lumpy_neighbours()
    compare("Awkward data (target 2×)", jobs)
