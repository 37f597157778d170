"""Learning curves on one fixed data set: the samples, and hyperplanes' errors from their totals."""

from fractions import Fraction

import numpy as np
import pytest
from awkward_points import KINDS
from scipy.stats import chisquare

import sl_core as sl
from sl_core import fitting
from sl_core.resampling import Resampled, draw_samples
from sl_core.rounds import INPUTS, stream
from sl_core.solvers.totals import Totals

pytestmark = pytest.mark.filterwarnings("ignore::sl_core.UnreliableAverageWarning")
MODELS = [sl.LinearRegression(), sl.Ridge(fit_intercept=False), sl.RidgeCV()]


@pytest.mark.parametrize(("N", "n"), [(10, 3), (1000, 800), (1200, 800)])
def test_each_place_in_a_sample_is_open_to_every_row(N, n):
    samples = draw_samples(N, n, 3000, np.random.default_rng(0))
    assert (np.diff(np.sort(samples)) > 0).all()
    for place in 0, 1, n // 2, n - 1:
        assert chisquare(np.bincount(10 * samples[:, place] // N, minlength=10)).pvalue > 1e-3


def test_ties_do_not_favour_the_top_of_the_table():
    """Every row is as near as any other, and the table is sorted by class."""
    data = np.zeros((1000, 1)), ["rare"] * 250 + ["common"] * 750
    e_in = sl.learning_curve(sl.KNeighborsClassifier(1), data, [800], 2000, 0).e_in
    assert abs(e_in.mean[0] - 2 * 0.25 * 0.75) < 4 * e_in.standard_error[0] < 0.02


@pytest.mark.parametrize("N", [100, 2000])
def test_samples_do_not_depend_on_the_chunks(N):
    rng = stream(0, INPUTS)
    parts = [draw_samples(N, 9, rounds, rng) for rounds in (1, 4, 2)]
    np.testing.assert_equal(np.vstack(parts), draw_samples(N, 9, 7, stream(0, INPUTS)))


def predicting_every_row(monkeypatch, *arguments):
    monkeypatch.setattr(fitting, "LinearModel", sl.Perceptron)  # so that no regressor is one
    return sl.learning_curve(*arguments)


@pytest.mark.parametrize("model", MODELS[:2], ids=repr)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("noise", [1, 1e-2, 1e-6, 0])
def test_totals_keep_ten_digits_or_give_way(model, kind, noise):
    rng, exact = np.random.default_rng(0), np.vectorize(Fraction)
    X = KINDS[kind](rng.normal(size=(60, 4)))
    y = X @ rng.normal(size=4) + noise * rng.normal(size=60)
    planes = model._fit_many(X.reshape(6, 10, 4), y.reshape(6, 10))
    found = Totals(X, y).beyond(planes, np.zeros(6))
    origin, height, w = map(exact, planes[:3])
    residuals = ((exact(X) - origin) @ w[..., None])[..., 0] + height[:, None] - exact(y)
    expected = (residuals**2).sum(axis=1).astype(float)
    assert (np.isnan(found) | (np.abs(found - expected) <= 1e-10 * expected)).all()
    assert np.isfinite(found).all() or kind != "plain" or noise < 0.01


def test_totals_give_way_where_the_sample_has_nearly_all_the_error(monkeypatch):
    """Two rows at one place have huge opposite targets, which cancel if both are in the sample."""
    X, y = sl.Oracle(lambda X: X[:, 0], noise=1).sample(40, 0)
    X[1], y[:2] = X[0], (1e7, -1e7)
    arguments = sl.Ridge(), (X, y), [20], 30, 0
    quick, plain = sl.learning_curve(*arguments), predicting_every_row(monkeypatch, *arguments)
    assert plain.e_out.values.min() < 2
    np.testing.assert_allclose(quick.e_out.values, plain.e_out.values, rtol=1e-10)


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("N", [300, 30_000])
def test_ordinary_rounds_need_no_pass_over_the_data(monkeypatch, model, N):
    X, y = sl.Oracle(lambda X: X.sum(axis=1), 0.3, sl.Uniform(8)).sample(N, 0)
    with monkeypatch.context() as patch:
        patch.delattr(Resampled, "_errors")
        quick = sl.learning_curve(model, (X, y), [5, 40], 20, 0)
    plain = predicting_every_row(monkeypatch, model, (X, y), [5, 40], 20, 0)
    np.testing.assert_allclose(quick.e_in.values, plain.e_in.values, rtol=1e-10, atol=1e-20)
    np.testing.assert_allclose(quick.e_out.values, plain.e_out.values, rtol=1e-10)


def test_leaving_out_the_only_row_is_refused():
    with pytest.raises(ValueError, match="leaving it out leaves none"):
        sl.learning_curve(sl.RidgeCV(), sl.Oracle(lambda X: X[:, 0]).sample(50, 0), [1])
