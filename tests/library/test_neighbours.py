"""Nearest neighbours as estimators: their votes, and what they keep of the data."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn import neighbors

import sl_core as sl


@pytest.mark.parametrize("labels", [("a", "b"), ("b", "a"), (True, False), (1, -1)])
def test_ties(labels):
    assert sl.KNeighborsClassifier(2).fit([[0], [3]], labels).predict([[1]])[0] == labels[0]
    assert sl.KNeighborsClassifier(1).fit([[2], [0]], labels).predict([[1]])[0] == labels[0]


@pytest.mark.parametrize("d", [3, 30])
def test_agrees_with_scikit_learn(d):
    rng = np.random.default_rng(0)
    X, Q, y = rng.normal(size=(2500, d)), rng.normal(size=(7000, d)), rng.integers(3, size=2500)
    for name, method in [
        ("KNeighborsClassifier", "predict_proba"),
        ("KNeighborsRegressor", "predict"),
    ]:
        ours, theirs = (getattr(library, name)().fit(X, y) for library in (sl, neighbors))
        np.testing.assert_allclose(getattr(ours, method)(Q), getattr(theirs, method)(Q))


@pytest.mark.parametrize("kind", [np.uint8, np.float32])
def test_narrow_numbers_are_copied_once(kind):
    X = np.random.default_rng(0).integers(256, size=(5000, 100)).astype(kind)
    tracemalloc.start()
    model = sl.KNeighborsRegressor(1).fit(X, np.arange(5000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * 8 * X.size
    assert model.predict(X[[7, 4000, 3]]).tolist() == [7, 4000, 3]


def test_the_model_shares_no_memory_with_the_caller():
    X, y = np.array([[0.0], [5.0]]), np.array([1.0, 2.0])
    model = sl.KNeighborsRegressor(1).fit(X, y)
    X[0], y[:] = 100, 0
    assert model.predict([[1]]).tolist() == [1]


def test_columns_are_matched_by_name():
    frame = pd.DataFrame({"a": [0, 9], "b": [9, 0]})
    model = sl.KNeighborsClassifier(1).fit(frame, ["x", "y"])
    assert model.predict(frame[["b", "a"]]).tolist() == ["x", "y"]


@pytest.mark.parametrize("k", [0, 1.5, 4])
def test_a_refused_fit_changes_nothing(k):
    model = sl.KNeighborsClassifier(1).fit([[0], [1]], ["a", "b"])
    with pytest.raises(ValueError, match="n_neighbors"):
        model.set_params(n_neighbors=k).fit([[0], [1], [2]], [1, 2, 3])
    with pytest.raises(ValueError, match="n_neighbors"):
        model.predict([[1]])
    assert model.set_params(n_neighbors=1).predict([[1]]).tolist() == ["b"]
