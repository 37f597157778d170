"""NIST's certified least-squares problems, with default settings."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sl_core as sl

pytestmark = pytest.mark.usefixtures("either_path")

NIST = Path(__file__).parents[3] / "shared" / "nist"


def read_nist(name):
    if not NIST.is_dir():
        pytest.skip("NIST's files are not in ../shared/nist")
    path = NIST / f"{name}.dat"
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)", path.read_text(), re.M), dtype=float)
    data = np.loadtxt(path, skiprows=60)
    return data[:, 1:], data[:, 0], certified


POLYNOMIAL_SETS = {"Norris": 11, "Pontius": 11, "Wampler1": 8, "Wampler4": 7, "Filip": 6.5}


@pytest.mark.parametrize(("name", "digits"), [*POLYNOMIAL_SETS.items(), ("Longley", 12)])
@pytest.mark.parametrize("model", [sl.LinearRegression(), sl.Ridge(0), sl.RidgeCV([0])], ids=repr)
def test_nist(model, name, digits):
    X, y, certified = read_nist(name)
    model.fit(X if name == "Longley" else X ** np.arange(1, len(certified)), y)
    assert_allclose([model.intercept_, *model.coef_], certified, rtol=10.0**-digits)


def test_nist_without_intercept():
    X, y, certified = read_nist("NoInt1")
    assert_allclose(sl.LinearRegression(fit_intercept=False).fit(X, y).coef_, certified, rtol=1e-14)


@pytest.mark.parametrize(("name", "digits"), {**POLYNOMIAL_SETS, "Filip": 13}.items())
def test_nist_polynomials(name, digits):
    X, y, certified = read_nist(name)
    model = sl.PolynomialRegression(len(certified) - 1).fit(X, y)
    assert_allclose([model.intercept_, *model.coef_], certified, rtol=10.0**-digits)


@pytest.mark.parametrize(("name", "digits"), [*POLYNOMIAL_SETS.items(), ("Longley", 12)])
def test_nist_repeated_into_many_rows(name, digits):
    X, y, certified = read_nist(name)
    X, copies = X if name == "Longley" else X ** np.arange(1, len(certified)), 150_000 // len(X)
    model = sl.LinearRegression().fit(np.tile(X, (copies, 1)), np.tile(y, copies))
    assert_allclose([model.intercept_, *model.coef_], certified, rtol=10.0 ** (1 - digits))
