import pytest
from project import python

from _tooling.errors import PageError
from _tooling.exercises import check_answers, read_answer
from _tooling.page import parse

WHOLE = """\
!!! exercise "Title"
    *Recall.* Question?

    ??? hint
        Hint.

    ??? solution
        ```python
        x = 1
        ```

"""


def choice(title):
    return f'    !!! choice "{title}"\n        Option\n\n        Why.\n\n'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (WHOLE.replace("*Recall.*", ""), 1, "open with"),
        (WHOLE.replace("hint", "note"), 1, "no ... hint"),
        (WHOLE.replace("solution", "note"), 1, "no ... solution"),
        (WHOLE + '    !!! answer "1"', 12, "compute this"),
        (WHOLE + '!!! answer "{{ x }}"', 12, "in no exercise"),
        (WHOLE + '    !!! choice "{{ x }}"\n        Option', 12, "explains"),
        (WHOLE + python("x", "{.python continuation}"), 12, "continues a solution"),
    ],
)
def test_an_incomplete_exercise_is_refused(text, line, cause):
    with pytest.raises(PageError, match=cause) as caught:
        parse(text)
    assert caught.value.line == line


@pytest.mark.parametrize("verdicts", [[True, True], [False, False], [True, 0]])
def test_exactly_one_choice_must_be_right(verdicts):
    check_answers(WHOLE + choice(False) + choice(True))
    with pytest.raises(PageError, match="one choice must be True"):
        check_answers(WHOLE + "".join(map(choice, verdicts)))


def test_an_answer_is_exact_or_has_a_tolerance():
    assert read_answer("−3&#46;4999999999999996") == (-3.5, 0)
    assert read_answer("0.16666 ± 0.01") == (0.16666, 0.01)
    for title in ["0.1666666", "nan", "[1]"]:
        with pytest.raises(PageError):
            read_answer(title)
