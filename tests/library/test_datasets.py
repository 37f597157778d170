"""The bundled data, the table that holds them, and the simulated applicants."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LinearRegression, LogisticRegression

from sl_core import datasets
from sl_core.datasets import Table

ORIGINALS = Path(__file__).parents[3] / "shared" / "data"
SHAPES = {
    "german_credit": (1000, 21),
    "penguins": (342, 8),
    "spambase": (4601, 58),
    "digits": (1797, 65),
    "auto_mpg": (392, 9),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_load_is_whole_and_cannot_corrupt_the_next(name):
    table = getattr(datasets, name)()
    before = pd.DataFrame(dict(table), copy=True)
    assert before.shape == SHAPES[name]
    for column in table.names:
        table[column][:] = table[column][0]
    assert pd.DataFrame(dict(getattr(datasets, name)())).equals(before)


@pytest.mark.skipif(not ORIGINALS.exists(), reason="the original CSV files are not at hand")
@pytest.mark.parametrize("name", ["german_credit", "penguins", "spambase", "auto_mpg"])
def test_values_are_those_of_the_original_file(name):
    original = pd.read_csv(ORIGINALS / f"{name}.csv")
    original = original.fillna({"sex": "unknown"}).dropna().reset_index(drop=True)
    loaded = pd.DataFrame(dict(getattr(datasets, name)()))
    pd.testing.assert_frame_equal(loaded, original, check_dtype=False, check_exact=True)


def test_digits_are_those_of_scikit_learn():
    table, (X, y) = datasets.digits(), load_digits(return_X_y=True)
    assert np.array_equal(table.matrix(*table.names), np.column_stack([X, y]))


def test_facts_that_the_docstrings_quote():
    assert pd.DataFrame(dict(datasets.spambase())).duplicated().sum() == 391
    assert (datasets.penguins()["sex"] == "unknown").sum() == 9


@pytest.mark.parametrize("rows", [slice(None), [5], [], np.arange(1000) % 7 == 0, [9, 2, 2, -1]])
def test_any_rows_are_encoded_as_pandas_encodes_the_whole_table(rows):
    loans, names = datasets.german_credit(), ["age", "purpose", "housing"]
    expected = pd.get_dummies(pd.DataFrame(dict(loans))[names], prefix_sep="=").iloc[rows]
    assert loans[rows].matrix_names(*names) == list(expected)
    assert np.array_equal(loans[rows].matrix(*names), expected.to_numpy(float))


def test_a_table_can_be_made_from_a_data_frame():
    table = Table(pd.DataFrame({"home": ["rent", "own"], "debt": [1.5, 20]}))
    assert table.matrix("home", "debt").tolist() == [[0, 1, 1.5], [1, 0, 20]]
    assert str(table) == "home  debt\nrent   1.5\nown   20.0"
    assert "debt" in table


def test_printing_wraps_wide_tables_and_cuts_long_ones():
    loans = datasets.german_credit()
    text = str(loans)
    assert max(map(len, text.splitlines())) <= 88
    assert set(loans.names) <= set(text.split())
    assert text.endswith("1000 rows in all")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t["wage"], KeyError, "no column 'wage'.*salary"),
        (lambda t: t[["age", "debt"]], TypeError, "table.matrix"),
        (lambda t: t.matrix(["age", "debt"]), TypeError, "Unpack"),
        (lambda t: t.matrix(), ValueError, "Name the columns"),
        (lambda t: t[[[0, 1]]], IndexError, "flat"),
        (lambda t: np.asarray(t), TypeError, "table.matrix"),
        (lambda t: Table({"a": [1, 2], "b": [1]}), ValueError, "a has 2 and b has 1"),
        (lambda t: Table({"a": [1, np.nan]}), ValueError, "a has a missing value.*row 1"),
        (lambda t: datasets.applicants(0), ValueError, "n must"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call(datasets.applicants(3, 0))


@pytest.fixture(scope="module")
def people():
    return datasets.applicants(50_000, random_state=0)


def test_applicants_follow_the_seed_and_are_always_encoded_alike():
    salaries = [datasets.applicants(5, seed)["salary"].tolist() for seed in (1, 1, 2)]
    assert salaries[0] == salaries[1] != salaries[2]
    assert datasets.applicants(1, 0).matrix_names("gender") == ["gender=female", "gender=male"]


def test_the_documented_targets_can_be_recovered(people):
    money, r = people.matrix("salary", "debt"), people["years_in_residence"]
    outcome = LogisticRegression().fit(money / 6000, people["outcome"])
    assert outcome.coef_[0] == pytest.approx([1, -2], rel=0.03)
    assert np.abs(outcome.predict_proba(money / 6000)[:, 1] - people["p_good"]).max() < 0.02
    line = LinearRegression().fit(np.column_stack([money, r < 1, r > 5]), people["credit_line"])
    assert [line.intercept_, *line.coef_] == pytest.approx([5000, 0.1, -0.05, -2000, 3000], 0.02)


def test_dropping_gender_is_not_enough(people):
    X = people.matrix("age", "salary", "years_in_job", "debt") / [10, 1e4, 10, 1e4]
    assert LogisticRegression().fit(X, people["gender"]).score(X, people["gender"]) > 0.75
    refused = LogisticRegression().fit(X, people["outcome"]).predict(X) == "bad"
    good, women = people["outcome"] == "good", people["gender"] == "female"
    assert refused[good & women].mean() > 2 * refused[good & ~women].mean()
