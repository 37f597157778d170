"""One stray point and the least-squares line. Far out in x, it hides its own residual."""

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Sample, Slider, View

N = 12
ORACLE = sl.Oracle(lambda X: X[:, 0] / 2, noise=0.25)
GRID = np.arange(-0.995, 1, 0.01)[:, None]  # a mean over it gives E_out

TITLE = "Residuals and an outlier"
ALT = (
    "Twelve points near a rising line, and one movable point that pulls the least-squares line "
    "towards itself. A second panel has a bar for the residual of each point."
)
CONTROLS = {
    "x": Slider("Outlier's $x$", np.linspace(-1, 3, 9), start=0),
    "offset": Slider("Height above $f$", np.linspace(-2, 2, 17), start=1.5),
    "sample": Sample(3),
}
PLANE = Axis("$x$", -1.2, 3.2), Axis("$y$", -2.7, 3.7)
RESIDUALS = Axis("examples, in order of $x$", 0.3, N + 1.7, ticks=[]), Axis("$y - g(x)$", -2.3, 2.3)


def view(x: float, offset: float, sample: int) -> View:
    X, y = ORACLE.sample(N, random_state=sample)
    without = sl.LinearRegression().fit(X, y)
    X, y = np.vstack([X, [x]]), np.append(y, ORACLE.target([[x]]) + offset)
    g = sl.LinearRegression().fit(X, y)
    fitted = g.predict(X)
    residuals = y - fitted
    e_out = sl.mean_squared_error(ORACLE.target(GRID), g.predict(GRID)) + ORACLE.noise**2

    plane = Panel(*PLANE, "The fit", shape=1.2)
    plane.curve(without.predict, "gray", "dashed", "fit without the outlier")
    plane.stems(X[:N, 0], y[:N], fitted[:N], "C0")
    plane.stems(x, y[N], fitted[N], "C3")
    plane.curve(g.predict, label="fit $g$ with it")
    plane.dots(X[:N, 0], y[:N], "C0")
    plane.dots(x, y[N], "C3", "square", "outlier")

    bars = Panel(*RESIDUALS, "Its residuals", shape=1.2)
    rank = X[:, 0].argsort().argsort() + 1
    bars.band(rank[N] + np.array([-0.5, 0.5]), -2.3, 2.3, label="outlier's bar")
    bars.bars(rank[:N], residuals[:N], 0.7, "C0")
    bars.bars(rank[N], residuals[N], 0.7, "C3")
    bars.line([0, N + 2], 0, "gray", "thin")

    readout = {
        "Slope ($f$ has 0.5)": f"{g.coef_[0]:z.2f}",
        "Outlier's residual": f"{residuals[N]:z.2f}",
        r"$\Ein$": f"{sl.mean_squared_error(y, fitted):.2f}",
        r"$\Eout$ on $[-1, 1]$": f"{e_out:.2f}",
    }
    gap = y[N] - without.predict([[x]])[0]
    note = f"The outlier has pulled the line {1 - residuals[N] / gap:.0%} of the way to itself."
    return View([plane, bars], readout, note)
