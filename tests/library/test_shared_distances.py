"""Neighbours in many small samples of one data set, against a separate fit to each sample."""

import numpy as np
import pytest
from awkward_points import KINDS

import sl_core as sl
from sl_core.solvers import shared_distances as module
from sl_core.solvers.shared_distances import shared_distances


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "d", "n", "k"), [(5, 13, 2, 1), (60, 16, 17, 4), (90, 40, 60, 9), (400, 15, 301, 3)]
)
def test_shared_distances_give_the_predictions_of_separate_fits(
    threads, monkeypatch, kind, N, d, n, k
):
    monkeypatch.setattr(module, "TILE", 2**11)
    rng = np.random.default_rng(N)
    X, y = KINDS[kind](rng.normal(size=(N, d))), rng.normal(size=N)
    samples, shared = rng.random((5, N)).argsort()[:, :n], shared_distances(X, n, k, 100)
    if not shared:
        assert kind in ("all equal", "outliers")
        return

    def both(model, y):
        separate = [model.fit(X[rows], y[rows]).predict(X) for rows in samples]
        return shared.predict(model._rule(y), samples), np.array(separate)

    np.testing.assert_allclose(*both(sl.KNeighborsRegressor(k), y), atol=1e-14)
    np.testing.assert_equal(*both(sl.KNeighborsClassifier(k), rng.choice(["c", "a", "b"], N)))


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
