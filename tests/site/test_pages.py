"""The built site as a whole."""

import inspect
import re
import unicodedata
from html import unescape
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont
from project import CHAPTERS, ROOT

import sl_core as sl
from _tooling.book import read
from _tooling.page import parse


def public_names():
    for name in sl.__all__:
        member = getattr(sl, name)
        if inspect.ismodule(member):
            own = [inner for inner in member.__all__ if inner not in sl.__all__]
            yield from ((f"{name}.{inner}", getattr(member, inner)) for inner in own)
        else:
            yield name, member


PUBLIC = dict(public_names())


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_is_in_the_reference_with_an_example_and_its_source(name, site):
    examples = parse(inspect.getdoc(PUBLIC[name])).blocks
    assert any("assert " in example.code for example in examples)

    reference = "".join(page.read_text("utf-8") for page in site.glob("reference/**/index.html"))
    entry = re.search(rf'<h2 id="sl_core\.{name}".*?(?=<h2|</article>)', reference, re.DOTALL)
    assert entry, f"add ::: sl_core.{name} to a page in docs/reference"
    assert "Source code in" in entry[0]


ITALICS = {
    unicodedata.normalize("NFKC", c): c
    for c in map(chr, reversed([0x210E, *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]))
} | dict(zip("ϵϑϕ", "𝜖𝜗𝜙", strict=True))


def as_drawn(identifier):
    """A browser draws an identifier of one letter in its mathematical italic form."""
    return ITALICS.get(identifier[1], identifier[1])


def test_the_font_has_every_character_of_every_formula(site):
    font = TTFont(ROOT / "docs/assets/fonts/book-math.woff2").getBestCmap()
    html = "".join(page.read_text("utf-8") for page in site.rglob("*.html"))
    formulas = "".join(re.findall("<math.*?</math>", html, re.DOTALL))
    formulas = re.sub(r"<mi>([^\W\d_])</mi>", as_drawn, formulas)
    used = set(unescape(re.sub("<[^>]*>", "", formulas)))
    invisible = set("\n\N{FUNCTION APPLICATION}\N{VARIATION SELECTOR-1}")
    assert len(used) > 50
    assert {f"{c} U+{ord(c):X}" for c in used - invisible if ord(c) not in font} == set()


def test_the_readme_links_to_files_that_exist():
    targets = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / "README.md").read_text("utf-8"))
    assert targets
    assert [target for target in targets if not (ROOT / target).exists()] == []


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_figure_downloads_as_an_svg_that_stands_alone(site, path):
    folder = site / "chapters" / path.stem
    names = re.findall(r'class="save" href="([^"]+)"', (folder / "index.html").read_text("utf-8"))
    assert len(names) == len(read(path).figure_lines)
    for name in names:
        svg = (folder / name).read_text("utf-8")
        assert ElementTree.fromstring(svg).tag == "{http://www.w3.org/2000/svg}svg"
        assert not re.search(r"var\(|<text", svg)  # it needs no style sheet and no font
        assert set(re.findall(r'(?:href="|url\()#([^")]+)', svg)) <= set(
            re.findall(r'id="([^"]+)', svg)
        )
