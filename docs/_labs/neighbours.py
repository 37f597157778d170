"""kNN learns a wavy boundary. A small k copies the noise, and a large k flattens the wave."""

from functools import cache

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Choice, Panel, Sample, Slider, View
from sl_core.checks import Floats, Labels

N = 200
KS = [1, 3, 5, 9, 15, 25, 75, 199]
FLIPPED = {"20% flipped": 0.2, "no noise": 0.0}
EVEN = np.arange(-0.9875, 1, 0.025)
GRID = np.stack(np.meshgrid(EVEN, EVEN), axis=-1).reshape(-1, 2)  # a mean over it gives E_out

TITLE = "Neighbours and the boundary"
ALT = (
    "Circles and crosses on the two sides of a wave, with the regions that kNN gives to each. "
    "A second panel shows the in-sample and out-of-sample errors against k."
)
CONTROLS = {
    "k": Slider("Neighbours $k$", KS),
    "labels": Choice("Labels", FLIPPED),
    "sample": Sample(3),
}
PLANE = Axis("$x_1$", -1, 1, ticks=[-1, 0, 1]), Axis("$x_2$", -1, 1, ticks=[-1, 0, 1])
ERRORS = Axis("$k$", 0.85, 230, log=True, ticks=[1, 3, 9, 25, 75, 199]), Axis("error", -0.02, 0.6)


def wave(X: Floats) -> Floats:
    return 0.5 * np.sin(1.5 * np.pi * X[:, 0])


def target(X: Floats) -> Floats:
    return np.where(X[:, 1] > wave(X), 1.0, -1.0)


@cache
def examples(labels: str, sample: int) -> tuple[Floats, Labels]:
    oracle = sl.ClassificationOracle(
        probability=lambda X: 0.5 + (0.5 - FLIPPED[labels]) * target(X), inputs=sl.Uniform(2)
    )
    return oracle.sample(N, random_state=sample)


@cache
def errors(k: int, labels: str, sample: int) -> tuple[float, float]:
    """Return E_in and E_out. A new label is flipped as often as an old one."""
    X, y = examples(labels, sample)
    g, noise = sl.KNeighborsClassifier(k).fit(X, y), FLIPPED[labels]
    astray = sl.error_rate(target(GRID), g.predict(GRID))
    return sl.error_rate(y, g.predict(X)), noise + (1 - 2 * noise) * astray


def view(k: int, labels: str, sample: int) -> View:
    X, y = examples(labels, sample)
    plane = Panel(*PLANE, shape=1)
    plane.regions(sl.KNeighborsClassifier(k).fit(X, y).predict)
    plane.curve(wave, style="dashed", label="true boundary")
    plane.examples(X, y)
    plane.area([], [], "C1", "predicted −1")

    all_in, all_out = np.transpose([errors(each, labels, sample) for each in KS])
    e_in, e_out = errors(k, labels, sample)
    curves = Panel(*ERRORS, shape=1.1)
    curves.line([0.85, 230], FLIPPED[labels], "gray", "thin", "Bayes risk")
    curves.line(KS, all_in, "C2", "dashed", r"$\Ein$")
    curves.line(KS, all_out, "C3", label=r"$\Eout$")
    curves.dots(k, e_in, "C2", "square")
    curves.dots(k, e_out, "C3")

    readout = {
        r"$\Ein$": f"{e_in:.2f}",
        r"$\Eout$": f"{e_out:.2f}",
        "Bayes risk": f"{FLIPPED[labels]:.2f}",
    }
    note = (
        rf"On these {N} examples $\Eout$ is least at $k = {KS[all_out.argmin()]}$, "
        f"where it is {all_out.min():.2f}."
    )
    return View([plane, curves], readout, note)
