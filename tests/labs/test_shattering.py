"""The game's verdicts, against SciPy's linear programming and a search over a grid."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog

import sl_core as sl
from _labs import shattering as lab

CUTS = np.arange(-3.25, 3.5, 0.3)  # one falls between any two coordinates of the points


def fits(space, X, y):
    if space == "lines":
        A = y[:, None] * np.column_stack([np.ones(len(X)), X])
        return linprog(np.zeros(3), -A, -np.ones(len(A)), bounds=(None, None)).success
    if space == "circles":
        return any(np.all((np.sum(X**2, axis=1) > b) == (y > 0)) for b in np.arange(0, 9, 0.1))
    x1, x2 = ({tuple((a < x) & (x < b)) for a, b in combinations(CUTS, 2)} for x in X.T)
    return any(np.all(np.logical_and(p, q) == (y > 0)) for p, q in product(x1, x2))


@pytest.mark.parametrize("points", lab.POINTS)
@pytest.mark.parametrize("space", lab.SPACES)
def test_every_verdict_and_count(space, points):
    X = np.array(lab.POINTS[points])
    truth = {y: fits(space, X, np.array(y)) for y in product([-1, 1], repeat=len(X))}
    for y, possible in truth.items():
        view = lab.view(y + (1,) * (5 - len(y)), space, points)
        assert (view.readout["These labels"] == "fit") == possible
        assert view.note.startswith("You win") != possible
        assert view.readout["Labellings that fit"] == f"{sum(truth.values())} of {len(truth)}"


@pytest.mark.parametrize(
    ("space", "shattered"),
    [("circles", ["1"]), ("lines", ["1", "2", "3"]), ("rectangles", ["1", "2", "3", "4"])],
)
def test_the_sets_that_are_shattered_reach_the_vc_dimension(space, shattered):
    shown = {points: lab.view((1,) * 5, space, points).readout for points in lab.POINTS}
    assert [points for points in shown if shown[points]["Shattered"] == "yes"] == shattered


@pytest.mark.parametrize("points", lab.POINTS)
def test_a_widened_rectangle_still_fits(points):
    X = lab.POINTS[points]
    for y in sl.Rectangles().dichotomies(X):
        h = sl.Rectangles().learn(X, y)
        wide = sl.spaces.Rectangle(np.subtract(h.low, lab.ROOM), np.add(h.high, lab.ROOM))
        assert np.array_equal(wide.predict(X), y)
