"""A pair of axes, and what can be drawn on it."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from _tooling.lab import marks
from _tooling.lab.axis import Axis
from _tooling.lab.text import typeset
from sl_core.checks import Floats
from sl_core.outlines import outline

type Function = Callable[[Floats], ArrayLike]
CLASSES = {+1: ("C0", "circle"), -1: ("C1", "cross")}


class Panel:
    """Later marks lie on top. A mark with a `label` enters the legend, even if it has no points.

    `shape` is the width over the height. A panel of shape 1 stays square on every screen.
    """

    def __init__(self, x: Axis, y: Axis, title: str = "", shape: float = 1.3) -> None:
        self.x, self.y, self.title, self.shape = x, y, title, shape
        self.marks: list[str] = []
        self.legend: dict[str, str] = {}

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = "black",
        style: str = "solid",
        label: str = "",
    ) -> None:
        """Join points in order. The styles are solid, dashed, thin and faint."""
        self._path(self._places(x, y), style, colour, label)

    def curve(
        self, h: Function, colour: str = "black", style: str = "solid", label: str = ""
    ) -> None:
        """Draw the graph of a function from an N × 1 array to N values, such as `model.predict`."""
        x = self.x.value(np.linspace(0, 1, 201))
        self.line(x, np.ravel(h(x[:, None])), colour, style, label)

    def stems(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = "gray", label: str = ""
    ) -> None:
        """Draw an upright segment at each x."""
        self._path(self._pieces([x, x], [low, high]), "thin", colour, label)

    def bars(
        self,
        x: ArrayLike,
        top: ArrayLike,
        width: ArrayLike,
        colour: str = "C0",
        label: str = "",
        bottom: ArrayLike = 0,
    ) -> None:
        """Draw a bar centred on each x. For a histogram, pass the bins' centres and counts."""
        middle, half = np.asarray(x), np.asarray(width) / 2
        left, right = middle - half, middle + half
        corners = self._pieces([left, left, right, right], [bottom, top, top, bottom])
        self._path(corners, "bar", colour, label)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str = "gray", label: str = "") -> None:
        """Shade the polygon with these corners."""
        self._path(self._places(x, y), "tint", colour, label)

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = "gray", label: str = ""
    ) -> None:
        """Shade between two curves."""
        corners = np.vstack([self._places(x, low), self._places(x, high)[::-1]])
        self._path(corners, "tint", colour, label)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = "black",
        marker: str = "circle",
        label: str = "",
    ) -> None:
        """Mark points. The markers are circle, cross, square, dot and ring."""
        self._add(marks.markers(self._places(x, y), marker, colour), marker, colour, label)

    def examples(self, X: ArrayLike, y: ArrayLike) -> None:
        """Mark N × 2 inputs by their labels of ±1, as the whole book does."""
        if not np.isin(y, list(CLASSES)).all():
            raise ValueError("examples takes labels of -1 and +1. For others, use dots.")
        for sign, (colour, marker) in CLASSES.items():
            x1, x2 = np.asarray(X)[np.asarray(y) == sign].T
            self.dots(x1, x2, colour, marker, f"{sign:+}")

    def flippable(self, X: ArrayLike, y: ArrayLike) -> None:
        """Mark examples as buttons. Pressing row n flips label n of the lab's `Flips`."""
        self.examples(X, y)
        for n, place in enumerate(self._places(*np.transpose(X))):
            name = typeset(f"Flip point {n + 1}, now {np.asarray(y)[n]:+.0f}")
            self.marks.append(
                f'<button data-flip="{n}" style="{marks.at(place)}" aria-label="{name}"></button>'
            )

    def regions(self, h: Function) -> None:
        """Shade where a function of N × 2 inputs says +1 and where −1. Where it says 0 is blank."""

        def predict(U: Floats) -> Floats:
            X = np.column_stack([self.x.value(U[:, 0]), self.y.value(U[:, 1])])
            return np.sign(np.asarray(h(X), dtype=np.float64))

        steps = np.linspace(0, 1, 81)
        grid = predict(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)).reshape(81, 81)
        for sign, (colour, _) in CLASSES.items():
            if (grid == sign).any():
                region = outline(grid == sign, predict, sign)
                starts = np.flatnonzero(region.codes == region.MOVETO)
                places = np.insert(region.vertices, starts, np.nan, axis=0)
                self._path(places, "tint", colour)
                self._path(places, "thin", "gray")

    def boundary(
        self, w: ArrayLike, colour: str = "black", style: str = "solid", label: str = ""
    ) -> None:
        """Draw the line w0 + w1 x1 + w2 x2 = 0, if there is one."""
        self._path(self._half_plane(w)[:2], style, colour, label)

    def half_planes(self, w: ArrayLike) -> None:
        """Shade the two sides of that line. This is exact, and far quicker than `regions`."""
        for sign, (colour, _) in CLASSES.items():
            self._path(self._half_plane(sign * np.asarray(w)), "tint", colour)

    def text(
        self,
        x: float,
        y: float,
        words: str,
        colour: str = "black",
        align: Literal["left", "centre", "right"] = "centre",
    ) -> None:
        """Write at a point, to label a curve directly."""
        style = f"{marks.at(self._places(x, y)[0])};{marks.paint(colour)}"
        self.marks.append(f'<span class="words {align}" style="{style}">{typeset(words)}</span>')

    def html(self) -> list[str]:
        """Return the panel in pieces, each of which may recur at other positions."""
        ticks = "".join(
            f'<span class="tick {name}" style="--at:{place:.1%}">{text}</span>'
            for name, axis in [("x", self.x), ("y", self.y)]
            for place, text in axis.ticks.items()
        )
        return [
            f'<div class="lab-panel{" square" * (self.shape == 1)}" style="--shape:{self.shape}">'
            f'<div class="heading">{typeset(self.title)}</div>'
            f'<div class="label y"><span>{typeset(self.y.label)}</span></div>'
            f'<div class="label x">{typeset(self.x.label)}</div><div class="plot">{ticks}',
            *self.marks,
            "</div></div>",
        ]

    def _places(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.column_stack(np.broadcast_arrays(self.x.fraction(x), self.y.fraction(y)))

    def _pieces(self, x: list[ArrayLike], y: list[ArrayLike]) -> Floats:
        """Return many shapes as one path with gaps. Entry k of x and y holds their kth corners."""
        columns = np.column_stack(np.broadcast_arrays(*x, np.nan, *y, np.nan))
        return self._places(*(half.ravel() for half in np.hsplit(columns, 2)))

    def _half_plane(self, w: ArrayLike) -> Floats:
        """Return a rectangle that covers all that is in view where w·x > 0, its edge first."""
        weights = np.asarray(w, dtype=float)
        low, high = np.array([[self.x.low, self.y.low], [self.x.high, self.y.high]])
        normal = weights[1:] * (high - low)  # in fractions of the panel
        if not (length := np.hypot(*normal)):
            return np.array([[-1.0, -1], [2, -1], [2, 2], [-1, 2]])[: 4 * (weights[0] > 0)]
        distance = (weights[0] + weights[1:] @ (low + high) / 2) / length  # of the centre
        normal /= length
        foot, along = 0.5 - np.clip(distance, -1, 1) * normal, normal[::-1] * [1, -1]
        return foot + np.array([along, -along, 2 * normal - along, 2 * normal + along])

    def _path(self, places: Floats, look: str, colour: str, label: str = "") -> None:
        self._add(marks.path(places, look, colour), look, colour, label)

    def _add(self, mark: str, look: str, colour: str, label: str) -> None:
        self.marks.append(mark)
        if label:
            self.legend[label] = marks.swatch(look, colour)
