"""Taking a panel of columns at a time keeps what plain Gram–Schmidt promises."""

import numpy as np
import pytest
from exact import exact_leave_one_out, exact_ridge
from numpy.testing import assert_allclose

import sl_core as sl
from sl_core.solvers import least_squares, panels
from sl_core.solvers.gram_schmidt import gram_schmidt

seeds = pytest.mark.parametrize("seed", range(4))
shapes = pytest.mark.parametrize("shape", [(12, 16), (15, 12)], ids=["wide", "tall"])


@pytest.fixture(params=[(48, 128), (5, 7)], ids=["one panel", "many panels"], autouse=True)
def panel_size(request, monkeypatch):
    monkeypatch.setattr(panels, "PANEL", request.param[0])
    monkeypatch.setattr(panels, "CANDIDATES", request.param[1])


def dependent_table(seed, N, d, bits):
    """Whole numbers in units up to 2 ** bits. The largest columns are sums of one another."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-50, 50, (N, d)).astype(float)
    X[:, 0], X[:, 3], X[:, 5] = X[:, 1] + X[:, 2], X[:, 2] - 3 * X[:, 4], 7
    return X * 2.0 ** np.sort(rng.integers(0, bits, d))[::-1], rng.normal(size=N)


def factors(method, X):
    with np.errstate(all="ignore"):
        return [M[0] for M in method(X[None], np.zeros_like(X[None, :1]), len(X), False)]


@seeds
@shapes
@pytest.mark.parametrize("bits", [25, 70])
@pytest.mark.parametrize("alpha", [2.0**-60, 1])
def test_noise_in_a_large_column_never_passes_for_a_small_one(seed, shape, bits, alpha):
    X, y = dependent_table(seed, *shape, bits)
    origin = np.zeros_like(X[None, :1])
    with np.errstate(all="ignore"):
        (w,), _, _ = least_squares.orthogonal_fit(X[None], y[None] - y.mean(), alpha, True, origin)
    exact = exact_ridge(X, y, alpha)[1].astype(float)
    for unit in 1, np.ptp(X, axis=0):
        assert max(abs(w - exact) * unit) <= 1e-12 * max(abs(exact) * unit)


@seeds
@pytest.mark.parametrize("shape", [(60, 150), (90, 70)])
def test_the_factors_of_raw_powers(seed, shape):
    x = np.random.default_rng(seed).integers(0, 20, (shape[0], 5)) + np.array([0, 0, 5, 30, 100])
    X = sl.PolynomialFeatures(5).fit_transform(x)[:, : shape[1]]
    (Q, R, blur), (_, plain_R, plain_blur) = factors(panels.factorise, X), factors(gram_schmidt, X)
    assert len(R) == len(plain_R)
    assert_allclose(Q.T @ Q, np.eye(len(R)), atol=3e-15)
    assert (np.linalg.norm(Q @ R - X, axis=0) < 1e-12 * np.linalg.norm(X, axis=0)).all()
    assert np.linalg.cond(R / np.linalg.norm(R, axis=1, keepdims=True)) < 100
    assert 0.1 < np.linalg.norm(blur) / np.linalg.norm(plain_blur) < 10


def test_a_column_that_is_not_a_candidate_can_cut_a_plan_short():
    """The candidates are nearly equal, so the first of them leaves little of the others."""
    rng = np.random.default_rng(0)
    alike = 10 * rng.normal(size=(20, 1)) + 1e-4 * rng.normal(size=(20, 130))
    R = factors(panels.factorise, np.hstack([alike, rng.normal(size=(20, 3))]))[1]
    assert np.linalg.cond(R / np.linalg.norm(R, axis=1, keepdims=True)) < 100


@seeds
def test_columns_that_differ_by_little_more_than_their_rounding(seed):
    rng = np.random.default_rng(seed)
    differences = rng.normal(size=(30, 4)) @ rng.normal(size=(4, 14))
    Q, R, _ = factors(panels.factorise, rng.normal(size=(30, 1)) + 1e-12 * differences)
    assert len(R) == 5
    assert_allclose(Q.T @ Q, np.eye(5), atol=1e-15)


@seeds
def test_a_small_column_inherits_the_rounding_of_those_that_make_it_up(seed):
    X = np.random.default_rng(seed).integers(-99, 99, (20, 13)).astype(float)
    X[:, 0] *= 1e7
    X[:, 1], X[:, 2] = X[:, 0] + X[:, 2], X[:, 2] / 1024
    assert len(factors(panels.factorise, X)[1]) == 12


def test_a_direction_inherits_the_rounding_of_earlier_panels():
    X = np.random.default_rng(0).normal(size=(20, 12))
    X[:, 1] = X[:, 0] + 1e-9 * X[:, 1]
    assert_allclose(factors(panels.factorise, X)[2][-1], factors(gram_schmidt, X)[2][-1], rtol=0.01)


def test_a_column_that_the_last_panel_makes_up_has_no_later_parts():
    X = np.random.default_rng(0).integers(-99, 99, (12, 16)).astype(float)
    X[:, 0], X[:, 1] = 5e3 * X[:, 0], 3e3 * X[:, 0]
    assert np.count_nonzero(factors(panels.factorise, X)[1][:, :2]) == 2


@pytest.mark.parametrize("seed", range(2))
@shapes
def test_leave_one_out_shares_its_factors_with_the_fit(monkeypatch, seed, shape):
    monkeypatch.setattr(least_squares, "orthogonal_fit", None)
    X, y = dependent_table(seed, *shape, 70)
    X[:, -1] += 1e6
    model, (b, w) = sl.RidgeCV([1]).fit(X, y), exact_ridge(X, y, 1)
    assert_allclose(model.loo_errors_, exact_leave_one_out(X, y, 1), rtol=1e-9)
    assert_allclose(model.coef_, w.astype(float), atol=1e-12 * float(max(abs(w))))
    assert_allclose(model.intercept_, float(b), rtol=1e-9)


@pytest.mark.parametrize("d", [3, 14])
def test_leave_one_out_fits_columns_of_sizes_too_far_apart_to_compare(d):
    rng = np.random.default_rng(0)
    X, y, units = rng.normal(size=(30, d)), rng.normal(size=30), np.logspace(-170, 170, d)
    expected = sl.LinearRegression().fit(X, y).coef_ / units
    assert_allclose(sl.RidgeCV([0]).fit(X * units, y).coef_, expected, rtol=1e-11)


def test_columns_whose_sums_overflow():
    y = np.arange(60.0)
    assert sl.RidgeCV().fit(np.full((60, 12), 9e306), y).intercept_ == y.mean()
    with pytest.raises(ValueError, match="Rescale X"):
        sl.Ridge().fit(1e307 * np.random.default_rng(0).random((60, 12)), y)
