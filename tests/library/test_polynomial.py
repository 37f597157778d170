"""Polynomial regression at any scale and offset, against exact fractions."""

import numpy as np
import pytest
from exact import exact_ridge, fractions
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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [1e-6, 1, 1e9])
@pytest.mark.parametrize(
    ("starts", "degree"),
    [([1990], 10), ([-1.7e9], 2), ([1.7e9], 5), ([0, 1.7e9], 3), ([1990, 1e5], 3)],
)
def test_a_penalty_far_from_zero(starts, degree, alpha):
    rng = np.random.default_rng(0)
    X, y = starts + rng.integers(31, size=(20, len(starts))), rng.normal(size=20)
    powers = preprocessing.PolynomialFeatures(degree, include_bias=False).fit(X).powers_
    Z = (fractions(X.tolist())[:, None] ** powers.astype(object)).prod(axis=2)
    b, w = exact_ridge(Z, y, alpha)
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    assert_allclose(model.predict(X), (b + Z @ w).astype(float), atol=1e-12)
    assert_allclose(
        model._fit_many(np.stack([X, X]) * 1.0, np.stack([y, -y])).predict(X * 1.0)[1],
        -model.predict(X),
    )
    assert_allclose(model.coef_, w.astype(float), atol=1e-9 * float(abs(w).max()))
    assert_allclose(model.intercept_, float(b), rtol=1e-9)


@pytest.mark.parametrize("alpha", [1e-3, 1])
@pytest.mark.parametrize(
    ("degree", "codes", "tolerance"),
    [(3, np.eye(3), 1e-6), (4, [[0, 0], [0, 0], [0, 1]], 1e-7)],
    ids=["one-hot", "a column of zeros"],
)
def test_a_penalty_on_years_and_categories(degree, codes, tolerance, alpha):
    """The last query is of a category that the examples lack."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(1990, 2020, 30), np.tile(codes, (10, 1))])
    Q = np.vstack([X, X[-1]])
    Q[-1, -1], Q[-1, 1] = 0, degree - 3
    y, Z = rng.normal(size=30), sl.PolynomialFeatures(degree).fit_transform(Q)[:, 1:]
    b, w = exact_ridge(Z[:-1], y, alpha)
    model = sl.PolynomialRegression(degree, alpha).fit(X, y)
    expected = (b + fractions(Z.tolist()) @ w).astype(float)
    assert_allclose(model.predict(X), expected[:-1], rtol=0, atol=1e-10)
    assert_allclose(model.predict(Q)[-1], expected[-1], rtol=tolerance)
    assert_allclose(model.coef_, w.astype(float), rtol=0, atol=1e-9 * float(abs(w).max()))


def test_a_penalty_on_few_timestamps():
    X, y = 1.7e9 + np.arange(9.0)[:, None] % 3, np.random.default_rng(0).normal(size=9)
    _, w = exact_ridge(fractions(X.tolist()) ** np.arange(1, 6).astype(object), y, 1)
    coef = sl.PolynomialRegression(5, 1).fit(X, y).coef_
    assert_allclose(coef, w.astype(float), rtol=0, atol=1e-12 * float(abs(w).max()))


def test_a_penalty_on_timestamps_and_categories_still_fits_the_examples():
    rng = np.random.default_rng(0)
    X = np.column_stack([1.7e9 + rng.integers(10**6, size=30), np.eye(3)[np.arange(30) % 3]])
    y, powers = rng.normal(size=30), preprocessing.PolynomialFeatures(3).fit(X).powers_[1:]
    Z = (fractions(X.tolist())[:, None] ** powers.astype(object)).prod(axis=2)
    b, w = exact_ridge(Z, y, 1)
    predictions = sl.PolynomialRegression(3, 1).fit(X, y).predict(X)
    assert_allclose(predictions, (b + Z @ w).astype(float), rtol=0, atol=1e-5)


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
