"""The fast paths that read, number and shuffle many labels give what the plain ones do."""

from enum import Enum

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import sl_core as sl
from sl_core.checks import as_classes, as_vector

FORMS = {
    "array": np.asarray,
    "bytes": lambda y: y.astype("S"),
    "objects": lambda y: y.astype(object),
    "list": np.ndarray.tolist,
    "series": pd.Series,
    "categories": lambda y: pd.Series(y, dtype="category"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rare", [[], ["a"], ["z"], ["a", "class 05", "z"]])
@pytest.mark.parametrize("count", [1, 2, 3, 700])
def test_classes_are_numbered_as_by_a_sort(count, rare, form):
    words = [f"class {c}" for c in np.random.default_rng(0).integers(count, size=5000)]
    words[1 : 1 + len(rare)] = rare  # where a regular sample misses them
    y = FORMS[form](np.array(words))
    found, expected = as_classes(y), np.unique(np.asarray(y), return_inverse=True)
    for ours, theirs in zip(found, expected, strict=True):
        assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize(
    ("cell", "message"), [(None, "no label"), (np.nan, "no label"), (3, "mix")]
)
def test_a_bad_label_among_words_is_named(cell, message):
    y = ["yes", "no"] * 2000
    y[1234] = cell
    X = np.zeros((len(y), 1))
    for function in sl.KNeighborsClassifier().fit, sl.Perceptron().fit, sl.train_test_split:
        with pytest.raises(ValueError, match=f"{message}.*row 1234"):
            function(X, y)


@pytest.mark.parametrize("form", [list, tuple])
def test_members_of_an_enum_stay_apart(form):
    red, blue = Enum("Colour", {"RED": "red", "BLUE": "blue"}, type=str)
    X, y = [[0], [1]] * 5, form([red, blue] * 5)
    for model in sl.KNeighborsClassifier(1), sl.Perceptron():
        assert model.fit(X, y).predict([[0], [1]]).tolist() == [red, blue]
        assert sl.cross_val_error(model, X, y, 5, 0).max() == 0
    assert sl.confusion_matrix(y, form([red] * 10), [red, blue]).tolist() == [[5, 0], [5, 0]]


def test_a_split_says_briefly_that_a_dictionary_is_no_column_or_table():
    X, y = np.zeros((900, 1)), dict.fromkeys(range(900), "yes")
    for arguments, message in ((X, y), "one value to an example"), ((y, X), "Pass a table"):
        with pytest.raises(ValueError, match=message) as caught:
            sl.train_test_split(*arguments)
        assert len(str(caught.value)) < 200


@pytest.mark.parametrize("usual", [3, 0.5])
@pytest.mark.parametrize("other", [3, 0.25, True, 2**40, "7", np.float32(1.5)])
def test_a_long_list_of_numbers_is_read_whole(usual, other):
    assert as_vector([usual] * 999 + [other]).tolist() == [usual] * 999 + [float(other)]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("kind", [np.float64, np.int32])
def test_a_large_split_keeps_each_row_with_its_target(kind, order):
    X = np.arange(30_001 * 40).reshape(-1, 40).astype(kind, order)
    X_train, X_test, y_train, y_test = sl.train_test_split(X, np.arange(len(X)), 0.2, 0)
    assert_array_equal(np.sort([*y_train, *y_test]), np.arange(len(X)))
    assert_array_equal(X_train, X[y_train], strict=True)
    assert_array_equal(X_test, X[y_test], strict=True)
