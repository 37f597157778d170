"""How the experiments treat any model: copies, seeds, memory, progress and refusals."""

import io
import pickle
import sys
import tracemalloc

import numpy as np
import pytest
from sklearn import linear_model, preprocessing
from sklearn.pipeline import make_pipeline

import sl_core as sl
from sl_core import progress

pytestmark = pytest.mark.filterwarnings("error::sl_core.UnreliableAverageWarning")

SINE, NOISY = (sl.Oracle(lambda X: np.sin(np.pi * X), noise) for noise in (0, 0.1))
PLANE, LINE = sl.Oracle(lambda X: X.sum(axis=1), 0.5, sl.Gaussian(2)), sl.LinearRegression()


def test_batched_and_looped_give_the_same_numbers():
    powers = preprocessing.PolynomialFeatures(2, include_bias=False)
    pipeline = make_pipeline(powers, linear_model.Ridge(0.1, copy_X=False))
    labels = sl.ClassificationOracle(probability=np.square)

    def numbers(model):
        result = sl.bias_variance(model, NOISY, 8, 20, 0)
        yield from (result.bias, result.variance, result.bias_se, result.variance_se)
        yield from result.mean_hypothesis([[0.3]])
        for source in PLANE, labels, NOISY.sample(30, 0):
            curve = sl.learning_curve(model, source, [8], 10, 0)
            yield from (*curve.e_in.mean, *curve.e_out.mean, *curve.e_out.standard_error)

    assert list(numbers(sl.PolynomialRegression(2, 0.1))) == pytest.approx(list(numbers(pipeline)))


def test_the_callers_model_and_data_are_left_alone():
    X, y = PLANE.sample(20, 0)
    ours = sl.Ridge().fit(X, y)
    theirs = make_pipeline(preprocessing.StandardScaler(copy=False), linear_model.Ridge())
    before = pickle.dumps((ours, theirs, X, y))
    for model in ours, theirs:
        sl.bias_variance(model, SINE, 5, 3)
        sl.learning_curve(model, (X, y), [5], 3)
        sl.cross_val_error(model, X, y)
    assert pickle.dumps((ours, theirs, X, y)) == before


def test_the_seed_reaches_a_model_that_has_none():
    model, oracle = make_pipeline(sl.Perceptron("random")), sl.Oracle(lambda X: X > 0.3)
    a, b = (sl.learning_curve(model, oracle, [10], 20, 0).e_out.values for _ in range(2))
    assert np.array_equal(a, b) and 0 < a.mean() < 0.2


@pytest.mark.parametrize(("run", "n"), [(sl.bias_variance, 2), (sl.learning_curve, [2])])
def test_memory_stays_flat(run, n):
    peaks = []
    for rounds in 10_000, 100_000:
        tracemalloc.start()
        run(LINE, SINE, n, rounds, 0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.05 * peaks[0]


@pytest.mark.parametrize(
    ("terminal", "patience", "shown"), [(True, 0, True), (False, 0, False), (True, 1e9, False)]
)
def test_a_bar_needs_a_terminal_and_a_long_run(monkeypatch, terminal, patience, shown):
    class Screen(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(sys, "stderr", Screen())
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(progress, "PATIENCE", patience)
    sl.bias_variance(LINE, SINE, 2, 1000, 0)
    assert ("/1000" in sys.stderr.getvalue()) == shown


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: sl.bias_variance(LINE, np.sin, 2), r"sl\.Oracle\(target\)"),
        (lambda: sl.bias_variance(LINE, SINE, 2, 1), "rounds must"),
        (lambda: sl.bias_variance(sl.Perceptron(), SINE, 2), "regression model"),
        (lambda: sl.bias_variance(sl.Ridge(-1), SINE, 2), "alpha"),
        (lambda: sl.learning_curve(LINE, np.sin, [2]), "pair"),
        (lambda: sl.learning_curve(LINE, SINE, []), "sizes is empty"),
        (lambda: sl.learning_curve(LINE, SINE, [2, 0.5]), "sizes must"),
        (lambda: sl.learning_curve(LINE, SINE.sample(5), [5]), "sizes below 5"),
    ],
)
def test_bad_requests_are_explained(attempt, message):
    with pytest.raises((ValueError, TypeError), match=message):
        attempt()
