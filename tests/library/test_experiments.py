"""Bias, variance and learning curves, against values known by quadrature or in closed form."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import sl_core as sl
from sl_core.inputs import GaussRule

pytestmark = pytest.mark.filterwarnings("error::sl_core.UnreliableAverageWarning")


def sine(X):
    return np.sin(np.pi * X)


SINE, NOISY = sl.Oracle(sine), sl.Oracle(sine, 0.1)
CONSTANT, LINE = sl.PolynomialRegression(0), sl.LinearRegression()
RAY = sl.LinearRegression(fit_intercept=False)


def plane(d, noise=0.5):
    """A linear target with weights of norm 1."""
    return sl.Oracle(lambda X: X.sum(axis=1) / math.sqrt(d), noise, sl.Gaussian(d))


def agrees(value, error, truth, precision=0.1):
    return abs(value - truth) < 4.5 * error < precision * truth


@pytest.mark.parametrize(
    ("model", "n", "slope", "bias", "variance"),
    [
        (CONSTANT, 2, 0, 1 / 2, 1 / 4),
        (CONSTANT, 5, 0, 1 / 2, 1 / 10),
        (LINE, 2, 0.7759291741, 0.2067168402, 1.6762823950),
        (LINE, 3, 0.988117, 0.196404, 0.71205),
        (LINE, 4, 1.044571, 0.198715, 0.35575),
        (LINE, 5, 1.054203, 0.199321, 0.20766),
        (RAY, 2, 1.4280271748, 0.2706435357, 0.2365759259),
    ],
)
def test_the_sine_table(model, n, slope, bias, variance):
    result = sl.bias_variance(model, SINE, n, 100_000, 0)
    assert agrees(result.bias, result.bias_se, bias, 0.03)
    assert agrees(result.variance, result.variance_se, variance, 0.06)
    assert result.mean_hypothesis([[0], [1]]) == pytest.approx([0, slope], abs=0.025)
    assert result.noise == 0 and not result.dominated


def test_the_line_beats_the_constant_from_four_examples():
    line, constant = (sl.learning_curve(m, SINE, [2, 3, 4, 5], 10_000, 0) for m in (LINE, CONSTANT))
    assert (line.e_out.mean < constant.e_out.mean).tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("model", "oracle", "n", "bias", "variance", "rounds", "least"),
    [
        (LINE, SINE, 2, 0.2067168402, 1.6762823950, 4000, 0.7),
        (CONSTANT, SINE, 2, 1 / 2, 1 / 4, 200, 0.2),  # the bias has no first-order error
        (
            CONSTANT,
            plane(2, 0),
            4,
            1,
            1 / 4,
            200,
            0.7,
        ),  # its error is nearly all from the test inputs
        (RAY, plane(3), 20, 0, 0.25 * 3 / 16, 200, 0.2),  # needs the correction for finite rounds
    ],
)
def test_standard_errors_are_calibrated(model, oracle, n, bias, variance, rounds, least):
    """The bias's error is overstated on purpose, threefold where there is no gap to be seen."""
    runs = [sl.bias_variance(model, oracle, n, rounds, seed) for seed in range(100)]
    errors = np.array([(run.bias - bias, run.variance - variance) for run in runs])
    claimed = np.array([(run.bias_se, run.variance_se) for run in runs])
    ratio = np.sqrt(np.mean(errors**2, axis=0) / np.mean(claimed**2, axis=0))
    assert least < ratio[0] < 1.2 and 0.8 < ratio[1] < 1.2
    assert np.abs(errors / claimed).max() < 4.5
    assert np.all(np.abs(errors.mean(axis=0)) < 3.5 * errors.std(axis=0) / 10)


def test_quadrature_is_exact_when_smooth_and_owns_up_to_a_jump():
    rule = GaussRule(sl.Uniform(1, 0, 1))
    x = rule.X[:, 0]
    assert np.exp(x) @ rule.weights == pytest.approx(math.e - 1, rel=1e-13)
    assert rule.error(np.exp(x)) < 1e-12
    for c in np.linspace(0.01, 0.99, 99):
        step = (x < c).astype(float)
        assert abs(step @ rule.weights - c) < 2 * rule.error(step) < 0.01


def test_the_decomposition_equals_the_plain_sums():
    fits = []

    class Recorded(sl.LinearRegression):
        def fit(self, X, y):
            fits.append(np.polyfit(X[:, 0], y, 1))
            return super().fit(X, y)

    result = sl.bias_variance(Recorded(), sl.Oracle(np.square, 0.5), 10, 230, 0)
    a, b = np.transpose(fits)
    variance = a.var(ddof=1) / 3 + b.var(ddof=1)
    bias = 1 / 5 + a.mean() ** 2 / 3 + b.mean() ** 2 - 2 * b.mean() / 3 - variance / 230
    assert len(fits) == 230
    assert (result.bias, result.variance, result.noise) == pytest.approx((bias, variance, 0.25))
    x = np.linspace(-9, 9, 5000)  # so many that the rounds are chunked differently
    assert result.mean_hypothesis(x[:, None]) == pytest.approx(a.mean() * x + b.mean())


@pytest.mark.parametrize(
    ("inputs", "intercept"),
    [
        (sl.Uniform(), True),
        (sl.Gaussian(4), False),
        (sl.Uniform(2, 1990, 2020), True),
        (sl.Uniform(3, 1e12, 1e12 + 1), True),  # where rounding would move the corners
    ],
    ids=str,
)
def test_hyperplanes_scatter_as_their_predictions_at_every_test_input_do(inputs, intercept):
    class Looped(sl.Ridge):
        def fit(self, X, y):
            return super().fit(X, y)

    oracle = sl.Oracle(lambda X: np.exp(np.sin(X.sum(axis=1))), 0.3, inputs)
    ours, plain = (
        sl.bias_variance(m(1, intercept), oracle, 12, 260, 0) for m in (sl.Ridge, Looped)
    )
    for name in "bias", "variance", "bias_se", "variance_se":
        assert getattr(ours, name) == pytest.approx(getattr(plain, name), rel=1e-9)


@pytest.mark.parametrize("d", [1, 4])
def test_an_exact_fit_has_no_bias_beyond_its_standard_error(d):
    def exact(target):
        return sl.bias_variance(LINE, sl.Oracle(target, inputs=sl.Uniform(d)), 12, 2000, 0)

    assert exact(lambda X: 0 * X[:, 0] + 0.1).bias == 0
    for sloping in exact(lambda X: 2 * X[:, 0]), exact(lambda X: 300 - X.sum(axis=1) / 3):
        assert abs(sloping.bias) <= 4 * sloping.bias_se < 1e-23


@pytest.mark.parametrize(("scale", "offset"), [(1e-150, 0), (1e150, 0), (1, 1e9)])
def test_scales_and_offsets(scale, offset):
    moved = sl.Oracle(lambda X: offset + scale * sine(X), 0.1 * scale)
    plain, result = (sl.bias_variance(LINE, oracle, 10, 300, 0) for oracle in (NOISY, moved))
    for name in "bias", "variance", "noise", "bias_se", "variance_se":
        assert getattr(result, name) / scale**2 == pytest.approx(getattr(plain, name), rel=1e-3)
    plain, result = (sl.learning_curve(LINE, o, [10], 300, 0).e_out for o in (NOISY, moved))
    assert result.mean / scale**2 == pytest.approx(plain.mean, rel=1e-3)
    assert result.standard_error / scale**2 == pytest.approx(plain.standard_error, rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_averages_that_do_not_exist_are_flagged(seed):
    with pytest.warns(sl.UnreliableAverageWarning, match="n = 2"):
        assert sl.bias_variance(LINE, NOISY, 2, 10_000, seed).dominated
    with pytest.warns(sl.UnreliableAverageWarning, match=r"sizes \[2\]"):
        curve = sl.learning_curve(LINE, NOISY, [2, 20], 10_000, seed)
    assert curve.dominated.tolist() == [True, False]
    assert curve.e_out.median[0] < 1


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_parabolas_have_no_variance(fit_intercept):
    class Parabola(sl.LinearRegression):
        def fit(self, X, y):
            return super().fit(X**2, y)

        def predict(self, X):
            return super().predict(X**2)

    with pytest.warns(sl.UnreliableAverageWarning):
        sl.bias_variance(Parabola(fit_intercept), SINE, 2, 2000, 0)


def test_rounding_errors_raise_no_alarm():
    result = sl.bias_variance(LINE, sl.Oracle(lambda X: 3 * X + 1), 2, 10_000, 0)
    assert result.variance < 1e-20 and not result.dominated


def test_expected_errors_of_least_squares():
    d, sizes = 3, np.array([12, 40])
    for model, rank, e_out in [
        (RAY, d, 1 + d / (sizes - d - 1)),
        (LINE, d + 1, (1 + 1 / sizes) * (sizes - 2) / (sizes - d - 2)),
    ]:
        curve = sl.learning_curve(model, plane(d), sizes, 5000, 0)
        for errors, truth in (curve.e_in, 1 - rank / sizes), (curve.e_out, e_out):
            assert all(map(agrees, errors.mean, errors.standard_error, 0.25 * truth, strict=True))


def test_expected_error_of_the_least_norm():
    d, N = 20, 8
    curve = sl.learning_curve(RAY, plane(d), [N], 3000, 0)
    truth = 0.25 + (1 - N / d) + 0.25 * N / (d - N - 1)
    assert agrees(curve.e_out.mean[0], curve.e_out.standard_error[0], truth, 0.05)
    assert curve.e_in.mean[0] < 1e-20


def test_expected_errors_on_the_same_inputs():
    rng, N, rank = np.random.default_rng(0), 10, 3
    X = rng.normal(size=(N, 2))[:, [0, 1, 1]]
    errors = []
    for y, fresh in X[:, 0] + rng.normal(size=(1500, 2, N)):
        fitted = sl.LinearRegression().fit(X, y).predict(X)
        errors.append([sl.mean_squared_error(targets, fitted) for targets in (y, fresh)])
    spread = np.std(errors, axis=0) / math.sqrt(1500)
    assert all(
        map(agrees, np.mean(errors, axis=0), spread, [1 - rank / N, 1 + rank / N], strict=True)
    )


def test_the_standard_error_of_a_curve_is_calibrated():
    runs = [sl.learning_curve(CONSTANT, plane(2, 0), [10], 400, seed).e_out for seed in range(100)]
    z = [(run.mean[0] - 1.1) / run.standard_error[0] for run in runs]
    assert 0.8 < np.sqrt(np.mean(np.square(z))) < 1.2


def test_quantiles_follow_the_chi_squared_law():
    """The mean of N noisy zeros has E_out = 1 + Z²/N."""
    curve = sl.learning_curve(CONSTANT, sl.Oracle(np.zeros_like, 1), [1, 4], 12_000, 0)
    excess = (curve.e_out.quantile([0.5, 0.9]) - 1) * [1, 4]
    assert excess == pytest.approx(np.array([[0.4549] * 2, [2.7055] * 2]), rel=0.08)


def random_line(rng):
    a, b = rng.uniform(-1, 1, (2, 2))
    normal = [a[1] - b[1], b[0] - a[0]]
    return sl.ClassificationOracle(lambda X: np.sign((X - a) @ normal), inputs=sl.Uniform(2))


def test_caltech_least_squares_on_a_random_line():
    rng = np.random.default_rng(0)
    curves = [sl.learning_curve(LINE, random_line(rng), [100], 4, rng) for _ in range(1000)]
    errors = np.array([(curve.e_in.mean[0], curve.e_out.mean[0]) for curve in curves])
    spread = errors.std(axis=0) / math.sqrt(1000)
    assert all(map(agrees, errors.mean(axis=0), spread, [0.0393, 0.0487], strict=True))


def test_caltech_pla_on_a_random_line():
    rng, updates, risks = np.random.default_rng(0), [], []
    while len(risks) < 1000:
        oracle = random_line(rng)
        X, y = oracle.sample(100, rng)
        if len(set(y)) == 2:
            model = sl.Perceptron("random", max_updates=10**6, random_state=rng).fit(X, y)
            updates.append(model.n_updates_)
            risks.append(oracle.risk(model, 2000, rng).value)
    assert np.quantile(updates, 0.44) <= 59 <= np.quantile(updates, 0.56)
    assert agrees(np.mean(risks), np.std(risks) / math.sqrt(1000), 0.01337, 0.15)


def test_caltech_coins():
    at_least = [sum(math.comb(10, j) for j in range(k, 11)) / 1024 for k in range(1, 11)]
    exact = sum(chance**1000 for chance in at_least) / 10
    assert exact == pytest.approx(0.0376444, abs=5e-8)
    coin, rng = sl.ClassificationOracle(probability=lambda X: 0 * X + 0.5), np.random.default_rng(0)
    heads = (coin.sample(10_000, rng)[1].reshape(1000, 10) > 0 for _ in range(2000))
    lowest = [tosses.mean(axis=1).min() for tosses in heads]
    assert agrees(np.mean(lowest), np.std(lowest) / math.sqrt(2000), exact, 0.15)


def test_a_classifier_on_stochastic_labels():
    """1-NN copies a label that is wrong one time in five. One example is one class only."""
    oracle = sl.ClassificationOracle(probability=lambda X: 0 * X + 0.8)
    curve = sl.learning_curve(sl.KNeighborsClassifier(1), oracle, [1, 20], 400, 0)
    assert curve.e_in.mean.tolist() == [0, 0]
    for mean, error in zip(curve.e_out.mean, curve.e_out.standard_error, strict=True):
        assert agrees(mean, error, 0.32, 0.2)


def test_a_fixed_data_set():
    """The mean of n of N rows has a known error on the rows that it has and has not seen."""
    X, y = plane(2).sample(30, 0)
    n, s2 = np.array([3, 29]), y.var(ddof=1)
    curve = sl.learning_curve(CONSTANT, (pd.DataFrame(X), y[:, None]), n, 20_000, 0)
    for errors, truth in (curve.e_in, s2 * (1 - 1 / n)), (curve.e_out, s2 * (1 + 1 / n)):
        assert all(map(agrees, errors.mean, errors.standard_error, truth, strict=True))


def test_a_fixed_frame_with_text_labels():
    frame, labels = pd.DataFrame({"x": [0, 1, 10, 11]}), ["low", "low", "high", "high"]
    model = make_pipeline(sl.KNeighborsClassifier(1))
    curve = sl.learning_curve(model, (frame, labels), [1, 3], 10, 0)
    assert curve.e_out.mean == pytest.approx([2 / 3, 0])
