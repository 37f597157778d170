"""What a reader sees in Chromium."""

import gzip
import re

import pytest
from playwright.sync_api import expect
from project import CHAPTERS, ROOT, url_of
from servers import finish_loading

from _tooling.book import read

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(("scheme", "ink"), [("light", "28, 30, 33"), ("dark", "226, 229, 234")])
def test_the_letters_in_figures_follow_the_scheme(visit, scheme, ink):
    page = visit("", color_scheme=scheme)
    expect(page.locator("figure .wide use[href^='#glyph']").last).to_have_css("fill", f"rgb({ink})")


def test_the_copy_button_gives_the_whole_chain(visit):
    path = ROOT / "docs/chapters/06-perceptron.md"
    chapter = read(path)
    index, block = next(
        (i, block) for i, block in enumerate(chapter.blocks) if block.flags == {"continuation"}
    )
    page = visit(url_of(path), permissions=["clipboard-read", "clipboard-write"])
    page.locator(".language-python").nth(index).get_by_title("Copy to clipboard").click()
    assert page.evaluate("navigator.clipboard.readText()") == chapter.script(block)


def test_the_copy_button_hides_no_code_on_a_phone(visit):
    page = visit("chapters/06-perceptron/", width=375)
    block = page.locator(".block:not(details *, :has(.folded))").first
    button = block.get_by_title("Copy to clipboard")
    button.click()
    code = block.locator("code").first.bounding_box()
    assert button.bounding_box()["y"] >= code["y"] + code["height"]


def test_formulas_use_the_bundled_font(visit):
    page = visit("chapters/07-linear-regression/")
    loaded = "document.fonts.ready.then(fonts => [...fonts].filter(f => f.status == 'loaded'))"
    assert page.evaluate(f"{loaded}.then(fonts => fonts.map(f => f.family))") == ["Book Math"]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_first_view_is_under_400_kb_gzipped(visit, address, site, path):
    page = visit(url_of(path))
    finish_loading(page)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    names = {url.removeprefix(address).partition("?")[0] for url in loaded}
    assert "search/search_index.json" in names
    files = [site / name for name in names if not re.fullmatch(r"assets/labs/.*json", name)]
    files.append(site / url_of(path) / "index.html")
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) < 400_000


@pytest.mark.parametrize(
    ("query", "chapter"),
    [
        ("VC dimension", "13-vc-dimension"),
        ("ridge", "09-polynomial-ridge"),
        ("PLA", "06-perceptron"),
        ("sesgo", "10-bias-variance"),
    ],
)
def test_search_finds_the_chapter_first(visit, query, chapter):
    page = visit("")
    page.get_by_role("textbox", name="Search").press_sequentially(query, delay=50)
    first = page.locator(".md-search-result__link").first
    expect(first).to_have_attribute("href", re.compile(chapter), timeout=20_000)


@pytest.mark.parametrize("width", [1280, 375])
def test_figures_out_of_sight_keep_their_room(visit, width):
    page, height = visit("chapters/07-linear-regression/", width), "document.body.scrollHeight"
    finish_loading(page)
    last = page.locator("figure.drawn svg:visible").last
    assert last.evaluate("svg => getComputedStyle(svg).contentVisibility") == "auto"
    box, (*_, wide, high) = last.bounding_box(), map(float, last.get_attribute("viewBox").split())
    assert box["width"] / box["height"] == pytest.approx(wide / high, rel=0.01)
    skipped = page.evaluate(height)
    page.add_style_tag(content=".drawn svg { content-visibility: visible !important }")
    assert page.evaluate(height) == pytest.approx(skipped, abs=1)
