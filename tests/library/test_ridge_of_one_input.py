"""The methods that polynomial ridge has for a single input, against exact fractions."""

import numpy as np
import pytest
from exact import exact_polynomial
from numpy.testing import assert_allclose

import sl_core as sl
from sl_core.solvers import polynomial_problem, polynomial_ridge

pytestmark = pytest.mark.usefixtures("either_path")


@pytest.mark.parametrize(
    ("low", "high", "degree", "N", "alpha"),
    [(0, 10, 15, 10, 1e-3), (0, 10, 30, 40, 1), (0, 100, 20, 30, 1), (-100, 100, 24, 200, 1e-6)],
)
def test_high_powers_of_one_input_need_only_floats(monkeypatch, low, high, degree, N, alpha):
    monkeypatch.setattr(polynomial_ridge, "_by_moving", None)
    rng = np.random.default_rng(0)
    X, y = rng.uniform(low, high, (20, N + 9, 1)), rng.normal(size=(20, N))
    X = np.rint(X * 64) / 64
    _, w, expected = exact_polynomial(X[0, :N], y[0], degree, alpha, X[0])
    model = sl.PolynomialRegression(degree, alpha)
    assert_allclose(model._fit_many(X[:, :N], y).predict(X)[0], expected, rtol=1e-11, atol=1e-11)
    assert_allclose(model.fit(X[0, :N], y[0]).coef_, w, rtol=0, atol=1e-11 * abs(w).max())


@pytest.mark.parametrize(("high", "degree", "N"), [(10, 30, 6), (100, 15, 11), (10, 24, 7)])
def test_few_examples_for_a_high_degree(high, degree, N):
    """Newton's basis converges on these, but keeps too few digits of the weights."""
    rng = np.random.default_rng(0)
    X, y = rng.integers(1, 8 * high, (N + 5, 1)) / 8, rng.normal(size=N)
    _, w, expected = exact_polynomial(X[:N], y, degree, 1, X)
    model = sl.PolynomialRegression(degree, alpha=1).fit(X[:N], y)
    assert_allclose(model.predict(X), expected, rtol=1e-9, atol=1e-9)
    assert_allclose(model.coef_, w, rtol=0, atol=1e-9 * abs(w).max())


def test_the_weights_for_tight_clusters():
    rng = np.random.default_rng(0)
    X = 46 * rng.integers(1, 5, (200, 1)) + rng.integers(1024, size=(200, 1)) / 2**16
    y = rng.normal(size=200)
    _, w, _ = exact_polynomial(X, y, 14, 1e4, X[:1])
    model = sl.PolynomialRegression(14, alpha=1e4).fit(X, y)
    assert_allclose(model.coef_, w, rtol=0, atol=1e-7 * abs(w).max())


@pytest.mark.parametrize("step", [2.0**-20, 2.0**-26])
def test_predictions_between_tight_clusters(step):
    n, queries = np.arange(60), np.array([[75.0], [125]])
    X = (50 * (n % 4 + 1) + step * n)[:, None]
    y = np.sin(X[:, 0] / 50)
    predictions = sl.PolynomialRegression(16, alpha=1).fit(X, y).predict(queries)
    assert_allclose(predictions, exact_polynomial(X, y, 16, 1, queries)[2], rtol=1e-10)


@pytest.mark.parametrize(("size", "alpha"), [(1e-300, 1e-300), (1e290, 1e-8)])
def test_a_penalty_with_extreme_targets(size, alpha):
    X, y = np.arange(8.0)[:, None], np.arange(8.0) % 3
    predictions = sl.PolynomialRegression(13, alpha).fit(X, size * y).predict(X + 0.5)
    assert_allclose(predictions / size, exact_polynomial(X, y, 13, alpha, X + 0.5)[2], rtol=1e-7)


@pytest.mark.parametrize(
    ("width", "degree", "alpha"), [(1e-9, 8, 1e-11), (1e-7, 12, 1e-20), (1e-13, 6, 1e-10)]
)
def test_a_tiny_penalty_between_clusters_near_zero(width, degree, alpha):
    rng, queries = np.random.default_rng(0), np.array([[-0.4], [0.1], [0.6]])
    X = (np.arange(300) % 4 / 2 - 0.7 + width * rng.random(300))[:, None]
    y = rng.normal(size=300)
    *_, expected = exact_polynomial(X, y, degree, alpha, queries)
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    assert_allclose(model.predict(queries), expected, rtol=1e-9)


def test_even_the_smallest_weights_keep_their_digits():
    X, y = np.array([[1990], [2005], [2020]]), np.array([1.0, 3, 2])
    _, w, _ = exact_polynomial(X, y, 12, 1, X)
    assert_allclose(sl.PolynomialRegression(12, alpha=1).fit(X, y).coef_, w, rtol=1e-10)


@pytest.mark.parametrize(("unit", "degree", "alpha"), [(1e-9, 7, 1e-100), (1e-12, 5, 1e-100)])
def test_a_tiny_penalty_on_tiny_inputs(unit, degree, alpha):
    X, y = unit * np.arange(1.0, 5)[:, None], np.arange(1.0, 5) ** 2
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    assert_allclose(model.predict(1.1 * X), exact_polynomial(X, y, degree, alpha, 1.1 * X)[2])


@pytest.mark.parametrize(
    ("low", "high", "degree", "N", "alpha"),
    [
        (0, 100, 20, 12, 1),
        (1990, 2020, 20, 30, 1),
        (-2020, -1990, 14, 9, 1e-6),
        (0, 1, 20, 30, 1e-24),
    ],
)
def test_experiments_at_a_high_degree_need_only_floats(monkeypatch, low, high, degree, N, alpha):
    monkeypatch.setattr(polynomial_problem.Problem, "more_digits", None)
    rng = np.random.default_rng(0)
    X, y = np.rint(rng.uniform(low, high, (20, N + 9, 1)) * 64) / 64, rng.normal(size=(20, N))
    *_, expected = exact_polynomial(X[0, :N], y[0], degree, alpha, X[0])
    fits = sl.PolynomialRegression(degree, alpha)._fit_many(X[:, :N], y)
    assert_allclose(fits.predict(X)[0], expected, rtol=1e-11, atol=1e-11)


def test_rounds_of_a_narrow_range_are_right_over_the_range_of_the_others():
    rng, queries = np.random.default_rng(0), np.array([[-100.0], [0.125], [100]])
    X, y = rng.integers(1, 200, (4, 30, 1)) / 1024, rng.normal(size=(4, 30))
    X[0] = rng.uniform(-100, 100, (30, 1))
    fits = sl.PolynomialRegression(16, alpha=1e-8)._fit_many(X, y)
    *_, expected = exact_polynomial(X[1], y[1], 16, 1e-8, queries)
    assert_allclose(fits.predict(queries)[1], expected, rtol=1e-8)


def test_rounds_that_would_overflow_only_in_each_others_range():
    rng, model = np.random.default_rng(0), sl.PolynomialRegression(60, alpha=1)
    X = 89_000 * rng.uniform(0.99, 1, (2, 65, 1)) * np.array([1, -1])[:, None, None]
    y = rng.normal(size=(2, 65))
    expected = model.fit(X[0], y[0]).predict(X[0])
    assert_allclose(model._fit_many(X, y).predict(X)[0], expected, atol=1e-9)
