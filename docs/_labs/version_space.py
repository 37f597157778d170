"""The version space shrinks, but only when an example lands where its members disagree."""

from functools import cache
from typing import Any

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Choice, Panel, Player, Sample, View
from sl_core.checks import Floats

N = 20
SPACES: dict[str, tuple[sl.spaces.Space[Any, Any], sl.spaces.Hypothesis]] = {  # with a target
    "rectangles": (sl.Rectangles(), sl.spaces.Rectangle((-1.3, -1.0), (1.1, 1.4))),
    "lines": (sl.Hyperplanes(), sl.spaces.Hyperplane((0.3, 1, -1.5))),
    "circles": (sl.OriginCircles(), sl.spaces.Circle(2.25)),
}

TITLE = "The version space shrinks"
ALT = (
    "Examples in the plane, with shading where all the consistent hypotheses agree and a blank "
    "region where they do not. A second panel traces the blank share, which falls in steps."
)
CONTROLS = {
    "examples": Player("Examples", range(1, N + 1), start=6),
    "space": Choice("Space", SPACES),
    "sample": Sample(2),
}
PLANE = Axis("$x_1$", -2, 2), Axis("$x_2$", -2, 2)
HISTORY = (
    Axis("examples", 0, N, ticks=range(0, N + 1, 5)),
    Axis("undecided (%)", 0, 100, ticks=range(0, 101, 25)),
)
CENTRES = np.linspace(-1.98, 1.98, 100)
GRID = np.stack(np.meshgrid(CENTRES, CENTRES), axis=-1).reshape(-1, 2)


@cache
def data(space: str, sample: int) -> tuple[Floats, Floats]:
    X = np.random.default_rng(sample).uniform(-1.9, 1.9, (N, 2))
    return X, SPACES[space][1].predict(X).astype(float)


@cache
def versions(n: int, space: str, sample: int) -> Any:
    """Return the version space of n examples: the very same object, if the last taught nothing."""
    X, y = data(space, sample)
    if n > 1 and (before := versions(n - 1, space, sample)).predict(X[n - 1 : n])[0]:
        return before
    return SPACES[space][0].version_space(X[:n], y[:n])


@cache
def undecided(survivors: Any) -> float:
    return float(100 * np.mean(survivors.predict(GRID) == 0))


@cache
def shading(survivors: Any) -> list[str]:
    panel = Panel(*PLANE)
    panel.regions(survivors.predict)
    return panel.marks


def view(examples: int, space: str, sample: int) -> View:
    X, y = data(space, sample)
    so_far = [versions(n, space, sample) for n in range(1, examples + 1)]
    shares = [100.0, *map(undecided, so_far)]
    taught = len(set(so_far))

    plane = Panel(*PLANE, shape=1)
    plane.marks += shading(so_far[-1])
    plane.examples(X[:examples], y[:examples])
    plane.area([], [], "C0", "all say +1")
    plane.area([], [], "C1", "all say −1")
    x1, x2 = X[examples : examples + 1].T
    plane.dots(x1, x2, "C3", "ring", "next example")
    plane.dots(x1, x2, "C3", "dot")

    history = Panel(*HISTORY, shape=1.1)
    history.line(range(examples + 1), shares, "C2")
    history.dots(examples, shares[-1], "C2")

    readout = {
        "Examples that taught something": f"{taught} of {examples}",
        "Undecided share of the square": f"{shares[-1]:.0f}%",
    }
    if so_far[-1] in so_far[:-1]:
        note = "Every survivor already gave the last example its label, so nothing changed."
    else:
        note = "The last example was undecided, so its label struck out some hypotheses."
    return View([plane, history], readout, note)
