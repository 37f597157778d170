r"""The geometry of weight space, in exact integers.

An example $z = (1, x)$ splits the weight vectors $w$ in two, along the plane $w^\top z = 0$. The
planes of all the examples cut weight space into cells: one cell to a dichotomy.
"""

import math
from itertools import product
from typing import Any

import numpy as np

from sl_core.checks import Floats
from sl_core.spaces.exact import Exact, exact_array
from sl_core.spaces.subsets import subset

MAX_EDGES, MAX_INPUTS = 500, 20


def integer_points(X: Floats) -> Exact:
    """Return the rows (1, x), in units that make each column whole numbers."""
    return np.column_stack([_whole(column) for column in [np.ones(len(X)), *X.T]])


def independent_columns(Z: Exact) -> list[int]:
    """Return as many independent columns of Z as there are. Their number is its rank."""
    columns, chosen, divisor = list(range(Z.shape[1])), [], 1
    for i in range(len(Z)):
        if Z[i].any():
            Z, j, divisor = _project(Z, i, divisor)
            chosen.append(columns.pop(j))
    return chosen


def cells(Z: Exact, n: int, divisor: int = 1) -> tuple[set[int], Any]:
    """Take one w from each cell of the first n rows of Z, and return the rows that each accepts.

    This follows Cover's count. Add the planes one by one: the cells that plane i splits are the
    cells that the earlier planes make within plane i, in one dimension fewer. Nudge a w from each
    to either side. Z must have independent columns, and its zero rows are never accepted.

    Also returns the least volume, other than 0, that any rows span: a measure of the thinnest cell.
    """
    first = Z[np.arange(len(Z)), np.argmax(Z != 0, axis=1)]
    up, down = subset(first > 0), subset(first < 0)  # for w = ±(1, tiny, tinier, ...)
    if Z.shape[1] == 1:
        return {up, down}, np.abs(first[first != 0]).min()
    found, todo, volumes = {up >> len(Z) - n: up}, first != 0, []
    for i in range(n):
        if todo[i]:
            within, _, pivot = _project(Z, i, divisor)
            off_plane = np.any(within != 0, axis=1)
            todo &= off_plane
            inner, volume = cells(within, i, pivot)
            volumes.append(volume)
            on_plane = subset(~off_plane)
            for accepted, side in product(inner, [up, down]):
                nudged = accepted | side & on_plane
                found[nudged >> len(Z) - n] = nudged
    return set(found.values()), min(volumes, default=math.inf)


def cone(Z: Floats) -> list[Exact]:
    """Return vectors whose sums, with weights ≥ 0, are exactly the w with Z @ w ≥ 0.

    This is the double description method. Start from all of weight space, spanned by lines, and
    cut it by each row. Each edge of the cone is stored with the rows whose planes it lies in.
    """
    if Z.shape[1] - 1 > MAX_INPUTS:
        raise ValueError(f"X has more columns than the limit of {MAX_INPUTS}. Pass fewer.")
    lines = list(np.eye(Z.shape[1], dtype=object))
    edges: list[tuple[Exact, int]] = []
    bit = 1
    for z in map(_whole, Z):
        crossing = next((k for k, line in enumerate(lines) if z @ line), None)
        if crossing is not None:  # half of that line becomes an edge
            half = lines.pop(crossing)
            half = half if z @ half > 0 else -half
            lines = [_meet(z, half, line) for line in lines]
            edges = [(_meet(z, half, w), planes | bit) for w, planes in edges] + [(half, bit - 1)]
        elif any(z @ w < 0 for w, _ in edges):
            edges = _cut(edges, z, bit, Z.shape[1] - len(lines))
        else:
            continue
        bit *= 2
    return [w for w, _ in edges] + lines + [-line for line in lines]


def _cut(edges: list[tuple[Exact, int]], z: Exact, bit: int, rank: int) -> list[tuple[Exact, int]]:
    """Drop the edges below z's plane, and add one wherever it passes between two neighbours."""
    scored = [(z @ w, w, planes) for w, planes in edges]
    above = [(w, planes) for score, w, planes in scored if score > 0]
    below = [(w, planes) for score, w, planes in scored if score < 0]
    kept = above + [(w, planes | bit) for score, w, planes in scored if score == 0]
    for (u, u_planes), (v, v_planes) in product(above, below):
        shared = u_planes & v_planes
        if shared.bit_count() >= rank - 2 and sum(shared & p == shared for _, p in edges) == 2:
            kept.append((_meet(z, u, v), shared | bit))
            if len(kept) > MAX_EDGES:
                raise ValueError(
                    f"The version space of X has more edges than the limit of {MAX_EDGES}. Pass "
                    "fewer columns, or try learn with each label for the input in question."
                )
    return kept


def _meet(z: Exact, u: Exact, v: Exact) -> Exact:
    """Move v along u, which lies above z's plane, until it lies in that plane."""
    w = (z @ u) * v - (z @ v) * u
    return w // math.gcd(*w)


def _project(Z: Exact, i: int, divisor: int) -> tuple[Exact, int, int]:
    """Look along row i: eliminate a column j with it, and return the rest, j and the pivot.

    Dividing by the previous pivot leaves no remainder (Bareiss), and keeps each entry a
    determinant of the original rows.
    """
    j = int(np.argmax(Z[i] != 0))
    rest = Z[:, np.arange(Z.shape[1]) != j]
    return (Z[i, j] * rest - Z[:, j, None] * rest[i]) // divisor, j, Z[i, j]


def _whole(values: Floats) -> Exact:
    """Multiply by the common denominator."""
    fractions = exact_array(values)
    common = math.lcm(*(f.denominator for f in fractions))
    return np.array([f.numerator * (common // f.denominator) for f in fractions], dtype=object)
