"""Leave-one-out errors keep their digits on dependent, ill-conditioned and lopsided data."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest
from awkward_points import ill_conditioned
from exact import exact_leave_one_out, exact_ridge
from numpy.testing import assert_allclose

import sl_core as sl
from sl_core.solvers import least_squares, leave_one_out

seeds = pytest.mark.parametrize("seed", range(4))


@seeds
@pytest.mark.parametrize(("shape", "condition"), [((10, 5), 1e5), ((5, 8), 2e4)])
def test_leave_one_out_on_ill_conditioned_data(fast_paths_only, seed, shape, condition):
    X, y = ill_conditioned(seed, *shape, condition)
    X, alphas = X if len(X) > 5 else np.vstack([X, X.mean(axis=0) / 2]), [1e-9, 1e3, 1e-4, 1]
    y = np.resize(y, len(X))
    expected = [exact_leave_one_out(X, y, alpha) for alpha in alphas]
    assert_allclose(sl.RidgeCV(alphas).fit(X, y).loo_errors_, expected, rtol=1e-9)


@seeds
def test_leave_one_out_over_penalties_of_very_different_sizes(fast_paths_only, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(10, 4)) * [1, 1e-6, 1e3, 1e-3], rng.normal(size=10)
    alphas = [1e6, 1e-12, 1, 1e-6]
    expected = [exact_leave_one_out(X, y, alpha) for alpha in alphas]
    assert_allclose(sl.RidgeCV(alphas).fit(X, y).loo_errors_, expected, rtol=1e-9)


@seeds
def test_leave_one_out_on_wide_data_in_mixed_units(fast_paths_only, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(6, 9)) * [1e5, 500, 1, 1, 1, 1, 1, 1, 1], rng.normal(size=6)
    expected = [exact_leave_one_out(X, y, alpha) for alpha in (0.01, 100)]
    assert_allclose(sl.RidgeCV([0.01, 100]).fit(X, y).loo_errors_, expected, rtol=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_leave_one_out_on_wide_data_with_eigenvalues_of_every_size(seed):
    X, y = ill_conditioned(seed, 8, 8, 1e9)
    expected = exact_leave_one_out(X, y, 2e-12)
    assert_allclose(sl.RidgeCV([2e-12]).fit(X, y).loo_errors_, expected, rtol=1e-10)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("far", [60, 300])
def test_leave_one_out_of_a_nearly_exact_fit_with_a_far_row(seed, far):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (8, 3)).astype(float)
    X[5] *= far
    y = X @ [1, -2, 3] + rng.integers(-9, 9, 8) / 2**12
    assert_allclose(sl.RidgeCV([0]).fit(X, y).loo_errors_, exact_leave_one_out(X, y, 0), rtol=2e-7)


@pytest.mark.parametrize("seed", range(4))
def test_leave_one_out_of_a_nearly_exact_fit_with_a_very_far_row(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-99, 99, (12, 3)).astype(float)
    X[5] *= 100_000
    y = X @ [1, -2, 3] + rng.integers(-9, 9, 12) / 2**12
    assert_allclose(sl.RidgeCV([0]).fit(X, y).loo_errors_, exact_leave_one_out(X, y, 0), rtol=1e-7)


@pytest.mark.parametrize(("seed", "N", "degree"), [(7, 18, 20), (3, 20, 19)])
def test_leave_one_out_on_plain_powers_that_rounding_makes_dependent(seed, N, degree):
    rng = np.random.default_rng(seed)
    X, y = rng.uniform(1, 2, (N, 1)) ** np.arange(1, degree + 1), rng.normal(size=N)
    expected = exact_leave_one_out(X, y, 1)
    assert_allclose(sl.RidgeCV([1]).fit(X, y).loo_errors_, expected, rtol=1e-8)


def test_leave_one_out_on_narrow_bumps_refits_only_under_tiny_penalties(monkeypatch):
    """In many columns one value is millions of times the others."""
    rng, refits, refit = np.random.default_rng(0), [], leave_one_out._refitted
    x, alphas = rng.uniform(-1, 1, (10, 1)), [1e-5, 0, 1, 1e-14]
    X, y = np.exp(-np.minimum(((x - np.linspace(-1, 1, 12)) / 0.04) ** 2, 60)), np.sin(3 * x[:, 0])
    monkeypatch.setattr(leave_one_out, "_refitted", lambda *at: refits.append(at[2]) or refit(*at))
    expected = [exact_leave_one_out(X, y, alpha) for alpha in alphas]
    assert_allclose(sl.RidgeCV(alphas).fit(X, y).loo_errors_, expected, rtol=1e-9)
    problem = least_squares.LeastSquares(X[None], y[None])
    errors = leave_one_out._from_factors(problem, np.array(alphas)) * problem.unit.item() ** 2
    assert_allclose(errors, expected, rtol=1e-9)
    assert set(refits) == {0, 1e-14}


def test_leave_one_out_stops_refitting_once_it_proves_right(monkeypatch):
    birds, refits, refit = sl.datasets.penguins(), [], leave_one_out._refitted
    X = birds.matrix(*(name for name in birds.names if name != "body_mass_g"))[::2]
    monkeypatch.setattr(leave_one_out, "_refitted", lambda *at: refits.append(at) or refit(*at))
    sl.RidgeCV([1]).fit(sl.PolynomialFeatures(3).fit_transform(X), birds["body_mass_g"][::2])
    assert len(refits) < 8  # of 24 rows in doubt


@seeds
def test_leave_one_out_of_a_nearly_exact_ill_conditioned_fit(fast_paths_only, seed):
    X, noise = ill_conditioned(seed, 10, 5, 2e5)
    y = X.sum(axis=1) + 1e-5 * noise
    assert_allclose(sl.RidgeCV([0]).fit(X, y).loo_errors_, exact_leave_one_out(X, y, 0), rtol=1e-9)


@seeds
def test_leave_one_out_with_repeated_rows_and_a_small_penalty(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-99, 99, (6, 8)), rng.normal(size=6)
    X[1] = X[0]
    expected = exact_leave_one_out(X, y, 3e-5)
    assert_allclose(sl.RidgeCV([3e-5]).fit(X, y).loo_errors_, expected, rtol=1e-9)


@pytest.mark.parametrize("alphas", [[1e-9, 0, 1e4], [1e-9, 0, 1e4, 1, 1e7]])
@pytest.mark.parametrize("unit", [1, 1e4])
def test_leave_one_out_with_rows_that_come_twice_or_thrice(fast_paths_only, alphas, unit):
    rng = np.random.default_rng(0)
    X = (rng.integers(-99, 99, (5, 9)) * np.append(unit, np.ones(8)))[[0, 1, 0, 2, 3, 1, 4, 0]]
    y = rng.normal(size=8)
    model = sl.RidgeCV(alphas).fit(X, y)
    assert_allclose(model.loo_errors_, [exact_leave_one_out(X, y, a) for a in alphas], rtol=1e-10)
    assert_allclose(model.coef_, exact_ridge(X, y, model.alpha_)[1].astype(float), rtol=1e-9)


@seeds
@pytest.mark.parametrize("largest", [1e3, 1e5, 1e7])
def test_leave_one_out_mends_blurred_eigenvectors(monkeypatch, seed, largest):
    monkeypatch.setattr(leave_one_out, "_from_factors", None)
    rng, alphas = np.random.default_rng(seed), [0.01, 1, 100]
    X, y = rng.normal(size=(8, 9)) * np.geomspace(largest, 0.1, 9), rng.normal(size=8)
    expected = [exact_leave_one_out(X, y, alpha) for alpha in alphas]
    assert_allclose(sl.RidgeCV(alphas).fit(X, y).loo_errors_, expected, rtol=1e-9)


@seeds
def test_leave_one_out_with_a_row_that_others_make_up_and_a_small_penalty(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-99, 99, (7, 9)), rng.normal(size=7)
    X[0] = X[1] + X[2] - X[3]
    expected = exact_leave_one_out(X, y, 1e-6)
    assert_allclose(sl.RidgeCV([1e-6]).fit(X, y).loo_errors_, expected, rtol=1e-9)


@pytest.mark.parametrize("alpha", [1e-15, 1e-13, 1e-11])
def test_leave_one_out_on_broad_bumps(alpha):
    """Rounding hides half the eigenvalues, and leaves them nearly equal."""
    X = np.exp(-((np.linspace(0, 1, 16)[:, None] - np.linspace(0, 1, 18)) ** 2))
    y = np.random.default_rng(0).normal(size=16)
    expected = exact_leave_one_out(X, y, alpha)
    assert_allclose(sl.RidgeCV([alpha]).fit(X, y).loo_errors_, expected, rtol=2e-9)


@pytest.mark.parametrize("count", [3, 9])
def test_leave_one_out_lets_go_of_the_data(count):
    X, y = ill_conditioned(0, 20, 30, 10)
    with_data = weakref.ref(X := X.copy())
    gc.disable()  # a cycle of references would hold X until the next collection
    try:
        sl.RidgeCV(np.geomspace(0.1, 10, count)).fit(X, y)
        del X
        assert with_data() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("gap", [1e-4, 1e-7])
def test_leave_one_out_with_a_nearly_repeated_row(gap):
    X, y = np.array([[1, 2, 3, 4], [1, 2, 3, 4 + gap], [3, 1, 4, 1], [2, 7, 1, 8]]), [1, 2, 3, 4]
    expected = [exact_leave_one_out(X, y, alpha) for alpha in (0, 1e-6)]
    assert_allclose(sl.RidgeCV([0, 1e-6]).fit(X, y).loo_errors_, expected, rtol=1e-13 / gap)


@pytest.mark.parametrize("seed", [473, *range(7)])
def test_leave_one_out_of_a_close_fit_with_rows_of_high_leverage(seed):
    rng, alphas = np.random.default_rng(seed), [1e-3, 1e3, 1e6]
    amounts = np.round(1e4 * np.exp(2 * rng.normal(size=(20, 2))))
    X = np.column_stack([amounts, amounts.sum(axis=1), np.eye(3)[rng.integers(3, size=20)]])
    y = X[:, 0] / X[:, 0].std() + rng.normal(size=20) / 100
    expected = [exact_leave_one_out(X, y, alpha) for alpha in alphas]
    assert_allclose(sl.RidgeCV(alphas).fit(X, y).loo_errors_, expected, rtol=1e-8)


def test_leave_one_out_with_one_hot_columns_and_no_penalty(fast_paths_only):
    rng = np.random.default_rng(0)
    X, y = np.column_stack([np.eye(3)[np.arange(12) % 3], rng.normal(size=12)]), rng.normal(size=12)
    expected = [exact_leave_one_out(X, y, alpha) for alpha in (0, 1)]
    assert_allclose(sl.RidgeCV([0, 1]).fit(X, y).loo_errors_, expected, rtol=1e-12)


@seeds
def test_leave_one_out_with_a_category_of_one_row(fast_paths_only, seed):
    X, y = ill_conditioned(seed, 10, 4, 300)
    X = np.column_stack([X, 0.1 * (np.arange(10) == 0)])
    expected = exact_leave_one_out(X, y, 1e-5)
    assert_allclose(sl.RidgeCV([1e-5]).fit(X, y).loo_errors_, expected, rtol=1e-9)


def test_leave_one_out_holds_only_a_block_of_residuals_for_each_penalty():
    rng, alphas = np.random.default_rng(0), np.logspace(-3, 9, 200)
    X = rng.normal(size=(50_000, 2)) * [1, 100]
    tracemalloc.start()
    sl.RidgeCV(alphas).fit(X, X[:, 0] + rng.normal(size=len(X)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) * len(alphas) / 2
