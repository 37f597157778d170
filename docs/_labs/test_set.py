"""One fixed rule and many test sets. E_test moves from one to the next, and E_out does not."""

from functools import cache

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Sample, Slider, View
from sl_core.checks import Floats, Labels

TESTS, THRESHOLD = 20, 0.7
E_OUT = 1 / 4 + (THRESHOLD - 1 / 2) ** 2
ORACLE = sl.ClassificationOracle(probability=lambda X: X[:, 0], inputs=sl.Uniform(low=0, high=1))

TITLE = "Resample the test set"
ALT = (
    "Good and bad customers along a rating axis, with a fixed threshold. A second panel has the "
    "test errors of twenty test sets, each with an interval, scattered round the ideal risk."
)
CONTROLS = {
    "size": Slider("Customers in a test", [15, 30, 60, 120, 240], start=60),
    "test": Sample(TESTS, "Draw another test set"),
}
RATINGS = Axis("rating $x$", 0, 1), Axis("outcome", -2, 2.6, ticks={-1: "bad", 1: "good"})
RESULTS = Axis("test set", 0, TESTS + 1, ticks=[1, 5, 10, 15, 20]), Axis(r"$\Etest$", 0, 0.9)


@cache
def customers(size: int, test: int) -> tuple[Floats, Labels]:
    X, y = ORACLE.sample(size, random_state=1000 * size + test)
    return X[:, 0], y


@cache
def results(size: int) -> Floats:
    """Return three rows, with a column for each test: E_test, and the ends of its interval."""
    columns = []
    for test in range(1, TESTS + 1):
        x, y = customers(size, test)
        error = sl.error_rate(y, np.where(x > THRESHOLD, 1, -1))
        columns.append([error, *sl.error_interval(round(size * error), size)])
    return np.transpose(columns)


def view(size: int, test: int) -> View:
    x, y = customers(size, test)
    errors, lows, highs = results(size)
    error, low, high = results(size)[:, test - 1]

    sample = Panel(*RATINGS, "This test set", shape=1.2)
    sample.area([0, THRESHOLD, THRESHOLD, 0], [0.2, 0.2, 1.8, 1.8], "C3", "mistakes")
    sample.area([THRESHOLD, 1, 1, THRESHOLD], [-1.8, -1.8, -0.2, -0.2], "C3")
    sample.line(THRESHOLD, [-2, 2.6])
    sample.text(THRESHOLD / 2, 2.2, "refuse")
    sample.text((1 + THRESHOLD) / 2, 2.2, "approve")
    heights = y + np.linspace(-0.65, 0.65, size)  # spread out, so that markers do not pile up
    sample.dots(x[y > 0], heights[y > 0], "C0", "circle")
    sample.dots(x[y < 0], heights[y < 0], "C1", "cross")

    tests = Panel(*RESULTS, f"All {TESTS} test sets", shape=1.2)
    numbers = np.arange(1, TESTS + 1)
    tests.line([0, TESTS + 1], E_OUT, "C3", label=r"$\Eout$")
    tests.stems(numbers, lows, highs, label="95% interval")
    tests.dots(numbers, errors, "gray", "dot")
    tests.line(test, [low, high])
    tests.dots(test, error, "black", "square", "this test")

    readout = {
        "Mistakes": f"{round(size * error)} of {size}",
        r"$\Etest$": f"{error:.3f}",
        "95% interval": f"{low:.2f} to {high:.2f}",
        r"$\Eout$": f"{E_OUT:.3f}",
    }
    covered = np.sum((lows <= E_OUT) & (highs >= E_OUT))
    note = (
        f"These tests report anything from {errors.min():.2f} to {errors.max():.2f}, "
        rf"and {covered} of the {TESTS} intervals contain $\Eout$."
    )
    return View([sample, tests], readout, note)
