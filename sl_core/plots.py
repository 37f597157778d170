"""The book's plots. Each draws on the matplotlib `Axes` that it is given.

`regions`, `line` and `curve` reach across the current limits, and fix them. So draw the points, or
set the limits, first.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from sl_core.checks import Floats, Labels, as_classes, as_matrix, as_vector, check_same_length
from sl_core.outlines import outline

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["curve", "line", "points", "regions"]

MARKERS = "oXs^DvP*<>"  # one to each of the colours C0 to C9
PAIRS: list[Any] = [(-1, 1), (0, 1), ("bad", "good"), ("nonspam", "spam")]  # (negative, positive)


class Model(Protocol):
    """Anything that predicts: a fitted estimator, a hypothesis or a version space."""

    def predict(self, X: Floats, /) -> ArrayLike:
        """Return one value for each row of X."""


type Predictor = Model | Callable[[Floats], ArrayLike]


def points(
    ax: "Axes", X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, **style: Any
) -> None:
    """Draw examples in the plane, with one colour, marker and legend label to a class.

    Of two classes, the later in sorted order (+1, `True`, `"good"`) has circles in colour `"C0"`
    and the other crosses in `"C1"`, also when a sample holds only one of them. Three to ten
    classes take `"C0"`, `"C1"`, ... in sorted order.

    Args:
        ax: Where to draw.
        X: The inputs, N × 2.
        y: Their classes.
        classes: All the classes, so that a sample that misses some keeps the colours of the rest.
        **style: Passed to `ax.scatter`.

    ```python
    import sl_core as sl
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    sl.plots.points(ax, [[0, 0], [1, 2]], ["bad", "good"])

    assert ax.get_legend_handles_labels()[1] == ["good", "bad"]
    ```
    """
    inputs, (seen, index) = as_matrix(X), as_classes(y)
    check_same_length(X=inputs, y=index)
    if inputs.shape[1] != 2:
        raise ValueError(f"X has {inputs.shape[1]} columns. Pass two, one to an axis.")
    order = _colour_order(seen, classes)
    if unknown := [label for label in seen.tolist() if label not in order]:
        raise ValueError(f"y holds {unknown[0]!r}, which is not in classes. Add it there.")
    for k, label in enumerate(order):
        if (rows := seen[index] == label).any():
            name = {1: "+1", -1: "−1"}[label] if order == [1, -1] else str(label)
            look = _styled(style, f"C{k}", marker=MARKERS[k], label=name, zorder=3)
            look.setdefault("edgecolors", "none")  # an outline would fill in a small cross
            ax.scatter(inputs[rows, 0], inputs[rows, 1], **look)


def regions(ax: "Axes", h: Predictor, classes: ArrayLike | None = None) -> None:
    """Shade where h predicts each class, in the colours of `points`, and draw the boundaries.

    Where h predicts none of the classes, as with the 0 of an undecided version space, the plane
    stays blank. A region narrower than 1/200 of the axes may be missed.

    Args:
        ax: Where to draw.
        h: A fitted classifier, or a function from an N × 2 array to N classes. Turn a score into
            classes with `np.sign`.
        classes: All the classes. By default `h.classes_`, or else those that are in view.

    ```python
    import sl_core as sl
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    sl.plots.regions(ax, lambda X: X[:, 0] > 0.3)
    positive = ax.patches[0].get_path()

    assert positive.contains_point((0.301, 0.5))
    assert not positive.contains_point((0.299, 0.5))
    ```
    """
    from matplotlib.colors import to_rgba
    from matplotlib.patches import PathPatch

    to_data = _view(ax)

    def predict(U: Floats) -> Labels:
        return _predict(h, to_data.transform(U))

    steps = np.arange(201) / 200  # rounded exactly as `outline` rounds its nodes
    grid = np.stack(np.meshgrid(steps, steps), axis=-1)
    predictions = predict(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    if predictions.dtype.kind == "f" and np.any(np.modf(predictions)[0]):
        raise ValueError("h returns scores, not classes. Pass a function that takes their np.sign.")
    seen = as_classes(predictions.ravel(), "h(X)")[0]
    if set(seen.tolist()) in ({-1, 0}, {-1, 0, 1}):
        seen = np.array([-1, 1])  # the 0 is sign(0), not a class
    order = _colour_order(seen, getattr(h, "classes_", None) if classes is None else classes)
    for k, label in enumerate(order):
        if (inside := predictions == label).any():
            path = outline(inside, predict, label)
            look = {"facecolor": to_rgba(f"C{k}", 0.15), "edgecolor": "gray", "linewidth": 1}
            ax.add_artist(PathPatch(to_data.transform_path(path), zorder=0.4, **look))
    ax.set_autoscale_on(False)


def line(ax: "Axes", w: ArrayLike, **style: Any) -> None:
    """Draw the line $w_0 + w_1 x_1 + w_2 x_2 = 0$ across the axes.

    With $w_1 = w_2 = 0$, as at the start of PLA, there is no line and nothing is drawn.

    Args:
        ax: Where to draw.
        w: The three weights, $w_0$ first.
        **style: Passed to `ax.plot`. The line is black unless it says otherwise.

    ```python
    import sl_core as sl
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    sl.plots.line(ax, [-1, 4, 0])

    assert list(ax.lines[0].get_xdata()) == [0.25, 0.25]
    ```
    """
    weights = as_vector(w, "w")
    if len(weights) != 3:
        raise ValueError(f"w has {len(weights)} entries. Pass three: w0, w1 and w2.")
    w0, w1, w2 = weights
    x1, x2 = np.array(ax.get_xlim()), np.array(ax.get_ylim())
    ax.set_autoscale_on(False)
    if w1 == w2 == 0:
        return
    if abs(w1) * np.ptp(x1) > abs(w2) * np.ptp(x2):  # steep: run from the bottom to the top
        x1 = -(w0 + w2 * x2) / w1
    else:
        x2 = -(w0 + w1 * x1) / w2
    ax.plot(x1, x2, **_styled(style, "black"))


def curve(ax: "Axes", h: Predictor, **style: Any) -> None:
    """Draw the graph of a hypothesis with one input, across the current x limits.

    The y axis grows to hold the curve, as with `ax.plot`, unless you have set its limits.

    Args:
        ax: Where to draw.
        h: A fitted model, or a function from an N × 1 array to N values.
        **style: Passed to `ax.plot`.

    ```python
    import sl_core as sl
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    ax.set_xlim(0, 3)
    sl.plots.curve(ax, lambda x: x**2)

    assert abs(ax.lines[0].get_ydata()[-1] - 9) < 1e-12
    ```
    """
    steps = np.linspace(0, 1, 401)
    X = _view(ax).transform(np.column_stack([steps, steps]))[:, :1]
    values = _predict(h, X.copy())
    ax.set_autoscalex_on(False)
    ax.plot(X[:, 0], values, **style)


def _styled(style: dict[str, Any], colour: str, **usual: Any) -> dict[str, Any]:
    """Let the caller's style overrule the usual one. To matplotlib, `c` is also a colour."""
    return usual | ({} if "c" in style else {"color": colour}) | style


def _view(ax: "Axes") -> Any:
    """Return the map from the unit square to the data in view, whatever the axes' scales."""
    ax.get_xlim()  # matplotlib works out automatic limits only when asked
    return (ax.transScale + ax.transLimits).inverted()


def _predict(h: Predictor, X: Floats) -> Labels:
    """Return h's value at each row of X. A constant may come back as one number."""
    predict = getattr(h, "predict", h)
    if not callable(predict):
        raise TypeError(f"h is {h!r}. Pass a fitted model, or a function of X.")
    values = np.asarray(predict(X))
    if values.shape not in [(), (len(X),), (len(X), 1)]:
        raise ValueError(f"h turned {len(X)} rows into shape {values.shape}. Return one to a row.")
    return np.broadcast_to(values.reshape(-1), len(X))


def _colour_order(seen: Labels, classes: ArrayLike | None) -> list[Any]:
    """List the classes in the order of their colours: C0, C1, and so on."""
    order = (seen if classes is None else as_classes(classes, "classes")[0]).tolist()
    if len(order) > len(MARKERS):
        raise ValueError(f"There are {len(order)} classes, and colours for ten. Draw fewer.")
    if len(order) == 1:
        pairs = [(False, True)] if isinstance(order[0], bool) else PAIRS
        order = next((list(pair) for pair in pairs if order[0] in pair), order)
    return order[::-1] if len(order) == 2 else order
