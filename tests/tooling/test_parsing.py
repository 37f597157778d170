"""However a block is typed, it is found or refused."""

import pytest
from project import python

from _tooling.errors import PageError
from _tooling.page import parse
from _tooling.prose import fill_values


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a\n\n```python\nx = 1\n", 3, "never closed"),
        ("```text\na\n\n```python\nx = 1\n```", 1, "never closed"),
        ("````python\nx = 1\n```", 1, "never closed"),
        ("Then ```python\nx = 1\n```\n", 3, "names no language"),
        ("```python\n\n```", 1, "empty"),
        (python("x = 1", ""), 1, "names no language"),
        (python("x = 1", "pyhton"), 1, "unknown language 'pyhton'"),
        (python(">>> 1", "pycon"), 1, "would not run"),
        (python("x = 1", "ipython3"), 1, "would not run|unknown language"),
        (python("x = 1", "python2"), 1, "would not run"),
        (python("x = 1", "python notest"), 1, "unknown fence option 'notest'"),
        (python("x = 1", "{.text .python}"), 1, "unknown fence option 'python'"),
        (python("x = 1", "{.python continuaton}"), 1, "unknown fence option"),
        (python("x = 1", 'python title="a'), 1, "no closing quote"),
        (python("x = 1", "{.python continuation}"), 1, "starts a chain"),
        ("!!! note\n    ```python\nx = 1\n    ```", 3, "indented less"),
        ("a\n\nIt is {{ x }}.", 3, "starts a chain"),
        (python("x = 1") + "It is {{ x }.", 5, "never closed"),
        ("a\n\n$\\fraq{1}{2}$", 3, r"Unknown command"),
        ("a\n\n$$\n\\frac{1}{2\n$$", 3, "cannot read the formula"),
        ("a\n\nLet $x be small.\n\nThen $y$.", 3, "no partner"),
        ("It costs $5 or $6.", 1, "for money"),
        ("a\n$x = 5% of y$", 2, "would hide"),
        ("a\n\\(x\\)", 2, "write a formula as"),
        (python("x = 1") + "!!! figure\n    Caption", 5, "no alt text"),
        (python("x = 1") + '!!! figure " "\n    Caption', 5, "no alt text"),
        (python("x = 1") + '!!! figure "Alt"\n\nProse', 5, "no caption"),
        ('!!! figure "Alt"\n    Caption', 1, "no python block above"),
    ],
)
def test_a_mistake_is_refused_with_its_line(text, line, cause):
    with pytest.raises(PageError, match=cause) as caught:
        parse(text)
    assert caught.value.line == line


def test_a_block_shown_inside_a_longer_fence_is_text():
    assert parse("````markdown\n" + python("1 / 0") + "{{ x }} $\n````").steps == []


def test_code_spans_and_comments_are_not_live():
    assert parse("`{{ x }}`, ``a ` $b``, \\$5 and <!-- $ -->").steps == []


def test_a_script_holds_its_own_chain_only():
    more = "{.python continuation}"
    page = parse(python("a") + python("b") + python("c", more) + python("d", more))
    assert [page.script(block) for block in page.blocks] == ["a", "b", "b\n\nc", "b\n\nc\n\nd"]


@pytest.mark.parametrize(
    ("text", "value", "filled"),
    [
        ("{{x}}", "*a*", "&#42;a&#42;"),
        ("{{ x }}", "-3", "−3"),
        ("$a = {{ x }}$", "12,000", "$a = 12{,}000$"),
        ("$a = {{ x }}$", "5%", "$a = 5\\%$"),
        ("$a = {{ x }}$", "-2.5e-07", "$a = -2.5 \\times 10^{-7}$"),
        ("$\\frac{{a}}{b}$", "1", "$\\frac{{a}}{b}$"),
    ],
)
def test_a_value_is_written_for_where_it_stands(text, value, filled):
    assert fill_values(text, lambda line, field: value) == filled


def test_a_value_cannot_break_out_of_a_formula():
    with pytest.raises(PageError, match="no number"):
        fill_values("$a = {{ x }}$", lambda line, field: "$<script>")
