"""Dependent and ill-conditioned data: the fast paths keep the digits, or leave the work alone."""

import tracemalloc

import numpy as np
import pytest
from exact import exact_leave_one_out, exact_ridge
from numpy.testing import assert_allclose

import sl_core as sl
from sl_core.solvers import least_squares, leave_one_out, normal_equations, orthogonal
from sl_core.solvers.orthogonal import ScaledRows

seeds = pytest.mark.parametrize("seed", range(4))


@pytest.fixture
def fast_paths_only(monkeypatch):
    monkeypatch.setattr(least_squares, "orthogonal_fit", None)
    monkeypatch.setattr(leave_one_out, "_from_factors", None)


def ill_conditioned(seed, N, d, condition):
    rng, k = np.random.default_rng(seed), min(N, d)
    U, V = (np.linalg.qr(rng.normal(size=(n, k)))[0] for n in (N, d))
    return U * np.geomspace(1, 1 / condition, k) @ V.T, rng.normal(size=N)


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
    errors = sl.RidgeCV(alphas).fit(X, y).loo_errors_
    assert set(refits) == {0, 1e-14}
    expected = [exact_leave_one_out(X, y, alpha) for alpha in alphas[::2]]
    assert_allclose(errors[::2], expected, rtol=1e-9)
    refits.clear()
    problem = least_squares.LeastSquares(X[None], y[None])
    errors = leave_one_out._from_factors(problem, np.array(alphas[::2])) * problem.unit.item() ** 2
    assert_allclose(errors, expected, rtol=1e-9)
    assert not refits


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


@seeds
def test_leave_one_out_with_a_category_of_one_row(fast_paths_only, seed):
    X, y = ill_conditioned(seed, 10, 4, 300)
    X = np.column_stack([X, 0.1 * (np.arange(10) == 0)])
    expected = exact_leave_one_out(X, y, 1e-5)
    assert_allclose(sl.RidgeCV([1e-5]).fit(X, y).loo_errors_, expected, rtol=1e-9)


def test_rows_that_stay_ill_conditioned_when_scaled():
    R, w = 2 * np.eye(30) - np.triu(np.ones((30, 30))), np.arange(1.0, 31)
    assert_allclose(ScaledRows(R[None].copy()).solve((R @ w)[None, :, None], 0)[0], w, atol=1e-4)


def test_leave_one_out_holds_only_a_block_of_residuals_for_each_penalty():
    rng, alphas = np.random.default_rng(0), np.logspace(-3, 9, 200)
    X = rng.normal(size=(50_000, 2)) * [1, 100]
    tracemalloc.start()
    sl.RidgeCV(alphas).fit(X, X[:, 0] + rng.normal(size=len(X)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) * len(alphas) / 2
