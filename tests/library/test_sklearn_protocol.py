"""Every exported estimator works with scikit-learn's tools."""

import numpy as np
import pytest
import scipy
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_estimator

import sl_core as sl
from sl_core.estimator import Classifier, Estimator, Transformer

pytestmark = pytest.mark.filterwarnings(
    "ignore::sl_core.ConvergenceWarning", "ignore:.*does not inherit from:UserWarning"
)

EXPORTS = [getattr(sl, name) for name in sl.__all__]
ESTIMATORS = [kind for kind in EXPORTS if isinstance(kind, type) and issubclass(kind, Estimator)]
ARGUMENTS = {
    sl.ThresholdFeatures: {"below": (0,), "above": (0.5,)},
    sl.Pocket: {"max_updates": 200, "random_state": 0},
    sl.Perceptron: {"max_updates": 1000},  # many of the checks use data that no line separates
}
EXEMPT = {
    "check_estimators_unfitted": "demands scikit-learn's own NotFittedError class",
    "check_supervised_y_2d": "demands scikit-learn's own DataConversionWarning class",
}
ALSO_EXEMPT = {
    sl.KNeighborsClassifier: {
        "check_classifiers_train": "demands that a tied vote go to the first class, not the nearest"
    },
}


@pytest.fixture(params=ESTIMATORS, ids=lambda kind: kind.__name__)
def model(request):
    return request.param(**ARGUMENTS.get(request.param, {}))


@pytest.fixture
def data():
    X = np.random.default_rng(0).normal(size=(60, 2))
    return X, np.sign(X[:, 0] + X[:, 1])


def output(model, X):
    return model.transform(X) if isinstance(model, Transformer) else model.predict(X)


def test_check_estimator(model, monkeypatch):
    if np.lib.NumpyVersion(scipy.__version__) >= "1.14.0":
        monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # without it, one check is skipped
    results = [r for r in check_estimator(model, on_fail=None) if r["status"] != "skipped"]
    failures = [result for result in results if result["status"] != "passed"]
    exempt = EXEMPT | ALSO_EXEMPT.get(type(model), {})
    assert not {f["check_name"]: f["exception"] for f in failures if f["check_name"] not in exempt}
    assert len(failures) <= len(results) / 10


def test_a_clone_has_the_parameters_and_not_the_fit(model, data):
    copy = clone(model.fit(*data))
    assert copy.get_params() == model.get_params()
    with pytest.raises(sl.NotFittedError):
        output(copy, data[0])


def test_grid_search_over_a_pipeline(model, data):
    last = [("last", sl.Ridge())] if isinstance(model, Transformer) else []
    pipeline = Pipeline([("powers", sl.PolynomialFeatures()), ("model", model), *last])
    search = GridSearchCV(pipeline, {"powers__degree": [0, 1]}, cv=3, error_score="raise")
    search.fit(*data)
    assert search.best_params_ == {"powers__degree": 1}
    assert search.best_score_ > (0.8 if isinstance(model, Classifier) else 0.3)
    scores = cross_val_score(pipeline.set_params(powers__degree=1), *data, cv=3)
    assert search.best_score_ == pytest.approx(scores.mean())


def test_the_model_and_the_data_cannot_change_each_other(model, data):
    X, y = data[0] + 100, data[1]
    X_before, y_before = X.copy(), y.copy()
    expected = output(model.fit(X, y), X).copy()
    output(model, X)[:] = 0
    assert_array_equal(X, X_before)
    assert_array_equal(y, y_before)
    X[:], y[:] = 0, 0
    assert_array_equal(output(model, X_before), expected)
