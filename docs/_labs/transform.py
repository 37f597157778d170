"""One classifier in two spaces. The right features make a curved boundary straight."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Choice, Panel, Sample, View
from sl_core.checks import Floats

N, GAP = 60, 0.06  # no example has a true score within GAP of zero
OPPOSITE = np.array([[0.55, 0.35], [-0.55, -0.35]])
EVEN = np.arange(-0.995, 1, 0.01)
GRID = np.stack(np.meshgrid(EVEN, EVEN), axis=-1).reshape(-1, 2)


class Features(NamedTuple):
    phi: Callable[[Floats], Floats]
    axes: tuple[Axis, Axis]


def axis(label: str, low: int = -1) -> Axis:
    margin = (1 - low) / 40
    return Axis(label, low - margin, 1 + margin, ticks=range(low, 2))


PATTERNS: dict[str, Callable[[Floats], Floats]] = {
    "disc": lambda X: 0.6 - X[:, 0] ** 2 - X[:, 1] ** 2,
    "quadrants": lambda X: X[:, 0] * X[:, 1],
    "slope": lambda X: X[:, 1] - 0.6 * X[:, 0],
}
FEATURES = {
    "unchanged": Features(lambda X: X, (axis("$z_1 = x_1$"), axis("$z_2 = x_2$"))),
    "squares": Features(np.square, (axis("$z_1 = x_1^2$", 0), axis("$z_2 = x_2^2$", 0))),
    "product": Features(
        lambda X: np.column_stack([X[:, 0], X[:, 0] * X[:, 1]]),
        (axis("$z_1 = x_1$"), axis("$z_2 = x_1 x_2$")),
    ),
}

TITLE = "Two spaces, side by side"
ALT = (
    "The same circles and crosses in the input space and in the feature space. A straight line "
    "divides the feature space, and its preimage, which may be curved, divides the input space."
)
CONTROLS = {
    "pattern": Choice("Pattern", PATTERNS),
    "features": Choice("Features", FEATURES, start="squares"),
    "sample": Sample(4),
}


@cache
def examples(pattern: str, sample: int) -> tuple[Floats, Floats]:
    X = sl.Uniform(2).sample(3 * N, random_state=sample)
    X = X[np.abs(PATTERNS[pattern](X)) > GAP][:N]
    return X, np.sign(PATTERNS[pattern](X))


def view(pattern: str, features: str, sample: int) -> View:
    X, y = examples(pattern, sample)
    phi, axes = FEATURES[features]
    Z = phi(X)
    model = sl.Pocket(max_updates=2000, random_state=0).fit(Z, y)

    inputs = Panel(axis("$x_1$"), axis("$x_2$"), r"Input space $\cX$", shape=1)
    inputs.regions(lambda X: model.predict(phi(X)))
    inputs.examples(X, y)
    inputs.area([], [], "C1", "predicted −1")
    inputs.dots(OPPOSITE[:, 0], OPPOSITE[:, 1], "C3", "ring", r"$\x$ and $-\x$")

    w, images = [model.intercept_, *model.coef_], phi(OPPOSITE)
    space = Panel(*axes, r"Feature space $\cZ$", shape=1)
    space.half_planes(w)
    space.boundary(w)
    space.examples(Z, y)
    space.dots(images[:, 0], images[:, 1], "C3", "ring")

    separable = sl.is_separable(Z, y)
    wrong = (model.predict(phi(GRID)) > 0) != (PATTERNS[pattern](GRID) > 0)
    readout = {
        r"Separable in $\cZ$": "yes" if separable else "no",
        r"$\Ein$": f"{sl.error_rate(y, model.predict(Z)):.2f}",
        "Area misclassified": f"{wrong.mean():.0%}",
    }
    note = (
        r"PLA finds a line in $\cZ$. The boundary in $\cX$ is its preimage."
        if separable
        else r"No line in $\cZ$ separates the classes. This is the pocket's best try."
    )
    return View([inputs, space], readout, note)
