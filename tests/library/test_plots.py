"""The plots, read back from their artists and from rendered pixels."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier

import sl_core as sl
from sl_core import plots


@pytest.fixture
def ax():
    return Figure(figsize=(3, 3)).subplots()


def colours(ax):
    names = {to_hex(f"C{k}"): f"C{k}" for k in range(10)}
    return {dots.get_label(): names[to_hex(dots.get_facecolor()[0])] for dots in ax.collections}


def shade_at(ax, point):
    """Return the name of the colour whose light tint is drawn at a point."""
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    column, row = ax.transData.transform(point).astype(int)
    pixel = np.asarray(canvas.buffer_rgba())[-row, column, :3] / 255
    tints = {name: 0.85 + 0.15 * np.array(to_rgb(name)) for name in ["C0", "C1", "C2", "white"]}
    return next(name for name, tint in tints.items() if np.allclose(pixel, tint, atol=0.01))


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        ([-1, 1, 1], {"+1": "C0", "−1": "C1"}),
        ([-1.0] * 3, {"−1": "C1"}),
        ([1] * 3, {"+1": "C0"}),
        ([0, 1, 0], {"1": "C0", "0": "C1"}),
        ([True, False, True], {"True": "C0", "False": "C1"}),
        ([True] * 3, {"True": "C0"}),
        (["bad"] * 3, {"bad": "C1"}),
        (["c", "a", "b"], {"a": "C0", "b": "C1", "c": "C2"}),
    ],
)
def test_each_class_has_its_colour(ax, y, expected):
    plots.points(ax, np.eye(3, 2), y)
    assert colours(ax) == expected


def test_ten_classes_differ_in_colour_and_marker(ax):
    X = np.arange(20).reshape(10, 2)
    plots.points(ax, X[::-1], np.arange(10)[::-1])
    assert len(set(colours(ax).values())) == 10
    assert len({dots.get_paths()[0].vertices.tobytes() for dots in ax.collections}) == 10
    assert np.array_equal([dots.get_offsets()[0] for dots in ax.collections], X)


def test_a_sample_that_misses_a_class_can_keep_its_colours(ax):
    plots.points(ax, np.eye(2), ["a", "c"], classes=["a", "b", "c"])
    assert colours(ax) == {"a": "C0", "c": "C2"}


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e150, 0), (1e-150, 0), (1, 1.7e9)])
def test_regions_shade_a_disc_and_the_plane_around_it(ax, scale, offset):
    limits = (offset - 2 * scale, offset + 2 * scale)
    ax.set(xlim=limits, ylim=limits)
    plots.regions(ax, lambda X: np.sign(np.hypot(*(X - offset).T) - scale))
    assert shade_at(ax, [offset, offset]) == "C1"
    assert shade_at(ax, [offset, offset + 1.5 * scale]) == "C0"
    assert ax.get_xlim() == ax.get_ylim() == limits
    disc = (ax.patches[1].get_path().vertices - offset) / scale
    assert np.abs(np.hypot(*disc.T) - 1).max() < 0.001  # a twentieth of a grid cell


def test_regions_take_the_colours_of_classes_that_are_out_of_view(ax):
    model = KNeighborsClassifier(1).fit([[0, 0], [9, 9], [1, 0]], ["a", "b", "c"])
    plots.regions(ax, model)
    assert [shade_at(ax, [x, 0.5]) for x in (0.2, 0.8)] == ["C0", "C2"]


def test_an_undecided_version_space_stays_blank(ax):
    plots.regions(ax, sl.Rectangles().version_space([[0.1, 0.1], [0.5, 0.5]], [1, 1]))
    assert [shade_at(ax, [x, x]) for x in (0.3, 0.8)] == ["C0", "white"]


@pytest.mark.parametrize("w", [[1, 2, -3], [-1, 2, 0], [-1, 0, 2], [-1, 2, 1e-300]])
def test_a_line_crosses_the_view_and_keeps_the_limits(ax, w):
    plots.points(ax, [[-1, -2], [3, 4]], [-1, 1])
    limits = ax.axis()
    plots.line(ax, w, c="C3")
    ends = ax.lines[0].get_xydata()
    assert w[0] + ends @ w[1:] == pytest.approx([0, 0], abs=1e-12)
    assert tuple(ends[:, 0]) == limits[:2] or tuple(ends[:, 1]) == limits[2:]
    assert ax.axis() == limits


def test_zero_weights_have_no_line(ax):
    plots.line(ax, [0, 0, 0])
    assert not ax.lines


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_a_curve_spans_the_x_limits(ax, scale):
    ax.set_xscale(scale)
    ax.scatter([5, 50], [0, 1])
    limits = ax.get_xlim()
    plots.curve(ax, np.sqrt)
    plots.curve(ax, lambda X: 3)
    x, y = ax.lines[0].get_data()
    assert (x[0], x[-1]) == pytest.approx(limits)
    assert y**2 == pytest.approx(x)
    assert set(ax.lines[1].get_ydata()) == {3}
    assert ax.get_xlim() == limits


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda ax: plots.points(ax, np.eye(3), [1, 1, 1]), ValueError, "3 columns"),
        (lambda ax: plots.points(ax, np.eye(2), [1]), ValueError, "y has 1"),
        (lambda ax: plots.points(ax, np.eye(11, 2), range(11)), ValueError, "11 classes"),
        (lambda ax: plots.points(ax, np.eye(2), [1, 5], [1, 2]), ValueError, "not in classes"),
        (lambda ax: plots.regions(ax, lambda X: X[:, 0]), ValueError, "np.sign"),
        (lambda ax: plots.regions(ax, lambda X: X), ValueError, "one to a row"),
        (lambda ax: plots.regions(ax, None), TypeError, "fitted model"),
        (lambda ax: plots.line(ax, [1, 2]), ValueError, "Pass three"),
    ],
)
def test_refusals(ax, call, error, message):
    with pytest.raises(error, match=message):
        call(ax)
