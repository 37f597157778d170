"""The rest of the public API, which has no peer to be timed against."""

from functools import partial

import numpy as np
from data import linear, separable, sine
from matplotlib.figure import Figure
from measure import best_times, duration, heading, megabytes, row, wanted, weigh

import sl_core as sl


def draw(plot, *arguments):
    plot(Figure().subplots(subplot_kw={"xlim": (-3, 3), "ylim": (-3, 3)}), *arguments)


def jobs():
    """Yield a name, a function and its arguments."""
    rng = np.random.default_rng(0)
    for space, N, d in [
        (sl.Hyperplanes(), 30, 2),
        (sl.Hyperplanes(), 12, 4),
        (sl.Rectangles(), 20, 2),
        (sl.OriginCircles(), 200, 2),
    ]:
        name, X = type(space).__name__, rng.normal(size=(N, d))
        yield f"`{name}.dichotomies`, {N} × {d}", space.dichotomies, X
        yield f"`{name}.shatters`, {d + 1} × {d}", space.shatters, X[: d + 1]
    bits = rng.integers(2, size=(100, 10))
    yield "`Conjunctions.dichotomies`, 100 × 10", sl.Conjunctions().dichotomies, bits
    yield (
        "`Conjunctions.version_space`, 100 × 10",
        sl.Conjunctions().version_space,
        bits,
        2 * bits[:, 0] - 1,
    )

    for N, d in [(100, 2), (20_000, 20)]:
        X, y = separable(N, d)
        yield f"`is_separable`, {N:,} × {d}, yes", sl.is_separable, X, y
        yield f"`is_separable`, {N:,} × {d}, no", sl.is_separable, X, rng.permutation(y)
        yield f"`max_margin`, {N:,} × {d}", sl.max_margin, X, y
        yield f"`Hyperplanes.learn`, {N:,} × {d}", sl.Hyperplanes().learn, X, y
        yield f"`Pocket`, {N:,} × {d}, 1,000 updates", sl.Pocket(1000, 0).fit, X, rng.permutation(y)

    yield "`bounds.hoeffding_sample_size`", sl.bounds.hoeffding_sample_size, 0.05, 0.05
    yield "`bounds.sauer`", sl.bounds.sauer, 10**6, 100
    yield "`bounds.vc_margin`", sl.bounds.vc_margin, 10**6, 0.05, 100
    yield "`bounds.vc_sample_size`", sl.bounds.vc_sample_size, 0.05, 0.05, 100
    yield "`error_interval`, 10,000 in 100,000", sl.error_interval, 10_000, 100_000

    X, y = linear(100_000, 10)
    yield "`cost_at_threshold`, 100,000", sl.cost_at_threshold, np.sign(y), X[:, 0], 0
    oracle = sl.Oracle(sine, noise=0.3)
    yield "`Oracle.sample`, 100,000", oracle.sample, 100_000
    yield "`Oracle.risk`, 100,000", oracle.risk, sl.Ridge().fit(*oracle.sample(10, 0))

    for name in ["auto_mpg", "digits", "german_credit", "penguins", "spambase"]:
        yield f"`datasets.{name}`", getattr(sl.datasets, name)
    yield "`datasets.applicants`, 100,000", sl.datasets.applicants, 100_000

    X, y = separable(200, 2)
    yield "Empty axes, which each plot includes", draw, id
    yield "`plots.points`, 200", draw, sl.plots.points, X, y
    yield "`plots.line`", draw, sl.plots.line, [0, 1, 1]
    yield "`plots.curve`", draw, sl.plots.curve, sine
    yield "`plots.regions`, PLA", draw, sl.plots.regions, sl.Perceptron().fit(X, y)
    yield "`plots.regions`, kNN", draw, sl.plots.regions, sl.KNeighborsClassifier().fit(X, y)


def report():
    heading("The rest of the library", "Job", "Time", "Peak MB")
    for name, *call in jobs():
        if wanted(name):
            job = partial(*call)
            row(name, duration(*best_times(job)), megabytes(weigh(job)[1]))
