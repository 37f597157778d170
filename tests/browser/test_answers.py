"""Exercises check a reader's answer in the page."""

import pytest
from playwright.sync_api import expect
from project import CHAPTERS

pytestmark = pytest.mark.browser

READ = """async ([address, typed]) => {
    const { readNumber } = await import(address + "assets/exercises/numbers.js");
    return typed.map(text => { try { return readNumber(text) } catch (e) { return e.message } });
}"""
NUMBERS = {
    0.25: [
        "0.25",
        ".25",
        "1/4",
        "0,25",
        " 1 / 4 ",
        "+0.250",
        "25%",
        "25 %",
        "¼",
        "2.5e-1",
        "０.２５",
    ],
    -0.125: ["-0.125", "−0,125", "– 1/8", "1/−8"],
    40405: ["40405", "40 405", "40\N{NARROW NO-BREAK SPACE}405", "40,405.0", "40.405,0", "40405."],
    1_000_000: ["1,000,000", "1.000.000", "1 000 000"],
    1.676: ["1.676", "1,6760"],
}
UNREADABLE = ["", "abc", "1 1/2", "1½", "10²", "1/0", "1/2/3", "1.2.3", "0x10", "2 5", "1,2,3", "-"]


def test_numbers_are_read_as_people_type_them(visit, address):
    page = visit("")
    for value, spellings in NUMBERS.items():
        assert page.evaluate(READ, [address, spellings]) == [value] * len(spellings)
    for message in page.evaluate(READ, [address, UNREADABLE]):
        assert "Type a number" in message
    assert "could mean 1676 or 1.676" in page.evaluate(READ, [address, ["1,676"]])[0]


def test_a_typed_answer_is_right_wrong_or_unread(visit):
    form = visit("chapters/06-perceptron/").locator("#exercise-1 form")
    for typed, reply in [("−1", "Right"), ("-1.1", "Not this"), ("<b>one", "“<b>one” cannot be")]:
        form.get_by_label("Your answer").fill(typed)
        form.get_by_label("Your answer").press("Enter")
        expect(form.get_by_role("status")).to_contain_text(reply)


def test_a_wrong_choice_is_explained(visit):
    form = visit("chapters/06-perceptron/").locator("#exercise-3 form")
    for option, reply in [("It rises", "Not this. Short compared"), ("It stays", "Right")]:
        form.get_by_label(option).check()
        form.get_by_role("button").click()
        expect(form.get_by_role("status")).to_contain_text(reply)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_form_accepts_one_answer_and_refuses_another(visit, path):
    verdicts = visit(f"chapters/{path.stem}/").evaluate(
        """() => [...document.querySelectorAll("form.answer")].map(form =>
            [...form.querySelectorAll("input")].flatMap(input => {
                const value = Number(form.dataset.value), miss = 2 * form.dataset.tolerance || 1;
                return (input.type == "radio" ? [input.value] : [value, value + miss]).map(text => {
                    Object.assign(input, { value: text, checked: true });
                    form.requestSubmit();
                    return form.querySelector("[role=status]").className;
                });
            }))"""
    )
    assert len(verdicts) >= 2
    for form in verdicts:
        assert form.count("right") == 1
        assert form.count("wrong") == len(form) - 1 > 0
