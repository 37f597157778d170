"""Measures of error, against scikit-learn, SciPy and exact arithmetic."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import sl_core as sl


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), min_size=1))
def test_squared_error_agrees_with_fractions(pairs):
    exact = sum((Fraction(a) - Fraction(b)) ** 2 for a, b in pairs) / len(pairs)
    result = sl.mean_squared_error(*zip(*pairs, strict=True))
    assert result == pytest.approx(float(exact), rel=1e-13, abs=1e-300)


def test_squared_error_neither_broadcasts_nor_wraps_nor_overflows():
    assert sl.mean_squared_error([[1], [2], [6]], [1, 2, 6]) == 0
    assert sl.mean_squared_error(np.uint8([0]), np.uint8([200])) == 40_000
    assert sl.mean_squared_error([1e154] * 100, [0] * 100) == pytest.approx(1e308)
    with pytest.raises(ValueError, match="Rescale"):
        sl.mean_squared_error([1e200], [0])


@pytest.mark.parametrize("measure", [sl.mean_squared_error, sl.error_rate, sl.confusion_matrix])
def test_gaps_and_unequal_lengths_are_refused(measure):
    with pytest.raises(ValueError, match=r"y_pred.*row 1"):
        measure([1, 0], [1, np.nan])
    with pytest.raises(ValueError, match="y_true has 2 and y_pred has 1"):
        measure([1, 0], [1])


@pytest.mark.parametrize("measure", [sl.error_rate, sl.confusion_matrix])
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([0, 1], [-1, 1]),
        ([0, 1, 1], [-1, -1, -1]),
        ([False, True], [-1.0, 1.0]),
        (["0", "1"], [0, 1]),
        (pd.Series(["good", "bad"]), [1, -1]),
        ([b"a", b"b"], ["a", "b"]),
        ([0, 1, 1, 0], [1, 2, 2, 1]),
        ([0, 1, 2] * 2, [1, 2, 3] * 2),
        (["yes", "no"] * 2, ["Y", "N"] * 2),
    ],
)
def test_two_codings_are_refused(measure, a, b):
    for y_true, y_pred in (a, b), (b, a):
        with pytest.raises(ValueError, match="two codings"):
            measure(y_true, y_pred)


def test_scores_are_not_labels():
    with pytest.raises(ValueError, match="y_pred holds continuous"):
        sl.error_rate([0, 1], [0.2, 0.9])


def test_one_coding_is_accepted_however_it_is_stored():
    assert sl.error_rate([True, False, True, True], [1.0, 0.0, 0.0, 1.0]) == 0.25
    assert sl.error_rate(pd.Series(["a", "b"], dtype="category"), [["a"], ["a"]]) == 0.5
    assert sl.error_rate([1, 1], [-1, -1]) == 1
    assert sl.error_rate([-1, 0, 1, 1], [-1, 1, 1, 1]) == 0.25
    assert sl.error_rate([0, 1], [-1, 1], classes=[-1, 0, 1]) == 0.5
    assert sl.error_rate(np.uint64([2**60, 2**60 + 1]), np.int64([2**60, 2**60])) == 0.5


def test_confusion_matrix_agrees_with_scikit_learn():
    y_true, y_pred = np.random.default_rng(0).choice(["a", "b", "c"], (2, 50))
    for classes in None, ["c", "z", "a", "b"]:
        expected = metrics.confusion_matrix(y_true, y_pred, labels=classes)
        assert np.array_equal(sl.confusion_matrix(y_true, y_pred, classes), expected)
    for classes in ["a", "b"], ["a", "a", "b", "c"]:
        with pytest.raises(ValueError, match="classes must list"):
            sl.confusion_matrix(y_true, y_pred, classes)
    with pytest.raises(ValueError, match="limit is 5,000"):
        sl.confusion_matrix(range(6000), range(6000))


@pytest.mark.parametrize("n", [1, 10, 300, 10**6])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999999])
def test_interval_agrees_with_beta_quantiles(n, confidence):
    tail = (1 - confidence) / 2
    for k in {0, 1, n // 3, n - 1, n}:
        low = stats.beta.ppf(tail, k, n - k + 1) if k else 0
        high = stats.beta.isf(tail, k + 1, n - k) if k < n else 1
        assert sl.error_interval(k, n, confidence) == pytest.approx((low, high), 1e-7, 1e-15)


def test_interval_covers_every_rate():
    low, high = np.transpose([sl.error_interval(k, 30) for k in range(31)])
    p = np.linspace(0, 1, 1001)[:, None]
    coverage = (stats.binom.pmf(range(31), 30, p) * ((low <= p) & (p <= high))).sum(axis=1)
    assert 0.95 <= coverage.min() < 0.96


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((0.1, 10), "number of mistakes"), ((11, 10), "n must"), ((1, 10, 95), "confidence")],
)
def test_impossible_intervals_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        sl.error_interval(*arguments)


@pytest.mark.parametrize("names", [(0, 1), (-1, 1), (False, True), ("bad", "good")])
def test_cost_counts_each_kind_of_mistake(names):
    y, scores = [names[i] for i in (0, 0, 0, 1, 1)], [1, 3, 4, 2, 5]
    costs = {"false_positive": 10, "false_negative": 1}
    assert sl.cost_at_threshold(y, scores, 2, **costs) == pytest.approx(21 / 5)
    assert sl.cost_at_threshold(y, scores, 2, **costs, positive=names[0]) == pytest.approx(11 / 5)


def test_cost_needs_to_know_the_positive_class():
    assert sl.cost_at_threshold([0, 0], [0, 1], 0.5, false_positive=3) == 1.5
    for y, positive in (["a", "a"], None), (["a", "b"], "c"), (["a", "a"], 1), ([1, 2, 3], None):
        with pytest.raises(ValueError, match="positive"):
            sl.cost_at_threshold(y, range(len(y)), 0.5, positive=positive)


def test_a_classifier_scores_a_sample_in_which_classes_are_missing():
    model = sl.KNeighborsClassifier(1).fit([[0], [1], [2]], ["a", "b", "c"])
    assert model.score([[0], [0], [2], [2]], ["a", "a", "b", "b"]) == 0.5
    with pytest.raises(ValueError, match="two codings"):
        model.score([[0], [1]], [0, 1])
