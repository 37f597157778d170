"""A constant and a line learn sin(πx). With two examples the constant wins, and with more, not."""

from functools import cache

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Player, Slider, View
from sl_core.checks import Floats

DRAWS = 40
ORACLE = sl.Oracle(lambda X: np.sin(np.pi * X[:, 0]))
MODELS = {"constant": (0, "C2"), "line": (1, "C4")}  # the degree and the colour
GRID = np.linspace(-1, 1, 21)
EVEN = np.arange(-0.999, 1, 0.002)[:, None]  # a mean over these inputs gives E_out

TITLE = "Draw data sets, watch the fits"
ALT = (
    "Two panels show a sine curve with the fits to many small data sets. The constants are level "
    "lines that stay close together. The straight lines fan out, and less so as N grows."
)
CONTROLS = {
    "drawn": Player("Data sets drawn", range(1, DRAWS + 1), start=10),
    "n": Slider("Examples in each, $N$", [2, 3, 4, 5, 10, 20]),
}
AXES = Axis("$x$", -1, 1, ticks=[-1, 0, 1]), Axis("$y$", -2.2, 2.2)


@cache
def fit(degree: int, n: int, draw: int) -> tuple[Floats, float]:
    """Return the values on the grid and E_out of the fit to one data set."""
    g = sl.PolynomialRegression(degree).fit(*ORACLE.sample(n, random_state=draw))
    return g.predict(GRID[:, None]), sl.mean_squared_error(ORACLE.target(EVEN), g.predict(EVEN))


def rounds(n: int) -> int:
    return 400_000 // n**2  # the fewer the examples, the wilder the fits


@cache
def long_run(degree: int, n: int) -> sl.BiasVariance:
    return sl.bias_variance(sl.PolynomialRegression(degree), ORACLE, n, rounds(n), random_state=0)


def view(drawn: int, n: int) -> View:
    X, y = ORACLE.sample(n, random_state=drawn)
    panels, readout, expected = [], {}, {}
    for name, (degree, colour) in MODELS.items():
        fits = np.array([fit(degree, n, draw)[0] for draw in range(1, drawn + 1)])
        mean, spread = fits.mean(axis=0), fits.std(axis=0)

        panel = Panel(*AXES, f"{name.title()}s, the latest in bold", shape=1.15)
        panel.band(GRID, mean - spread, mean + spread, "gray", "± 1 s.d.")
        for earlier in fits[:-1]:
            panel.line(GRID, earlier, colour, "faint")
        panel.curve(ORACLE.target, label="target $f$")
        panel.line(GRID, mean, "C3", "dashed", "mean of the fits")
        panel.line(GRID, fits[-1], colour)
        panel.dots(X[:, 0], y, label="latest data")
        panels.append(panel)

        result = long_run(degree, n)
        expected[name] = result.bias + result.variance
        readout[rf"{name.title()}: latest $\Eout$"] = f"{fit(degree, n, drawn)[1]:.2f}"
        readout[f"{name.title()}: bias + var."] = f"{result.bias:.2f} + {result.variance:.2f}"

    winner, loser = sorted(expected, key=lambda name: expected[name])
    note = (
        rf"With $N = {n}$ the {winner} wins: its expected $\Eout$ is about "
        f"{expected[winner]:.2f}, against {expected[loser]:.2f} for the {loser}. "
        f"Bias and variance are simulated, from {rounds(n):,} data sets."
    )
    return View(panels, readout, note)
