"""The rounds of an experiment, fitted as one batch, against the same fits made one at a time."""

import warnings

import numpy as np
import pytest
from awkward_points import KINDS

import sl_core as sl
from sl_core.fitting import Learner
from sl_core.progress import Progress
from sl_core.solvers import few_rows, least_squares, many_penalties, many_pla, many_searches

ROUNDS = 12


def rounds(kind, N, d, M=90):
    """A stack of data sets, targets for them, and queries that include some of their rows."""
    rng = np.random.default_rng(N)
    Z = KINDS[kind](rng.normal(size=(ROUNDS * N + M, d)))
    return Z[M:].reshape(ROUNDS, N, d), rng.normal(size=(ROUNDS, N)), Z[: M + 3]


def batched(model, X, y, Q):
    """Each round's predictions at Q, and then at its own rows."""
    return np.hstack(Learner(model).fit_many(X, y, None)(slice(None), [Q, X], Progress(len(y))))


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


def test_polynomials_of_which_only_most_share_a_frame():
    X, y, Q = rounds("plain", 25, 2)
    X[[0, 5]] /= 1000
    model = sl.PolynomialRegression(3)
    assert model._fit_many(X, y)._in_common_frame().sum() == ROUNDS - 2
    np.testing.assert_allclose(batched(model, X, y, Q), one_by_one(model, X, y, Q), rtol=1e-9)


@pytest.mark.parametrize("alpha", [0, 1e-9])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("N", [10, 40])
def test_rounds_with_dependences_of_their_own(monkeypatch, alpha, intercept, N):
    """Some categories are rare, a row comes twice, and the columns differ in size."""
    rng = np.random.default_rng(N)
    hot = np.eye(4)[rng.choice(4, (ROUNDS, N, 3), p=[0.6, 0.3, 0.07, 0.03])].reshape(ROUNDS, N, 12)
    X = np.dstack([hot, hot[..., :1], rng.normal(size=(ROUNDS, N, 2))]) * 2.0 ** (np.arange(15) % 4)
    X[:, 1], y, Q = X[:, 0], rng.normal(size=(ROUNDS, N)), rng.normal(size=(20, 15))
    model = sl.Ridge(alpha, intercept)
    with monkeypatch.context() as patch:
        patch.delattr(least_squares, "orthogonal_fit")
        found = model._fit_many(X, y)
    monkeypatch.setattr("sl_core.solvers.normal_equations.dependences", lambda *_: None)
    expected = model._fit_many(X, y)
    np.testing.assert_allclose(found.predict(Q), expected.predict(Q), rtol=0, atol=1e-10)
    np.testing.assert_equal(found.rank, expected.rank)


def test_a_near_dependence_in_one_round_is_not_taken_for_the_others_true_ones():
    X, y, _ = rounds("plain", 30, 3)
    X[..., 2] = X[..., 1]
    X[3, :, 2] += 1e-9 * y[3]
    fits = sl.LinearRegression()._fit_many(X, y)
    assert fits.rank.tolist() == [2] * 3 + [3] + [2] * (ROUNDS - 4)
    np.testing.assert_allclose(fits.predict(X)[3], y[3], atol=1e-5)


PERCEPTRONS = [
    sl.Perceptron(max_updates=300),
    sl.Perceptron(max_updates=3),
    sl.Perceptron("random", 300, random_state=4),
    sl.Perceptron("random", 2, random_state=4),
    sl.Pocket(300, random_state=4),
    sl.Pocket(1, random_state=4),
]


def with_warnings(function, *args):
    with warnings.catch_warnings(record=True, action="always") as caught:
        return function(*args), {(w.category, str(w.message)) for w in caught}


@pytest.mark.parametrize("model", PERCEPTRONS, ids=repr)
@pytest.mark.parametrize("kind", ["plain", "ties", "bits", "offset", "mixed units", "outliers"])
@pytest.mark.parametrize(("N", "d", "noise"), [(2, 1, 0), (9, 2, 0), (9, 2, 3), (6, 9, 0)])
@pytest.mark.parametrize("few", [0, 8])
def test_perceptrons(monkeypatch, model, kind, N, d, noise, few):
    monkeypatch.setattr(many_pla, "FEW", few)
    X, chance, Q = rounds(kind, N, d)
    y = np.where(X[..., 0] + noise * chance > np.median(X[..., 0]), "yes", "no")
    y[0], y[1] = "yes", "no"
    expected = with_warnings(one_by_one, model, X[2:], y[2:], Q)
    monkeypatch.delattr(Learner, "fit_predict")
    predictions, warned = with_warnings(batched, model, X, y, Q)
    mixed = (y != y[:, :1]).any(axis=1)
    np.testing.assert_equal(predictions[2:], expected[0])
    assert (predictions[~mixed] == y[~mixed, :1]).all()
    assert warned == with_warnings(one_by_one, model, X[mixed], y[mixed], Q)[1]


def alone(model):
    """The same model as someone else's, whose rounds are fitted one at a time."""
    kind = type(model)
    return type("Theirs", (kind,), {"predict": lambda m, X: kind.predict(m, X)})(
        **model.get_params()
    )


@pytest.mark.parametrize(
    "model", [sl.Perceptron("random"), sl.Pocket(150), sl.Perceptron()], ids=repr
)
def test_each_round_gets_the_seed_that_it_would_alone(model):
    oracle = sl.ClassificationOracle(lambda X: X[:, 0] > X[:, 1], inputs=sl.Uniform(2))
    ours, theirs = (sl.learning_curve(m, oracle, [3, 12], 150, 0) for m in (model, alone(model)))
    np.testing.assert_equal(ours.e_out.values, theirs.e_out.values)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_perceptrons_on_inputs_whose_squares_are_out_of_range(unit):
    X, _, Q = rounds("plain", 8, 2)
    model, y = sl.Pocket(50, 0), np.sign(X[..., 0])
    X, Q = unit * X, unit * Q
    np.testing.assert_equal(batched(model, X, y, Q), one_by_one(model, X, y, Q))


def test_a_third_class_is_refused_in_an_experiment():
    X, y = np.arange(30.0)[:, None], np.arange(30) % 3
    with pytest.raises(ValueError, match="Only binary"):
        sl.learning_curve(sl.Pocket(), (X, y), [20], 20)


def test_scores_that_are_0_but_for_rounding_fall_as_in_a_single_fit():
    X = np.random.default_rng(0).integers(-9, 10, (100, 21, 3)) / 10
    y, model = X @ [1, 2, 0] > 0.05, sl.Perceptron("random", random_state=0)
    fits = Learner(model)._batch(X, y, None)
    np.testing.assert_equal(fits.w[:, 1:], [model.fit(X[r], y[r]).coef_ for r in range(100)])
    np.testing.assert_equal(fits.predict(X), y)


def test_a_subclass_may_have_a_seed_of_its_own():
    class Seeded(sl.Ridge):
        def __init__(self, random_state=None):
            super().__init__()
            self.random_state = random_state

    oracle = sl.Oracle(lambda X: X[:, 0], noise=1)
    assert sl.bias_variance(Seeded(), oracle, 8, 40, 0) == sl.bias_variance(
        sl.Ridge(), oracle, 8, 40, 0
    )


def test_a_generator_serves_every_round_from_its_start():
    oracle = sl.ClassificationOracle(lambda X: X[:, 0] > X[:, 1], inputs=sl.Uniform(2))
    model = sl.Perceptron("random", random_state=np.random.default_rng(1))
    ours, theirs = (sl.learning_curve(m, oracle, [12], 50, 0) for m in (model, alone(model)))
    np.testing.assert_equal(ours.e_out.values, theirs.e_out.values)
