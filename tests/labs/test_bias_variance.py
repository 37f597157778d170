"""The lab's claims, against exact values and the textbook formula for a fitted line."""

import numpy as np
import pytest

from _labs import bias_variance as lab

SIZES = lab.CONTROLS["n"].values


def split(model, n):
    return [float(part) for part in lab.view(1, n).readout[f"{model}: bias + var."].split("+")]


@pytest.mark.parametrize("n", SIZES)
def test_the_constant_has_bias_a_half_and_variance_one_over_2n(n):
    assert split("Constant", n) == pytest.approx([1 / 2, 1 / (2 * n)], abs=0.007)


@pytest.mark.parametrize("n", SIZES)
def test_the_lines_split_and_the_winner_agree_with_a_direct_simulation(n):
    x = np.random.default_rng(1).uniform(-1, 1, (400_000, n))
    y, centred = np.sin(np.pi * x), x - x.mean(axis=1, keepdims=True)
    a = np.sum(centred * y, axis=1) / np.sum(centred**2, axis=1)
    b = y.mean(axis=1) - a * x.mean(axis=1)
    bias = a.mean() ** 2 / 3 + b.mean() ** 2 - 2 * a.mean() / np.pi + 1 / 2
    variance = a.var() / 3 + b.var()

    assert split("Line", n) == pytest.approx([bias, variance], rel=0.02, abs=0.007)
    winner = "line" if bias + variance < 1 / 2 + 1 / (2 * n) else "constant"
    assert f"the {winner} wins" in lab.view(1, n).note


def test_the_winner_changes_once_as_n_grows():
    assert [n for n in SIZES if "the constant wins" in lab.view(1, n).note] == [2, 3]


@pytest.mark.parametrize("drawn", [1, 10, lab.DRAWS])
def test_the_latest_e_out_is_the_integral_for_that_line(drawn):
    X, y = lab.ORACLE.sample(2, random_state=drawn)
    a, b = np.polyfit(X[:, 0], y, 1)
    shown = float(lab.view(drawn, 2).readout[r"Line: latest $\Eout$"])
    assert shown == pytest.approx(a**2 / 3 + b**2 - 2 * a / np.pi + 1 / 2, abs=0.0051)
