"""The number puzzle. At degree 4 every answer fits, and at a lower degree only 8 does."""

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Slider, View

EXAMPLES, LABELS, QUERY = [1, 2, 3, 5], [2, 4, 6, 10], 4

TITLE = "Make the answer any number"
ALT = (
    "Four points on a straight line, and a movable fifth point above or below it. "
    "A polynomial bends to pass through all five if its degree is high enough."
)
CONTROLS = {
    "answer": Slider("Your answer at $x = 4$", range(-4, 21), start=14),
    "degree": Slider(r"Highest degree in $\cH$", [1, 2, 3, 4], start=4),
}
PLANE = Axis("$x$", 0.5, 5.5, ticks=range(1, 6)), Axis("$y$", -8, 24, ticks=range(-8, 25, 8))


def view(answer: int, degree: int) -> View:
    x, y = np.array([*EXAMPLES, QUERY]), np.array([*LABELS, answer])
    h = sl.PolynomialRegression(degree).fit(x[:, None], y)
    fitted = h.predict(x[:, None])

    panel = Panel(*PLANE, shape=1.6)
    panel.curve(lambda X: 2 * X, "gray", "dashed", "$2x$")
    panel.stems(x, y, fitted, "C3")
    panel.curve(h.predict, "C0", label="closest fit $h$")
    panel.dots(EXAMPLES, LABELS, label="examples")
    panel.dots(QUERY, answer, "C3", "square", "your answer")

    readout = {
        r"$\Ein$ on the four examples": f"{sl.mean_squared_error(LABELS, fitted[:-1]):.3f}",
        "$h(4)$": f"{fitted[-1]:z.2f}",
    }
    if not np.allclose(fitted, y):
        note = f"No polynomial of degree {degree} or less fits the examples and answers {answer}."
    elif answer == 2 * QUERY:
        note = "The line $2x$ fits every example and answers 8."
    else:
        note = f"With $c = {(8 - answer) / 6:.3g}$, $h_c$ fits every example and answers {answer}."
    return View([panel], readout, note)
