"""The lab's claims, against scikit-learn and SciPy's quadrature."""

import numpy as np
import pytest
from scipy.integrate import quad
from sklearn.linear_model import Ridge

from _labs import ridge as lab

pytestmark = pytest.mark.parametrize("sample", lab.CONTROLS["sample"].values)


def e_out(degree, alpha, n, sample):
    return lab.errors(degree, alpha, n, sample)[1]


@pytest.mark.parametrize(("degree", "alpha", "n"), [(3, 0, 10), (9, 0.01, 15), (12, 1, 100)])
def test_the_readout_is_that_of_scikit_learns_fit(degree, alpha, n, sample):
    X, y = lab.examples(n, sample)
    model = Ridge(alpha).fit(X ** np.arange(1, degree + 1), y)
    g = np.polynomial.Polynomial([model.intercept_, *model.coef_])
    gap = quad(lambda x: (g(x) - np.sin(np.pi * x)) ** 2 / 2, -1, 1)[0]
    expected = [np.mean((g(X[:, 0]) - y) ** 2), gap + 0.09, np.abs(model.coef_).max()]
    shown = [float(value) for value in lab.view(degree, alpha, n, sample).readout.values()]
    assert shown == pytest.approx(expected, abs=0.001)


def test_a_penalty_or_more_data_cures_degree_nine(sample):
    overfitted = e_out(9, 0, 15, sample)
    assert e_out(9, 0.01, 15, sample) < overfitted / 2
    assert e_out(9, 0, 100, sample) < min(1.5 * lab.NOISE**2, overfitted / 2)


def test_no_penalty_rescues_a_line(sample):
    best_line = 1 / 2 - 3 / np.pi**2 + 0.09
    assert min(e_out(1, alpha, 15, sample) for alpha in lab.ALPHAS) >= best_line
