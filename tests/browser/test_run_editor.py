"""Typing in a block. None of this needs Python."""

import pytest
from playground import BLOCKS, block, without_python
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def visit(visiting, playground):
    with visiting(playground) as open_page:
        yield lambda *args, **options: without_python(open_page(*args, **options))


def test_keys_indent_and_can_be_undone(visit):
    scratch = block(visit(""), "scratch")
    for before, keys, after in [
        ("if x:", "Enter y Enter z", "if x:\n    y\n    z"),
        ("if x:  # why", "Enter Backspace y", "if x:  # why\ny"),
        ("# note:", "Enter y", "# note:\ny"),
        ("ab", "Tab c", "ab  c"),
        ("a\n\nb", "Control+a Tab Tab Shift+Tab", "    a\n\n    b"),
        ("a\nb", "Control+Home Shift+ArrowDown Tab", "    a\nb"),
        ("a\n      b", "ArrowLeft Shift+Tab c", "a\n  cb"),
        ("a\nb", "Control+a Tab Control+z", "a\nb"),
        ("a b", "Backspace Backspace", "a"),
    ]:
        scratch.write(before)
        for key in keys.split():
            scratch.editor.press(key)
        assert scratch.editor.input_value() == after, keys


def test_the_keyboard_gets_in_and_out(visit):
    page = visit("")
    scratch = block(page, "scratch")
    scratch.button("Edit").press("Enter")
    expect(scratch.editor).to_be_focused()
    expect(scratch.editor).to_have_value("print('built')")
    expect(scratch.editor).to_have_accessible_description(
        "Ctrl+Enter runs, Tab indents, Esc leaves"
    )
    page.keyboard.press("Escape")
    expect(scratch.button("Run")).to_be_focused()


def test_typed_code_is_coloured_and_stays_text(visit):
    scratch = block(visit(""), "scratch")
    code = "def f(x1):  # it's <b>\n    return x1.max + len('a # b') * 1e-3"
    scratch.write(code)
    colours = scratch.root.locator(".run-sheet > div")
    assert colours.text_content() == code + "\n"
    expected = {
        "k": ["def", "return"],
        "nf": ["f"],
        "c1": ["# it's <b>"],
        "nb": ["len"],
        "s2": ["'a # b'"],
        "mi": ["1e-3"],
    }
    assert {name: colours.locator(f".{name}").all_text_contents() for name in expected} == expected


def test_a_long_line_scrolls_inside_the_editor_on_a_phone(visit):
    page = visit("", 375, has_touch=True)
    scratch = block(page, "scratch")
    scratch.button("Edit").tap()
    page.keyboard.type("x = 1 + " * 12)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert scratch.root.locator(".run-editor").evaluate("box => box.scrollLeft") > 0
    assert scratch.editor.evaluate("area => area.scrollLeft") == 0  # or the colours would be off


def test_the_copy_button_gives_the_edited_chain(visit):
    page = visit("", permissions=["clipboard-read", "clipboard-write"])

    def copy(title):
        block(page, title).root.get_by_title("Copy to clipboard").click()
        return page.evaluate("navigator.clipboard.readText()")

    built = copy("second")
    block(page, "first").write("slope = 7")
    assert copy("first") == "slope = 7"
    assert copy("second") == "slope = 7\n\n" + BLOCKS["second"][1]
    block(page, "first").button("Reset").click()
    assert copy("second") == built


def test_in_the_reference_only_examples_have_buttons(visit):
    page = visit("reference/")
    expect(page.locator(".doc-signature")).to_have_count(1)
    expect(page.locator(".mkdocstrings-source")).to_have_count(1)
    expect(page.locator(".run-bar")).to_have_count(1)
    expect(page.locator(".block:has(.run-bar) code")).to_contain_text("import sl_core as sl")
