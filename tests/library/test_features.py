"""The feature transforms."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import preprocessing

import sl_core as sl


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("degree", [0, 1, 2, 4])
def test_polynomial_features_are_in_the_order_of_scikit_learn(d, degree):
    X = np.random.default_rng(0).integers(-9, 9, (7, d))
    expected = preprocessing.PolynomialFeatures(degree).fit_transform(X)
    assert_array_equal(sl.PolynomialFeatures(degree).fit_transform(X), expected)


@pytest.mark.parametrize("kind", [np.int16, np.int64, np.uint16, np.float16, np.float32])
def test_powers_of_narrow_types_do_not_wrap(kind):
    assert sl.PolynomialFeatures(6).fit_transform(np.array([[2000]], kind))[0, -1] == 6.4e19


def test_a_power_that_overflows_is_refused():
    with pytest.raises(ValueError, match=r"Column 0 .* Rescale"):
        sl.PolynomialFeatures(3).fit_transform([[1, 2], [1e150, 0]])


@pytest.mark.parametrize(("shape", "degree"), [((2, 50), 30), ((2, 1), 10**9), ((9000, 20), 6)])
def test_explosive_requests_are_refused(shape, degree):
    for model in (sl.PolynomialFeatures(degree).fit_transform, sl.PolynomialRegression(degree).fit):
        with pytest.raises(ValueError, match=r"limits are .* Lower the degree"):
            model(np.ones(shape), np.ones(shape[0]))


def test_thresholds_are_strict_and_grouped_by_input():
    Z = sl.ThresholdFeatures(below=(1, 3), above=5).fit_transform([[1, 6], [0, 5]])
    assert Z.tolist() == [[0, 1, 0, 0, 0, 1], [1, 1, 0, 0, 0, 0]]


@pytest.mark.parametrize("below", [(), [np.nan], ["one"], [[1, 2], [3, 4]]])
def test_bad_thresholds_are_named(below):
    with pytest.raises(ValueError, match="below"):
        sl.ThresholdFeatures(below=below).fit([[1]])


@pytest.mark.parametrize("seed", range(12))
def test_a_tie_between_polynomials_does_not_cost_the_fit(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.random((15, 1)), rng.normal(size=15)
    assert np.abs(sl.PolynomialRegression(20).fit(X, y).predict(X) - y).max() < 1e-6
