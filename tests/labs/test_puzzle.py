"""The lab's claims, against NumPy's polynomial fit."""

import re

import numpy as np
import pytest

from _labs import puzzle

ANSWERS = puzzle.CONTROLS["answer"].values
E_IN = r"$\Ein$ on the four examples"


def test_degree_four_justifies_every_answer():
    for answer in ANSWERS:
        view = puzzle.view(answer, 4)
        assert float(view.readout[E_IN]) == 0
        assert float(view.readout["$h(4)$"]) == answer
        if answer != 8:
            leading = np.polyfit([1, 2, 3, 5, 4], [2, 4, 6, 10, answer], 4)[0]
            assert float(re.search(r"c = (\S+)\$", view.note)[1]) == pytest.approx(leading, 0.005)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_only_eight_survives_a_lower_degree(degree):
    views = {answer: puzzle.view(answer, degree) for answer in ANSWERS}
    assert [answer for answer, view in views.items() if float(view.readout[E_IN]) == 0] == [8]
    assert [answer for answer, view in views.items() if not view.note.startswith("No ")] == [8]


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_readout_is_that_of_the_least_squares_fit(degree):
    for answer in ANSWERS:
        x, y = [1, 2, 3, 5, 4], [2, 4, 6, 10, answer]
        fitted = np.polyval(np.polyfit(x, y, degree), x)
        readout = puzzle.view(answer, degree).readout
        assert float(readout[E_IN]) == pytest.approx(np.mean((fitted - y)[:4] ** 2), abs=6e-4)
        assert float(readout["$h(4)$"]) == pytest.approx(fitted[4], abs=6e-3)
