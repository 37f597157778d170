"""The book without a mouse. test_labs.py and test_run_editor.py press the keys of those parts."""

import re

import pytest
from playground import without_python
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CHAPTER = "chapters/06-perceptron/"

# What is wrong with the focus, if anything. The scheme's switch is a hidden input with a label.
FAULT = """() => {
    const focused = document.activeElement;
    const shown = focused.closest(".md-header__option")?.querySelector("label:not([hidden])")
        ?? focused.closest(".run-editor") ?? focused;
    const { x, y, width, height } = shown.getClientRects()[0];
    const middle = (start, size, limit) => (Math.max(start, 0) + Math.min(start + size, limit)) / 2;
    const top = document.elementFromPoint(
        middle(x, width, innerWidth), middle(y, height, innerHeight));
    const name = focused.outerHTML.slice(0, 120);
    if (!shown.contains(top)) return `out of sight: ${name}`;
    return getComputedStyle(shown).outlineStyle == "none" ? `no ring: ${name}` : "";
}"""
# A group of radio buttons is one stop.
CONTROLS = """() => [...document.querySelectorAll("article :is(a, button, input, summary)")]
    .filter(control => control.checkVisibility() && control.type != "radio")"""


@pytest.fixture
def visit(visit):
    """Without animation, so that whatever a key moves has arrived when it is looked at."""
    return lambda *arguments, **options: visit(*arguments, reduced_motion="reduce", **options)


def press(page, *keys):
    """Press keys, and check after each that the focus can be seen."""
    for key in keys:
        page.keyboard.press(key)
        if page.evaluate(FAULT):  # the theme opens the search a moment after it gets the focus
            page.wait_for_timeout(500)
            assert page.evaluate(FAULT) == "", f"after {key}"


def tab_to(page, target, key="Tab", limit=250):
    goal = target.element_handle()
    for _ in range(limit):
        press(page, key)
        if goal.evaluate("goal => goal == document.activeElement"):
            return
    pytest.fail(f"{key} does not reach {target}")


@pytest.mark.parametrize(("width", "key"), [(1280, "Tab"), (375, "Shift+Tab")])
def test_tab_visits_every_control_of_a_chapter_in_sight_and_with_a_ring(visit, width, key):
    page = visit(CHAPTER, width)
    page.evaluate("seen = new Set(); addEventListener('focusin', e => seen.add(e.target))")
    tab_to(page, page.locator("footer a").last if key == "Tab" else page.locator(".md-skip"), key)
    assert page.evaluate(f"({CONTROLS})().filter(c => !seen.has(c)).map(c => c.outerHTML)") == []


def test_the_skip_link_leads_to_the_downloads(visit):
    page = visit(CHAPTER)
    press(page, "Tab")
    page.keyboard.press("Enter")
    tab_to(page, page.locator(".downloads a[href$=ipynb]").first, limit=3)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "06-perceptron.ipynb"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_header_switches_the_scheme_and_searches(visit, width, scheme):
    page = visit("", width, color_scheme=scheme)
    first = page.locator("body").get_attribute("data-md-color-scheme")
    press(page, "Tab", "Tab", "Tab", "Enter")
    expect(page.locator("body")).not_to_have_attribute("data-md-color-scheme", first)
    press(page, "ArrowRight")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", first)

    press(page, "Tab")
    page.keyboard.type("PLA", delay=50)
    result = page.locator(".md-search-result__link").first
    expect(result).to_have_attribute("href", re.compile(CHAPTER), timeout=20_000)
    press(page, "Tab", "Shift+Tab")  # out, past the closed results, and back
    expect(result).to_be_visible()
    press(page, "ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(CHAPTER))


@pytest.mark.parametrize("width", [1280, 375])
def test_the_search_opens_again_when_keys_come_before_timers(visit, width):
    page = visit("", width)
    page.clock.install()
    page.reload()  # so that the theme starts no timer on the real clock
    field, toggle = page.get_by_role("textbox", name="Search"), page.locator("#__search")
    field.focus()
    page.clock.pause_at("2100-01-01")  # as on a busy machine, which handles keys first
    expect(toggle).to_be_checked()
    page.keyboard.press("Tab")
    expect(toggle).not_to_be_checked()
    page.keyboard.press("Shift+Tab")
    page.clock.resume()
    expect(field).to_be_focused()
    expect(toggle).to_be_checked()


def test_the_drawer_opens_closes_and_leads_to_another_part(visit):
    page = visit(CHAPTER, 375)
    opener = page.get_by_role("button", name="Navigation")
    press(page, "Tab", "Tab", "Enter")
    expect(opener).to_have_attribute("aria-expanded", "true")
    press(page, "Escape")
    expect(opener).to_be_focused()

    press(page, "Space")
    tab_to(page, page.locator("h1 a"), limit=8)  # past its last link
    expect(opener).to_have_attribute("aria-expanded", "false")

    tab_to(page, opener, "Shift+Tab", limit=4)
    press(page, "Enter", "Enter")  # the title of a panel leads back
    tab_to(page, page.locator("label.md-nav__link", has_text="Generalisation"), limit=5)
    press(page, "Space", "Tab")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("10-bias-variance"))


def test_folds_open_and_answers_are_checked(visit):
    page = visit(f"{CHAPTER}#exercise-3", 375)
    exercise = page.locator("#exercise-3")
    press(page, "Tab", "ArrowDown", "Tab", "Enter")
    expect(exercise.get_by_role("status")).to_contain_text(re.compile("Right|Not this"))
    press(page, "Tab", "Enter", "Tab", "Space")
    expect(exercise.locator("> details[open]")).to_have_count(2)


def test_code_is_copied_and_an_editor_traps_nothing(visit):
    page = without_python(visit(CHAPTER, permissions=["clipboard-read", "clipboard-write"]))
    block = page.locator(".block[data-chain]").first
    copy, editor = block.get_by_title("Copy to clipboard"), block.get_by_role("textbox")
    copy.focus()
    press(page, "Tab", "Tab", "Enter", "#", "Escape", "Shift+Tab", "Enter")
    expect(copy).to_be_focused()
    assert page.evaluate("navigator.clipboard.readText()") == editor.input_value()

    press(page, "Tab", "Tab", "Space", "#")  # Edit leads back in
    expect(editor).to_have_value(re.compile("^##"))
    press(page, "Escape", "Tab", "Tab", "Space")  # Reset
    expect(editor).to_have_count(0)


def test_arrows_scroll_what_is_too_wide(visit):
    page = visit(CHAPTER, 375)
    page.add_style_tag(content="article { width: 120px }")  # so that each kind is too wide
    for kind in [".formula", ".md-typeset__scrollwrap", "pre > code"]:
        box = page.locator(f"{kind}[tabindex='0']:visible").first
        box.focus()
        press(page, "ArrowRight")
        page.wait_for_function("box => box.scrollLeft > 0", arg=box.element_handle())


def test_tab_wakes_a_distant_lab_and_works_it_in_full_screen(visit):
    page = visit(CHAPTER, 375)
    press(page, "Tab")
    lab = page.locator("#lab-pla.live")
    lab.get_by_role("button", name="Full screen").press("Enter")
    leave = lab.get_by_role("button", name="Leave full screen")
    tab_to(page, lab.get_by_role("button", name="Step"), limit=5)
    press(page, "Space")
    expect(lab.get_by_role("slider")).to_have_value("2")
    tab_to(page, leave, "Shift+Tab", limit=5)
    press(page, "Enter")
    expect(lab.get_by_role("button", name="Full screen", exact=True)).to_be_focused()
