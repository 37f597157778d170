"""The shattering game: choose labels, and see a hypothesis that fits them or why none does."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Choice, Flips, Panel, View
from sl_core.checks import Floats

SPACES: dict[str, sl.spaces.Space[Any, Any]] = {
    "lines": sl.Hyperplanes(),
    "circles": sl.OriginCircles(),
    "rectangles": sl.Rectangles(),
}
DIAMOND = [[-0.4, 1.8], [2.2, 0.6], [0.4, -1.2], [-2.6, -0.6]]  # at four distances from the origin
POINTS = {
    "1": DIAMOND[:1],
    "2": DIAMOND[:2],
    "3": DIAMOND[:3],
    "3 in a row": [[-1.5, -1], [0.5, 0], [2.5, 1]],
    "4": DIAMOND,
    "5": [*DIAMOND, [-0.9, 0.1]],
}
ROOM = 0.25  # by which a rectangle is widened for drawing, so that its points lie clear of the edge

TITLE = "The shattering game"
ALT = (
    "Up to five points, each a button that flips its label. Shading shows a hypothesis that fits "
    "the labels. If none does, dashed lines show the obstacle."
)
CONTROLS = {
    "labels": Flips((1, 1, -1, -1, -1)),  # a smaller set of points uses the first few
    "space": Choice("Space", SPACES),
    "points": Choice("Points", POINTS, start="4"),
}
PLANE = Axis("$x_1$", -3.2, 3.2), Axis("$x_2$", -3.2, 3.2)
OBSTACLES = {
    "lines": "No line fits: the two classes, each joined up, overlap.",
    "circles": "No circle fits: a −1 lies farther from the origin than a +1.",
    "rectangles": "No rectangle fits: even the smallest one around the +1 points holds a −1.",
}


def view(labels: tuple[int, ...], space: str, points: str) -> View:
    return play(labels[: len(POINTS[points])], space, points)


@cache
def play(labels: tuple[int, ...], space: str, points: str) -> View:
    X, y = np.array(POINTS[points], dtype=float), np.array(labels)
    h = SPACES[space].learn(X, y)
    count, total = len(SPACES[space].dichotomies(X)), 2 ** len(X)

    panel = Panel(*PLANE, shape=1)
    if h is None:
        draw_obstacle(panel, space, X, y)
    else:
        draw_fit(panel, h)
    panel.flippable(X, y)
    panel.area([], [], "C1", "predicted −1")

    readout = {
        "These labels": "no fit" if h is None else "fit",
        "Labellings that fit": f"{count} of {total}",
        "Shattered": "yes" if count == total else "no",
    }
    if h is None:
        note = f"You win. {OBSTACLES[space]}"
    elif count == total:
        note = "This hypothesis fits. You cannot win here: every labelling has one."
    else:
        note = "This hypothesis fits. Can you find a labelling that no hypothesis fits?"
    return View([panel], readout, note)


def draw_fit(panel: Panel, h: sl.spaces.Hypothesis) -> None:
    """Shade the two sides of h, and draw its boundary."""
    if isinstance(h, sl.spaces.Hyperplane):
        w = np.array(h.w, dtype=float)
        panel.half_planes(w)
        panel.boundary(w)
        return
    if isinstance(h, sl.spaces.Circle):
        edge, inside, outside = circle(h.radius), "C1", "C0"
    else:
        assert isinstance(h, sl.spaces.Rectangle)
        low, high = np.subtract(h.low, ROOM), np.add(h.high, ROOM)
        edge = box(low, high) if np.all(low < high) else np.zeros((1, 2))
        inside, outside = "C0", "C1"
    around = np.vstack([box(np.full(2, -9.0), np.full(2, 9.0)), edge[::-1]])  # reversed: a hole
    panel.area(around[:, 0], around[:, 1], outside)
    panel.area(edge[:, 0], edge[:, 1], inside)
    panel.line(edge[:, 0], edge[:, 1])


def draw_obstacle(panel: Panel, space: str, X: Floats, y: Floats) -> None:
    """Draw what any hypothesis would have to hold, and cannot."""
    if space == "lines":
        for sign, colour in [(+1, "C0"), (-1, "C1")]:
            for p, q in combinations(X[y == sign], 2):
                panel.line([p[0], q[0]], [p[1], q[1]], colour, "dashed")
    elif space == "circles":
        edge = circle(np.linalg.norm(X[y < 0], axis=1).max())
        panel.line(edge[:, 0], edge[:, 1], "C1", "dashed")
    else:
        edge = box(X[y > 0].min(axis=0), X[y > 0].max(axis=0))
        panel.line(edge[:, 0], edge[:, 1], "C0", "dashed")


def circle(radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 121)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def box(low: Floats, high: Floats) -> Floats:
    """Go once round a rectangle, anticlockwise like `circle`."""
    return np.array([low, [high[0], low[1]], high, [low[0], high[1]], low])
