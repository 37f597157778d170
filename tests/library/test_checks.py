"""The input checks, and what every estimator inherits."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import sl_core as sl
from sl_core.checks import as_classes, as_count, as_labels, as_matrix, as_number, as_vector
from sl_core.readers import read_rows


@pytest.mark.parametrize(
    "X",
    [
        [[1, 0], [0, 1]],
        [[1.0, 0], (False, 1)],
        ((Fraction(1), Decimal(0)), (0, True)),
        *(np.eye(2, dtype=kind) for kind in [bool, np.uint8, np.float16, np.longdouble, ">f8"]),
        np.eye(4)[::2, ::2],
        np.ma.array(np.eye(2)),
        pd.DataFrame({"a": pd.array([1, 0], dtype="Int8"), "b": [False, True]}),
    ],
)
def test_every_number_type_becomes_float64(X):
    values = as_matrix(X)
    assert values.dtype == np.float64
    assert values.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("wrap", [list, np.array, pd.DataFrame])
def test_extreme_floats_pass_unchanged(wrap):
    rows = [[1e308, 5e-324], [-1e308, 1e150]]
    assert as_matrix(wrap(rows)).tolist() == rows


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, None, pd.NA, pd.NaT, "1,5", "", 10**400])
def test_a_bad_cell_is_located(bad):
    rows = [[1.0, 2.0], [3.0, 4.0], [5.0, bad]]
    frame = pd.DataFrame(np.array(rows, dtype=object), columns=["age", "income"])
    for check, data, place in [
        (as_matrix, rows, "X .* row 2, column 1"),
        (as_matrix, frame, "X .* row 2, column 'income'"),
        (as_vector, [1, 2, bad], "y .* row 2"),
        (as_vector, frame["income"], "y .* row 2, column 'income'"),
    ]:
        with pytest.raises(ValueError, match=place):
            check(data)


@pytest.mark.parametrize("row", [0, 1, 5999])
@pytest.mark.parametrize("kind", [float, int])
@pytest.mark.parametrize("odd", [2, 2.5, -(2**31), 2**31, True, np.float64(2), Fraction(1, 2)])
def test_a_long_list_may_mix_kinds_of_number(row, kind, odd):
    rows = np.random.default_rng(0).normal(0, 99, size=(6000, 2)).astype(kind).tolist()
    assert as_matrix(rows).tolist() == rows
    rows[row][1] = odd
    assert as_matrix(rows).tolist() == rows
    assert as_matrix([*rows, (1, 2)]).tolist() == [*rows, [1, 2]]


def test_rows_may_be_tuples():
    X = np.random.default_rng(0).normal(size=(300, 3))
    rows = list(zip(*X.T.tolist(), strict=True))
    assert np.array_equal(read_rows(rows), X)
    assert np.array_equal(as_matrix([*rows, [1.0, 2.0, 3.0]])[:-1], X)


def test_a_large_frame_of_mixed_columns():
    n = np.arange(600)
    frame = pd.DataFrame({"a": n / 2, "b": n % 2 == 1, "c": pd.array(n, dtype="Int64")})
    assert np.array_equal(as_matrix(frame), np.c_[n / 2, n % 2, n])
    for column, message in [
        (frame["c"].mask(n == 7), r"missing .* row 7, column 'c'"),
        (2**60 + n, "more digits than a float holds in row 1, column 'c'"),
        (pd.to_datetime(n), "column 'c'"),
    ]:
        with pytest.raises(ValueError, match=message):
            as_matrix(frame.assign(c=column))


@pytest.mark.parametrize("text", ["abcd", b"abcd"])  # as many bytes as a float takes
def test_text_in_a_list_of_floats_is_never_read_as_one(text):
    with pytest.raises(ValueError, match="row 1, column 1"):
        as_matrix([[1.0, 2.0], [3.0, text]])


def test_masked_and_nullable_cells_are_missing():
    masked = np.ma.array([[1, 2], [3, 4]], mask=[[0, 0], [1, 0]])
    for X in (masked, pd.DataFrame({0: pd.array([1, None], dtype="Int64"), 1: [2, 4]})):
        with pytest.raises(ValueError, match=r"missing .* row 1, column 0"):
            as_matrix(X)


@pytest.mark.parametrize("wrap", [list, np.array, pd.DataFrame])
def test_huge_integers_are_refused_only_where_rounding_matters(wrap):
    start = 1_700_000_000_000_000_000
    with pytest.raises(ValueError, match=r"row 1, column 0. Subtract an offset"):
        as_matrix(wrap([[start], [start + 3]]))
    assert as_matrix(wrap([[start], [start + 10**12 + 3]]))[1, 0] == 1.700001e18


def test_huge_integers_beside_floats():
    for X in ([[0.5, 2**60], [0.5, 2**60 + 1]], pd.DataFrame({0: 0.5, 1: [2**60, 2**60 + 1]})):
        with pytest.raises(ValueError, match="row 1, column 1"):
            as_matrix(X)
    assert as_vector([10**30, 3 * 10**30]).tolist() == [1e30, 3e30]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([1, 2], "Reshape"),
        (np.ones((2, 2, 2)), "shape"),
        ([], "no rows"),
        ([[], []], "0 feature"),
        ([[1.0, 2.0], [3.0], [4.0, 5.0, 6.0]], "differ in length"),
        ([[1.0, 2.0], "34"], "differ in length"),
        (None, "X is None"),
        ([[1.0], [1j]], "Complex"),
        (np.array([["2020-01-01"]], "M8[D]"), "dates"),
        (pd.DataFrame({"a": [1.0], "day": pd.to_datetime(["2020-01-01"])}), "column 'day'"),
    ],
)
def test_what_is_not_a_table_of_numbers(X, message):
    with pytest.raises(ValueError, match=message):
        as_matrix(X)


def test_sparse_data_are_refused():
    with pytest.raises(TypeError, match="toarray"):
        as_matrix(sparse.eye(2))


def test_a_column_is_flattened_and_never_broadcast():
    assert as_vector([[1], [2], [6]]).tolist() == [1, 2, 6]
    with pytest.raises(ValueError, match="one value to an example"):
        as_vector([[1, 2, 6]])


@pytest.mark.parametrize("y", [[1, -1], [0.0, 1.0], [True, False], ["b", "a"], [2**60 + 1, 2**60]])
@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, pd.Categorical])
def test_labels_keep_their_coding(y, wrap):
    classes, index = as_classes(wrap(y))
    assert [(type(label), label) for label in classes[index].tolist()] == [(type(v), v) for v in y]


@pytest.mark.parametrize(
    "y", [["a", None], ["a", np.nan], ["a", pd.NA], [1, np.nan], [1, np.inf], [1, None], ["a", 1]]
)
def test_bad_labels_are_located(y):
    with pytest.raises(ValueError, match="row 1"):
        as_labels(y)


def test_continuous_values_are_not_classes():
    with pytest.raises(ValueError, match="regression"):
        as_classes([0.5, 1])


def test_counts_are_exact_python_integers():
    counts = [as_count(value, "n") for value in (1e5, np.int8(3), np.int64(2**62 + 1), 10**400)]
    assert counts == [100_000, 3, 2**62 + 1, 10**400]
    assert {type(count) for count in counts} == {int}


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, True, "3", None, [1], 1j])
@pytest.mark.parametrize("check", [as_count, as_number])
def test_bad_arguments_are_named(check, value):
    with pytest.raises(ValueError, match=r"size must be .* at least 0"):
        check(value, "size", 0)


def test_a_number_too_large_for_a_float():
    with pytest.raises(ValueError, match="size must be a finite number, but"):
        as_number(10**400, "size")


def test_columns_are_matched_by_name():
    frame = pd.DataFrame({"a": [0, 1, 0], "b": [0, 0, 1]})
    model = sl.LinearRegression().fit(frame, [0, 1, 5])
    assert_allclose(model.predict(frame[["b", "a"]]), [0, 1, 5], atol=1e-14)
    for names in (["a", "c"], ["a", "a"]):
        with pytest.raises(ValueError, match=r"fitted to \['a', 'b'\]"):
            model.predict(frame.set_axis(names, axis=1))
    assert not hasattr(model.fit(frame.to_numpy(), [0, 1, 5]), "feature_names_in_")


def test_misuse_of_an_estimator():
    with pytest.raises(sl.NotFittedError, match="Call fit"):
        sl.Ridge().predict([[1]])
    with pytest.raises(ValueError, match="X has 2 and y has 1"):
        sl.Ridge().fit([[1], [2]], [1])
    with pytest.raises(ValueError, match="expecting 1 features"):
        sl.Ridge().fit([[1]], [1]).predict([[1, 2]])
    with pytest.raises(ValueError, match="no parameter 'lam'"):
        sl.Ridge().set_params(lam=1)


@pytest.mark.parametrize("scale", [1e-170, 1, 1e170])
def test_r_squared_in_any_units(scale):
    X, y = [[0], [1], [2]], np.array([0, 2, 1]) * scale
    assert sl.LinearRegression().fit(X, y).score(X, y[:, None]) == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    "cell",
    [
        np.datetime64("2020-01-02"),
        np.datetime64(5, "ns"),
        np.timedelta64(3, "ns"),
        np.complex128(1j),
    ],
)
def test_a_date_or_a_complex_number_among_floats_is_refused(cell):
    with pytest.raises(ValueError, match=r"(?i)date|complex"):
        sl.LinearRegression().fit([[1.0, 2.0], [3.0, cell]], [1, 2])


LINEAR = [sl.LinearRegression(), sl.Ridge(1, fit_intercept=False), sl.RidgeCV()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize("shape", [(5000, 4), (9, 2000)])
@pytest.mark.parametrize("used", [0, 1])
@pytest.mark.parametrize("model", [*LINEAR, sl.Perceptron(), sl.Pocket(5, 0)], ids=repr)
def test_a_bad_cell_in_a_large_array_is_located(model, used, shape, kind, bad):
    X = np.random.default_rng(0).normal(size=shape).astype(kind)
    X[:, 0] += np.sign(X[:, 0])
    X[:, 1] *= used  # a column of zeros gets weight 0, which could hide the cell
    y = np.sign(X[:, 0])
    before = model.fit(X, y).predict(X)
    for row, column in (0, 0), (7, 1), (len(X) - 1, 3):
        spoilt = X.copy()
        spoilt[row, column] = bad
        with pytest.raises(ValueError, match=f"row {row}, column {column}"):
            model.fit(spoilt, y)
        with pytest.raises(ValueError, match=f"row {row}, column {column}"):
            model.predict(spoilt)
    assert np.array_equal(model.predict(X), before)


@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.int64, np.uint64])
@pytest.mark.parametrize("shape", [(20, 3), (5000, 4), (5, 30)])
@pytest.mark.parametrize("model", LINEAR, ids=repr)
def test_integers_are_fitted_as_their_floats(model, shape, kind):
    X = np.random.default_rng(0).integers(0, 256, shape).astype(kind)
    for table in X, X // 32 + 240, X[:, [0, 0, 1]]:
        y, floats = np.sin(X[:, 2].astype(float)), table.astype(float)
        expected = model.fit(floats, y).predict(floats)
        assert_allclose(model.fit(table, y).predict(table), expected, atol=1e-11)


def test_a_linear_model_refuses_integers_that_would_blur():
    X = 2**60 + np.arange(20_000)[:, None]
    with pytest.raises(ValueError, match="more digits than a float holds"):
        sl.Ridge().fit(X, np.arange(20_000))
    with pytest.raises(ValueError, match="more digits than a float holds"):
        sl.Ridge().fit([[0], [1]], [0, 1]).predict(X)
