"""The least-squares models against exact fractions and scikit-learn."""

import tracemalloc
from copy import copy

import numpy as np
import pytest
from exact import awkward, exact_leave_one_out, exact_ridge, fractions
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model

import sl_core as sl
from sl_core.solvers import panels

pytestmark = pytest.mark.usefixtures("either_path")

seeded = settings(derandomize=True, deadline=None, max_examples=120)


def test_the_three_conventions_for_alpha():
    y, with_ones = [1, 3, 5], [[1, 0], [1, 1], [1, 2]]
    model = sl.Ridge(1).fit([[0], [1], [2]], y)
    assert_allclose([model.intercept_, *model.coef_], [5 / 3, 4 / 3])
    assert_allclose(sl.Ridge(1, fit_intercept=False).fit(with_ones, y).coef_, [1, 5 / 3])
    assert_allclose(sl.Ridge(3, fit_intercept=False).fit(with_ones, y).coef_, [11 / 13, 17 / 13])


@seeded
@given(
    st.integers(0, 2**32),
    st.integers(1, 8),
    st.integers(1, 5),
    st.sampled_from([0, 30, 200]),
    st.sampled_from([0, 0, 1e-6, 1, 1e9]),
)
def test_ridge_equals_exact_arithmetic(seed, N, d, span, alpha):
    X, y = awkward(seed, N, d, span)
    b, w = exact_ridge(X, y, alpha)
    model = sl.Ridge(alpha).fit(X, y)
    assert_allclose(model.predict(X), (b + fractions(X) @ w).astype(float), atol=1e-9)
    error, size = abs(model.coef_ - w.astype(float)), np.ptp(X, axis=0)
    assert (error * size < 1e-8).all()  # each column's part in the prediction
    if alpha:  # w = Xᵀr / α, which pins down the weights of columns too small to matter there
        assert (error <= 1e-8 * size / alpha).all()
    else:  # the least norm is in the caller's units
        assert (error <= 1e-9 * float(max(abs(w)))).all()


@settings(seeded, max_examples=60)
@given(st.integers(0, 2**32), st.integers(2, 7), st.integers(1, 4), st.sampled_from([0, 30]))
def test_leave_one_out_equals_exact_refitting(seed, N, d, span):
    X, y = awkward(seed, N, d, span)
    expected = [exact_leave_one_out(X, y, alpha) for alpha in (0, 1e-9, 2)]
    assert_allclose(sl.RidgeCV([0, 1e-9, 2]).fit(X, y).loo_errors_, expected, rtol=1e-7)
    assert_allclose(sl.RidgeCV([2]).fit(X, y).loo_errors_, expected[2:], rtol=1e-7)


def test_leave_one_out_reference_values():
    model = sl.RidgeCV([0, 1, 10]).fit([[0], [1], [2], [4]], [0, 1, 3, 4])
    assert_allclose(model.loo_errors_, [85 / 72, 0.539336, 2.440593], rtol=1e-6)
    assert model.alpha_ == 1


@pytest.mark.parametrize("far", [1e4, 1e6, 1e8, -1e12, 1e16, 1e30])
@pytest.mark.parametrize("d", [1, 2, 6])
@pytest.mark.parametrize("y_too", [False, True])
def test_leave_one_out_with_a_far_outlier(far, d, y_too):
    X, y = np.random.default_rng(0).normal(size=(5, d)), np.array([0.0, 1, 3, 4, 2])
    X[:, 0], y[4] = [0, 1, 2, 4, far], far if y_too else 2
    expected = [exact_leave_one_out(X, y, alpha) for alpha in (0, 1)]
    assert_allclose(sl.RidgeCV([0, 1]).fit(X, y).loo_errors_, expected, rtol=1e-6)


@pytest.mark.filterwarnings("error")
def test_leave_one_out_chooses_among_errors_too_large_for_a_float():
    model = sl.RidgeCV([0, 1, 10]).fit([[0], [1], [2], [4]], np.array([0, 1, 3, 4]) * 1e160)
    assert model.alpha_ == 1 and np.isinf(model.loo_errors_).all()


def test_a_column_too_small_to_square_is_not_constant():
    X, y = [[1e-165, 1], [-1e-165, 0], [0, 0], [0, -1]], [1, 1, 0, -2]
    for model in sl.LinearRegression(), sl.RidgeCV([0]):
        assert_allclose(model.fit(X, y).coef_, [-1e165, 2])


@pytest.mark.parametrize("shape", [(40, 3), (9000, 20), (30, 30), (20, 200)])
@pytest.mark.parametrize("offset", [0, 100])
def test_agrees_with_scikit_learn(shape, offset):
    rng = np.random.default_rng(0)
    X, Q = rng.normal(offset, size=(2, *shape))
    y = X[:, 0] + rng.normal(size=len(X))
    for ours, theirs in [
        (sl.LinearRegression(), linear_model.LinearRegression()),
        (sl.LinearRegression(False), linear_model.LinearRegression(fit_intercept=False)),
        (sl.Ridge(3), linear_model.Ridge(3)),
        (sl.Ridge(3, False), linear_model.Ridge(3, fit_intercept=False, solver="svd")),
        (sl.RidgeCV([0.1, 5, 90]), linear_model.RidgeCV([0.1, 5, 90], store_cv_results=True)),
    ]:
        assert_allclose(ours.fit(X, y).predict(Q), theirs.fit(X, y).predict(Q), atol=1e-8)
    assert_allclose(ours.loo_errors_, theirs.cv_results_.mean(axis=0))


@pytest.mark.parametrize("scale", [1e-150, 1e-20, 1, 1e20, 1e150])
@pytest.mark.parametrize("target_scale", [1e-150, 1, 1e150])
def test_least_norm_in_any_units(scale, target_scale):
    X, y = np.array([[1, 2], [2, 4], [3, 6]]) * scale, np.array([1, 2, 3]) * target_scale
    for model in (sl.LinearRegression(), sl.Ridge(0), sl.RidgeCV([0])):
        assert_allclose(model.fit(X, y).coef_ * scale / target_scale, [1 / 5, 2 / 5])


@seeded
@given(st.integers(0, 2**32))
def test_row_order_units_and_offsets_change_no_prediction(seed):
    rng = np.random.default_rng(seed)
    X, y, order = rng.integers(-99, 99, (12, 3)), rng.normal(size=12), rng.permutation(12)
    moved = (X + rng.choice([0, 1.7e9, 1e15], 3)) * 2.0 ** rng.integers(-490, 440, 3)
    for model in (sl.LinearRegression(), sl.PolynomialRegression(2)):
        expected = model.fit(X, y).predict(X)
        assert_allclose(model.fit(moved[order], y[order]).predict(moved), expected, atol=1e-9)


def test_weights_of_very_different_sizes():
    X = np.random.default_rng(0).normal(size=(50, 2)) * [1e6, 0.1]
    assert_allclose(sl.LinearRegression().fit(X, X @ [1e-6, 10]).coef_, [1e-6, 10], rtol=1e-13)


@pytest.mark.parametrize("N", [10, 100_000])
def test_columns_that_are_dependent_up_to_rounding(N):
    rng = np.random.default_rng(0)
    celsius, length = rng.normal(size=(2, N))
    model = sl.LinearRegression().fit(
        np.column_stack([celsius, celsius + 273.15]), celsius + length
    )
    assert_allclose(model.coef_[0], model.coef_[1])
    start = rng.uniform(1.7e9, 1.8e9, N)
    model.fit(np.column_stack([start, start + length, length]), length)
    assert_allclose(model.coef_, [-1 / 3, 1 / 3, 2 / 3], atol=1e-6)
    one_hot = 0.1 * (np.arange(N)[:, None] % 3 == np.arange(3))
    assert_allclose(model.fit(one_hot, one_hot @ [1, 2, 6]).coef_, [-2, -1, 3])


def test_constant_columns_and_single_rows():
    model = sl.LinearRegression().fit([[0.1, 1], [0.1, 2], [0.1, 4]], [3, 5, 9])
    assert model.coef_[0] == 0
    assert_allclose(model.predict([[50, 3]]), [7])
    for model in (sl.LinearRegression(), sl.Ridge(), sl.PolynomialRegression(3)):
        assert model.fit([[3, 4]], [5]).predict([[0, 9]]) == [5]
    assert_allclose(sl.LinearRegression(False).fit([[3, 4]], [5]).coef_, [3 / 5, 4 / 5])


@pytest.mark.parametrize("shape", [(1, 1), (2, 1), (5, 1), (12, 2), (3, 4)])
@pytest.mark.parametrize(
    "model",
    [sl.LinearRegression(), sl.LinearRegression(False), sl.Ridge(0.1)]
    + [sl.PolynomialRegression(*arguments) for arguments in [(0,), (2,), (7,), (7, 0.01)]],
    ids=repr,
)
def test_a_batch_equals_separate_fits(monkeypatch, model, shape):
    monkeypatch.setattr(panels, "FEW", 99)  # like a batch, since powers of 50 magnify any rounding
    rng = np.random.default_rng(0)
    X, y = rng.uniform(-1, 1, (8, *shape)), rng.normal(size=(8, shape[0]))
    X[1], X[2, 0], X[3, :, 0], X[4] = 0.3, X[2, -1], X[3, :, -1], X[4] + 50
    Q = rng.uniform(-1, 1, (70, shape[1]))
    predict = model._fit_many(X, y).predict
    for r in range(8):
        model.fit(X[r], y[r])
        assert_allclose(predict(Q)[r], model.predict(Q), rtol=1e-7, atol=1e-9)
        assert_allclose(predict(X)[r], model.predict(X[r]), rtol=1e-7, atol=1e-9)


@settings(seeded, max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([0, 30, 400]), st.sampled_from([0, 1e-6]))
def test_many_awkward_rows_equal_exact_arithmetic(seed, span, alpha):
    X, y = awkward(seed, 16, 8, span)
    b, w = exact_ridge(X, y, alpha)
    model = sl.Ridge(2048 * alpha).fit(np.tile(X, (2048, 1)), np.tile(y, 2048))
    assert_allclose(model.predict(X), (b + fractions(X) @ w).astype(float), atol=1e-9)
    assert (abs(model.coef_ - w.astype(float)) * np.ptp(X, axis=0) < 1e-8).all()


@pytest.mark.parametrize("shape", [(9, 3), (9000, 20), (5, 30)])
@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize("dependent", [False, True])
def test_single_precision_is_solved_in_double(shape, offset, dependent):
    X = np.random.default_rng(0).normal(offset, size=shape).astype(np.float32)
    X[:, 0] = X[:, int(dependent)]
    y, wide = np.sin(X[:, 2]), X.astype(np.float64)
    for model in (sl.LinearRegression(), sl.Ridge(1, False), sl.RidgeCV([0, 1])):
        assert_allclose(model.fit(X, y).predict(X), model.fit(wide, y).predict(wide), atol=1e-11)
    X[4, 1] = np.nan
    with pytest.raises(ValueError, match="row 4, column 1"):
        model.predict(X)


@pytest.mark.parametrize("dependent", [False, True])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_large_fit_makes_no_copy_of_the_data(dependent, kind):
    X = np.random.default_rng(0).normal(1e6, size=(120_000, 20)).astype(kind)
    X[:, 0] = X[:, int(dependent)]
    tracemalloc.start()
    sl.LinearRegression().fit(X, X[:, 2]).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


@pytest.mark.parametrize(
    ("change", "model", "message"),
    [
        ({"alpha": -1}, sl.Ridge(), "alpha must be .* at least 0"),
        ({"alpha": np.nan}, sl.PolynomialRegression(), "alpha must be"),
        ({"fit_intercept": "False"}, sl.LinearRegression(), "fit_intercept must be"),
        ({"alphas": [1, -1]}, sl.RidgeCV(), "alphas must be .* at least 0"),
        ({"alphas": []}, sl.RidgeCV(), "alphas .* Pass a list"),
        ({"degree": 1.5}, sl.PolynomialRegression(), "degree must be a whole number"),
        ({"degree": 10**9}, sl.PolynomialRegression(), "limits are"),
    ],
)
def test_a_refused_fit_leaves_the_model_as_it_was(change, model, message):
    model = copy(model)
    before = model.fit([[0], [1], [3]], [1, 2, 0]).predict([[2]])
    with pytest.raises(ValueError, match=message):
        model.set_params(**change).fit([[0, 1], [5, 2]], [7, 8])
    assert model.predict([[2]]) == before


def test_impossible_data():
    with pytest.raises(ValueError, match="2 rows or more"):
        sl.RidgeCV().fit([[1]], [1])
    with pytest.raises(ValueError, match="Rescale"):
        sl.LinearRegression().fit([[0], [1e-200]], [0, 1e200])


@pytest.mark.parametrize("raises", [True, False])
@pytest.mark.parametrize("d", [3, 37])
@pytest.mark.parametrize("rounds", [20, 50])
def test_a_singular_round_leaves_the_others_alone(monkeypatch, rounds, d, raises):
    cholesky = np.linalg.cholesky

    def as_in_pyodide(A):
        if len(A) > 1:
            return np.concatenate([as_in_pyodide(one[None]) for one in A])
        try:
            return cholesky(A)
        except np.linalg.LinAlgError:
            return np.full_like(A, np.nan)

    if not raises:
        monkeypatch.setattr(np.linalg, "cholesky", as_in_pyodide)
    rng = np.random.default_rng(0)
    X, y, Q = (rng.normal(size=shape) for shape in [(rounds, 90, d), (rounds, 90), (4, d)])
    X[::2, :, 1] = X[::2, :, 0] - X[::2, :, 2]
    expected = [Q @ np.linalg.lstsq(X[r], y[r])[0] for r in range(rounds)]
    predictions = sl.LinearRegression(fit_intercept=False)._fit_many(X, y).predict(Q)
    np.testing.assert_allclose(predictions, expected, atol=1e-12)
