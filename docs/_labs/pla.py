"""PLA, one update at a time. An update may raise E_in, and a slow run may yet stop."""

from functools import cache

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Choice, Panel, Player, Sample, View
from sl_core.checks import Floats

N, LIMIT = 20, 60
UPDATES = {"separable": range(8, 20), "barely separable": range(40, LIMIT)}  # that PLA must need

TITLE = "PLA, step by step"
ALT = (
    "Circles and crosses in the plane, with a line that jumps at each update of PLA. "
    "A second panel traces the in-sample error, which rises as well as falls."
)
CONTROLS = {
    "update": Player("Update", range(LIMIT + 1), start=1),
    "data": Choice("Data", [*UPDATES, "inseparable"]),
    "sample": Sample(4),
}
PLANE = Axis("$x_1$", -2.2, 2.2), Axis("$x_2$", -2.2, 2.2)
HISTORY = Axis("updates", 0, LIMIT, ticks=range(0, LIMIT + 1, 20)), Axis(r"$\Ein$", 0, 1)


@cache
def examples(data: str, sample: int) -> tuple[Floats, Floats]:
    """Draw points and label them by a line, until they are of the kind asked for."""
    rng = np.random.default_rng(sample)
    while True:
        X = rng.uniform(-2, 2, (N, 2))
        y = np.sign(X @ rng.normal(size=2) + rng.normal())
        if abs(y.sum()) > N / 3:
            continue
        if data == "inseparable":
            y[:2] *= -1
            if not sl.is_separable(X, y):
                return X, y
        elif len(list(sl.Perceptron(max_updates=LIMIT).steps(X, y))) in UPDATES[data]:
            return X, y


@cache
def run(data: str, sample: int) -> tuple[list[int], list[Floats], list[float]]:
    """Return the row of each update, and the weights and E_in from w = 0 on."""
    X, y = examples(data, sample)
    steps = list(sl.Perceptron(max_updates=LIMIT + 1).steps(X, y))
    weights = [np.zeros(3), *(step.w for step in steps)]
    errors = [1.0, *(sl.error_rate(y, np.sign(w[0] + X @ w[1:])) for w in weights[1:])]
    return [step.row for step in steps], weights, errors


def view(update: int, data: str, sample: int) -> View | None:
    X, y = examples(data, sample)
    rows, weights, errors = run(data, sample)
    if update > len(rows):
        return None
    w, errors = weights[update], errors[: update + 1]

    plane = Panel(*PLANE, shape=1)
    plane.half_planes(w)
    plane.boundary(weights[max(update - 1, 0)], "gray", "dashed", "line before")
    plane.boundary(w)
    plane.examples(X, y)
    plane.area([], [], "C1", "predicted −1")
    x1, x2 = X[rows[update : update + 1]].T
    plane.dots(x1, x2, "C3", "ring", "next mistake")

    history = Panel(*HISTORY, shape=1.1)
    updates = range(update + 1)
    history.line(updates, np.minimum.accumulate(errors), "C2", label=r"best $\Ein$ so far")
    history.line(updates, errors, style="thin")
    history.dots(update, errors[-1])

    readout = {
        "Updates": f"{update}",
        r"$\Ein$": f"{errors[-1]:.2f}",
        r"Best $\Ein$ so far": f"{min(errors):.2f}",
        r"$\w$": f"({w[0]:z.0f}, {w[1]:z.1f}, {w[2]:z.1f})",
    }
    return View([plane, history], readout, comment(errors))


def comment(errors: list[float]) -> str:
    if len(errors) == 1:
        return r"At $\w = \mathbf{0}$ every score is 0, so every example counts as a mistake."
    before, after = (round(N * error) for error in errors[-2:])
    if after == 0:
        return "No mistake is left, so PLA stops."
    if len(errors) > LIMIT:
        return "The lab ends here, but PLA never would: no line separates these points."
    if after == before:
        return f"This update left the number of mistakes at {after}."
    verb = "raised" if after > before else "lowered"
    return f"This update {verb} the number of mistakes from {before} to {after}."
