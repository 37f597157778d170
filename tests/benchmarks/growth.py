"""How time and memory grow when a job is ten times the size."""

from functools import partial

from data import linear, separable, sine
from measure import best_times, duration, heading, megabytes, ratio, row, wanted, weigh

import sl_core as sl

ORACLE = sl.Oracle(sine, noise=0.3)


def fitting(model, data, d, queries=None):
    def job(N):
        X, y = data(N, d)
        return lambda: model.fit(X, y).predict(X[:queries])

    return job


def calling(function, data, d):
    return lambda N: partial(function, *data(N, d))


JOBS = [  # each makes a job of the size that it is given
    ("Least squares, rows of 20", 50_000, fitting(sl.LinearRegression(), linear, 20)),
    ("Leave-one-out ridge, rows of 20", 50_000, fitting(sl.RidgeCV(), linear, 20)),
    ("Polynomial of degree 5, rows", 100_000, fitting(sl.PolynomialRegression(5), linear, 1)),
    ("PLA, rows of 20", 50_000, fitting(sl.Perceptron(), separable, 20)),
    ("kNN, rows of 2 and queries", 20_000, fitting(sl.KNeighborsRegressor(), linear, 2)),
    ("kNN, rows of 16, 500 queries", 20_000, fitting(sl.KNeighborsRegressor(), linear, 16, 500)),
    ("`is_separable`, rows of 5", 10_000, calling(sl.is_separable, separable, 5)),
    (
        "`cross_val_error`, rows of 20",
        20_000,
        calling(partial(sl.cross_val_error, sl.Ridge()), linear, 20),
    ),
    (
        "`bias_variance`, rounds",
        10_000,
        lambda R: partial(sl.bias_variance, sl.Ridge(), ORACLE, 10, R, 0),
    ),
    (
        "`learning_curve`, rounds",
        10_000,
        lambda R: partial(sl.learning_curve, sl.Ridge(), ORACLE, [10], R, 0),
    ),
]


def report():
    heading("Ten times the size", "Job", "Size", "Time", "At 10×", "Growth", "Peak MB", "At 10×")
    for name, size, make in JOBS:
        if wanted(name):
            jobs = make(size), make(10 * size)
            small, large = best_times(*jobs)
            peaks = [megabytes(weigh(job)[1]) for job in jobs]
            row(name, f"{size:,}", duration(small), duration(large), ratio(large / small), *peaks)
