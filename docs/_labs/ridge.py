"""A polynomial fits a noisy sine. A lower degree, a penalty and more data each cure overfitting."""

from functools import cache

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Sample, Slider, View
from sl_core.checks import Floats

NOISE = 0.3
ORACLE = sl.Oracle(lambda X: np.sin(np.pi * X[:, 0]), noise=NOISE)
ALPHAS = [0, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100]
PLACES = np.arange(len(ALPHAS))  # a logarithmic axis has no room for 0
EVEN = np.arange(-0.999, 1, 0.002)[:, None]  # a mean over these inputs gives E_out

TITLE = "Degree, penalty and data"
ALT = (
    "Noisy points on a sine curve, with a fitted polynomial that calms down as the penalty grows. "
    "A second panel shows the in-sample and out-of-sample errors against the penalty."
)
CONTROLS = {
    "degree": Slider("Degree $p$", [1, 3, 5, 9, 12], start=9),
    "alpha": Slider(r"Penalty $\alpha$", ALPHAS),
    "n": Slider("Examples $N$", [10, 15, 30, 100], start=15),
    "sample": Sample(3),
}
PLANE = Axis("$x$", -1, 1, ticks=[-1, 0, 1]), Axis("$y$", -2.2, 2.2)
ERRORS = (
    Axis(r"penalty $\alpha$", -0.3, 7.3, ticks={0: "0", 1: "10⁻⁴", 3: "0.01", 5: "1", 7: "100"}),
    Axis("squared error", -0.03, 1),
)


def examples(n: int, sample: int) -> tuple[Floats, Floats]:
    """Return the first n of a fixed list, so that raising N only adds examples."""
    X, y = ORACLE.sample(100, random_state=sample)
    return X[:n], y[:n]


@cache
def fit(degree: int, alpha: float, n: int, sample: int) -> sl.PolynomialRegression:
    return sl.PolynomialRegression(degree, alpha).fit(*examples(n, sample))


@cache
def errors(degree: int, alpha: float, n: int, sample: int) -> tuple[float, float]:
    """Return E_in and E_out."""
    (X, y), g = examples(n, sample), fit(degree, alpha, n, sample)
    gap = sl.mean_squared_error(ORACLE.target(EVEN), g.predict(EVEN))
    return sl.mean_squared_error(y, g.predict(X)), gap + NOISE**2


def view(degree: int, alpha: float, n: int, sample: int) -> View:
    (X, y), g = examples(n, sample), fit(degree, alpha, n, sample)
    plane = Panel(*PLANE, shape=1.15)
    plane.curve(ORACLE.target, "gray", "dashed", "target $f$")
    plane.dots(X[:, 0], y, marker="dot" if n > 30 else "circle")
    plane.curve(g.predict, "C0", label="fit $g$")

    all_in, all_out = np.transpose([errors(degree, each, n, sample) for each in ALPHAS])
    here = ALPHAS.index(alpha)
    curves = Panel(*ERRORS, shape=1.15)
    curves.line([-0.3, 7.3], NOISE**2, "gray", "thin", r"noise $\sigma^2$")
    curves.line(PLACES, all_in, "C2", "dashed", r"$\Ein$")
    curves.line(PLACES, all_out, "C3", label=r"$\Eout$")
    curves.dots(here, all_in[here], "C2", "square")
    curves.dots(here, all_out[here], "C3")

    readout = {
        r"$\Ein$": number(all_in[here]),
        r"$\Eout$": number(all_out[here]),
        "Largest weight": number(np.abs(g.coef_).max()),
    }
    note = (
        rf"For this degree and these examples, $\Eout$ is least at "
        rf"$\alpha = {ALPHAS[all_out.argmin()]:g}$, where it is {all_out.min():.3f}."
    )
    return View([plane, curves], readout, note)


def number(value: float) -> str:
    if value > 1e6:
        return "over a million"
    return f"{value:.3f}" if value < 10 else f"{value:,.0f}"
