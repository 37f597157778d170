"""The bounds, against their formulas in high precision and against exact probabilities."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sl_core import bounds

seeded = settings(derandomize=True, deadline=None, max_examples=60)
shares = st.floats(0.01, 0.9)


def close(value):
    return pytest.approx(float(value), rel=1e-9, abs=0)


def test_sample_sizes_of_the_caltech_course():
    assert [bounds.hoeffding_sample_size(0.05, 0.03, M) for M in (1, 10, 100)] == [840, 1301, 1761]
    assert bounds.vc_sample_size(0.05, 0.05, 10, polynomial=True) == 452_957


def test_hoeffding_lies_above_the_exact_tail_of_a_fair_coin():
    for N in 50, 200, 1000:
        tail = sum(math.comb(N, k) for k in range(N + 1) if 10 * abs(2 * k - N) > 2 * N) / 2**N
        assert tail < bounds.hoeffding(N, 0.1) == close(2 * math.exp(-0.02 * N))


@seeded
@given(shares, shares, st.integers(1, 10**30))
def test_the_three_readings_of_the_union_bound_agree(epsilon, delta, M):
    N = bounds.hoeffding_sample_size(epsilon, delta, M)
    assert bounds.union(N, epsilon, M) <= delta
    assert N == 1 or bounds.union(N - 1, epsilon, M) > delta
    assert bounds.union(N, bounds.hoeffding_margin(N, delta, M), M) == close(delta)


@seeded
@given(shares, shares, st.integers(0, 40), st.booleans())
def test_the_three_readings_of_the_vc_bound_follow_the_formula(epsilon, delta, d, polynomial):
    def formula(N):
        m = (2 * N) ** d + 1 if polynomial else sum(math.comb(2 * N, k) for k in range(d + 1))
        return 4 * m * (-(Decimal(epsilon) ** 2) * N / 8).exp()

    N = bounds.vc_sample_size(epsilon, delta, d, polynomial)
    assert formula(N) <= delta < formula(N - 1)
    assert bounds.vc(N, epsilon, d, polynomial) == close(formula(N))
    margin = bounds.vc_margin(N, delta, d, polynomial)
    assert bounds.vc(N, margin, d, polynomial) == close(delta)


@seeded
@given(shares, shares, st.integers(1, 10**30))
def test_a_bad_hypothesis_is_unlikely_to_survive_the_consistent_sample_size(epsilon, delta, M):
    N = bounds.consistent_sample_size(epsilon, delta, M)
    assert M * math.exp(-epsilon * N) <= delta < M * math.exp(-epsilon * (N - 1))


def test_sauer_is_exact():
    for N, d in [(0, 3), (3, 0), (4, 9), (10, 3), (200, 100), (10**30, 5)]:
        assert bounds.sauer(N, d) == sum(math.comb(N, k) for k in range(d + 1))
    assert bounds.sauer(np.int8(100), np.int8(100)) == 2**100


def test_past_a_thousand_terms_the_bound_is_only_slightly_looser():
    N, d = 10**6, 1001
    summed = math.sqrt(8 / N * math.log(80 * bounds.sauer(2 * N, d)))
    assert summed < bounds.vc_margin(N, 0.05, d) < 1.001 * summed


def test_nothing_overflows():
    huge = 10**400
    assert bounds.union(10, 0.1, huge) == bounds.vc(huge, 0.1, huge) == 1
    assert bounds.union(huge, 0.1, huge) == bounds.vc(huge, 0.1, 10**9) == 0
    assert bounds.union(50_000, 0.1, huge) == close(2 * huge * Decimal(-1000).exp())
    assert bounds.hoeffding_margin(huge, 0.05) == close(math.sqrt(math.log(40) / 2) * 1e-200)
    assert bounds.consistent_sample_size(0.5, 1, 2**100_000) == math.ceil(200_000 * math.log(2))
    size = bounds.hoeffding_sample_size(1e-200, 1e-320)
    assert float(Fraction(size, huge)) == close((math.log(2) - math.log(1e-320)) / 2)
    for polynomial in False, True:
        N = bounds.vc_sample_size(0.1, 0.05, huge, polynomial)
        assert bounds.vc_margin(N, 0.05, huge, polynomial) == close(0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.hoeffding(0, 0.1), "N must"),
        (lambda: bounds.hoeffding(10, -0.1), "epsilon must"),
        (lambda: bounds.union(10, 0.1, 2.5), "M must"),
        (lambda: bounds.hoeffding_margin(10, 5), "delta must"),
        (lambda: bounds.hoeffding_sample_size(0, 0.05), "epsilon is 0"),
        (lambda: bounds.vc_sample_size(0.1, 0, 3), "delta is 0"),
        (lambda: bounds.vc_margin(10, math.nan, 3), "delta must"),
        (lambda: bounds.sauer(10**12, 10**9), "20,000 digits"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
