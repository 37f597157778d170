"""Every page, wide in light and narrow in dark, with every box open. One visit serves all."""

from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from project import PAGES, QUICK, url_of

from _tooling.book import read

pytestmark = pytest.mark.browser

# Figures are drawn in points, so the scale of an SVG gives the size of its 9 pt tick labels.
TICK_SIZES = """() => [...document.querySelectorAll("figure.drawn svg")]
    .filter(svg => svg.getBoundingClientRect().width > 0)
    .map(svg => 9 * svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)"""
RULES = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}
# A picture is one image with a label. Its thousands of shapes would only slow axe down, and so
# would a block's many tokens of one class, which share their colour and their background.
PREPARE = """async () => {
    document.querySelectorAll("[role=img] svg, .glyphs").forEach(svg => svg.replaceChildren());
    for (const code of document.querySelectorAll("pre > code")) {
        const classes = new Set();
        for (const token of code.querySelectorAll("span[class]")) {
            if (!token.childElementCount && classes.has(token.className)) {
                token.replaceWith(token.textContent);
            } else if (token.textContent.trim()) classes.add(token.className);
        }
        code.normalize();
    }
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""
WIDTHS = {"light": 1280, "dark": 375}
VIEWS = [
    pytest.param(
        (path, scheme),
        id=f"{scheme}-{path.stem}",
        marks=[] if scheme == "dark" or path.stem in QUICK else pytest.mark.thorough,
    )
    for path in PAGES
    for scheme in WIDTHS
]


@pytest.fixture(scope="module", params=VIEWS)
def seen(request, visiting, address):
    path, scheme = request.param
    width = WIDTHS[scheme]
    with visiting(address) as visit:
        page = visit(url_of(path), width, color_scheme=scheme, reduced_motion="reduce")
        page.evaluate("document.querySelectorAll('details').forEach(box => box.open = true)")
        found = SimpleNamespace(
            source=read(path),
            overflow=page.evaluate("document.documentElement.scrollWidth") - width,
            tick_sizes=page.evaluate(TICK_SIZES),
            run_bars=page.locator(".block:not(.doc-contents *) .run-bar").count(),
        )
        page.evaluate(PREPARE)
        found.violations = Axe().run(page, options=RULES).response["violations"]
    return found


def test_the_page_fits_the_screen(seen):
    assert seen.overflow <= 0


def test_its_figures_are_legible(seen):
    assert len(seen.tick_sizes) == len(seen.source.figure_lines)
    assert all(size >= 9.5 for size in seen.tick_sizes)


def test_every_block_has_its_buttons(seen):
    assert seen.run_bars == len(seen.source.blocks)


def test_axe_finds_nothing_at_wcag_2_2_aa(seen):
    assert [
        f"{rule['id']}: {node['html'][:150]} {node['failureSummary']}"
        for rule in seen.violations
        for node in rule["nodes"][:3]
    ] == []
