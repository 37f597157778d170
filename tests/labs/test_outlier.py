"""The lab's claims, against np.polyfit and the formula for leverage."""

import numpy as np
import pytest

from _labs import outlier

pytestmark = pytest.mark.parametrize("sample", outlier.CONTROLS["sample"].values)


def numbers(x, offset, sample):
    """The slope, the outlier's residual, E_in and E_out."""
    return [float(value) for value in outlier.view(x, offset, sample).readout.values()]


@pytest.mark.parametrize(("x", "offset"), [(0, 1.5), (-1, 0), (3, -2)])
def test_the_readout_is_that_of_least_squares(x, offset, sample):
    X, y = outlier.ORACLE.sample(outlier.N, random_state=sample)
    xs, ys = np.append(X, x), np.append(y, x / 2 + offset)
    slope, intercept = np.polyfit(xs, ys, 1)
    residuals = ys - slope * xs - intercept
    *exact, e_out = numbers(x, offset, sample)
    assert exact == pytest.approx([slope, residuals[-1], np.mean(residuals**2)], abs=0.005)
    assert e_out == pytest.approx((slope - 0.5) ** 2 / 3 + intercept**2 + 0.25**2, abs=0.01)

    leverage = 1 / len(xs) + (x - xs.mean()) ** 2 / np.sum((xs - xs.mean()) ** 2)
    assert f" {leverage:.0%} " in outlier.view(x, offset, sample).note


@pytest.mark.parametrize("offset", [-2, 2])
def test_a_far_outlier_turns_the_line_more_and_yet_looks_better(offset, sample):
    near_slope, near_residual, near_e_in, _ = numbers(0, offset, sample)
    far_slope, far_residual, far_e_in, _ = numbers(3, offset, sample)
    X, y = outlier.ORACLE.sample(outlier.N, random_state=sample)
    undisturbed = np.polyfit(X[:, 0], y, 1)[0]
    assert abs(far_slope - undisturbed) > 2 * abs(near_slope - undisturbed)
    assert abs(far_residual) < abs(near_residual) / 2
    assert far_e_in < near_e_in
