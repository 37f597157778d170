"""Polynomials learn a noisy sine. The best degree rises with the data, and falls with the noise."""

import warnings
from functools import cache

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Slider, View

DEGREES, SIZES, ROUNDS = range(8), [8, 10, 15, 20, 30, 50, 100, 300], 400
GRID = np.arange(-0.999, 1, 0.002)[:, None]

TITLE = "Complexity and noise"
ALT = (
    "The median error out of sample falls, and that in sample rises, towards a level line. "
    "A second panel shows the error of each degree at one size of data set, with the best ringed."
)
CONTROLS = {
    "degree": Slider("Degree $p$", DEGREES, start=5),
    "noise": Slider(r"Noise $\sigma$", [0, 0.1, 0.25, 0.5, 1], start=0.5),
    "n": Slider("Examples $N$", SIZES, start=20),
}
ERROR = Axis("median error", 0, 2, ticks=[0, 0.5, 1, 1.5, 2])
EXAMPLES = Axis("examples $N$", 7.5, 330, log=True, ticks=[10, 30, 100, 300])
DEGREE = Axis("degree $p$", -0.4, 7.4, ticks=DEGREES)


def sine(noise: float) -> sl.Oracle:
    return sl.Oracle(lambda X: np.sin(np.pi * X[:, 0]), noise)


@cache
def curve(degree: int, noise: float) -> sl.LearningCurve:
    with warnings.catch_warnings(action="ignore", category=sl.UnreliableAverageWarning):
        # The warning is about means, and the lab shows only quantiles.
        return sl.learning_curve(sl.PolynomialRegression(degree), sine(noise), SIZES, ROUNDS, 0)


@cache
def approximation_error(degree: int) -> float:
    """Return the error of the best polynomial of this degree, with the target in full view."""
    f = sine(0).target(GRID)
    return sl.mean_squared_error(f, sl.PolynomialRegression(degree).fit(GRID, f).predict(GRID))


def shorten(error: float) -> str:
    """The median of wild fits is itself uncertain, so give a large one to a single digit."""
    return f"{error:.3f}" if error < 2 else f"about {float(f'{error:.0e}'):,.0f}"


def view(degree: int, noise: float, n: int) -> View:
    result, at = curve(degree, noise), SIZES.index(n)
    e_in, e_out = result.e_in.median, result.e_out.median
    plateau = noise**2 + approximation_error(degree)

    by_size = Panel(EXAMPLES, ERROR, f"Degree {degree}, at every $N$", shape=1.15)
    low, high = np.minimum(result.e_out.quantile([0.1, 0.9]), 20)  # far above the panel
    by_size.band(SIZES, low, high, "C3", r"10% to 90% of $\Eout$")
    by_size.line([7.5, 330], [plateau, plateau], "gray", "thin", "plateau")
    by_size.line(SIZES, e_out, "C3", label=r"$\Eout$")
    by_size.line(SIZES, e_in, "C2", "dashed", r"$\Ein$")
    by_size.dots(n, [e_in[at], e_out[at]], label="your choice")

    ins = [curve(p, noise).e_in.median[at] for p in DEGREES]
    outs = [curve(p, noise).e_out.median[at] for p in DEGREES]
    best = int(np.argmin(outs))
    by_degree = Panel(DEGREE, ERROR, f"Every degree, at $N = {n}$", shape=1.15)
    by_degree.line(DEGREES, outs, "C3")
    by_degree.line(DEGREES, ins, "C2", "dashed")
    by_degree.dots(best, outs[best], "C0", "ring", "best degree")
    by_degree.dots(degree, [e_in[at], e_out[at]])

    readout = {
        r"Median $\Ein$": f"{e_in[at]:.3f}",
        r"Median $\Eout$": shorten(e_out[at]),
        "Plateau": f"{plateau:.3f}",
        "Best degree": f"{best}",
    }
    note = f"Each median is simulated from {ROUNDS} data sets, so close contests can go either way."
    return View([by_size, by_degree], readout, note)
