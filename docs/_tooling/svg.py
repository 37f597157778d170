"""Prepares matplotlib's SVG for a page: it follows the colour scheme, and is small."""

import re
from pathlib import Path
from xml.etree import ElementTree

# The colours "C0" to "C9". The style sheet gives each a light and a dark shade.
PALETTE = re.findall(r"'([0-9a-f]{6})'", Path(__file__).with_name("matplotlibrc").read_text())
GLYPH = re.compile(r'<path id="(glyph-[^"]+)"[^>]*>')
REFERENCE = re.compile(r'( id="|href="#|url\(#)(?!glyph-)')


def follow_scheme(svg: str) -> str:
    """Return the SVG with CSS variables for colours, and without what a page does not need."""
    root = ElementTree.fromstring(svg.replace("xlink:href", "href"))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = _needed(element)
        element.text = element.tail = None
        # A tenth of a point is finer than any screen, but a marker's outline needs a hundredth.
        places = 2 if "id" in element.attrib else 1
        for name, value in element.items():
            element.set(name, _rewrite(name, value, places))
    # The page skips a figure while it is out of sight, and then needs to be told its shape.
    root.set("style", "aspect-ratio: {2} / {3}".format(*root.attrib["viewBox"].split()))
    return ElementTree.tostring(root, encoding="unicode")


def on_white(svg: str) -> str:
    """Return the SVG as a file that stands alone, and can be read on a slide of any colour."""
    return svg.replace("</defs>", '</defs><rect width="100%" height="100%" fill="#fff"/>', 1)


def embed(svg: str, prefix: str, glyphs: dict[str, str]) -> str:
    """Give the SVG's ids a prefix, and move its letters to `glyphs`, which a page holds once."""
    glyphs.update((glyph[1], glyph[0]) for glyph in GLYPH.finditer(svg))
    return REFERENCE.sub(rf"\g<1>{prefix}", GLYPH.sub("", svg))


def _needed(parent: ElementTree.Element) -> list[ElementTree.Element]:
    """Return the children, with the contents in place of each group that only has a name."""
    children = []
    for child in parent:
        if child.tag.endswith("}g"):
            child.attrib.pop("id", None)
        if child.tag.endswith("}g") and not child.attrib:
            children += _needed(child)
        elif not child.tag.endswith(("style", "metadata")):
            children.append(child)
    return children


def _rewrite(name: str, value: str, places: int) -> str:
    if name in ("style", "fill", "stroke"):
        return re.sub(r"#([0-9a-f]{6})\b", _variable, value)
    if name in ("id", "href"):  # matplotlib's other ids are one letter and a hash
        return re.sub(r"^(#?)(?=[\w-]+-[0-9a-f]+$)", r"\1glyph-", value)
    if name in ("d", "x", "y"):
        return _rounded(" ".join(value.split()), places)
    if name == "transform":
        return re.sub(r"translate\(.*?\)", lambda move: _rounded(move[0], places), value)
    return value


def _rounded(numbers: str, places: int) -> str:
    return re.sub(r"\d+\.\d+(?![\de])", lambda number: f"{float(number[0]):.{places}f}", numbers)


def _variable(colour: re.Match[str]) -> str:
    digits = colour[1]
    if digits in PALETTE:
        return f"var(--c{PALETTE.index(digits)})"
    if digits == digits[:2] * 3:  # black is ink, white is paper, and a grey lies between
        paper = round(100 * int(digits[:2], 16) / 255)
        mixture = f"color-mix(in srgb,var(--paper) {paper}%,var(--ink))"
        return {0: "var(--ink)", 100: "var(--paper)"}.get(paper, mixture)
    return colour[0]
