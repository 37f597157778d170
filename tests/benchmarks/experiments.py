"""The experiments, beside the same experiments written as loops over scikit-learn's models."""

from functools import partial

import numpy as np
from awkward import categories, curves
from data import linear, separable, sine
from measure import Pair, compare
from sklearn import linear_model, neighbors
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import sl_core as sl

ROUNDS, LOOPED = 5000, 100  # the loop runs fewer rounds, and its time is scaled up
FEW = 200  # rounds at a high degree
NOISE = 0.3


def loop(model, d, n, rng):
    """Yield each round's fit, its data, and its errors at the test inputs."""
    M = 200 if d == 1 else 1000  # as many as sl_core uses, and evenly spread in each column
    Q = rng.permuted(np.tile((2 * np.arange(M) + 1) / M - 1, (d, 1)), axis=1).T.copy()
    f = sine(Q)
    for _ in range(LOOPED):
        X = rng.uniform(-1, 1, (n, d))
        y = sine(X) + NOISE * rng.normal(size=n)
        yield model.fit(X, y), X, y, model.predict(Q) - f


def looped_variances(model, d, n):
    errors = np.array([error for *_, error in loop(model, d, n, np.random.default_rng(0))])
    return np.mean((errors - errors.mean(axis=0)) ** 2, axis=1)


def looped_curve(model, d, sizes):
    rng = np.random.default_rng(0)
    return [
        [
            (np.mean((g.predict(X) - y) ** 2), np.mean(error**2) + NOISE**2)
            for g, X, y, error in loop(model, d, n, rng)
        ]
        for n in sizes
    ]


def draw(d, sizes):
    """Draw the rounds' data and do nothing with them, a hundred rounds at a time."""
    rng = np.random.default_rng(0)
    for n in np.repeat(sizes, ROUNDS // 100):
        sine(rng.uniform(-1, 1, (100 * n, d))) + NOISE * rng.standard_normal(100 * n)


def within_chance(mean, values, axis=0):
    """Say whether a mean is within five standard errors of that of the loop's values."""
    error = np.std(values, axis=axis) / LOOPED**0.5
    return np.all(np.abs(mean - np.mean(values, axis=axis)) < 5 * error)


def simulations():
    cubic = make_pipeline(PolynomialFeatures(3), linear_model.LinearRegression())
    quadratic = make_pipeline(PolynomialFeatures(2), linear_model.LinearRegression())
    for name, ours, peer, d, n in [
        ("line", sl.LinearRegression(), linear_model.LinearRegression(), 1, 10),
        ("ridge", sl.Ridge(), linear_model.Ridge(), 1, 10),
        ("cubic", sl.PolynomialRegression(3), cubic, 1, 40),
        ("least squares", sl.LinearRegression(), linear_model.LinearRegression(), 3, 20),
        ("least squares", sl.LinearRegression(), linear_model.LinearRegression(), 5, 100),
        ("ridge", sl.Ridge(), linear_model.Ridge(), 5, 100),
        ("quadratic", sl.PolynomialRegression(2), quadratic, 2, 30),
        ("leave-one-out ridge", sl.RidgeCV(), linear_model.RidgeCV(), 2, 20),
        ("kNN", sl.KNeighborsRegressor(3), neighbors.KNeighborsRegressor(3), 1, 20),
        ("kNN", sl.KNeighborsRegressor(3), neighbors.KNeighborsRegressor(3), 2, 30),
    ]:
        oracle, sizes = sl.Oracle(sine, NOISE, sl.Uniform(d)), [n, 2 * n]
        yield Pair(
            f"`bias_variance`, {name}, {n} × {d}",
            partial(sl.bias_variance, ours, oracle, n, ROUNDS, 0),
            partial(looped_variances, peer, d, n),
            target=100,
            agree=lambda result, values: within_chance(result.variance, values),
            share=LOOPED / ROUNDS,
            floor=partial(draw, d, [n]),
        )
        yield Pair(
            f"`learning_curve`, {name}, {n} and {2 * n} × {d}",
            partial(sl.learning_curve, ours, oracle, sizes, ROUNDS, 0),
            partial(looped_curve, peer, d, sizes),
            target=100,
            agree=lambda c, values: within_chance(np.c_[c.e_in.mean, c.e_out.mean], values, 1),
            share=LOOPED / ROUNDS,
            floor=partial(draw, d, sizes),
        )


def side(X):
    return np.where(X[:, 0] + X[:, 1] / 3 > 0, 1, -1)


def looped_perceptrons(sizes):
    """Return each round's E_out. The peer cannot stop on converging, so it makes 100 passes."""
    rng, errors = np.random.default_rng(0), np.empty((len(sizes), LOOPED))
    peer, Q = (
        linear_model.Perceptron(shuffle=False, tol=None, max_iter=100),
        rng.uniform(-1, 1, (1000, 2)),
    )
    truth = side(Q)
    for i, r in np.ndindex(errors.shape):
        X = rng.uniform(-1, 1, (sizes[i], 2))
        peer.fit(X, side(X)).predict(X)
        errors[i, r] = np.mean(peer.predict(Q) != truth)
    return errors


def perceptrons():
    oracle, sizes = sl.ClassificationOracle(side, inputs=sl.Uniform(2)), [20, 40]
    return Pair(
        "`learning_curve`, PLA, 20 and 40 × 2",
        partial(sl.learning_curve, sl.Perceptron(), oracle, sizes, ROUNDS, 0),
        partial(looped_perceptrons, sizes),
        target=100,
        agree=lambda curve, errors: within_chance(curve.e_out.mean, errors, 1),
        share=LOOPED / ROUNDS,
        floor=partial(draw, 2, sizes),
    )


def looped_fits(peer, oracle, n):
    """Return each round's E_in. The test inputs are predicted too, as ours are."""
    rng, errors = np.random.default_rng(0), []
    Q = oracle.inputs.sample(200, rng)
    for _ in range(LOOPED):
        X, y = oracle.sample(n, rng)
        errors.append(np.mean((peer.fit(X, y).predict(X) - y) ** 2))
        peer.predict(Q)
    return np.array(errors)


def fits_no_worse(curve, errors):
    """The peer loses most of its digits at these degrees, so we may fit better than it does."""
    return curve.e_in.mean[0] < errors.mean() + 5 * errors.std() / LOOPED**0.5


def high_degree(degree, alpha, n, low, high):
    inputs = sl.Uniform(1, low, high)
    oracle = sl.Oracle(lambda X: sine((X - low) / (high - low) * 2 - 1), NOISE, inputs)
    theirs = linear_model.Ridge(alpha) if alpha else linear_model.LinearRegression()
    name = {0: "Polynomial", 1: "Ridge"}.get(alpha, f"Ridge with α = {alpha}")
    return Pair(
        f"{name} of degree {degree}, {n} points in [{low}, {high}]",
        partial(sl.learning_curve, sl.PolynomialRegression(degree, alpha), oracle, [n], FEW, 0),
        partial(looped_fits, make_pipeline(PolynomialFeatures(degree), theirs), oracle, n),
        target=100,
        agree=fits_no_worse,
        share=LOOPED / FEW,
    )


def validations():
    models = {
        "least squares": (sl.LinearRegression(), linear_model.LinearRegression(), linear),
        "ridge": (sl.Ridge(), linear_model.Ridge(), linear),
        "least squares, categories": (
            sl.LinearRegression(),
            linear_model.LinearRegression(tol=1e-10),
            categories,
        ),
        "ridge, curves": (sl.Ridge(), linear_model.Ridge(), curves),
        "leave-one-out ridge": (sl.RidgeCV(), linear_model.RidgeCV(), linear),
        "cubic": (
            sl.PolynomialRegression(3),
            make_pipeline(PolynomialFeatures(3), linear_model.LinearRegression()),
            linear,
        ),
        "kNN": (sl.KNeighborsClassifier(), neighbors.KNeighborsClassifier(), separable),
    }
    for name, N, d, folds in [
        ("least squares", 100, 5, 5),
        ("ridge", 100, 5, 10),
        ("ridge", 100, 5, 100),
        ("least squares", 50_000, 50, 5),
        ("ridge", 200_000, 50, 5),
        ("ridge", 200, 5000, 5),
        ("ridge", 300, 260, 5),
        ("least squares, categories", 20_000, 50, 5),
        ("ridge, curves", 10_000, 100, 5),
        ("ridge, curves", 200, 1000, 5),
        ("least squares", 1000, 20, 1000),
        ("leave-one-out ridge", 3000, 12, 5),
        ("cubic", 3000, 2, 10),
        ("kNN", 100, 5, 5),
        ("kNN", 400, 5, 400),
        ("kNN", 20_000, 3, 5),
        ("kNN", 5000, 16, 5),
    ]:
        ours, peer, data = models[name]
        X, y = data(N, d)
        fold_of = np.arange(N) if folds == N else np.random.default_rng(0).permutation(N) % folds
        splits = [
            (np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in range(folds)
        ]
        scoring, best = ("accuracy", 1) if name == "kNN" else ("neg_mean_squared_error", 0)
        yield Pair(
            f"`cross_val_error`, {name}, {N:,} × {d:,}, {folds:,} folds",
            partial(sl.cross_val_error, ours, X, y, folds, 0),
            partial(cross_val_score, peer, X, y, cv=splits, scoring=scoring),
            target=5,
            agree=lambda errors, scores, best=best: np.allclose(errors, best - scores),
        )


def report():
    title = f"Experiments of {ROUNDS:,} rounds (target 100×)"
    compare(title, [*simulations(), perceptrons()], "Drawing alone")
    jobs = [(15, 0, 30, 0, 10), (30, 0, 30, 0, 10), (15, 1, 30, 0, 10), (20, 1, 30, 0, 100)]
    jobs += [(20, 1, 10, 0, 100), (20, 1, 30, 1990, 2020), (20, 1e-12, 30, 0, 1)]
    title = f"Learning curves of {FEW} rounds at a high degree (target 100×)"
    compare(title, [high_degree(*job) for job in jobs])
    compare("Cross-validation (target 5×)", validations())
