"""Oracles, against risks worked out by hand."""

import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import sl_core as sl


def first(X):
    return X[:, 0]


def near(estimate, truth):
    return abs(estimate.value - truth) < 4.5 * estimate.standard_error < 0.03 * truth


def test_samples_follow_the_inputs_the_target_and_the_noise():
    oracle = sl.Oracle(lambda X: X[:, 0] - X[:, 1], 0.5, sl.Uniform(2, 10, 16))
    X, y = oracle.sample(50_000, 0)
    assert X.mean(axis=0) == pytest.approx([13, 13], abs=0.03)
    assert np.cov(X.T) == pytest.approx(3 * np.eye(2), abs=0.05)
    assert np.std(y - X[:, 0] + X[:, 1]) == pytest.approx(0.5, abs=0.01)
    assert np.array_equal(y, oracle.sample(50_000, np.random.default_rng(0))[1])


def test_a_column_never_broadcasts():
    column, flat = sl.Oracle(lambda X: 2 * X, 1), sl.Oracle(lambda X: 2 * X[:, 0], 1)
    assert np.array_equal(column.sample(5, 0)[1], flat.sample(5, 0)[1])
    assert column.risk(lambda X: 2 * X[:, 0]) == flat.risk(lambda X: 2 * X) == (1, 0)


def test_a_sample_shares_no_memory_with_the_target():
    def doubling(X):
        X *= 2
        return X

    X, y = sl.Oracle(doubling).sample(5, 0)
    assert np.array_equal(y, 2 * X[:, 0])
    assert not np.shares_memory(*sl.Oracle(first).sample(5, 0))


def test_the_best_line_for_the_sine():
    sine = sl.Oracle(lambda X: np.sin(np.pi * X))
    assert near(sine.risk(lambda X: 3 * X / np.pi, random_state=0), 0.1960364491)
    line = sl.LinearRegression().fit(*sine.sample(200_000, 0))
    assert line.coef_[0] == pytest.approx(3 / np.pi, abs=0.007)


@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
def test_risk_adds_the_noise_at_any_scale(scale):
    oracle = sl.Oracle(lambda X: scale * X.sum(axis=1), scale, sl.Gaussian(3))
    assert near(oracle.risk(lambda X: scale * X[:, 0], random_state=0), 3 * scale**2)
    assert oracle.bayes_risk() == (scale**2, 0)


def test_the_standard_error_of_a_risk_is_calibrated():
    oracle = sl.Oracle(first)
    values, errors = np.transpose([oracle.risk(np.zeros_like, 500, seed) for seed in range(400)])
    assert np.std((values - 1 / 3) / errors) == pytest.approx(1, abs=0.1)


def test_a_risk_that_does_not_exist_is_flagged():
    with pytest.warns(sl.UnreliableAverageWarning):
        sl.Oracle(first).risk(lambda X: 1 / X, random_state=0)


@pytest.mark.parametrize("target", [np.sign, lambda X: X > 0])
def test_deterministic_labels(target):
    oracle = sl.ClassificationOracle(target)
    X, y = oracle.sample(100, 0)
    assert np.array_equal(y, np.sign(X[:, 0]))
    assert oracle.bayes_risk() == (0, 0)
    for h in lambda X: X - 0.5, lambda X: X > 0.5, lambda X: np.sign(X - 0.5):
        assert near(oracle.risk(h, random_state=0), 1 / 4)


def test_stochastic_labels():
    oracle = sl.ClassificationOracle(probability=lambda X: (1 + X) / 2)
    X, y = oracle.sample(100_000, 0)
    assert np.mean(y[X[:, 0] > 0.5] == 1) == pytest.approx(7 / 8, abs=0.01)
    assert oracle.target([[-0.1], [0.1]]).tolist() == [-1, 1]
    assert oracle.probability([[0.5]]).tolist() == [0.75]
    assert near(oracle.bayes_risk(random_state=0), 1 / 4)
    assert near(oracle.risk(lambda X: X - 0.5, random_state=0), 5 / 16)


def test_a_classifier_is_judged_by_its_mistakes_on_any_oracle():
    model = LogisticRegression(tol=1e-10).fit([[0], [1]], [-1, 1])
    assert near(sl.Oracle(np.sign).risk(model, random_state=0), 1 / 4)
    with pytest.raises(ValueError, match="Gaussian noise"):
        sl.Oracle(np.sign, 0.1).risk(model)
    with pytest.raises(ValueError, match="Fit it to labels"):
        sl.Oracle(np.sign).risk(model.fit([[0], [1]], [1, 2]))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: sl.Oracle(first, -1), "noise"),
        (lambda: sl.Oracle([1, 2]), "function of X"),
        (lambda: sl.Oracle(first, inputs=sl.Gaussian), "inputs must"),
        (lambda: sl.Oracle(first).sample(0), "n must"),
        (lambda: sl.Oracle(first).target([[1, 2]]), "d = 1"),
        (lambda: sl.Oracle(first).risk(sl.LinearRegression()), "not fitted"),
        (lambda: sl.Oracle(lambda X: X[0]).sample(5), "1 values for 5 rows"),
        (lambda: sl.Oracle(np.sum).sample(5), r"target\(X\) has shape"),
        (lambda: sl.Oracle(np.sin, inputs=sl.Uniform(2)).sample(2), r"target\(X\) has shape"),
        (lambda: sl.Oracle(lambda X: X * math.nan).sample(5), r"target\(X\) has a missing"),
        (lambda: sl.ClassificationOracle(), "one of target"),
        (lambda: sl.ClassificationOracle(np.abs).sample(5), "probability="),
        (lambda: sl.ClassificationOracle(probability=first).sample(50, 0), "from 0 to 1"),
        (lambda: sl.Uniform(1, 2, 2), "low must be below"),
        (lambda: sl.Gaussian(0), "d must"),
    ],
)
def test_bad_requests_are_explained(attempt, message):
    with pytest.raises((ValueError, TypeError), match=message):
        attempt()


def test_risk_leaves_the_array_that_a_hypothesis_returns_alone():
    ones = np.ones(50)
    sl.Oracle(lambda X: X[:, 0]).risk(lambda X: ones, 50, 0)
    assert (ones == 1).all()
