"""Standardising, on tables that are small, and on those that are read in one pass and in parts."""

import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

import sl_core as sl

FORMS = {
    "rows": np.asarray,
    "columns": np.asfortranarray,
    "frame": pd.DataFrame,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "float32": np.float32,
    "integers": np.int16,
}


def exact_scores(x):
    values = [Fraction(value) for value in x.tolist()]
    mean = sum(values) / len(values)
    unit = max(abs(value - mean) for value in values) or 1
    z = np.array([float((value - mean) / unit) for value in values])
    return z / (np.sqrt(np.mean(z**2)) or 1)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(30, 4), (70_001, 1), (40_001, 3), (9001, 40), (33, 9000)])
def test_it_agrees_with_scikit_learn(shape, form):
    X, Q = np.random.default_rng(0).integers(-50, 99, (2, *shape)).astype(float)
    ours, theirs = sl.StandardScaler().fit(FORMS[form](X)), preprocessing.StandardScaler().fit(X)
    assert_allclose(ours.transform(FORMS[form](Q)), theirs.transform(Q), atol=1e-12, rtol=0)
    assert_allclose([ours.mean_, ours.scale_], [theirs.mean_, theirs.scale_], atol=1e-11, rtol=0)


@pytest.mark.parametrize("copies", [1, 4001])
@pytest.mark.parametrize("scale", [2.0**-600, 1, 2.0**600])
@pytest.mark.parametrize("offset", [0, 1.7e9, 1e15])
def test_it_ignores_units_and_offsets(scale, offset, copies):
    x = np.array([[0.0], [1], [3]] * copies)
    Z = sl.StandardScaler().fit_transform((x + offset) * scale)
    assert_allclose(Z, (x - x.mean()) / x.std(), rtol=1e-14)


@pytest.mark.parametrize("N", [7, 12_000])
@pytest.mark.parametrize("value", [0, 0.1, 1e-300, 1e300])
def test_a_constant_column_is_only_centred(value, N):
    scaler = sl.StandardScaler().fit(np.full((N, 1), value))
    assert (scaler.mean_[0], scaler.scale_[0]) == (value, 1)
    assert scaler.transform([[value], [2 * value]]).tolist() == [[0], [value]]


def test_rows_that_mislead_a_sample_cost_no_digits():
    X = np.random.default_rng(0).normal(size=(64 * 1000, 2))
    X[::1000, 0] += 1e6  # as a reading that is reset at regular times might be
    Z = sl.StandardScaler().fit_transform(X)
    for z, x in zip(Z.T, X.T, strict=True):
        assert_allclose(z, exact_scores(x), rtol=4e-15, atol=4e-15)


@pytest.mark.parametrize(("d", "order"), [(2, "C"), (2, "F"), (16, "C")])
@pytest.mark.parametrize("offset", [1e9, 1e10])
def test_rounding_does_not_build_up_in_long_columns(offset, d, order):
    X = np.asarray(np.random.default_rng(0).normal(size=(300_000, d)) + offset, order=order)
    scale = sl.StandardScaler().fit(X).scale_[0]
    assert scale == pytest.approx(statistics.pstdev(X[:, 0].tolist()), rel=1e-14, abs=0)


@pytest.mark.parametrize("shape", [(6000, 2), (20, 600)])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_bad_cell_in_a_large_table_is_named(value, kind, shape):
    X = np.ones(shape, kind)
    scaler = sl.StandardScaler().fit(X)
    X[17, 1] = value
    for method in scaler.fit, scaler.transform:
        with pytest.raises(ValueError, match="row 17, column 1"):
            method(X)
    assert_array_equal(scaler.mean_, 1)


def test_scaling_without_centring():
    scaler = sl.StandardScaler(with_mean=False)
    assert scaler.fit_transform([[10], [30]]).tolist() == [[1], [3]]
