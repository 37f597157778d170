"""Polynomials under a penalty, whose plain powers lose digits, against exact fractions."""

import pickle

import numpy as np
import pytest
from exact import exact_polynomial
from numpy.testing import assert_allclose

import sl_core as sl
from sl_core.solvers import (
    polynomial_decimals,
    polynomial_problem,
    polynomial_refinement,
    polynomial_ridge,
)

pytestmark = pytest.mark.usefixtures("either_path")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [1e-6, 1, 1e9])
@pytest.mark.parametrize(
    ("starts", "degree"),
    [([1990], 10), ([-1.7e9], 2), ([1.7e9], 5), ([0, 1.7e9], 3), ([1990, 1e5], 3)],
)
def test_a_penalty_far_from_zero(starts, degree, alpha):
    rng = np.random.default_rng(0)
    X, y = starts + rng.integers(31, size=(20, len(starts))), rng.normal(size=20)
    b, w, fitted = exact_polynomial(X, y, degree, alpha, X)
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    assert_allclose(model.predict(X), fitted, atol=1e-12)
    assert_allclose(
        model._fit_many(np.stack([X, X]) * 1.0, np.stack([y, -y])).predict(X * 1.0)[1],
        -model.predict(X),
    )
    assert_allclose(model.coef_, w, atol=1e-9 * abs(w).max())
    assert_allclose(model.intercept_, b, rtol=1e-9)


@pytest.mark.parametrize("alpha", [1e-3, 1])
@pytest.mark.parametrize("degree", [4, 6])
@pytest.mark.parametrize("members", [0, 1])
def test_a_penalty_on_years_and_a_rare_category(members, degree, alpha):
    X, y = (
        np.column_stack([1990 + np.arange(35), np.arange(35) < members]),
        np.sin(np.arange(35) / 7),
    )
    queries = np.array([*X, [2020, 1]])
    predictions = sl.PolynomialRegression(degree, alpha).fit(X, y).predict(queries)
    *_, expected = exact_polynomial(X, y, degree, alpha, queries)
    assert_allclose(predictions, expected, rtol=0, atol=1e-12)


@pytest.fixture(params=["any resort", "decimals on the spanning rows"])
def each_resort(request, monkeypatch):
    if request.param != "any resort":
        monkeypatch.setattr(polynomial_refinement, "LARGEST", 0)
        monkeypatch.setattr(polynomial_decimals, "FEW_ROWS", 0)


def beside(kind, x):
    """Return a table in which x has dependent columns beside it, and a query that breaks that."""
    n = np.arange(len(x))
    others, query = {
        "one-hot": ([n % 2, 1 - n % 2], [0, 0]),
        "a dummy": ([n % 2], [0.5]),
        "a constant": ([7 + 0 * n], [8]),
        "itself": ([x], [x[0]]),
        "three values": ([n % 3], [0.5]),
    }[kind]
    return np.column_stack([x, *others]) * 1.0, np.array([[x[5], *query]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["one-hot", "a dummy", "a constant", "itself", "three values"])
@pytest.mark.parametrize(
    ("start", "step", "degree", "alpha", "N", "error"),
    [
        (1990, 1, 3, 1, 30, 1e-8),
        (1990, 1, 4, 1e-3, 30, 1e-11),
        (1990, 1, 4, 1, 9, 1e-11),
        (1.7e9, 60, 2, 1e-6, 30, 1e-11),
        (-1.7e9, 60, 4, 1000, 30, 1e-11),
    ],
)
@pytest.mark.usefixtures("each_resort")
def test_a_penalty_on_far_and_dependent_columns(kind, start, step, degree, alpha, N, error):
    X, new = beside(kind, start + step * np.arange(N))
    y = np.sin(np.arange(N) / 5) + np.arange(N) % 2
    b, w, expected = exact_polynomial(X, y, degree, alpha, np.vstack([X, new]))
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    assert_allclose(model.predict(X), expected[:-1], rtol=0, atol=error)
    assert_allclose(model.predict(new), expected[-1:], rtol=error, atol=error)
    assert_allclose(model.coef_, w, rtol=0, atol=error * abs(w).max())
    assert_allclose(model.intercept_, b, rtol=error, atol=error)


def test_only_some_rounds_have_far_and_dependent_columns():
    rng = np.random.default_rng(0)
    X, new = beside("one-hot", 1.7e9 + np.arange(40))
    stack, y = np.stack([rng.normal(size=X.shape), X, X + rng.random(X.shape)]), rng.random((3, 40))
    model, queries = sl.PolynomialRegression(3, alpha=1), np.vstack([X, new])
    fits = model._fit_many(stack, y)
    for r in 1, 2:
        alone = model.fit(stack[r], y[r])
        assert_allclose(fits.predict(queries)[r], alone.predict(queries), rtol=1e-9)
        assert_allclose(fits.take([r]).predict(stack[[r]])[0], alone.predict(stack[r]), rtol=1e-9)


def hard_tables():
    n = np.arange(30)
    hours, celsius = 1.7e9 + 3600 * n, np.round(20 + 10 * np.sin(n * 1.7), 1)
    outlying = np.where(n == 0, 9999, n * 7 % 11 / 10)
    return {
        "few rows in each category": (np.column_stack([hours, np.eye(3)[n % 3]])[:9], 4),
        "dependent up to rounding": (np.column_stack([hours, celsius, celsius + 273.15]), 3),
        "start, duration and end": (np.column_stack([24 * hours, n % 3, 24 * hours + n % 3]), 2),
        "an outlier": (np.column_stack([1985 + n, n % 2, outlying]), 4),
    }


@pytest.mark.parametrize("name", hard_tables())
def test_a_penalty_on_hard_tables(each_resort, name):
    X, degree = hard_tables()[name]
    y, queries = np.sin(np.arange(len(X))), np.vstack([X, (X[1:4] + X[7]) / 2])
    *_, expected = exact_polynomial(X, y, degree, 1, queries)
    model = pickle.loads(pickle.dumps(sl.PolynomialRegression(degree, alpha=1).fit(X, y)))
    assert_allclose(model.predict(queries), expected, rtol=1e-8, atol=1e-8)


def test_an_error_that_two_float_fits_would_share(each_resort):
    X = np.array([[389, 1, 0], [3130, 0, 1], [2296, 0, 1], [668, 0, 1]]) + np.array([1.7e9, 0, 0])
    y, queries = np.array([1.0, -2, 0, 1]), np.array([[1.7e9 + 199, 0, 0]])
    *_, expected = exact_polynomial(X, y, 2, 1000, queries)
    model = sl.PolynomialRegression(2, alpha=1000).fit(X, y)
    assert_allclose(model.predict(queries), expected, rtol=1e-10)


@pytest.mark.parametrize(("start", "degree"), [(2000, 3), (1.7e9, 2), (1.7e9, 3)])
def test_a_few_rows_that_are_dependent_only_up_to_rounding(start, degree):
    rng = np.random.default_rng(0)
    x, y = start + rng.integers(0, 30, 12), rng.normal(size=12)
    X = np.column_stack([x, x / 10])
    _, w, expected = exact_polynomial(X, y, degree, 1e-5, X)
    model = sl.PolynomialRegression(degree, alpha=1e-5).fit(X, y)
    assert_allclose(model.predict(X), expected, atol=1e-10)
    assert_allclose(model.coef_, w, atol=1e-11 * abs(w).max())


@pytest.mark.parametrize(
    ("low", "high", "degree", "N"),
    [(0, 100, 12, 20), (0, 100, 20, 20), (1600, 5000, 16, 60), (-100, 100, 24, 600)],
)
def test_a_penalty_on_high_powers_of_large_numbers(low, high, degree, N):
    rng = np.random.default_rng(0)
    X, y = 1.0 * rng.integers(low, high, (N, 1)), rng.normal(size=N)
    model, queries = sl.PolynomialRegression(degree, alpha=1), X[:20]
    expected = exact_polynomial(X, y, degree, 1, queries)[2]
    assert_allclose(model.fit(X, y).predict(queries), expected, atol=1e-8)
    batch = model._fit_many(np.stack([X, X / high]), np.stack([y, y]))
    assert_allclose(batch.predict(queries)[0], expected, atol=1e-8)


@pytest.fixture
def as_if_several_inputs(monkeypatch):
    """Exact answers are cheapest for one input, which would otherwise have methods of its own."""
    monkeypatch.setattr(polynomial_ridge, "newton_applies", lambda X, degree: False)


@pytest.mark.usefixtures("as_if_several_inputs")
def test_decimals_take_few_of_many_rows_at_a_high_degree():
    """The penalty is nothing beside these powers, so a series of Chebyshev's has the same fit."""
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 1e7, 600), rng.normal(size=600)
    fitted = sl.PolynomialRegression(40, alpha=1e-9).fit(x[:, None], y).predict(x[:, None])
    assert_allclose(fitted, np.polynomial.Chebyshev.fit(x, y, 40)(x), atol=1e-9)


@pytest.mark.parametrize("several", [False, True])
def test_a_penalty_on_a_long_and_skewed_column(monkeypatch, request, several):
    if several:
        request.getfixturevalue("as_if_several_inputs")
    monkeypatch.setattr(polynomial_problem, "MAX_ROWS", 100)  # fewer than its distinct values
    X = np.random.default_rng(0).lognormal(3, 2, (600, 1)).round()
    y = np.sin(np.arange(600))
    fitted = sl.PolynomialRegression(16, alpha=1).fit(X, y).predict(X)
    assert_allclose(fitted, exact_polynomial(X, y, 16, 1, X)[2], atol=1e-10)


def test_enormous_powers_leave_decimals_fewer_rows():
    rng = np.random.default_rng(0)
    X, y = rng.uniform(0, 20, (400, 1)), rng.normal(size=400)
    with pytest.raises(ValueError, match="lower the degree"):
        sl.PolynomialRegression(200, alpha=1).fit(X, y)


@pytest.mark.usefixtures("as_if_several_inputs")
def test_too_many_terms_to_move_and_floats_that_disagree(monkeypatch):
    monkeypatch.setattr(polynomial_ridge, "MAX_MOVED", 0)
    rng = np.random.default_rng(0)
    X, y = 1.0 * rng.integers(0, 100, (30, 1)), rng.normal(size=30)
    fitted = sl.PolynomialRegression(18, alpha=1).fit(X, y).predict(X)
    assert_allclose(fitted, exact_polynomial(X, y, 18, 1, X)[2], atol=1e-10)


def test_a_refined_fit_predicts_where_plain_powers_would_overflow():
    (X, _), y = beside("one-hot", 2000 + np.arange(20.0)), np.sin(np.arange(20))
    model, queries = sl.PolynomialRegression(3, alpha=1).fit(X, y), 1e100 * X[:2]
    assert_allclose(model.predict(queries), exact_polynomial(X, y, 3, 1, queries)[2], rtol=1e-10)


def test_refinement_notices_when_its_own_rounding_matters():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        x, y = 1.7e9 + rng.uniform(0, 9999, 3), rng.normal(size=3)
        X, query = np.column_stack([x, x]), np.array([[x[0], 0]])
        model = sl.PolynomialRegression(2, alpha=1e-4).fit(X, y)
        assert_allclose(model.predict(query), exact_polynomial(X, y, 2, 1e-4, query)[2], rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "target", "degree"), [("penguins", "body_mass_g", 3), ("auto_mpg", "mpg", 5)]
)
def test_real_tables_need_no_decimals(monkeypatch, name, target, degree):
    table = getattr(sl.datasets, name)()
    X = table.matrix(*(column for column in table.names if column not in (target, "name")))
    X, queries, y = X[::4], X[1::8], 1.0 * table[target][::4]
    slow = polynomial_decimals.decimal_ridge(X, y, degree, 1, 500)
    monkeypatch.setattr(polynomial_problem, "decimal_ridge", None)
    model = sl.PolynomialRegression(degree, alpha=1).fit(X, y)
    assert_allclose(model.predict(queries), slow.predict(queries)[0], rtol=1e-10)
    assert_allclose(model.coef_, slow.coefficients[1:], atol=1e-12 * abs(model.coef_).max())


def test_past_the_limit_of_decimals_only_a_hopeless_fit_is_refused(monkeypatch):
    monkeypatch.setattr(polynomial_refinement, "LARGEST", 0)
    monkeypatch.setattr(polynomial_problem, "FEW_ROWS", 3)
    monkeypatch.setattr(polynomial_problem, "MAX_ROWS", 3)
    x, y = 1990 + np.arange(30), np.sin(np.arange(30) / 5)
    X, _ = beside("a dummy", x)
    model = sl.PolynomialRegression(4, alpha=1).fit(X, y)
    assert_allclose(model.predict(X), exact_polynomial(X, y, 4, 1, X)[2], atol=1e-10)
    with pytest.raises(ValueError, match="Column 2 of X is too far from 0"):
        model.fit(beside("one-hot", 1e9 + x)[0][:, ::-1], y)


@pytest.mark.filterwarnings("error")
def test_a_penalty_on_powers_that_nearly_overflow():
    X, y = [[1.1], [2.1], [3.1]], [1, 3, 2]
    assert_allclose(sl.PolynomialRegression(600, alpha=1e-12).fit(X, y).predict(X), y)


def test_too_many_terms_to_move(monkeypatch):
    monkeypatch.setattr(polynomial_ridge, "MAX_MOVED", 0)
    (X, _), y = beside("a dummy", 1.7e9 + np.arange(30)), np.sin(np.arange(30) / 5)
    fitted = sl.PolynomialRegression(4, alpha=1).fit(X, y).predict(X)
    assert_allclose(fitted, exact_polynomial(X, y, 4, 1, X)[2], atol=1e-10)
