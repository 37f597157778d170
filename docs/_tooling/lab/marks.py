"""The SVG of marks. Places are fractions of the panel and sizes are in em, so any screen suits."""

import re

import numpy as np
from matplotlib.path import Path

from sl_core.checks import Floats

GRID = 2000  # paths are rounded to this many steps across the panel
GREYS = {"black": "var(--ink)", "gray": "color-mix(in srgb,var(--ink) 55%,var(--paper))"}
MARKERS = {
    "circle": '<circle r=".32em"/>',
    "cross": '<line x1="-.27em" y1="-.27em" x2=".27em" y2=".27em"/>'
    '<line x1="-.27em" y1=".27em" x2=".27em" y2="-.27em"/>',
    "square": '<rect x="-.3em" y="-.3em" width=".6em" height=".6em"/>',
    "dot": '<circle r=".16em"/>',
    "ring": '<circle r=".7em"/>',
}
STROKES = ["solid", "dashed", "thin", "faint"]
FILLS = ["tint", "bar"]


def paint(colour: str) -> str:
    """Return the CSS for one of the book's colours, which follow the scheme."""
    if colour not in GREYS and not re.fullmatch(r"C\d", colour):
        raise ValueError(f"unknown colour {colour!r}. Use 'C0' to 'C9', 'black' or 'gray'.")
    return f"color:{GREYS.get(colour, f'var(--{colour.lower()})')}"


def path(places: Floats, look: str, colour: str) -> str:
    """Join N × 2 places, with a gap at each NaN. Points that add nothing are dropped."""
    if look not in STROKES + FILLS:
        raise ValueError(f"unknown style {look!r}. Use one of {', '.join(STROKES)}.")
    short = Path(places * GRID / 4).cleaned(remove_nans=True, simplify=True)  # counts in pixels
    steps = "".join(
        f"{'M' if code == Path.MOVETO else 'L'}{4 * x:.0f} {GRID - 4 * y:.0f}"
        for (x, y), code in zip(np.asarray(short.vertices), np.asarray(short.codes), strict=True)
        if code != Path.STOP
    )
    return (
        f'<svg class="{look}" style="{paint(colour)}" viewBox="0 0 {GRID} {GRID}" '
        f'preserveAspectRatio="none"><path d="{steps}"/></svg>'
    )


def markers(places: Floats, marker: str, colour: str) -> str:
    """Put a marker at each place that is in view."""
    if marker not in MARKERS:
        raise ValueError(f"unknown marker {marker!r}. Use one of {', '.join(MARKERS)}.")
    in_view = places[np.all(np.abs(places - 0.5) < 0.501, axis=1)]
    shapes = "".join(
        f'<svg x="{x:.1%}" y="{1 - y:.1%}">{MARKERS[marker]}</svg>' for x, y in in_view
    )
    return f'<svg class="markers {marker}" style="{paint(colour)}">{shapes}</svg>'


def swatch(look: str, colour: str) -> str:
    """Return a mark's sample for the legend."""
    if look in MARKERS:
        return markers(np.array([[0.5, 0.5]]), look, colour)
    square = [[0.2, 0], [0.8, 0], [0.8, 1], [0.2, 1]]
    return path(np.array(square if look in FILLS else [[0, 0.5], [1, 0.5]]), look, colour)


def at(place: Floats) -> str:
    """Return the CSS that puts an HTML element at a place."""
    return f"left:{place[0]:.1%};top:{1 - place[1]:.1%}"
