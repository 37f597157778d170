"""The hypothesis spaces, against brute force, linear programs and known counts."""

from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import sl_core as sl

LINES, BOXES, ANDS = sl.Hyperplanes(), sl.Rectangles(), sl.Conjunctions()
CIRCLES, TWO_SIDED = sl.OriginCircles(), sl.OriginCircles(either_side=True)
SPACES = [LINES, CIRCLES, TWO_SIDED, BOXES, ANDS]
GRID = np.array(list(product([0, 1, 3], [1, 2, 4])))
seeded = settings(derandomize=True, deadline=None, max_examples=25)


def cube(d):
    return np.array(list(product([0, 1], repeat=d)))


def rows(table):
    return {tuple(row) for row in np.asarray(table).tolist()}


def small_points(space):
    """Few points on a coarse lattice, so that duplicates, ties and collinear points are common."""
    values = st.integers(0, 1) if space == ANDS else st.integers(-2, 2)
    point = lambda d: st.lists(values, min_size=d, max_size=d)  # noqa: E731
    tables = st.integers(1, 3).flatmap(lambda d: st.lists(point(d), min_size=1, max_size=5))
    return tables.map(np.array)


def brute_force(space, X):
    N, d = X.shape
    if space == LINES:
        Z = np.column_stack([np.ones(N), X])
        return {
            y
            for y in product([-1, 1], repeat=N)
            if linprog(
                np.zeros(d + 1), -Z * np.c_[list(y)], -np.ones(N), bounds=(None, None)
            ).success
        }
    if space == BOXES:
        intervals = list(combinations_with_replacement(range(-2, 4), 2))
        ends = np.array(list(product(intervals, repeat=d)))[:, None]
        accepted = ((ends[..., 0] <= X) & (ends[..., 1] >= X)).all(axis=2)
    elif space == ANDS:
        accepted = (cube(d)[:, None] <= X).all(axis=2)
    else:
        accepted = (X**2).sum(axis=1) > np.arange(-1, 13)[:, None]
        accepted = np.vstack([accepted, ~accepted]) if space.either_side else accepted
    return rows(np.where(accepted, 1, -1))


@pytest.mark.parametrize("space", SPACES, ids=repr)
@seeded
@given(data=st.data())
def test_dichotomies_shattering_and_learning_match_brute_force(space, data):
    X = data.draw(small_points(space))
    expected = brute_force(space, X)
    assert space.dichotomies(X).tolist() == sorted(map(list, expected))
    assert space.shatters(X) == (len(expected) == 2 ** len(X))
    for y in product([-1, 1], repeat=len(X)):
        h = space.learn(X, y)
        assert (h is not None) == (y in expected) == (space.version_space(X, y) is not None)
        assert h is None or tuple(h.predict(X)) == y


@pytest.mark.parametrize("space", SPACES, ids=repr)
@seeded
@given(data=st.data())
def test_version_space_is_the_vote_of_all_dichotomies_that_fit(space, data):
    X = data.draw(small_points(space))
    queries = cube(X.shape[1]) if space == ANDS else 3 * cube(X.shape[1]) - 1
    both = np.vstack([X, queries])
    table = space.dichotomies(both)
    for y in space.dichotomies(X):
        fitting = table[(table[:, : len(X)] == y).all(axis=1)]
        expected = (fitting.min(axis=0) + fitting.max(axis=0)) // 2
        assert space.version_space(X, y).predict(both).tolist() == expected.tolist()


@pytest.mark.parametrize("d", [2, 3, 4])
def test_version_space_of_hyperplanes_with_many_examples(d):
    rng = np.random.default_rng(d)
    X, queries = rng.integers(-3, 4, (40, d)), rng.integers(-4, 5, (40, d))
    y = np.where(X @ rng.normal(size=d) > 0.3, 1, -1)
    can_be = lambda q, label: sl.is_separable([*X, q], [*y, label])  # noqa: E731
    expected = [can_be(q, 1) - can_be(q, -1) for q in queries]
    assert LINES.version_space(X, y).predict(queries).tolist() == expected
    assert set(expected) == {-1, 0, 1}


def test_growth_of_hyperplanes():
    rng = np.random.default_rng(0)
    counts = [len(LINES.dichotomies(rng.normal(size=(N, 2)))) for N in range(1, 9)]
    assert counts == [2, 4, 8, 14, 22, 32, 44, 58]
    for N, d in [(20, 2), (9, 1), (12, 3), (10, 6), (5, 40)]:
        assert len(LINES.dichotomies(rng.normal(size=(N, d)))) == LINES.growth(N, d)


def test_points_not_in_general_position_have_fewer():
    assert len(LINES.dichotomies([[0, 0], [1, 1], [2, 2]])) == 6
    assert [len(LINES.dichotomies(cube(d))) for d in (2, 3, 4)] == [14, 104, 1882]


def test_growth_of_circles():
    for N in range(1, 9):
        X = np.random.default_rng(N).normal(size=(N, 2))
        assert (len(CIRCLES.dichotomies(X)), len(TWO_SIDED.dichotomies(X))) == (N + 1, 2 * N)


def test_growth_of_rectangles():
    """Only the order of the coordinates matters, and a mirror image has the same count."""
    orders = lambda N: (p for p in permutations(range(N)) if p <= p[::-1])  # noqa: E731
    most = [max(len(BOXES.dichotomies(list(enumerate(p)))) for p in orders(N)) for N in range(1, 8)]
    assert most == [2, 4, 8, 16, 28, 49, 77]


def test_growth_of_conjunctions():
    for N in range(1, 6):
        samples = combinations_with_replacement(cube(3), N)
        assert max(len(ANDS.dichotomies(X)) for X in samples) == 2 ** min(N, 3)


def test_shattering_needs_no_listing():
    rng = np.random.default_rng(0)
    X = rng.integers(-9, 9, (51, 50))
    assert LINES.shatters(X)
    assert not LINES.shatters([*X[:-1], X[0] + X[1] - X[2]])
    assert not LINES.shatters(rng.normal(size=(200, 50)))
    assert BOXES.shatters(np.vstack([np.eye(50), -np.eye(50)]))
    assert ANDS.shatters(1 - np.eye(50))


@pytest.mark.parametrize("space", [LINES, BOXES], ids=repr)
@pytest.mark.parametrize(
    ("scale", "offset"),
    [(1e-150, 0), (1e150, 0), ([1e-150, 1e150], 0), (0.1, 0), (1 / 3, 0), (1, 4e15), (0.01, 1.7e9)],
)
def test_units_and_offsets_change_nothing(space, scale, offset):
    X, table = GRID * scale + offset, space.dichotomies(GRID)
    assert np.array_equal(space.dichotomies(X), table)
    for y in table[::3]:
        assert np.array_equal(space.learn(X, y).predict(X), y)
        assert np.array_equal(space.version_space(X, y).predict(X), y)


def test_rounding_does_not_bend_a_line_but_a_small_gap_does():
    t = np.random.default_rng(0).random(12)
    X = np.column_stack([t, 0.3 * t])
    assert len(LINES.dichotomies(X)) == 2 * 12
    assert not LINES.shatters(X[:3])
    assert not LINES.shatters([[1, 0.1], [2, 0.2], [3, 0.3]])
    for bent in [[0, 0], [1, 1 + 1e-12], [2, 2]], [[0, 0], [1, 1e-300], [2, 0]]:
        assert LINES.shatters(bent)
        assert len(LINES.dichotomies(bent)) == 8
    assert len(LINES.dichotomies([[1e20], [1], [2]])) == 6


@pytest.mark.parametrize(
    "X",
    [[[1e9, 0], [1e9, 1]], [[1e-200, 0], [0, 2e-200]], [[1e200, 0], [1e200, 1e-200]]],
)
def test_circles_tell_apart_radii_that_floats_cannot(X):
    assert TWO_SIDED.shatters(X)
    for y in product([-1, 1], repeat=2):
        assert tuple(TWO_SIDED.learn(X, y).predict(X)) == y
        assert tuple(TWO_SIDED.version_space(X, y).predict(X)) == y


def test_typed_decimals_lie_on_the_boundary():
    assert len(CIRCLES.dichotomies([[0.3, 0.4], [0.5, 0], [0.14, 0.48]])) == 2
    assert sl.spaces.Hyperplane((-0.3, 1, 1)).predict([[0.1, 0.2]]).tolist() == [-1]
    assert sl.spaces.Circle(Fraction(1, 4)).predict([[0.3, 0.4]]).tolist() == [-1]


def test_the_eight_conjunctions_of_three_bits():
    hypotheses = ANDS.hypotheses(3)
    assert str(hypotheses) == "[true, l1, l2, l3, l1 ∧ l2, l1 ∧ l3, l2 ∧ l3, l1 ∧ l2 ∧ l3]"
    assert rows([h.predict(cube(3)) for h in hypotheses]) == rows(ANDS.dichotomies(cube(3)))
    assert ANDS.learn([[1, 1, 1]], [-1]) is None  # "false" is not among them


@seeded
@given(st.integers(0, 10**6))
def test_members_and_extremes_of_conjunctions(seed):
    rng, hypotheses = np.random.default_rng(seed), ANDS.hypotheses(5)
    X = rng.random((4, 5)) < 0.7
    y = hypotheses[rng.integers(32)].predict(X)
    fits = [h for h in hypotheses if np.array_equal(h.predict(X), y)]
    versions = ANDS.version_space(X, y)
    assert versions.members == fits
    assert versions.most_specific == fits[-1]
    shortest = [h for h in fits if not any(set(g.literals) < set(h.literals) for g in fits)]
    assert versions.most_general == shortest


@pytest.mark.parametrize("space", SPACES, ids=repr)
@pytest.mark.parametrize("y", [[0, 1], [False, True], ["bad", "good"], ["good"] * 2, [True] * 2])
def test_predictions_are_in_the_callers_coding(space, y):
    X = [[0, 0], [1, 1]]
    predictions = space.learn(X, y).predict(X).tolist()
    assert predictions == y
    assert type(predictions[0]) is type(y[0])


@pytest.mark.parametrize("space", SPACES, ids=repr)
def test_columns_go_by_name_and_the_data_are_not_shared(space):
    frame = pd.DataFrame({"a": [0.0, 1.0], "b": [0.0, 0.0]})
    for model in space.learn(frame, [-1, 1]), space.version_space(frame, [-1, 1]):
        assert model.predict(frame[["b", "a"]]).tolist() == [-1, 1]
    X = frame.to_numpy(copy=True)
    versions = space.version_space(X, [-1, 1])
    X[:] = 1
    assert versions.predict(frame).tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X: LINES.dichotomies(X), "limit is 100,000"),
        (lambda X: BOXES.dichotomies(X), "limit is 100,000"),
        (lambda X: ANDS.dichotomies(X > -1), "limit is 100,000"),
        (lambda X: CIRCLES.dichotomies(X.reshape(-1, 1)), "limit of 3,000"),
        (lambda X: LINES.version_space(X, X[:, 0] > 0), "limit of 20"),
        (lambda X: LINES.version_space(X[:, :12], X[:, 0] > 0), "limit of 500"),
        (lambda X: ANDS.hypotheses(10**30), "m = 16"),
        (lambda X: ANDS.version_space([np.ones(50)], [1]).members, "m = 16"),
        (lambda X: ANDS.shatters([[0, 1], [1, 2]]), "2 in row 1, column 1"),
        (lambda X: BOXES.dichotomies([[0, np.nan]]), "row 0, column 1"),
        (lambda X: BOXES.learn(X[:3], [0, 1, 2]), "3 classes"),
        (lambda X: BOXES.learn(X[:2], [0, 1]).predict([[1]]), "expecting 50"),
        (lambda X: sl.spaces.Rectangle((0, np.nan), (1, 1)), "low has a missing value"),
        (lambda X: sl.spaces.Conjunction((4,), 3), "1 to m = 3"),
        (lambda X: sl.spaces.Circle(1, outside=0), "outside"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.random.default_rng(0).normal(size=(200, 50)))
