"""`fit` and then `predict`, through the public API, for each model and shape of data."""

from functools import partial

import numpy as np
import pandas as pd
from data import linear, one_hot, separable
from measure import Pair, close, compare
from sklearn import linear_model, neighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import sl_core as sl

ALPHAS = np.logspace(-2, 2, 10)
FORMS = {
    "": lambda X, y: (X, y),
    ", lists": lambda X, y: (X.tolist(), y.tolist()),
    ", frame": lambda X, y: (pd.DataFrame(X).add_prefix("x"), pd.Series(y)),
    ", float32": lambda X, y: (X.astype(np.float32), y.astype(np.float32)),
}
SHAPES = [(100, 5), (200_000, 50), (20_000, 500), (200, 5000)]
CASES = [(N, d, "") for N, d in SHAPES] + [
    (N, d, form) for form in [", lists", ", frame"] for N, d in [(100, 5), (20_000, 20)]
]


def pair(name, ours, theirs, X, y, Q=None, **options):
    def job(model):
        return model.fit(X, y).predict(X if Q is None else Q)

    return Pair(name, partial(job, ours), partial(job, theirs), **options)


def least_squares():
    def three(name, X, y, **options):
        gram = spectrum = None
        if isinstance(X, np.ndarray) and X.size > 1e5:
            tall = len(X) > len(X.T)
            gram = partial(np.matmul, X.T, X) if tall else partial(np.matmul, X, X.T)
            spectrum = None if tall else lambda: np.linalg.eigh(gram())
        for model, ours, theirs, blas in [
            ("Least squares", sl.LinearRegression(), linear_model.LinearRegression(), None),
            ("Ridge", sl.Ridge(), linear_model.Ridge(), gram),
            ("Leave-one-out ridge", sl.RidgeCV(ALPHAS), linear_model.RidgeCV(ALPHAS), spectrum),
        ]:
            yield pair(f"{model}, {name}", ours, theirs, X, y, floor=blas, **options)

    for N, d, form in [*CASES, (1000, 100, ""), (500, 500, ""), (50_000, 50, ", float32")]:
        agree = partial(close, tolerance=1e-3 if form == ", float32" else 1e-6)
        yield from three(f"{N:,} × {d:,}{form}", *FORMS[form](*linear(N, d)), agree=agree)
    yield from three("50,000 × 50, one-hot", *one_hot(50_000, 50))
    X, y = linear(50_000, 50)
    yield from three("50,000 × 50, far from 0", X + 100, y)


def polynomials():
    for N, d, degree in [(100, 1, 5), (100, 5, 2), (200_000, 1, 5), (20_000, 10, 3), (100, 20, 3)]:
        peer = make_pipeline(PolynomialFeatures(degree), linear_model.LinearRegression())
        name = f"Polynomial of degree {degree}, {N:,} × {d}"
        yield pair(name, sl.PolynomialRegression(degree), peer, *linear(N, d))


def perceptrons(cases=(*CASES, (2000, 10, ""))):
    for N, d, form in cases:
        X, y = FORMS[form](*separable(N, d))
        rows = [step.row for step in sl.Perceptron().steps(X, y)]
        passes = 2 + int(np.sum(np.diff(rows) <= 0))  # the last finds no mistake
        ours = sl.Perceptron()
        peer = linear_model.Perceptron(shuffle=False, tol=None, max_iter=passes)

        def agree(a, b, ours=ours, peer=peer):
            return np.array_equal(a, b) and close(ours.coef_, peer.coef_[0])

        def products(X=X, passes=passes):
            return [X @ X[0] for _ in range(passes + 1)]  # the last is the prediction

        name = f"PLA, {N:,} × {d:,}{form}, {len(rows):,} updates"
        yield pair(name, ours, peer, X, y, agree=agree, floor=products if N * d > 1e6 else None)


def neighbours():
    for N, d, form in [*CASES, *[(20_000, d, "") for d in (2, 3, 16, 64)]]:
        M = min(N, 5000 if d <= 3 else 2000 if N * d < 2e6 else 500)
        X, y = separable(N + M, d)
        (Q, _), (X, y) = FORMS[form](X[N:], y[N:]), FORMS[form](X[:N], y[:N])
        models = sl.KNeighborsClassifier(), neighbors.KNeighborsClassifier()
        blas = partial(np.matmul, Q, X.T) if d >= 500 else None
        yield pair(f"kNN, {N:,} × {d:,}{form}, {M:,} queries", *models, X, y, Q, floor=blas)


def report():
    families = [least_squares, polynomials, perceptrons, neighbours]
    compare("Fit and predict (target 2×, mean 5×)", (p for family in families for p in family()))
