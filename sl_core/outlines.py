"""The outline of a region of the unit square, as a short vector path. `plots.regions` draws it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats, Labels

if TYPE_CHECKING:
    from matplotlib.path import Path


def outline(
    inside: NDArray[np.bool_], predict: Callable[[Floats], Labels], label: object
) -> "Path":
    """Trace a region on a grid, then move the trace from the grid on to the true boundary.

    Where the region meets the edge of the square, the path runs outside it, out of sight.

    Args:
        inside: Which nodes of an even grid over the square are in the region, bottom row first.
        predict: Gives the class of any points of the square.
        label: The class of the region.
    """
    from contourpy import contour_generator
    from matplotlib.path import Path

    cells = len(inside) - 1
    nodes = np.arange(-1, cells + 2)  # a ring of outside nodes closes every loop
    tracer = contour_generator(nodes, nodes, np.pad(inside, 1), name="mpl2014")
    loops, _ = cast("tuple[list[Floats], object]", tracer.lines(0.5))
    vertices = np.concatenate(loops)  # each lies halfway between two nodes
    within = np.all((vertices >= 0) & (vertices <= cells), axis=1)
    if within.any():
        a, b = np.floor(vertices[within]) / cells, np.ceil(vertices[within]) / cells
        vertices[within] = cells * _crossing(lambda U: predict(U) == label, a, b)
    vertices[vertices < 0] -= 4
    vertices[vertices > cells] += 4

    paths = []
    for loop in np.split(vertices, np.cumsum([len(loop) for loop in loops])[:-1]):
        # Simplifying drops the vertices of straight stretches. It counts in pixels: 4 to a cell.
        short = np.asarray(Path(4 * loop).cleaned(simplify=True).vertices)[:-1]
        paths.append(Path(np.vstack([short, short[:1]]) / (4 * cells), closed=True))
    return Path.make_compound_path(*paths)


def _crossing(contains: Callable[[Floats], NDArray[np.bool_]], a: Floats, b: Floats) -> Floats:
    """Find where the boundary crosses each segment from a to b, by bisection."""
    at_a = contains(a)
    for _ in range(6):
        middle = (a + b) / 2
        like_a = (contains(middle) == at_a)[:, None]
        a, b = np.where(like_a, middle, a), np.where(like_a, b, middle)
    return (a + b) / 2
