import numpy as np
import pytest

import sl_core as sl


@pytest.mark.parametrize(
    ("result", "expected", "passes"),
    [
        (0.1 + 0.2, 0.3, True),
        (0.3001, 0.3, False),
        (10**7 + 1, 10**7, False),
        (np.array([1.0, 2.0]), (1, 2), True),
        ((np.array([1, 2]), 3), ([1, 2], 3), True),
        (np.array([[1], [2]]), [1, 2], False),
        (1, [1, 1], False),
        ([1, 2, 3], [1, 2], False),
        (None, 0, False),
        (np.nan, 0.0, False),
        (np.array(["a", "b"]), ["a", "b"], True),
    ],
)
def test_results_are_compared_by_content(result, expected, passes):
    assert sl.check(lambda: result, {"only": ([], expected)}) is passes


def test_the_failing_case_is_named_with_its_error(capsys):
    assert not sl.check(lambda x: 1 / x, {"one": ([1], 1), "zero": ([0], 0)})
    report = capsys.readouterr().out
    assert "fails on this case: zero" in report
    assert "ZeroDivisionError" in report


def test_an_answer_cannot_spoil_the_cases():
    cases = {"last": ([[1, 2]], 2)}
    assert sl.check(list.pop, cases)
    assert sl.check(list.pop, cases)
