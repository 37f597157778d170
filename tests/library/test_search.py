"""The search for the nearest rows: every path against brute force, and its memory."""

import tracemalloc

import numpy as np
import pytest
from awkward_points import KINDS
from hypothesis import given, settings
from hypothesis import strategies as st

import sl_core as sl
from sl_core.solvers import copies, distances, few_rows, search, selection, shortlists, sieve, tiles


@pytest.fixture
def tiled(monkeypatch):
    """Send even a small search through the tiles, on all the threads."""
    monkeypatch.setattr(search, "screen", lambda *_: [])
    monkeypatch.setattr(search, "clear_winners", lambda *_: [])
    monkeypatch.setattr(tiles, "WORK", 0)


def brute_force(X, Q, k):
    distances = np.array([np.linalg.norm(X - q, axis=1) for q in Q])
    rows = distances.argsort(axis=1, kind="stable")[:, :k]
    return np.take_along_axis(distances, rows, axis=1), rows


def kneighbors(X, Q, k):
    return sl.KNeighborsRegressor(k).fit(X, np.zeros(len(X))).kneighbors(Q)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "M", "d", "k"),
    [
        (7, 9, 1, 7),
        (90, 1100, 2, 3),
        (3000, 100, 2, 5),
        (2001, 200, 16, 4),
        (1500, 60, 12, 3),
        (900, 20, 3, 400),
        (40, 10, 3000, 2),
    ],
)
def test_agrees_with_brute_force(kind, N, M, d, k):
    Z = KINDS[kind](np.random.default_rng(N).normal(size=(N + M, d)))
    X, Q = Z[:N], Z[N - 3 :]
    np.testing.assert_equal(kneighbors(X, Q, k), brute_force(X, Q, k))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "M", "d", "k"),
    [(2001, 130, 17, 5), (700, 70, 40, 43), (600, 5, 1700, 3), (300, 1501, 16, 16)],
)
def test_many_tiles_on_any_number_of_threads(threads, tiled, monkeypatch, kind, N, M, d, k):
    monkeypatch.setattr(tiles, "TILE", 2**14)
    test_agrees_with_brute_force(kind, N, M, d, k)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("N", "d", "k"), [(2, 1, 1), (64, 2, 1), (65, 1, 64), (30, 4, 6), (307, 9, 5), (1025, 30, 12)]
)
@pytest.mark.parametrize("one_go", [0, np.inf])
def test_few_rows_and_many_queries(threads, monkeypatch, kind, N, d, k, one_go):
    monkeypatch.setattr(search, "selecting_pays", lambda X, Q, k, _: k < len(X))
    monkeypatch.setattr(few_rows, "BLOCK", 2**11)
    monkeypatch.setattr(few_rows, "ONE_GO", one_go)
    test_agrees_with_brute_force(kind, N, 300, d, k)


@pytest.mark.parametrize("k", [1, 7])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_one_selection_settles_nearly_every_query(k, offset):
    Z = np.random.default_rng(0).normal(offset, size=(5200, 2))
    queries, rows = map(
        np.concatenate, zip(*few_rows.clear_winners(Z[:200], Z[200:], k), strict=True)
    )
    assert len(queries) > 4900
    np.testing.assert_equal(rows, np.sort(brute_force(Z[:200], Z[200:][queries], k)[1]))


def test_one_selection_settles_ties_among_whole_numbers():
    Z = np.random.default_rng(0).integers(2, size=(1200, 6)) * 1.0
    ((queries, rows),) = few_rows.clear_winners(Z[:200], Z[200:], 5)
    assert len(queries) > 950
    np.testing.assert_equal(rows, np.sort(brute_force(Z[:200], Z[200:][queries], 5)[1]))


@pytest.mark.parametrize("k", [1, 3])
def test_queries_almost_midway_between_two_rows(k):
    rng = np.random.default_rng(0)
    X = np.sort(rng.normal(size=(400, 1)), axis=0)
    Q = ((X[k:] + X[:-k]) / 2).repeat(5, axis=0)
    Q += rng.normal(size=Q.shape) * 10 ** rng.uniform(-9, -1, Q.shape)
    X = rng.permutation(X)
    np.testing.assert_equal(kneighbors(X, Q, k), brute_force(X, Q, k))


@pytest.mark.parametrize("k", [1, 9])
@pytest.mark.parametrize("layers", [1, 2, 10])
def test_a_selection_allows_for_the_bits_that_it_overwrites(k, layers):
    S = np.random.default_rng(0).uniform(1, 1.01, (50, 500)).astype(np.float32)
    rows, ceiling, floor = selection.select_in_layers(np.stack(np.hsplit(S, layers)), k)
    assert (np.take_along_axis(S, rows, axis=1) <= ceiling[:, None]).all()
    np.put_along_axis(S, rows, 2, axis=1)
    assert (floor <= S.min(axis=1)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_one_query_at_a_time(kind):
    Z = KINDS[kind](np.random.default_rng(0).normal(size=(20_003, 16)))
    model = sl.KNeighborsRegressor(4).fit(Z[3:], Z[3:, 0])
    for q in Z[:4, None]:
        np.testing.assert_equal(model.kneighbors(q), brute_force(Z[3:], q, 4))


@pytest.mark.parametrize("exponent", [-1000, -500, -300, -70, 70, 300, 500, 1000])
@pytest.mark.parametrize(
    ("N", "d", "M"), [(30, 2, 20), (3000, 2, 20), (300, 20, 20), (4000, 20, 20), (300, 2, 200)]
)
def test_any_scale(exponent, N, d, M):
    Z = np.random.default_rng(0).normal(size=(N + M, d))
    distances, rows = brute_force(Z[:N], Z[N:], 3)
    Z *= 2.0**exponent
    np.testing.assert_equal(kneighbors(Z[:N], Z[N:], 3), (distances * 2.0**exponent, rows))


@pytest.mark.parametrize("padding", [0, 3000])
def test_many_scales_at_once(padding):
    x = [1e200, 3e-200, 1e-200, 1, -1e190, *range(2, 2 + padding)]
    distances, rows = kneighbors(np.reshape(x, (-1, 1)), [[0], [9e199]], 1)
    assert rows.tolist() == [[2], [0]]
    assert distances.tolist() == [[1e-200], [1e200 - 9e199]]


@pytest.mark.filterwarnings("error")
def test_a_distance_too_large_for_a_float():
    distances, rows = kneighbors([[1e308], [-1e308], [0]], [[1e308]], 3)
    assert distances.tolist() == [[0, 1e308, np.inf]] and rows.tolist() == [[0, 2, 1]]


@pytest.mark.parametrize("path", ["tiled", None])
def test_ties_among_whole_numbers_do_not_override_a_fractional_query(request, path):
    if path:
        request.getfixturevalue(path)
    X = np.random.default_rng(0).integers(2, size=(3000, 16))
    Q = X[:20] + np.random.default_rng(1).normal(size=(20, 16)) / 100
    np.testing.assert_equal(kneighbors(X, Q, 9), brute_force(X, Q, 9))


@pytest.mark.parametrize("d", [1, 100])
def test_large_offsets(d):
    model = sl.KNeighborsRegressor(1).fit([[1700000000] * d, [1700000003] * d], [10, 20])
    assert model.predict([[1700000002] * d]).tolist() == [20]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, 2**32), st.integers(1, 12), st.permutations("abcd"))
def test_votes_under_any_class_names_and_offset(seed, k, names):
    rng = np.random.default_rng(seed)
    X, Q, y = rng.integers(5, size=(12, 2)), rng.integers(5, size=(9, 2)), rng.integers(4, size=12)
    voters = y[brute_force(X, Q, k)[1]].tolist()
    expected = [names[max(votes, key=votes.count)] for votes in voters]  # max keeps the first
    model = sl.KNeighborsClassifier(k).fit(X + 10**15, np.take(names, y))
    assert model.predict(Q + 10**15).tolist() == expected


@pytest.mark.parametrize("kind", ["plain", "all equal"])
def test_memory_is_flat(kind):
    Z = KINDS[kind](np.random.default_rng(0).normal(size=(4000, 12)))
    model = sl.KNeighborsRegressor().fit(Z, Z[:, 0])
    tracemalloc.start()
    model.predict(Z[:2000])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 2000 * 8 / 4


def test_threads_need_no_more_memory_for_very_many_neighbours(threads, tiled):
    X = np.random.default_rng(0).normal(size=(20_000, 100))
    model = sl.KNeighborsRegressor(5000).fit(X, X[:, 0])
    tracemalloc.start()
    model.predict(X[:2])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("N", "k"), [(1, 1), (9, 9), (40, 1), (40, 6), (700, 30)])
def test_one_input_with_queries_at_and_midway_between_examples(kind, N, k):
    X = KINDS[kind](np.random.default_rng(N).normal(size=(N, 1)))
    midway = (X[:16] + X[-16:].T).reshape(-1, 1) / 2
    Q = np.vstack([X, midway, midway * (1 + 3e-16), 3 * X[:5]])
    np.testing.assert_equal(kneighbors(X, Q, k), brute_force(X, Q, k))
    np.testing.assert_equal(kneighbors(X, 1e17 + X, k), brute_force(X, 1e17 + X, k))


def test_rounded_values_of_one_input_need_no_other_method(monkeypatch):
    monkeypatch.setattr(search, "selecting_pays", None)
    X = sl.datasets.auto_mpg().matrix("acceleration")
    np.testing.assert_equal(kneighbors(X, X, 5), brute_force(X, X, 5))


@pytest.mark.parametrize("k", [1, 7])
def test_a_tree_settles_the_ties_of_rounded_values(monkeypatch, k):
    monkeypatch.setattr(search.Search, "_screen", None)
    Z = np.random.default_rng(0).normal(size=(4500, 2)).round(1)
    np.testing.assert_equal(kneighbors(Z[500:], Z[:500], k), brute_force(Z[500:], Z[:500], k))


def test_a_tree_breaks_ties_by_row_only_for_whole_queries(monkeypatch):
    monkeypatch.setattr(search.Search, "_screen", None)
    Z = np.random.default_rng(0).integers(30, size=(3300, 2)) * 1.0
    X, model = Z[300:], sl.KNeighborsRegressor(3).fit(Z[300:], np.zeros(3000))
    for Q in Z[:300], Z[:300] + 0.49, Z[:300] + 10_000:
        np.testing.assert_equal(model.kneighbors(Q), brute_force(X, Q, 3))


def test_correlated_columns_count_as_few_dimensions():
    Z = np.random.default_rng(0).normal(size=(20_000, 12))
    assert search.tree_pays(Z[:, :1] + Z / 100)
    Z[0] *= 1e6
    assert not search.tree_pays(Z)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("N", "d", "k"), [(5000, 3, 300), (3000, 9, 40), (1200, 70, 45)])
def test_very_many_neighbours(kind, N, d, k):
    Z = KINDS[kind](np.random.default_rng(N).normal(size=(N + 120, d)))
    np.testing.assert_equal(kneighbors(Z[:N], Z[N:], k), brute_force(Z[:N], Z[N:], k))


def coarse(kind, shape):
    Z = np.random.default_rng(shape).normal(size=shape)
    return KINDS[kind](np.round(Z * 4 / shape[1]) * 0.3)


@pytest.mark.parametrize("kind", ["plain", "ties", "all equal", "offset", "mixed units", "sorted"])
@pytest.mark.parametrize(("d", "k"), [(1, 3), (2, 1), (2, 6), (3, 40), (2, 1900), (9, 5)])
def test_rows_and_queries_that_come_many_times(kind, d, k):
    X, Q = np.split(coarse(kind, (2300, d)), [2000])
    Q[::3] += 0.15  # midway between rows
    assert copies.repetitive(X)
    np.testing.assert_equal(kneighbors(X, Q, k), brute_force(X, Q, k))


def test_only_many_copies_in_several_columns_are_searched_by_their_originals():
    X = coarse("plain", (2000, 2))
    assert copies.thinned(X, 5)[1] and not copies.thinned(X[:, :1], 5)[1]
    X[500:] += np.random.default_rng(0).normal(size=(1500, 2))
    X[:500] = 0
    kept, groups = copies.thinned(X, 5)
    assert kept.tolist() == [*range(5), *range(500, 2000)] and not groups


def rows_measured(monkeypatch, X, Q):
    """Search for five neighbours, and return how many distances a query needed in full."""
    measured, lengths = [], distances.lengths
    monkeypatch.setattr(distances, "lengths", lambda V: measured.append(V.size) or lengths(V))
    y = np.random.default_rng(0).normal(size=len(X))
    predictions = sl.KNeighborsRegressor(5).fit(X, y).predict(Q)
    np.testing.assert_allclose(predictions, y[brute_force(X, Q, 5)[1]].mean(axis=1), atol=1e-14)
    return sum(measured) / Q.size


TROUBLES = {
    "a crowd at the centre": lambda Z: Z * (np.abs(Z[:, :1]) > 0.04),
    "tight clusters": lambda Z: Z + 1e3 * np.eye(40)[Z[::-1].argmax(axis=1)],
    "a code for missing values": lambda Z: np.where(Z > 3.8, 9.97e36, Z),
}


@pytest.mark.parametrize("kind", TROUBLES)
def test_awkward_rows_are_ruled_out_without_being_measured(monkeypatch, kind):
    X, Q = np.split(TROUBLES[kind](np.random.default_rng(0).normal(size=(4000, 40))), [3800])
    assert rows_measured(monkeypatch, X, Q[Q.max(axis=1) < 1e30]) < 5


def test_a_few_rows_with_many_copies_and_many_queries(monkeypatch):
    Z = 0.3 * np.eye(4)[np.random.default_rng(0).integers(4, size=3300)]
    assert rows_measured(monkeypatch, Z[:300], Z[300:]) < 1


def test_single_precision_serves_ordinary_data():
    Z = np.random.default_rng(0).normal(size=(3300, 100))
    for X in Z, Z[:, :3], Z + 1e9, np.round(Z), np.exp(Z):
        assert not shortlists.needs_doubles(X[300:], X[:300])
    Z[:, 0] = np.linspace(1.6e9, 1.7e9, len(Z))
    assert shortlists.needs_doubles(Z, Z[7::11])


def test_copies_that_are_not_all_grouped_give_the_same_neighbours(monkeypatch):
    X, Q = np.split(coarse("plain", (2300, 2)), [2000])
    groups = len(copies.Copies(X).originals)
    assert groups == len({tuple(row) for row in X})
    monkeypatch.setattr(copies, "_multipliers", lambda count: np.uint64([0, 2**61, 0, 2**62]))
    assert len(copies.Copies(X).originals) > 2 * groups
    np.testing.assert_equal(kneighbors(X, Q, 7), brute_force(X, Q, 7))


def test_all_rows_as_neighbours_need_no_distances(monkeypatch):
    monkeypatch.setattr(search, "nearest", None)
    monkeypatch.setattr(search, "selecting_pays", None)
    X = np.random.default_rng(0).normal(size=(300, 2))
    assert sl.KNeighborsRegressor(300).fit(X, range(300)).predict(X).tolist() == [149.5] * 300


def test_tiles_measure_only_the_rows_on_the_borderline(tiled, monkeypatch):
    measured, lengths = [], distances.lengths
    monkeypatch.setattr(distances, "lengths", lambda V: measured.append(V.size) or lengths(V))
    Z, y = np.random.default_rng(0).normal(size=(2100, 700)), np.arange(2000)
    predictions = sl.KNeighborsRegressor(25).fit(Z[100:], y).predict(Z[:100])
    assert 0 < sum(measured) < 100 * 700 * 25 / 5
    np.testing.assert_allclose(predictions, brute_force(Z[100:], Z[:100], 25)[1].mean(axis=1))


@pytest.mark.parametrize("crowd", [3, 30, 200])
def test_tiles_order_a_crowd_that_single_precision_cannot_tell_apart(tiled, crowd):
    rng = np.random.default_rng(crowd)
    X = rng.normal(size=(3000 // crowd, 20)).repeat(crowd, axis=0)
    X = rng.permutation(X + 1e-7 * rng.normal(size=X.shape))
    Q = rng.normal(size=(60, 20))
    np.testing.assert_equal(kneighbors(X, Q, 5), brute_force(X, Q, 5))


def test_a_sieve_is_sure_of_no_row_if_it_has_lost_track_of_some():
    """Rows 0 and 1 tie, but later rows take their groups, so row 2 seems to be the second best."""
    rough = np.float32([1, 1, 2, 5, 6, 7])
    screen = sieve.Sieve(np.float32([1]), k=1, terms=3, groups=4)
    screen.found = [(np.zeros(6, np.intp), np.arange(6), rough)]
    _, rows, sure = screen.survivors()
    assert {0, 1} <= set(rows.tolist())
    assert not sure.any()
