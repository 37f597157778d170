"""The rounds of an experiment, fitted as one batch, against the same fits made one at a time."""

import numpy as np
import pytest
from awkward_points import KINDS

import sl_core as sl
from sl_core.fitting import Learner, Progress
from sl_core.solvers import few_rows, many_penalties, many_searches

ROUNDS = 12


def rounds(kind, N, d, M=90):
    """A stack of data sets, targets for them, and queries that include some of their rows."""
    rng = np.random.default_rng(N)
    Z = KINDS[kind](rng.normal(size=(ROUNDS * N + M, d)))
    return Z[M:].reshape(ROUNDS, N, d), rng.normal(size=(ROUNDS, N)), Z[: M + 3]


def batched(model, X, y, Q):
    """Each round's predictions at Q, and then at its own rows."""
    return np.hstack(Learner(model).fit_predict_many(X, y, [Q, X], None, Progress(len(y))))


def one_by_one(model, X, y, Q):
    return np.array([model.fit(X[r], y[r]).predict(np.vstack([Q, X[r]])) for r in range(len(y))])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "d", "k"),
    [
        (2, 1, 1),
        (30, 1, 4),
        (300, 1, 50),
        (6, 2, 6),
        (20, 3, 2),
        (70, 9, 8),
        (301, 3, 4),
        (310, 2, 8),
    ],
)
def test_neighbours(threads, monkeypatch, kind, N, d, k):
    monkeypatch.setattr(many_searches, "TILE", 2**12)
    X, y, Q = rounds(kind, N, d)
    model = sl.KNeighborsRegressor(k)
    np.testing.assert_allclose(batched(model, X, y, Q), one_by_one(model, X, y, Q), atol=1e-14)
    model, labels = sl.KNeighborsClassifier(k), np.array(["c", "a", "b"])[(3 * y).astype(int) % 3]
    np.testing.assert_equal(batched(model, X, labels, Q), one_by_one(model, X, labels, Q))


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("tried", [True, False])
def test_queries_that_a_batch_leaves_in_doubt(monkeypatch, d, k, tried):
    """Some are midway between two rows, and some so far off that all the distances round alike."""
    X, y, _ = rounds("plain", 15, d)
    midway = ((X[:, :, None] + X[:, None]) / 2).reshape(ROUNDS, -1, d)
    Q = np.vstack([midway[0], np.nextafter(midway[-1], 9), 1e17 * X[0], 1e200 * X[1]])
    model = sl.KNeighborsRegressor(k)
    if not tried:  # so the fast path is kept, however much it leaves
        fast = many_searches.runs if d == 1 else many_searches._selected
        monkeypatch.setattr(many_searches, "_choose", lambda *_: fast)
    np.testing.assert_allclose(batched(model, X, y, Q), one_by_one(model, X, y, Q), atol=1e-14)


@pytest.mark.parametrize(("d", "fast"), [(1, "runs"), (2, "_selected")])
def test_a_batch_gives_way_if_its_queries_are_in_doubt(d, fast):
    X, _, Q = rounds("plain", 100, d)
    assert many_searches._choose(X, Q, 3).__name__ == fast
    assert many_searches._choose(X, Q + 1e7, 3).__name__ == "_searched"


@pytest.mark.parametrize("gap", [0, 1e-16, 1e-15])
def test_rows_that_rounding_cannot_tell_apart(gap):
    X, y, Q = rounds("plain", 15, 1)
    X[-1, :2, 0] = 9 + 10 * gap, 9
    model, Q = sl.KNeighborsRegressor(1), 100 * Q
    np.testing.assert_equal(batched(model, X, y, Q), one_by_one(model, X, y, Q))
    X[-1, :2, 0] = -9 - 10 * gap, -9
    np.testing.assert_equal(batched(model, X, y, Q), one_by_one(model, X, y, Q))


def test_neighbours_whose_distances_overflow_single_precision(monkeypatch):
    monkeypatch.setattr(few_rows, "count_layers", lambda N, k: 3)  # so that filler may be chosen
    rng, model = np.random.default_rng(6), sl.KNeighborsRegressor(3)
    X, y = rng.normal(size=(81, 3)), rng.normal(size=81)
    plain, huge = (sl.learning_curve(model, (unit * X, y), [61], 8, 0) for unit in (1, 1e20))
    np.testing.assert_allclose(huge.e_out.values, plain.e_out.values)


def test_too_many_neighbours_are_refused_in_an_experiment():
    with pytest.raises(ValueError, match="n_neighbors is 5, but there are only 4"):
        sl.bias_variance(sl.KNeighborsRegressor(), sl.Oracle(np.sin), 4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("N", "d"), [(2, 1), (3, 1), (25, 1), (30, 4), (6, 9)])
@pytest.mark.parametrize("alphas", [[0.1, 1, 10], [5, 0, 1e-3]])
def test_the_choice_of_penalty(kind, N, d, alphas):
    X, y, Q = rounds(kind, N, d)
    expected = one_by_one(sl.RidgeCV(alphas), X, y, Q)
    errors = np.abs(batched(sl.RidgeCV(alphas), X, y, Q) - expected)
    weights = np.array([sl.RidgeCV(alphas).fit(*data).coef_ for data in zip(X, y, strict=True)])
    rounding = 1e-15 * np.abs(weights) @ np.ptp(Q, axis=0)  # of the terms of any prediction
    assert (errors.max(axis=1) <= 1e-11 * np.abs(expected).max(axis=1) + rounding).all()


def test_ordinary_rounds_need_no_fit_of_their_own(monkeypatch):
    monkeypatch.delattr(many_penalties, "choose_penalty")
    monkeypatch.delattr(Learner, "fit_predict")
    X, y, Q = rounds("plain", 30, 4)
    assert batched(sl.RidgeCV(), X, y, Q) == pytest.approx(one_by_one(sl.RidgeCV(), X, y, Q))


@pytest.mark.parametrize("kind", ["plain", "ties", "bits", "offset", "mixed units", "sorted"])
@pytest.mark.parametrize(("N", "d", "degree"), [(60, 1, 3), (60, 3, 2), (8, 3, 2), (3, 5, 1)])
@pytest.mark.parametrize("alpha", [0, 0.5])
def test_polynomials(kind, N, d, degree, alpha):
    X, y, Q = rounds(kind, N, d)
    model = sl.PolynomialRegression(degree, alpha)
    expected = one_by_one(model, X, y, Q)
    errors = np.abs(batched(model, X, y, Q) - expected)
    assert (errors <= 1e-9 * np.abs(expected).max(axis=1, keepdims=True)).all()


@pytest.mark.parametrize("model", [sl.LinearRegression(), sl.PolynomialRegression(3), sl.RidgeCV()])
@pytest.mark.parametrize("distance", [300, 1e10])
def test_a_round_far_from_the_others_keeps_its_digits(model, distance):
    X, y, _ = rounds("plain", 20, 2)
    X[-1] += distance
    expected = one_by_one(model, X, y, X[-1])[-1]
    np.testing.assert_allclose(batched(model, X, y, X[-1])[-1], expected, rtol=0, atol=1e-12)


def test_tied_polynomials_do_not_depend_on_the_other_rounds():
    """Six years cannot fix degree 7, and floats cannot hold the least norm in plain powers."""
    _, y, _ = rounds("plain", 12, 1)
    X = np.tile(20_000.0 + np.arange(12)[:, None] // 2, (ROUNDS, 1, 1))
    X[0] += 0.5
    model = sl.PolynomialRegression(7)
    assert batched(model, X, y, X[0]) == pytest.approx(one_by_one(model, X, y, X[0]))
