"""Polynomial regression at any scale and offset, against exact fractions."""

import decimal
import pickle

import numpy as np
import pytest
from exact import exact_polynomial, exact_ridge, fractions
from numpy.testing import assert_allclose
from sklearn import preprocessing

import sl_core as sl

pytestmark = pytest.mark.usefixtures("either_path")


def test_the_number_puzzle():
    for answer in (8, -4, 100):
        model = sl.PolynomialRegression(4).fit([[1], [2], [3], [5], [4]], [2, 4, 6, 10, answer])
        c = (8 - answer) / 6
        assert_allclose(model.coef_, [2 - 61 * c, 41 * c, -11 * c, c], atol=1e-10)


def test_polynomials_far_from_zero():
    model = sl.PolynomialRegression(4).fit([[100], [200], [300], [400], [500]], [0, 1, 0, 1, 0])
    assert_allclose(model.predict([[200], [250]]), [1, 5 / 16], rtol=1e-13)
    years = np.arange(1990, 2021)[:, None]
    y = (years[:, 0] - 2003) ** 3 - years[:, 0]
    assert_allclose(sl.PolynomialRegression(3).fit(years, y).predict(years), y, atol=1e-10)
    powers = years ** np.arange(1, 4)
    assert_allclose(sl.LinearRegression().fit(powers, y).predict(powers), y, atol=1e-6)


@pytest.mark.parametrize("degree", [9, 12, 20])
@pytest.mark.parametrize("start", [0, 1990, 1.7e9])
def test_a_high_degree_interpolates_at_any_offset(degree, start):
    X, y = start + np.arange(10.0)[:, None], np.random.default_rng(0).normal(size=10)
    assert_allclose(sl.PolynomialRegression(degree).fit(X, y).predict(X), y, atol=1e-5)


@pytest.mark.parametrize("scale", [1e-150, 1e150])
@pytest.mark.parametrize("degree", [3, 6])
def test_polynomials_at_extreme_scales(scale, degree):
    X, y = np.array([[1], [2], [3], [5]]) * scale, [1, -1, 4, 2]
    assert_allclose(sl.PolynomialRegression(degree).fit(X, y).predict(X), y)


@pytest.mark.parametrize("alpha", [0, 1e-3, 10])
@pytest.mark.parametrize(("N", "d", "degree"), [(9, 1, 4), (3, 1, 6), (14, 2, 3), (4, 2, 2)])
def test_polynomial_weights_are_those_of_the_plain_powers(N, d, degree, alpha):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 200, (N, d)) / 32, rng.normal(size=N)
    Z = preprocessing.PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    b, w = exact_ridge(Z, y, alpha)
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    assert_allclose([model.intercept_, *model.coef_], [float(b), *w.astype(float)], rtol=1e-8)


@pytest.mark.parametrize("degree", [21, 30, 40, 60])
def test_a_high_degree_without_a_penalty(degree):
    rng = np.random.default_rng(0)
    X, y = rng.uniform(0, 10, (2, 500, 1)), rng.normal(size=(2, 500))
    expected = [np.polynomial.Chebyshev.fit(X[r, :, 0], y[r], degree)(X[r, :, 0]) for r in (0, 1)]
    model = sl.PolynomialRegression(degree)
    assert_allclose(model._fit_many(X, y).predict(X), expected, atol=1e-9)
    model = pickle.loads(pickle.dumps(model.fit(X[0], y[0])))
    assert_allclose(model.predict(X[0]), expected[0], atol=1e-11)


@pytest.mark.parametrize("d", [1, 2])
def test_the_weights_at_a_high_degree(d):
    X = np.random.default_rng(0).uniform(-1, 1, (1500, d))
    Z = sl.PolynomialFeatures(21).fit_transform(X)
    w = np.sin(np.arange(1, Z.shape[1] + 1))
    model = sl.PolynomialRegression(21).fit(X, Z @ w)
    assert_allclose([model.intercept_, *model.coef_], w, atol=1e-6)


def test_ties_at_a_high_degree_have_the_least_norm():
    x = np.arange(30) % 4 / 4
    X, y, queries = x[:, None], np.sin(np.arange(30)), np.array([[0.1], [0.9]])
    expected = exact_polynomial(X, y, 21, 2.0**-80, queries)[2]
    assert_allclose(sl.PolynomialRegression(21).fit(X, y).predict(queries), expected, rtol=1e-10)


@pytest.mark.parametrize("degree", [12, 16, 22])
def test_the_least_norm_does_not_cost_the_mean_of_a_repeated_input(degree):
    cars, rng = sl.datasets.auto_mpg(), np.random.default_rng(0)
    for rows in rng.integers(392, size=(30, 15)):
        X, y = cars.matrix("year")[rows], cars["mpg"][rows]
        means = [y[X[:, 0] == year].mean() for year in X[:, 0]]
        assert_allclose(sl.PolynomialRegression(degree).fit(X, y).predict(X), means, atol=1e-5)


def test_a_polynomial_through_points_of_very_different_sizes():
    X, y = 10.0 ** np.arange(5)[:, None], [1, -1, 2, 0, 3]
    assert_allclose(sl.PolynomialRegression(4).fit(X, y).predict(X), y, atol=1e-6)


def test_degree_zero_is_the_mean():
    model = sl.PolynomialRegression(0).fit([[1], [2], [3]], [1, 2, 6])
    assert_allclose([model.intercept_, *model.coef_, *model.predict([[9]])], [3, 3])


def test_the_weights_are_those_of_the_latest_fit():
    model = sl.PolynomialRegression(2)
    with pytest.raises(sl.NotFittedError):
        _ = model.coef_
    assert_allclose(model.fit([[0], [1], [2]], [0, 1, 4]).coef_, [0, 1], atol=1e-14)
    assert_allclose(model.fit([[0], [1], [2]], [0, 3, 6]).coef_, [3, 0], atol=1e-14)


@pytest.mark.filterwarnings("error")
def test_a_prediction_whose_powers_overflow_is_refused():
    model = sl.PolynomialRegression(3).fit([[-2], [-1], [1], [2]], [-8, -1, 1, 8])
    assert_allclose(model.predict([[1e30]]), [1e90])
    with pytest.raises(ValueError, match="power 3 is too large"):
        model.predict([[0], [1e200]])
    flat = sl.PolynomialRegression(2, alpha=1e300).fit([[0], [1], [2]], [0, 1e-30, 3e-30])
    with pytest.raises(ValueError, match="power 2 is too large"):
        flat.predict([[1e200]])  # its weights have underflowed to 0


@pytest.mark.parametrize("degree", [2, 3])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (8, 2.0**20), (0, 2.0**-30), (2000, 1)])
def test_a_dummy_variable_gives_the_exact_fit_of_least_norm(degree, offset, unit):
    rng = np.random.default_rng(0)
    X = np.column_stack([unit * (offset + rng.integers(-9, 10, 30)), rng.integers(2, size=30)])
    y, Z = rng.normal(size=30), sl.PolynomialFeatures(degree).fit_transform(X)[:, 1:]
    b, w = exact_ridge(Z, y, 0)
    model = sl.PolynomialRegression(degree).fit(X, y)
    assert_allclose(model.predict(X), (b + fractions(Z) @ w).astype(float), atol=1e-7)
    if offset < 100:
        assert_allclose(model.coef_, w.astype(float), rtol=1e-9)


def test_the_least_norm_does_not_cost_the_fit_beside_a_dummy_variable():
    rng = np.random.default_rng(38)
    X = np.column_stack([np.round(rng.uniform(-1, 1, 10) * 1e3), rng.choice((-1, 1), 10)])
    y = rng.normal(size=10)
    assert_allclose(sl.PolynomialRegression(12).fit(X, y).predict(X), y, atol=1e-7)


@pytest.mark.parametrize("degree", [14, 20])
def test_a_high_degree_on_a_skewed_column(degree):
    X = np.random.default_rng(0).lognormal(3, 1.5, (200, 1)).round()
    y = np.sin(np.arange(200))
    _, w, expected = exact_polynomial(X, y, degree, 2.0**-80, X)
    model = sl.PolynomialRegression(degree).fit(X, y)
    assert_allclose(model.predict(X), expected, rtol=0, atol=1e-12)
    assert_allclose(model.coef_, w, rtol=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
@pytest.mark.parametrize(("low", "high"), [(-1, 1), (0, 10), (1.7e9, 1.8e9)])
@pytest.mark.parametrize("degree", [29, 30, 45, 200])
def test_a_polynomial_passes_through_thirty_random_points(degree, low, high, size):
    rng = np.random.default_rng(0)
    X, y = rng.uniform(low, high, (5, 30, 1)), rng.normal(size=(5, 30))
    fits = sl.PolynomialRegression(degree)._fit_many(X, size * y)
    assert_allclose(fits.predict(X) / size, y, rtol=0, atol=1e-7 * np.ptp(y))


def in_decimals(x, y, degree, queries):
    """Return the values of the polynomial of least norm through the points: w = Zᵀa, Σa = 0."""
    with decimal.localcontext(prec=400):
        Z, Q = (
            np.vectorize(decimal.Decimal)(v)[:, None] ** np.arange(1, degree + 1)
            for v in (x, queries)
        )
        D = Z[1:] - Z[0]
        A = np.column_stack([D @ D.T, np.vectorize(decimal.Decimal)(y[1:] - y[0])])
        for k in range(len(A)):
            pivot = A[k] / A[k, k]
            A -= np.outer(A[:, k], pivot)
            A[k] = pivot
        return y[0] + ((Q - Z[0]) @ (A[:, -1] @ D)).astype(float)


@pytest.mark.parametrize(
    ("low", "high", "degree", "moved"),
    [(-1, 1, 30, False), (-1, 1, 60, False), (0, 10, 33, False), (1990, 2020, 60, True)],
)
def test_the_least_norm_through_thirty_random_points(low, high, degree, moved):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(low, high, 50), rng.normal(size=30)
    u = (x - (x[:30].min() + x[:30].max()) / 2) / (np.ptp(x[:30]) / 2) if moved else x
    predictions = sl.PolynomialRegression(degree).fit(x[:30, None], y).predict(x[30:, None])
    assert_allclose(predictions, in_decimals(u[:30], y, degree, u[30:]), rtol=1e-7)


@pytest.mark.parametrize(("d", "degree", "alpha"), [(1, 15, 0), (1, 15, 1), (2, 21, 0)])
@pytest.mark.filterwarnings("error")
def test_a_high_degree_refuses_a_prediction_that_overflows(d, degree, alpha):
    rng = np.random.default_rng(0)
    model = sl.PolynomialRegression(degree, alpha).fit(rng.uniform(0, 9, (300, d)), rng.random(300))
    with pytest.raises(ValueError, match="too large for a float"):
        model.predict([[1e100] * d])


@pytest.mark.parametrize("alpha", [0, 1])
def test_rounds_that_need_different_methods_keep_their_order(alpha):
    rng = np.random.default_rng(0)
    X, y = rng.uniform(0, 100, (6, 30, 1)), rng.normal(size=(6, 30))
    X[1], X[4] = X[1, np.arange(30) % 3], X[4, np.arange(30) % 7]
    model, queries = sl.PolynomialRegression(20, alpha), np.array([[30.0], [60.0]])
    fits = model._fit_many(X, y).take(slice(1, 5))
    for r, own, shared in zip(
        range(1, 5), fits.predict(X[1:5]), fits.predict(queries), strict=True
    ):
        model.fit(X[r], y[r])
        assert_allclose(own, model.predict(X[r]), atol=1e-9)
        assert_allclose(shared, model.predict(queries), rtol=1e-8)


@pytest.mark.parametrize("degree", [13, 15])
@pytest.mark.parametrize("x", [np.r_[1.0:30, 300], 2.0 ** np.arange(16)])
def test_a_line_stays_straight_across_wide_gaps(x, degree):
    model = sl.PolynomialRegression(degree).fit(x[:, None], 2 * x + 1)
    assert_allclose(model.predict([[200], [24000]]), [401, 48001], rtol=1e-12)


@pytest.mark.parametrize("degree", [12, 13, 20])
def test_inputs_that_differ_only_by_rounding_are_repeats(degree):
    x, y = np.r_[np.arange(10) * 0.1, np.arange(10) / 10], np.sin(np.arange(20))
    model, between = sl.PolynomialRegression(degree), [[0.05], [0.85]]
    expected = model.fit(x.round(1)[:, None], y).predict(between)
    assert_allclose(model.fit(x[:, None], y).predict(between), expected, rtol=1e-6)


@pytest.mark.parametrize("e", [-100, 700])
def test_a_change_of_unit_only_rescales_the_weights_of_a_high_degree(e):
    X = np.linspace(0, 1, 30)[:, None]
    model, y = sl.PolynomialRegression(13), np.sin(6 * X[:, 0])
    with np.errstate(over="ignore"):
        expected = np.ldexp(model.fit(X, y).coef_, -e * np.arange(1, 14))
    assert_allclose(model.fit(np.ldexp(X, e), y).coef_, expected, rtol=1e-12)


@pytest.mark.parametrize(("N", "degree", "width"), [(12, 12, 1e-6), (40, 9, 1e-7), (8, 12, 1e-8)])
def test_tight_clusters_at_a_modest_degree(N, degree, width):
    rng = np.random.default_rng(0)
    X, y = (np.arange(N) % 4 * 25 + width * rng.random(N))[:, None], rng.normal(size=N)
    *_, expected = exact_polynomial(X, y, degree, 0, X)
    assert_allclose(sl.PolynomialRegression(degree).fit(X, y).predict(X), expected, atol=1e-10)


def test_a_small_term_that_is_more_than_rounding_is_kept():
    X = np.array([[0], [1e-4], [2e-4], [3e-4], [1], [2]])
    y, queries = np.sin(X[:, 0]), np.array([[1.5]])
    *_, expected = exact_polynomial(X, y, 5, 0, queries)
    assert_allclose(sl.PolynomialRegression(5).fit(X, y).predict(queries), expected, atol=1e-4)


@pytest.mark.parametrize("far", [1e8, 1e12])
def test_a_quadratic_keeps_its_digits_beside_a_far_value(far):
    X = np.append(np.linspace(0, 1, 30), far)[:, None]
    y = np.sin(3 * X[:, 0])
    *_, expected = exact_polynomial(X, y, 2, 0, X)
    assert_allclose(sl.PolynomialRegression(2).fit(X, y).predict(X), expected, atol=1e-12)


def test_a_dummy_beside_standardised_columns_needs_only_one_fit(monkeypatch):
    monkeypatch.setattr("sl_core.solvers.polynomial_fit._best_fit", None)
    rng = np.random.default_rng(0)
    X, y = np.c_[rng.normal(size=(40, 2)), np.arange(40) % 2], rng.normal(size=40)
    _, w, _ = exact_polynomial(X, y, 2, 0, X)
    assert_allclose(sl.PolynomialRegression(2).fit(X, y).coef_, w, atol=1e-13)
