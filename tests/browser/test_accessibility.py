"""axe-core at WCAG 2.2 AA, on every page, with every box open."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from project import PAGES, url_of

pytestmark = pytest.mark.browser

RULES = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}
# A picture is one image with a label. Its thousands of shapes would only slow axe down.
PREPARE = """async () => {
    document.querySelectorAll("details").forEach(box => box.open = true);
    document.querySelectorAll("[role=img] svg, .glyphs").forEach(svg => svg.replaceChildren());
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_axe_finds_nothing(visit, path, scheme, width):
    page = visit(url_of(path), width, color_scheme=scheme, reduced_motion="reduce")
    page.evaluate(PREPARE)
    violations = Axe().run(page, options=RULES).response["violations"]
    assert [
        f"{rule['id']}: {node['html'][:150]} {node['failureSummary']}"
        for rule in violations
        for node in rule["nodes"][:3]
    ] == []
