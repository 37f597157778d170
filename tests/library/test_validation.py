"""Splits and cross-validation."""

import numpy as np
import pandas as pd
import pytest
from exact import exact_leave_one_out
from sklearn import linear_model, neighbors
from sklearn.compose import make_column_transformer
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import sl_core as sl
from sl_core.solvers import folds as one_pass

X, y = sl.Oracle(lambda X: X @ [1, 2, 3], 1, sl.Gaussian(3)).sample(23, 0)


@pytest.mark.parametrize(("test_size", "rows"), [(0.07, 7), (0.071, 8), (1, 1), (np.int8(30), 30)])
def test_a_split_shuffles_and_keeps_pairs_together(test_size, rows):
    inputs, targets = np.arange(100)[:, None], -np.arange(100)
    X_train, X_test, y_train, y_test = sl.train_test_split(inputs, targets, test_size, 0)
    assert len(y_test) == rows
    order = np.concatenate([X_test, X_train])[:, 0]
    assert sorted(order) == list(range(100)) != list(order)
    assert np.array_equal(np.concatenate([y_test, y_train]), -order)
    assert not np.shares_memory(X_train, inputs)


def test_a_split_keeps_frames_and_mixed_lists():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "b": list("wxyz")}, index=[9, 3, 7, 0])
    X_train, _, y_train, _ = sl.train_test_split(frame, frame["a"], 0.5, 0)
    pd.testing.assert_frame_equal(X_train, frame.loc[y_train.index])
    rows = sl.train_test_split(frame.to_numpy().tolist(), [1, 2, 3, 4], 0.5, 0)[0]
    assert rows.tolist() == X_train.to_numpy().tolist()


@pytest.mark.parametrize("test_size", [0, 0.0, 1.0, 0.99, 23, -1, 2.5, True, "half"])
def test_a_split_leaves_rows_on_both_sides(test_size):
    with pytest.raises(ValueError, match="test_size"):
        sl.train_test_split(X, y, test_size)


@pytest.mark.parametrize(
    ("ours", "theirs", "targets", "scoring", "best"),
    [
        (sl.Ridge(2), linear_model.Ridge(2), y, "neg_mean_squared_error", 0),
        (sl.KNeighborsClassifier(3), neighbors.KNeighborsClassifier(3), y > 0, "accuracy", 1),
    ],
)
def test_leave_one_out_agrees_with_scikit_learn(ours, theirs, targets, scoring, best):
    expected = best - cross_val_score(theirs, X, targets, cv=LeaveOneOut(), scoring=scoring)
    for model in ours, theirs:
        assert sl.cross_val_error(model, X, targets, len(X)) == pytest.approx(expected)
        assert not hasattr(model, "n_features_in_")


class Refitted(sl.Ridge):
    """With a `fit` of its own, it has to be fitted to each fold."""

    def fit(self, X, y):
        return super().fit(X, y)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("alpha", [0, 3])
@pytest.mark.parametrize(
    ("N", "d", "folds"),
    [(23, 3, 5), (23, 3, 23), (6, 5, 2), (20_003, 4, 3), (11, 40, 3), (9, 9, 9), (2, 3, 2)],
)
@pytest.mark.parametrize(
    "trouble",
    [
        lambda X, y: (X, y),
        lambda X, y: (X + 1.7e9, y + 1e3),  # any more, and the separate predictions are rounded
        lambda X, y: (X * 1e-170, y),
        lambda X, y: (X * 1e170, y * 1e100),
        lambda X, y: (X, X[:, 0] + 1e-7 * y),
        lambda X, y: (np.c_[X, X[:, 0]], y),
        lambda X, y: (np.c_[X[:, 1:], X[:, [0, 0]] * 2.0**24], y),
        lambda X, y: (np.c_[X, X[:, 0] + 1e-4 * np.roll(X[:, 0], 1)] * 1e120, y * 1e-100),
        lambda X, y: (np.c_[X, np.arange(len(X)) == 0], y),
        lambda X, y: (np.r_[X[:1] * 1e7, X[1:]], y),
        lambda X, y: (X, np.r_[1e12, y[1:]]),
    ],
)
def test_one_pass_gives_the_errors_of_separate_fits(trouble, N, d, folds, alpha, intercept):
    rng = np.random.default_rng(0)
    data = trouble(rng.normal(size=(N, d)), rng.normal(size=N))
    errors = sl.cross_val_error(sl.Ridge(alpha, intercept), *data, folds, 0)
    expected = sl.cross_val_error(Refitted(alpha, intercept), *data, folds, 0)
    np.testing.assert_allclose(errors, expected, rtol=1e-9, atol=1e-12 * np.median(expected))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("far", [100, 500])
def test_a_close_fit_with_a_far_row_keeps_its_digits(seed, far):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 3))
    X[0] *= far
    y = X @ [1, -2, 3] + rng.normal(size=12) / 100
    errors = sl.cross_val_error(sl.LinearRegression(), X, y, folds=12)
    np.testing.assert_allclose(errors.mean(), exact_leave_one_out(X, y, 0), rtol=1e-9)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("alpha", [0, 1e-6])
@pytest.mark.parametrize(
    "trouble",
    [
        lambda X, y: (X, X[:, 0] + 1e-4 * y),
        lambda X, y: (np.c_[X, X[:, 0] + 1e-4 * np.roll(y, 1)], y),
        lambda X, y: (np.c_[X, np.eye(3)[np.arange(len(X)) % 3], X[:, 0] > 0, X[:, 0] <= 0], y),
        lambda X, y: (np.c_[X, np.zeros(len(X)), np.full(len(X), 7)], y),
    ],
    ids=["close fit", "near copy", "one-hot", "constant"],
)
def test_common_troubles_need_no_separate_fits(monkeypatch, trouble, alpha, intercept):
    rng = np.random.default_rng(0)
    data = trouble(rng.normal(size=(43, 3)), rng.normal(size=43))
    expected = sl.cross_val_error(Refitted(alpha, intercept), *data, 5, 0)
    monkeypatch.setattr(sl.Ridge, "fit", None)
    errors = sl.cross_val_error(sl.Ridge(alpha, intercept), *data, 5, 0)
    np.testing.assert_allclose(errors, expected, rtol=1e-9)


def test_only_doubtful_folds_pass_over_the_data_again(monkeypatch):
    rng, again, counts = np.random.default_rng(0), one_pass._residual_products, []
    X = np.r_[[[1e4]], rng.normal(size=(4999, 1))]
    monkeypatch.setattr(
        one_pass,
        "_residual_products",
        lambda *given: counts.append(len(given[-1])) or again(*given),
    )
    sl.cross_val_error(sl.LinearRegression(), X, X[:, 0] + rng.normal(size=5000), 5000)
    assert counts == [1]


def test_only_the_fold_that_holds_all_of_a_category_is_fitted_alone(monkeypatch):
    rng, fit, fits = np.random.default_rng(0), sl.Ridge.fit, []
    data = np.c_[rng.normal(size=(40, 3)), np.arange(40) == 0], rng.normal(size=40)
    expected = sl.cross_val_error(Refitted(0), *data, 5, 0)
    monkeypatch.setattr(sl.Ridge, "fit", lambda *arguments: fits.append(fit(*arguments)))
    np.testing.assert_allclose(sl.cross_val_error(sl.Ridge(0), *data, 5, 0), expected, rtol=1e-9)
    assert len(fits) == 1


@pytest.mark.parametrize("shape", [(40, 3), (11, 40)])
def test_ordinary_data_need_only_one_pass(monkeypatch, shape):
    rng = np.random.default_rng(0)
    data = rng.normal(100, size=shape), rng.normal(size=shape[0])
    expected = sl.cross_val_error(Refitted(), *data, 5, 0)
    monkeypatch.setattr(sl.Ridge, "fit", None)
    np.testing.assert_allclose(sl.cross_val_error(sl.Ridge(), *data, 5, 0), expected)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("folds", [4, 22])
def test_nearly_square_data_need_no_separate_fits(monkeypatch, folds, intercept):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(22, 21)), rng.normal(size=22)
    expected = sl.cross_val_error(Refitted(1, intercept), X, y, folds, 0)
    monkeypatch.setattr(sl.Ridge, "fit", None)
    errors = sl.cross_val_error(sl.Ridge(1, intercept), X, y, folds, 0)
    np.testing.assert_allclose(errors, expected, rtol=0, atol=2e-11 * expected.mean())


@pytest.mark.parametrize("d", [11, 20])
def test_a_repeated_row_under_a_tiny_penalty_keeps_its_digits(d):
    rng = np.random.default_rng(4)
    X, y = 1e4 * rng.normal(size=(12, d)), rng.normal(size=12)
    X[-1] = X[0]
    errors = sl.cross_val_error(sl.Ridge(1), X, y, 12)
    np.testing.assert_allclose(errors.mean(), exact_leave_one_out(X, y, 1), rtol=1e-11)


def test_each_row_is_tested_once_by_a_model_that_has_not_seen_it():
    seen = []

    class Spy(sl.LinearRegression):
        def fit(self, X, y):
            self.rows = set(X["row"])
            return self

        def predict(self, X):
            assert self.rows == set(range(23)) - set(X["row"])
            seen.append(list(X["row"]))
            return np.zeros((len(X), 1))

    errors = sl.cross_val_error(Spy(), pd.DataFrame({"row": range(23)}), y[:, None], 5, 0)
    assert sorted(np.concatenate(seen)) == list(range(23))
    assert sorted(map(len, seen)) == [4, 4, 5, 5, 5]
    assert errors == pytest.approx([np.mean(y[rows] ** 2) for rows in seen])


def test_sorted_rows_are_shuffled():
    inputs, labels = np.repeat([0, 100, 200], 10) + np.arange(30), np.repeat(list("abc"), 10)
    errors = sl.cross_val_error(sl.KNeighborsClassifier(1), inputs[:, None], labels, 3, 0)
    assert errors.tolist() == [0, 0, 0]


def test_a_pipeline_gets_its_text_columns():
    frame = pd.DataFrame({"colour": ["red", "blue"] * 10}, index=range(40, 20, -1))
    model = make_pipeline(make_column_transformer((OneHotEncoder(), ["colour"])), sl.Perceptron())
    assert sl.cross_val_error(model, frame, frame["colour"], 4, 0).tolist() == [0] * 4


def test_a_home_made_classifier_is_known_by_its_classes():
    class Majority:
        def fit(self, X, y):
            self.classes_, self.counts = np.unique(y, return_counts=True)

        def predict(self, X):
            return [self.classes_[self.counts.argmax()]] * len(X)

    errors = sl.cross_val_error(Majority(), X[:6], [0, 0, 0, 0, 7, 7], 6)
    assert errors.tolist() == [0, 0, 0, 0, 1, 1]


def test_errors_name_the_callers_row():
    frame = pd.DataFrame(X.copy(), columns=list("abc"))
    frame.loc[17, "b"] = np.nan
    with pytest.raises(ValueError, match="row 17, column 'b'"):
        sl.cross_val_error(sl.Ridge(), frame, y)
    with pytest.raises(ValueError, match="at most 23 folds"):
        sl.cross_val_error(sl.Ridge(), X, y, 24)
    with pytest.raises(ValueError, match="X has 23 and y has 22"):
        sl.cross_val_error(sl.Ridge(), X, y[1:])
    with pytest.raises(TypeError, match="object with fit and predict"):
        sl.cross_val_error(sl.Ridge, X, y)
