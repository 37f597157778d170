"""The lab's claims, against a plain count and SciPy's quadrature and binomial test."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import binomtest

from _labs import test_set as lab

SIZES = lab.CONTROLS["size"].values


def test_the_ideal_risk_is_the_integral_of_the_chance_of_a_mistake():
    risk, _ = quad(lambda x: 1 - x if x > 0.7 else x, 0, 1, points=[0.7])
    shown = {lab.view(size, test).readout[r"$\Eout$"] for size in SIZES for test in (1, 2)}
    assert shown == {f"{risk:.3f}"}


@pytest.mark.parametrize("size", SIZES)
def test_the_readout_counts_the_mistakes_and_gives_the_exact_interval(size):
    for test in lab.CONTROLS["test"].values:
        x, y = lab.customers(size, test)
        mistakes = int(np.sum((x > 0.7) != (y == 1)))
        low, high = binomtest(mistakes, size).proportion_ci()
        readout = lab.view(size, test).readout
        assert readout["Mistakes"] == f"{mistakes} of {size}"
        assert readout[r"$\Etest$"] == f"{mistakes / size:.3f}"
        assert readout["95% interval"] == f"{low:.2f} to {high:.2f}"


@pytest.mark.parametrize("size", SIZES)
def test_tests_fall_on_both_sides_and_most_intervals_hold_the_ideal_risk(size):
    errors, lows, highs = lab.results(size)
    assert errors.min() < 0.29 < errors.max()
    assert np.sum((lows <= 0.29) & (highs >= 0.29)) >= 17
    assert highs.max() <= lab.RESULTS[1].high


@pytest.mark.parametrize("size", [15, 60])
def test_four_times_the_customers_halve_the_interval(size):
    small, large = (np.diff(lab.results(n)[1:], axis=0).mean() for n in (size, 4 * size))
    assert small / large == pytest.approx(2, rel=0.1)
