"""Cross-validation that shares work among its folds, against a separate fit for each fold."""

import numpy as np
import pytest
from awkward_points import KINDS

import sl_core as sl
from sl_core.solvers import folds as one_pass


def both_ways(monkeypatch, model, X, y, folds, shared_only=False):
    with monkeypatch.context() as patch:
        patch.setattr(model, "_fold_errors", lambda *_: np.full(folds, np.nan))
        separate = sl.cross_val_error(model, X, y, folds, 0)
    with monkeypatch.context() as patch:
        if shared_only:
            patch.setattr(type(model), "fit", None)
        return sl.cross_val_error(model, X, y, folds, 0), separate


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "d", "k", "folds"), [(2, 1, 1, 2), (31, 1, 4, 31), (41, 2, 20, 2), (600, 3, 2, 3)]
)
def test_one_search_gives_the_errors_of_separate_fits(monkeypatch, kind, N, d, k, folds):
    rng = np.random.default_rng(N)
    X, y = KINDS[kind](rng.normal(size=(N, d))), rng.normal(size=N)
    model = sl.KNeighborsRegressor(k)
    np.testing.assert_allclose(*both_ways(monkeypatch, model, X, y, folds, True), rtol=1e-12)
    model, labels = sl.KNeighborsClassifier(k), rng.choice(["c", "a", "b"], N)
    np.testing.assert_equal(*both_ways(monkeypatch, model, X, labels, folds, True))


def test_a_fold_that_leaves_too_few_neighbours_is_refused():
    with pytest.raises(ValueError, match="n_neighbors is 5, but there are only 4"):
        sl.cross_val_error(sl.KNeighborsRegressor(), np.eye(9), np.arange(9), 2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("N", "d", "degree"), [(40, 1, 0), (40, 1, 6), (60, 2, 3), (12, 3, 2)])
@pytest.mark.parametrize("alpha", [0, 0.5])
def test_one_pass_gives_the_errors_of_separate_polynomials(monkeypatch, kind, N, d, degree, alpha):
    rng = np.random.default_rng(N)
    X, y = KINDS[kind](rng.normal(size=(N, d))), rng.normal(size=N)
    errors, expected = both_ways(monkeypatch, sl.PolynomialRegression(degree, alpha), X, y, 5)
    np.testing.assert_allclose(errors, expected, rtol=1e-9)


@pytest.mark.parametrize("far", [[1e12], [1e12, -1e12]])
@pytest.mark.parametrize("degree", [2, 3, 4])
def test_far_rows_do_not_blur_the_others_for_a_polynomial(monkeypatch, far, degree):
    x = np.append(np.linspace(0, 1, 30), 10 * far)
    model = sl.PolynomialRegression(degree)
    errors, expected = both_ways(monkeypatch, model, x[:, None], np.sin(3 * x), 5)
    np.testing.assert_allclose(errors, expected, rtol=1e-9)


def test_tight_clusters_of_one_input_are_not_taken_for_repeats(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = (np.arange(400) % 3 + 1e-13 * rng.random(400))[:, None], rng.normal(size=400)
    model = sl.PolynomialRegression(5)
    np.testing.assert_allclose(*both_ways(monkeypatch, model, X, y, 5), rtol=1e-9)


def test_a_penalty_on_powers_far_from_0_keeps_its_digits(monkeypatch):
    X, y = sl.Oracle(lambda X: X[:, 0] ** 2, 0.3).sample(50, 0)
    model = sl.PolynomialRegression(2, 1e-12)
    np.testing.assert_allclose(*both_ways(monkeypatch, model, X + 3e4, y, 5), rtol=1e-9)


@pytest.mark.parametrize("alpha", [0, 1])
def test_ordinary_polynomials_need_no_separate_fits(monkeypatch, alpha):
    cars = sl.datasets.auto_mpg()
    data = cars.matrix("horsepower", "weight"), cars["mpg"]
    model = sl.PolynomialRegression(2, alpha)
    np.testing.assert_allclose(*both_ways(monkeypatch, model, *data, 10, True), rtol=1e-9)


@pytest.mark.parametrize("gap", [1, 1e-4, 0], ids=["plain", "near copy", "copy"])
@pytest.mark.parametrize("folds", [25, 61])
def test_many_folds_are_taken_in_groups(monkeypatch, gap, folds):
    monkeypatch.setattr(one_pass, "CHUNK", 0)
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(61, 5)), rng.normal(size=61)
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    model = sl.LinearRegression()
    np.testing.assert_allclose(*both_ways(monkeypatch, model, X, y, folds, True), rtol=1e-9)
