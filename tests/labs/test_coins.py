"""The lab's claims, against the formula for the bound and a simulation of the best coin."""

import re

import numpy as np
import pytest

from _labs import coins as lab

TOSSES = lab.CONTROLS["tosses"].values


def chances(coins, tosses):
    return [float(p) / 100 for p in re.findall(r"([\d.]+)%", lab.view(coins, tosses, 1).note)]


@pytest.mark.parametrize("tosses", TOSSES)
@pytest.mark.parametrize("coins", [1, 30, 1000])
def test_the_tolerances_and_chances_agree_with_a_simulation(coins, tosses):
    rounds, readout = 2000, lab.view(coins, tosses, 1).readout
    best = np.random.default_rng(0).binomial(tosses, 0.5, (rounds, coins)).min(axis=1) / tosses
    names = [r"$\epsilon$ for one", r"$\epsilon$ for $M$"]
    for name, M, chance in zip(names, [1, coins], chances(coins, tosses), strict=True):
        epsilon = np.sqrt(np.log(2 * M / 0.05) / (2 * tosses))
        assert float(readout[name]) == pytest.approx(epsilon, abs=0.0051)
        error = 4.5 * np.sqrt(chance * (1 - chance) / rounds) + 0.001  # and the rounding
        assert np.mean(abs(best - 0.5) > epsilon) == pytest.approx(chance, abs=error)


@pytest.mark.parametrize("tosses", TOSSES)
def test_the_best_coin_breaks_the_bound_for_one_and_keeps_the_bound_for_all(tosses):
    assert chances(1, tosses)[0] <= 0.05 and chances(1000, tosses)[0] > 0.5
    assert all(chances(coins, tosses)[1] <= 0.05 for coins in lab.COINS)


def test_the_lab_opens_with_the_best_coin_between_the_two_ranges():
    start = {name: control.values[control.start] for name, control in lab.CONTROLS.items()}
    _, best, one, every = map(float, lab.view(**start).readout.values())
    assert one < 0.5 - best < every


@pytest.mark.parametrize("sample", lab.CONTROLS["sample"].values)
def test_coins_lower_the_best_error_and_tosses_raise_it(sample):
    def best(coins, tosses):
        return float(lab.view(coins, tosses, sample).readout[r"Best coin's $\Ein$"])

    errors = [best(coins, 25) for coins in lab.COINS]
    assert errors == sorted(errors, reverse=True)
    assert best(1000, 10) <= 0.1 and best(1000, 250) > 0.35
