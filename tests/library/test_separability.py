"""Separability and the largest margin, against exact arithmetic."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sl_core as sl
from sl_core import separability
from sl_core.separability import separating_weights
from sl_core.solvers import many_digits


@pytest.fixture(params=["with the shortcut", "linear program first", "decimals alone"])
def solver(request, monkeypatch):
    if request.param != "with the shortcut":
        monkeypatch.setattr(separability, "LEAST_SQUARES_ROUNDS", 0)
    if request.param == "decimals alone":
        monkeypatch.setattr(separability, "LINEAR_PROGRAM_ROUNDS", 0)


def signed_rows(X, y):
    rows = np.column_stack([np.ones(len(X)), X]) * np.asarray(y)[:, None]
    return np.frompyfunc(Fraction, 1, 1)(rows)


def exactly_separable(X, y):
    """Eliminate one weight at a time from the strict inequalities (Fourier and Motzkin)."""
    rows = list(signed_rows(X, y))
    while rows and len(rows[0]):
        above = [a[1:] / a[0] for a in rows if a[0] > 0]
        below = [a[1:] / -a[0] for a in rows if a[0] < 0]
        rows = [a[1:] for a in rows if a[0] == 0] + [a + b for a in above for b in below]
    return not rows


def exact_squared_margin(X, y):
    """Try each small set of rows as the ones that touch the margin."""
    A, best = signed_rows(X, y), 0
    for size in range(1, A.shape[1] + 1):
        for rows in combinations(A, size):
            v, basis = 0 * A[0], []
            for a in rows:
                b = a - sum(e * (a @ e) / (e @ e) for e in basis)
                if b.any():
                    v = v + b * (1 - a @ v) / (b @ b)
                    basis.append(b)
            if min(A @ v) > 0:
                best = max(best, min(A @ v) ** 2 / (v @ v))
    return best


def count_dichotomies(X):
    return sum(sl.is_separable(X, y) for y in product([-1, 1], repeat=len(X)))


@pytest.mark.parametrize(
    ("X", "count"),
    [
        ([[0, 0], [1, 1], [2, 2]], 6),
        ([[1, 0.1], [2, 0.2], [3, 0.3]], 6),
        ([[1990.1, 5.1], [1990.2, 5.2], [1990.3, 5.3]], 6),
        (list(product([0, 1], repeat=2)), 14),
        (list(product([0, 1], repeat=3)), 104),
        ([[t, t * t] for t in range(6)], 32),
        ([[7, 7], [7, 7]], 2),
    ],
)
def test_counts_of_dichotomies(X, count, solver):
    assert count_dichotomies(X) == count


@pytest.mark.parametrize("scale", [1e-150, 0.1, 1e150, [1e-150, 1e150]])
def test_units_do_not_matter(scale):
    X = np.array([[0, 0], [1, 1], [3, 3], [0, 3], [2, 1]])
    expected = sum(exactly_separable(X, y) for y in product([-1, 1], repeat=5))
    assert count_dichotomies(X * scale) == expected


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 2**32), st.sampled_from([0, 1.7e9, 2.0**52]))
def test_agrees_with_exact_arithmetic_on_a_grid(seed, offset):
    rng = np.random.default_rng(seed)
    X = rng.integers(4, size=(rng.integers(1, 8), rng.integers(1, 4)))
    y = rng.choice([-1, 1], len(X))
    assert sl.is_separable(X + offset, y) == exactly_separable(X, y)


@pytest.mark.parametrize("gap", [1e-3, 1e-8, 1e-13, -1e-13, -1e-8])
def test_thin_oblique_margins(gap, solver):
    rng = np.random.default_rng(0)
    for _ in range(5):
        far = rng.normal(size=(40, 2))
        X = np.vstack([far, [[-1, 0], [1, 0], [0.3, gap]]])
        y = np.append(np.sign(far[:, 1]), [-1, -1, 1])
        X = X @ np.linalg.qr(rng.normal(size=(2, 2)))[0]
        w = separating_weights(X, y)
        assert (w is not None) == (gap > 0)
        assert w is None or min(signed_rows(X, y) @ [Fraction(v) for v in w]) > 0


@pytest.mark.parametrize(
    "x",
    [
        [0, 1e-100, 2e-100, 1],
        [0, 1, 2, 1e100],
        [-1e150, 1e-150, 2e-150, 1e150],
        [0, 1.5, np.nextafter(1.5, 2), 3],
    ],
)
def test_tiny_gaps_beside_large_ones(x, solver):
    X = np.reshape(x, (-1, 1))
    assert sl.is_separable(X, [0, 0, 1, 1])
    assert not sl.is_separable(X, [0, 1, 0, 1])


def test_cells_of_wildly_different_sizes():
    rng = np.random.default_rng(0)
    for _ in range(150):
        X = rng.normal(size=(6, 3)) * 10.0 ** rng.integers(-40, 40, size=(6, 3))
        y = rng.choice([-1, 1], 6)
        assert sl.is_separable(X, y) == exactly_separable(X, y)


def test_what_floats_cannot_settle_is_never_guessed(monkeypatch):
    monkeypatch.setattr(many_digits, "MAX_OPERATIONS", 0)
    rng, refusals = np.random.default_rng(0), []
    for _ in range(60):
        X = rng.normal(size=(6, 3)) * 10.0 ** rng.integers(-40, 40, size=(6, 3))
        y = rng.choice([-1, 1], 6)
        try:
            assert sl.is_separable(X, y) == exactly_separable(X, y)
        except ValueError as error:
            refusals.append(str(error))
    assert refusals and all("too large" in message for message in refusals)


def test_large_and_wide_data():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 20))
    y = X @ rng.normal(size=20) > 0.5
    assert sl.is_separable(X, y)
    assert not sl.is_separable(np.vstack([X, X[y].mean(axis=0)]), np.append(y, False))
    assert sl.is_separable(X.T, y[:20])


def test_three_classes_are_refused():
    with pytest.raises(ValueError, match="y has 3 classes"):
        sl.is_separable([[0], [1], [2]], ["a", "b", "c"])


@pytest.mark.parametrize("c", [1, 10, 100, 10**4, 1_700_000_000])
def test_margin_of_two_points(c):
    w, gamma = sl.max_margin([[c], [c + 1]], [-1, 1])
    length = np.hypot(2 * c + 1, 2)
    np.testing.assert_allclose([*w, gamma], np.array([-2 * c - 1, 2, 1]) / length, rtol=1e-9)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.integers(0, 2**32),
    st.sampled_from([1, 1e-150, 1e-5, 1e6, 1e150, (1e-100, 1e100)]),
    st.sampled_from([0, 1e3, 1e9]),
)
@example(57203, 1, 1e9)
def test_margin_agrees_with_exact_arithmetic(seed, scale, offset):
    rng = np.random.default_rng(seed)
    X = rng.integers(-4, 5, size=(6, 2))
    y = np.where(X @ rng.normal(size=2) > rng.normal(), 1, -1)
    X = (X + offset) * scale
    w, gamma = sl.max_margin(X, y)
    assert float(Fraction(gamma) ** 2 / exact_squared_margin(X, y)) == pytest.approx(1, rel=1e-8)
    assert w @ w == pytest.approx(1)
    # Even the exact w, once rounded to floats, has scores that are off by this much.
    rounding = 2 * np.finfo(float).eps * np.max(abs(w[0]) + np.abs(X) @ np.abs(w[1:]))
    assert min(y * (w[0] + X @ w[1:])) == pytest.approx(gamma, rel=1e-8, abs=rounding)


def test_a_thin_margin_in_large_data_is_refused():
    X = 1e9 + np.random.default_rng(0).normal(size=(150, 200))
    with pytest.raises(ValueError, match="Standardise X"):
        sl.max_margin(X, np.arange(150) % 2)


def test_no_margin_without_separability():
    with pytest.raises(ValueError, match="No hyperplane separates"):
        sl.max_margin([[0], [1], [2]], [1, -1, 1])
