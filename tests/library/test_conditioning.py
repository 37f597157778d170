"""Dependent and ill-conditioned data: the fast paths keep the digits, or leave the work alone."""

import numpy as np
import pytest
from awkward_points import ill_conditioned
from exact import exact_ridge, fractions
from numpy.testing import assert_allclose

import sl_core as sl
from sl_core.solvers import least_squares, normal_equations, orthogonal
from sl_core.solvers.orthogonal import ScaledRows
from sl_core.solvers.split_products import split_product

seeds = pytest.mark.parametrize("seed", range(4))


def assert_exact(X, y, alpha, tolerance, intercept=True):
    """Compare the weights in the caller's units, and then by their parts in a prediction."""
    w = exact_ridge(X, y, alpha, intercept)[1].astype(float)
    error = abs(sl.Ridge(alpha, intercept).fit(X, y).coef_ - w)
    for unit in 1, np.ptp(X, axis=0):
        assert max(error * unit) <= tolerance * max(abs(w) * unit)


@seeds
@pytest.mark.parametrize("alpha", [0, 1e-9])
@pytest.mark.parametrize("intercept", [True, False])
def test_one_hot_columns_among_others_of_any_size(fast_paths_only, seed, alpha, intercept):
    rng = np.random.default_rng(seed)
    income, age = rng.integers(20_000, 90_000, 40), rng.integers(18, 70, 40)
    hot = [np.eye(3)[rng.permutation(40) % 3] for _ in range(2)]
    X = np.column_stack([*hot, income, age, 12 * income, np.zeros(40), age - hot[0][:, 0]])
    assert_exact(X, rng.normal(size=40), alpha, 1e-12, intercept)


def table_of_categories(seed):
    """A lone dummy, a set with an absent level, a far column, and a lopsided set."""
    rng = np.random.default_rng(seed)
    dummy, years = rng.integers(2, size=40), rng.integers(1990, 2020, 40)
    first, second = np.eye(4)[rng.permutation(40) % 3], np.eye(3)[np.r_[[0] * 34, 1, 1, 1, 2, 2, 2]]
    return np.column_stack([dummy, first, years, second]), rng.normal(size=40)


@seeds
@pytest.mark.parametrize("kind", [np.float64, np.float32, np.int64])
def test_one_hot_columns_alone_need_no_search(monkeypatch, seed, kind):
    monkeypatch.setattr(least_squares, "LeastSquares", None)
    X, y = table_of_categories(seed)
    b, w = exact_ridge(X, y, 0)
    model, queries = sl.LinearRegression().fit(X.astype(kind), y), X + 1
    assert_allclose(model.coef_, w.astype(float), atol=1e-13)
    assert_allclose(model.predict(queries), float(b) + queries @ w.astype(float), atol=1e-11)


@seeds
@pytest.mark.parametrize(
    "change",
    [
        lambda X: np.column_stack([X, X[:, 0] + X[:, 1]]),  # a further dependence
        lambda X: np.column_stack([X[:, :2], np.roll(X[:, 2], 1), X[:, 3:]]),  # only counts add up
        lambda X: np.column_stack([X, np.arange(40) - 19.5]),  # a sum of 0, without zeros
        lambda X: np.column_stack([X[:, :6], 2 * X[:, 7], 1 - 2 * X[:, 7]]),  # not 0 or 1
    ],
)
def test_columns_that_only_look_one_hot(seed, change):
    X, y = table_of_categories(seed)
    assert_exact(change(X), y, 0, 1e-12)


@seeds
def test_a_tiny_copy_of_a_column_gets_a_tiny_weight(fast_paths_only, seed):
    a, b, y = np.random.default_rng(seed).integers(-99, 99, (3, 12))
    w = sl.LinearRegression().fit(np.column_stack([a * 2.0**-80, b, a]), y).coef_
    assert_allclose(w[0], w[2] * 2.0**-80, rtol=1e-12)


@seeds
@pytest.mark.parametrize("alpha", [0, 1e-12])
def test_columns_that_are_only_nearly_dependent_count_in_full(seed, alpha):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 4))
    X[:, 1], X[:, 3] = X[:, 0] + 1e-9 * X[:, 1], X[:, 2]
    assert_exact(X, rng.normal(size=12), alpha, 1e-5)


@seeds
@pytest.mark.parametrize("alpha", [0, 1e-9])
def test_repeated_rows_in_wide_data(fast_paths_only, seed, alpha):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (7, 10)).astype(float)
    X[1], X[5] = X[0], (X[2] + X[3]) / 2
    assert_exact(X, rng.normal(size=7), alpha, 1e-13)


@seeds
def test_a_constant_column_in_ill_conditioned_wide_data(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(6, 10)) * 1e-9, rng.normal(size=6)
    X[1], X[:, -1] = X[0], 2020.3
    model = sl.Ridge(1e-27).fit(X, y)
    assert model.coef_[-1] == 0
    assert_allclose(model.intercept_, float(exact_ridge(X, y, 1e-27)[0]), rtol=1e-11)


def test_split_products_of_many_columns_keep_their_digits():
    rng = np.random.default_rng(0)
    X, origin = rng.normal(size=(2, 100, 1100)) + 3, np.full((2, 1, 1100), 2.9)
    r = rng.normal(size=(2, 100, 1))
    X[:, -1], r[:, -1] = 2.9, 1
    X[:, -1:] -= r.mT @ (X - origin)  # so that the products nearly cancel
    found = split_product(X, origin, 0 * origin, np.linalg.norm(X - origin, axis=1), r)
    exact = fractions(r[1].T) @ (fractions(X[1, :, ::73]) - fractions([2.9]))
    assert_allclose(found[1, ::73].T, exact.astype(float), rtol=0, atol=1e-19)


def test_an_outlier_does_not_keep_far_columns_from_being_moved():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 9))
    X[:, 0] += 1e5
    X[:, 1] += X[:, 0]
    X[4, :2] *= 3.5
    assert_exact(X, rng.normal(size=1000), 0, 1e-14)


@pytest.mark.filterwarnings("error")
def test_an_infinity_beside_one_hot_columns_is_refused():
    X, y = table_of_categories(0)
    X[5, 5] = np.inf
    with pytest.raises(ValueError, match="inf"):
        sl.LinearRegression().fit(X, y)


@seeds
def test_a_tiny_column_can_tell_repeated_rows_apart(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (5, 7)) * np.array([1e-20, 1, 1, 1, 1, 1, 1])
    X[1, 1:] = X[0, 1:]
    assert_exact(X, rng.normal(size=5), 0, 1e-12)


@seeds
def test_large_dependent_columns_in_wide_data(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (6, 10)).astype(float)
    X[:, 2] = X[:, 0] + 3 * X[:, 1]
    X[:, :3] *= 2**15
    assert_exact(X, rng.normal(size=6), 0, 1e-12)


@seeds
def test_refinement_serves_wide_data_whose_large_columns_are_dependent(fast_paths_only, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (6, 10)).astype(float)
    X[:, 2] = X[:, 0] + 3 * X[:, 1]
    X[:, :3] *= 2**14
    assert_exact(X + 2**30, rng.normal(size=6), 0, 1e-13)


@seeds
@pytest.mark.parametrize("shape", [(14, 6), (6, 10)])
def test_refinement_serves_up_to_a_condition_number_of_100_000(fast_paths_only, seed, shape):
    assert_exact(*ill_conditioned(seed, *shape, 1e5), 0, 3e-11, intercept=False)


@seeds
def test_refinement_goes_on_for_as_long_as_it_must(fast_paths_only, seed):
    X, _ = ill_conditioned(seed, 14, 6, 7e5)
    assert_exact(X, X @ np.linalg.svd(X)[2][-1], 0, 1e-10, intercept=False)


def test_a_penalised_quartic_on_raw_data_needs_only_refinement(fast_paths_only):
    cars = sl.datasets.auto_mpg()
    X = cars.matrix("horsepower", "year", "origin")
    assert_exact(sl.PolynomialFeatures(4).fit_transform(X)[:, 1:], cars["mpg"], 1, 1e-11)


@seeds
@pytest.mark.parametrize("intercept", [True, False])
def test_refinement_mends_a_dependence_that_a_small_penalty_hides(fast_paths_only, seed, intercept):
    rng = np.random.default_rng(seed)
    X = rng.integers(-(2**40), 2**40, (30, 4)) / 2**40
    X[:, 2] = X[:, 0] + 3 * X[:, 1]
    X[:, 3] += 50 * intercept  # so that X is measured from a median
    assert_exact(X, rng.normal(size=30), 1e-8, 1e-13, intercept)


def test_a_hidden_dependence_among_many_rows(fast_paths_only, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30_000, 30)), rng.normal(size=30_000)
    X[:, 1] = -X[:, 0]
    monkeypatch.setattr(normal_equations, "dependences", lambda *_: None)
    w = sl.Ridge(1e-6).fit(X, y).coef_
    assert_allclose(w[0], -w[1], rtol=1e-11)


def test_a_hidden_dependence_beside_an_enormous_constant():
    X = np.random.default_rng(0).integers(-9, 9, (12, 3)).astype(float)
    X[:, 1], X[:, 2] = X[:, 0], 1e305
    assert_exact(X, np.arange(12.0), 1e-7, 1e-13)


@seeds
def test_a_small_penalty_does_not_hide_a_dependence_that_is_in_doubt(monkeypatch, seed):
    monkeypatch.setattr(normal_equations, "dependences", lambda *_: None)
    rng = np.random.default_rng(seed)
    X = rng.integers(-9, 9, (12, 3)).astype(float)
    X[:, 2] = X[:, 0] + 3 * X[:, 1]
    assert_exact(X, rng.normal(size=12), 1e-7, 1e-13)


def test_the_method_itself_skips_columns_of_zeros(monkeypatch):
    widths, factorise = [], orthogonal.factorise
    monkeypatch.setattr(normal_equations, "dependences", lambda *_: None)
    monkeypatch.setattr(
        orthogonal, "factorise", lambda T, *rest: widths.append(T.shape[2]) or factorise(T, *rest)
    )
    X = sl.PolynomialFeatures().fit_transform(np.eye(5)[np.arange(30) % 5])[:, 1:]
    assert_exact(X, np.random.default_rng(0).normal(size=30), 0, 1e-13)
    assert widths == [10]


@seeds
@pytest.mark.parametrize("alpha", [0.01, 1])
def test_wide_ridge_on_a_repeated_row_with_another_target(fast_paths_only, seed, alpha):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (6, 9)).astype(float)
    X[0] = X[1]
    assert_exact(X, rng.normal(size=6), alpha, 1e-13)


def test_a_small_penalty_does_not_hide_a_dependence_in_a_batch():
    rng = np.random.default_rng(0)
    X, y = rng.integers(-9, 9, (4, 12, 3)).astype(float), rng.normal(size=(4, 12))
    X[..., 2] = X[..., 0] + 3 * X[..., 1]
    predictions = sl.Ridge(1e-7, False)._fit_many(X, y).predict(np.array([[1.0, 3, -1]]))
    assert_allclose(predictions, 0, atol=1e-13)


@seeds
def test_independent_columns_need_only_back_substitution(monkeypatch, seed):
    monkeypatch.setattr(orthogonal, "factorise", None)
    assert_exact(*ill_conditioned(seed, 14, 6, 1e9), 0, 1e-6)


@pytest.mark.parametrize("shape", [(400, 200), (180, 300)])
@pytest.mark.parametrize("alpha", [0, 0.5])
def test_the_method_itself_on_many_columns(shape, alpha):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shape[0], 150)) @ rng.normal(size=(150, shape[1]))
    y, origin = rng.normal(size=shape[0]), np.zeros((1, 1, shape[1]))
    (w,), _, rank = orthogonal.orthogonal_fit(X[None], y[None], alpha, False, origin)
    U, s, Vt = np.linalg.svd(X)
    assert rank == 150
    assert_allclose(w, (s / (s**2 + alpha))[:150] * (y @ U[:, :150]) @ Vt[:150], atol=1e-13)


@seeds
def test_the_method_itself_on_common_and_rare_categories(monkeypatch, seed):
    """What is left of the rarest column carries the rounding errors of all the others."""
    monkeypatch.setattr(normal_equations, "dependences", lambda *_: None)
    rng = np.random.default_rng(seed)
    X = np.hstack([np.eye(60)[np.minimum(rng.zipf(1.5, 2000), 60) - 1] for _ in range(2)])
    y = rng.normal(size=2000)
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-10)[0]
    assert_allclose(sl.LinearRegression().fit(X, y).coef_, w, atol=1e-11)
    assert_allclose(*sl.RidgeCV([0, 1e-10]).fit(X, y).loo_errors_, rtol=1e-8)


@pytest.mark.parametrize(("N", "levels"), [(10_000, 30), (20_000, 8)])
@seeds
def test_the_method_itself_on_many_equal_numbers(monkeypatch, seed, N, levels):
    """Their rounding errors pile up, where those of unequal numbers mostly cancel."""
    monkeypatch.setattr(normal_equations, "dependences", lambda *_: None)
    rng = np.random.default_rng(seed)
    grade, steps = np.minimum(rng.zipf(2, (N, 1)), levels) - 1, np.arange(levels)
    X, y = np.hstack([grade == steps, grade >= steps, grade]), rng.normal(size=N)
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-10)[0]
    assert_allclose(sl.LinearRegression().fit(X, y).coef_, w, atol=1e-11)


def test_rows_that_stay_ill_conditioned_when_scaled():
    R, w = 2 * np.eye(30) - np.triu(np.ones((30, 30))), np.arange(1.0, 31)
    assert_allclose(ScaledRows(R[None].copy()).solve((R @ w)[None, :, None], 0)[0], w, atol=1e-4)


def lopsided_table(seed):
    """Timestamps and prices among small counts, with fewer rows than columns."""
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(8, 14)).astype(float)
    X[:, 3], X[:, 9] = 1.7e12 + rng.integers(10**11, size=8), rng.integers(10**8, size=8)
    return X, rng.normal(size=8)


@seeds
@pytest.mark.parametrize("alpha", [0, 1, 1e4])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_few_huge_columns_in_wide_data(fast_paths_only, seed, alpha, intercept):
    assert_exact(*lopsided_table(seed), alpha, 2e-14, intercept)


@seeds
@pytest.mark.parametrize("alpha", [0, 1])
def test_huge_columns_that_are_dependent_in_wide_data(seed, alpha):
    X, y = lopsided_table(seed)
    X[:, 0] = 2 * X[:, 3]
    assert_exact(X, y, alpha, 1e-12)


@seeds
def test_huge_columns_beside_ill_conditioned_ones(fast_paths_only, seed):
    (huge, _), (X, y) = lopsided_table(seed), ill_conditioned(seed, 8, 14, 100)
    assert_exact(np.hstack([huge[:, [3, 9]], X]), y, 0, 1e-14)


@seeds
def test_huge_columns_that_are_nearly_equal_in_wide_data(fast_paths_only, seed):
    X, y = lopsided_table(seed)
    X[:, 0] = X[:, 3] + 30 * X[:, 9]
    X[:, 9] = 1
    assert_exact(X, y, 1, 1e-13)


def test_huge_columns_that_span_repeated_rows():
    rng = np.random.default_rng(22)
    X = rng.normal(size=(3, 12)) * np.r_[1e15, 1e15, np.ones(10)]
    assert_exact(X.repeat(2, axis=0), rng.normal(size=6), 100, 1e-12)
