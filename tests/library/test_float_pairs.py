"""Pairs of floats against exact fractions."""

import numpy as np
import pytest
from exact import fractions

from sl_core.solvers import float_pairs
from sl_core.solvers.monomials import list_monomials


def exactly(pair):
    return fractions(pair[0]) + fractions(pair[1])


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return rng.normal(size=(40, 30)) * 10 ** rng.uniform(-9, 9, (40, 30))


def test_sums_and_products_are_exact(table):
    a, b = table[:20], table[20:]
    assert (exactly(float_pairs.add(a, b)) == fractions(a) + fractions(b)).all()
    assert (exactly(float_pairs.multiply(a, b)) == fractions(a) * fractions(b)).all()


def test_a_matrix_times_a_vector_has_thirty_digits(table):
    A, v = (table, table / 3e16), (1 / table[0], -1 / table[0] / 7e16)
    errors = exactly(float_pairs.times(A, v)) - exactly(A) @ exactly(v)
    assert (abs(errors) < 1e-30 * (abs(A[0]) @ abs(v[0]))).all()


def test_monomials_have_thirty_digits(table):
    X = table[:, :3]
    exact = np.column_stack([fractions(X)[:, [*m]].prod(axis=1) for m in list_monomials(3, 5)])
    assert abs(exactly(float_pairs.paired_monomials(X, 5)) / exact - 1).max() < 1e-30
