"""PLA and the pocket algorithm, against the reference table, exact arithmetic and scikit-learn."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model

import sl_core as sl

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]


def random_line(rng, N):
    """Return N uniform points, their labels by a line through two more, and that line."""
    line = np.cross(*np.column_stack([np.ones(2), rng.uniform(-1, 1, (2, 2))]))
    X = rng.uniform(-1, 1, (N, 2))
    return X, np.sign(line[0] + X @ line[1:]), line


def exact_pla(X, y, limit):
    A = np.frompyfunc(Fraction, 1, 1)(np.column_stack([np.ones(len(X)), X]) * y[:, None])
    w, n, steps = 0 * A[0], 0, []
    while len(steps) < limit and min(A @ w) <= 0:
        if A[n] @ w <= 0:
            w = w + A[n]
            steps.append((n, list(w)))
        n = (n + 1) % len(A)
    return steps


@pytest.mark.parametrize(
    ("c", "updates", "w"), [(1, 13, (-3, 2)), (10, 445, (-21, 2)), (100, 40_405, (-201, 2))]
)
def test_reference_table(c, updates, w):
    model = sl.Perceptron().fit([[c], [c + 1]], [-1, 1])
    assert (model.n_updates_, model.converged_) == (updates, True)
    assert (model.intercept_, *model.coef_) == w


def test_random_line_experiment():
    rng = np.random.default_rng(0)
    updates, errors = [], []
    for _ in range(1000):
        X, y, line = random_line(rng, 100)
        model = sl.Perceptron("random", random_state=rng).fit(X, y)
        Q = rng.uniform(-1, 1, (1000, 2))
        updates.append(model.n_updates_)
        errors.append(np.mean(model.decision_function(Q) * (line[0] + Q @ line[1:]) < 0))
    assert np.mean(np.array(updates) <= 59) == pytest.approx(0.5, abs=3 * 0.5 / 1000**0.5)
    assert np.mean(errors) == pytest.approx(0.01337, abs=3 * np.std(errors) / 1000**0.5)


@pytest.mark.usefixtures("either_path")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from([1, 2**10, 2**30]))
def test_steps_agree_with_exact_arithmetic(seed, scale):
    rng = np.random.default_rng(seed)
    X = scale * rng.integers(-3, 4, size=(rng.integers(1, 12), rng.integers(1, 4)))
    y = rng.choice([-1, 1], len(X))
    steps = list(sl.Perceptron(max_updates=40).steps(X, y))
    assert [(step.row, step.w.tolist()) for step in steps] == exact_pla(X, y, 40)


def test_w0_decides_when_large_products_cancel():
    model = sl.Perceptron().fit([[1e8, 1e8], [1e8, -1e8]], [1, 1])
    assert [model.n_updates_, model.intercept_, *model.coef_] == [1, 1, 1e8, 1e8]


@pytest.mark.parametrize(
    "y", [np.array(["a", "b"], dtype=np.dtypes.StringDType()), pd.Series([(0, 1), (1, 0)])]
)
def test_unusual_labels(y):
    for model in sl.Perceptron(), sl.KNeighborsClassifier(1):
        assert model.fit([[1], [2]], y).predict([[0], [3]]).tolist() == y.tolist()


@pytest.mark.parametrize("exponent", [-1000, -600, -300, 300, 600, 1000])
def test_scores_neither_overflow_nor_underflow(exponent):
    X, y = np.array([[1, 2], [2, -1], [-3, 1], [2, 1]]) * 2.0**exponent, np.array([1, -1, 1, -1])
    model = sl.Perceptron().fit(X, y)
    assert [(step.row, step.w.tolist()) for step in model.steps(X, y)] == exact_pla(X, y, 100)
    assert model.score(X, y) == sl.Pocket(random_state=0).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("model", [sl.Perceptron(), sl.Perceptron("random"), sl.Pocket()])
def test_weights_that_could_overflow_are_refused(model):
    with pytest.raises(ValueError, match="Divide X"):
        model.fit([[1e308, 1e308], [1e308, -1.1e308]], [1, 1])


@pytest.mark.parametrize("container", [np.array, np.asfortranarray, pd.DataFrame])
def test_same_weights_as_scikit_learn(container):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(5000, 12))
    X = X[np.abs(X.sum(axis=1) - 1) > 0.2]
    y = np.where(X.sum(axis=1) > 1, "yes", "no")
    ours = sl.Perceptron().fit(container(X), y)
    theirs = linear_model.Perceptron(shuffle=False, tol=None, max_iter=300).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X))
    assert ours.predict(X).tolist() == y.tolist()


@pytest.mark.parametrize("rule", ["cyclic", "random"])
def test_updates_use_mistakes_and_obey_the_bound(rule):
    X, y, _ = random_line(np.random.default_rng(3), 30)
    A = y[:, None] * np.column_stack([np.ones(30), X])
    model, w = sl.Perceptron(rule, random_state=0).fit(X, y), np.zeros(3)
    for step in model.steps(X, y):
        assert A[step.row] @ w <= 0
        w += A[step.row]
    assert w.tolist() == [model.intercept_, *model.coef_]
    assert model.n_updates_ <= (A**2).sum(axis=1).max() / sl.max_margin(X, y)[1] ** 2


def test_warns_only_when_it_stops_short():
    assert sl.Perceptron(max_updates=13).fit([[1], [2]], [0, 1]).converged_
    with pytest.warns(sl.ConvergenceWarning, match="max_updates=12"):
        model = sl.Perceptron(max_updates=12).fit([[1], [2]], [0, 1])
    assert (model.n_updates_, model.converged_) == (12, False)


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), (False, True), ("no", "yes")])
@pytest.mark.parametrize("model", [sl.Perceptron(), sl.Pocket(random_state=0)])
def test_label_coding_and_single_classes(model, labels):
    assert model.fit([[2], [1]], labels[::-1]).predict([[0], [3]]).tolist() == list(labels)
    for label in labels:
        assert model.fit([[1], [2]], [label] * 2).predict([[-9], [9]]).tolist() == [label] * 2
    assert model.fit([[1], [2]], [-1, -1]).decision_function([[1]]) < 0


def test_pocket_keeps_the_best_of_plas_weights():
    rng = np.random.default_rng(0)
    X, y, _ = random_line(rng, 100)
    y[:10] *= -1
    weights = [step.w for step in sl.Perceptron("random", 200, random_state=1).steps(X, y)]
    errors = [np.mean(np.sign(w[0] + X @ w[1:]) != y) for w in weights]
    model = sl.Pocket(200, random_state=1).fit(X, y)
    assert model.errors_.tolist() == errors
    assert [model.intercept_, *model.coef_] == weights[np.argmin(errors)].tolist()
    assert min(errors) < errors[-1]
    assert (model.n_updates_, model.converged_) == (200, False)


@pytest.mark.parametrize("seed", range(5))
def test_pocket_with_scores_of_zero(seed):
    model = sl.Pocket(100, random_state=seed).fit(*XOR)
    assert 1 - model.score(*XOR) == model.errors_.min()
    model.fit(XOR[0], [-1, -1, -1, 1])
    assert model.converged_
    assert model.decision_function(XOR[0]).all()


@pytest.mark.parametrize(
    ("params", "y", "message"),
    [
        ({"rule": "first"}, [0, 1, 1], "rule must be"),
        ({"max_updates": 0}, [0, 1, 1], "max_updates"),
        ({}, [0, 1, 2], "y has 3 classes"),
        ({}, [0, 1], "rows differ"),
    ],
)
def test_a_refused_fit_changes_nothing(params, y, message):
    model = sl.Perceptron().fit([[1], [2]], ["a", "b"]).set_params(**params)
    for method in (model.fit, model.steps):
        with pytest.raises(ValueError, match=message):
            method([[0, 0], [1, 1], [2, 2]], y)
    assert model.predict([[1], [2]]).tolist() == ["a", "b"]


@pytest.mark.parametrize("method", ["predict", "decision_function"])
def test_predict_before_fit(method):
    with pytest.raises(sl.NotFittedError):
        getattr(sl.Perceptron(), method)([[1]])
