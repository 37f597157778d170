"""The lab's claims, against exact plateaus and a simulation with NumPy's own polynomial fit."""

import numpy as np
import pytest

from _labs import learning_curves as lab

NOISES = lab.CONTROLS["noise"].values


def shown(name, degree, noise, n):
    return float(lab.view(degree, noise, n).readout[name])


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("degree", "bias"), [(0, 1 / 2), (1, 1 / 2 - 3 / np.pi**2), (7, 0)])
def test_the_plateau_is_the_noise_plus_the_error_of_the_best_polynomial(degree, bias, noise):
    assert shown("Plateau", degree, noise, 20) == pytest.approx(bias + noise**2, abs=0.00051)


@pytest.mark.parametrize(("degree", "noise", "n"), [(1, 0.25, 10), (5, 0.5, 20), (7, 1, 100)])
def test_half_of_fresh_fits_fall_below_each_median(degree, noise, n):
    rng, grid, rounds = np.random.default_rng(1), lab.GRID[:, 0], 2000
    errors = []
    for x in rng.uniform(-1, 1, (rounds, n)):
        y = np.sin(np.pi * x) + rng.normal(0, noise, n)
        g = np.poly1d(np.polyfit(x, y, degree))
        e_out = np.mean((g(grid) - np.sin(np.pi * grid)) ** 2) + noise**2
        errors.append([np.mean((g(x) - y) ** 2), e_out])
    medians = [shown(name, degree, noise, n) for name in (r"Median $\Ein$", r"Median $\Eout$")]
    standard_error = np.sqrt(1 / rounds + 1 / lab.ROUNDS) / 2
    assert np.mean(np.less(errors, medians), axis=0) == pytest.approx(0.5, abs=4.5 * standard_error)


def test_the_best_degree_rises_with_the_data_and_falls_with_the_noise():
    best = np.array([[shown("Best degree", 0, s, n) for n in lab.SIZES] for s in NOISES])
    assert np.all(np.diff(best, axis=1) >= 0) and best[1, 0] < best[1, -1]
    assert np.all(np.diff(best, axis=0) <= 0) and np.all(best[0] > best[-1])


def test_a_higher_degree_leaves_a_wider_gap():
    gaps = [
        shown(r"Median $\Eout$", p, 0.5, 30) - shown(r"Median $\Ein$", p, 0.5, 30)
        for p in (3, 5, 7)
    ]
    assert 0 < gaps[0] < gaps[1] < gaps[2]
