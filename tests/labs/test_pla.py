"""The lab's claims, against the lecture's loop and SciPy's linear programming."""

from itertools import count, cycle, pairwise

import numpy as np
import pytest
from scipy.optimize import linprog

from _labs import pla

pytestmark = pytest.mark.parametrize("sample", pla.CONTROLS["sample"].values)


def shown_errors(data, sample):
    errors = []
    for update in count():
        if update > pla.LIMIT or not (view := pla.view(update, data, sample)):
            return errors
        errors.append(float(view.readout[r"$\Ein$"]))


def signed_rows(data, sample):
    X, y = pla.examples(data, sample)
    return y[:, None] * np.column_stack([np.ones(len(X)), X])


@pytest.mark.parametrize("data", pla.CONTROLS["data"].values)
def test_the_errors_are_those_of_the_lectures_loop(data, sample):
    A, w, errors = signed_rows(data, sample), np.zeros(3), [1.0]
    for row in cycle(A):
        if errors[-1] == 0 or len(errors) > pla.LIMIT:
            break
        if row @ w <= 0:
            w += row
            errors.append(np.mean(A @ w <= 0))
    assert shown_errors(data, sample) == pytest.approx(errors)


@pytest.mark.parametrize("data", pla.CONTROLS["data"].values)
def test_pla_stops_exactly_when_a_line_separates_the_data(data, sample):
    A = signed_rows(data, sample)
    feasible = linprog(np.zeros(3), -A, -np.ones(len(A)), bounds=(None, None)).success
    assert feasible == (data != "inseparable") == (shown_errors(data, sample)[-1] == 0)


@pytest.mark.parametrize("data", pla.CONTROLS["data"].values)
def test_some_update_raises_the_error(data, sample):
    assert any(after > before for before, after in pairwise(shown_errors(data, sample)))


def test_slow_does_not_mean_inseparable(sample):
    quick, slow = (len(shown_errors(data, sample)) for data in ["separable", "barely separable"])
    assert slow > 2 * quick
