"""Neighbours in many samples of one data set, against a separate fit to each sample."""

import numpy as np
import pytest
from awkward_points import KINDS

import sl_core as sl
from sl_core.solvers import neighbour_lists, shared_distances
from sl_core.solvers.neighbour_lists import NeighbourLists


def check_against_separate_fits(shared, X, y, samples, k, rng):
    def both(model, y):
        separate = [model.fit(X[rows], y[rows]).predict(X) for rows in samples]
        return shared.predict(model._rule(y), samples), np.array(separate)

    np.testing.assert_allclose(*both(sl.KNeighborsRegressor(k), y), atol=1e-14)
    np.testing.assert_equal(*both(sl.KNeighborsClassifier(k), rng.choice(["c", "a", "b"], len(X))))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "d", "n", "k", "length"),
    [
        (3, 1, 2, 1, 3),
        (60, 2, 16, 4, 60),
        (60, 2, 17, 4, 12),  # many lists run out
        (90, 9, 60, 2, 9),
        (300, 3, 200, 3, 255),  # the largest keys of 16 bits
        (300, 3, 200, 3, 256),
    ],
)
def test_lists_give_the_predictions_of_separate_fits(
    threads, monkeypatch, kind, N, d, n, k, length
):
    monkeypatch.setattr(neighbour_lists, "TILE", 2**13)
    rng = np.random.default_rng(N)
    X, y = KINDS[kind](rng.normal(size=(N, d))), rng.normal(size=N)
    samples, lists = rng.random((5, N)).argsort()[:, :n], NeighbourLists(X, X, n, k, length)
    check_against_separate_fits(lists, X, y, samples, k, rng)


@pytest.mark.parametrize("model", [sl.KNeighborsRegressor(), sl.KNeighborsClassifier(4)], ids=repr)
def test_a_learning_curve_is_the_same_with_lists_and_without(monkeypatch, model):
    table = sl.datasets.auto_mpg()
    data = table.matrix("cylinders", "horsepower", "weight"), table["mpg"] // 10
    with monkeypatch.context() as patch:
        patch.delattr(sl.neighbours, "Searches")
        listed = sl.learning_curve(model, data, [150, 390], 200, 0)
    monkeypatch.setattr(sl.neighbours, "neighbour_lists", lambda *_: None)
    searched = sl.learning_curve(model, data, [150, 390], 200, 0)
    np.testing.assert_allclose(listed.e_in.values, searched.e_in.values)
    np.testing.assert_allclose(listed.e_out.values, searched.e_out.values)


def test_lists_grow_past_a_run_of_ties():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 20))
    plain = neighbour_lists.neighbour_lists(X, 400, 5, 1000)
    X[:50] = X[0]
    assert len(plain.rows) < 50 < len(neighbour_lists.neighbour_lists(X, 400, 5, 1000).rows)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "d", "n", "k"), [(5, 13, 2, 1), (60, 16, 17, 4), (90, 40, 60, 9), (400, 15, 301, 3)]
)
def test_shared_distances_give_the_predictions_of_separate_fits(
    threads, monkeypatch, kind, N, d, n, k
):
    monkeypatch.setattr(shared_distances, "TILE", 2**11)
    rng = np.random.default_rng(N)
    X, y = KINDS[kind](rng.normal(size=(N, d))), rng.normal(size=N)
    samples = rng.random((5, N)).argsort()[:, :n]
    shared = shared_distances.shared_distances(X, n, k, 100)
    if not shared:
        assert kind in ("all equal", "outliers")
        return
    check_against_separate_fits(shared, X, y, samples, k, rng)


@pytest.mark.parametrize("model", [sl.KNeighborsRegressor(), sl.KNeighborsClassifier(4)], ids=repr)
def test_a_learning_curve_is_the_same_with_shared_distances_and_without(monkeypatch, model):
    table = sl.datasets.digits()
    data = table.matrix(*(name for name in table.names if name != "digit"))[:600]
    data = data, table["digit"][:600]
    with monkeypatch.context() as patch:
        patch.delattr(sl.neighbours, "Searches")
        shared = sl.learning_curve(model, data, [60], 35, 0)
    monkeypatch.setattr(sl.neighbours, "shared_distances", lambda *_: None)
    searched = sl.learning_curve(model, data, [60], 35, 0)
    np.testing.assert_allclose(shared.e_in.values, searched.e_in.values)
    np.testing.assert_allclose(shared.e_out.values, searched.e_out.values)


def test_shared_distances_allow_for_rounding_to_single_precision():
    """Twenty rows are all but equally far from the first, at a midpoint between two such floats."""
    rng, model = np.random.default_rng(0), sl.KNeighborsRegressor(2)
    X, y = rng.normal(size=(60, 40)), rng.normal(size=60)
    X[1:21] *= (1 - 2**-25) ** 0.5 / np.linalg.norm(X[1:21], axis=1, keepdims=True)
    X[0] = 0
    samples = np.array([[0, *rng.choice(range(1, 60), 7, replace=False)] for _ in range(200)])
    shared = shared_distances.SharedDistances(X, 8, 2)
    expected = [model.fit(X[rows], y[rows]).predict(X[:1])[0] for rows in samples]
    np.testing.assert_allclose(shared.predict(model._rule(y), samples)[:, 0], expected)
