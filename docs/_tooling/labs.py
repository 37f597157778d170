"""Finds the labs, and puts each where a page says `!!! lab "name"`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from _tooling.errors import PageError, line_at
from _tooling.paths import DOCS

FOLDER = DOCS / "_labs"
MARKDOWN = re.compile(
    r"^(?P<indent>[ \t]*)!!! ?lab\b(?P<name>.*)(?P<advice>(?:\n+(?P=indent)(?: {4}|\t).*)*)",
    re.MULTILINE,
)
HTML = re.compile(
    r'<div class="admonition lab">\s*<p class="admonition-title">(?P<name>.*?)</p>'
    r"(?P<advice>.*?)</div>",
    re.DOTALL,
)


class Lab(NamedTuple):
    """What `lab.table.tabulate` worked out."""

    title: str
    html: str
    data: object

    def file(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))


def modules() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("[a-z]*.py"))}


def placed_in(prose: str) -> list[str]:
    """Return the names of the labs that a page places, and refuse any that is badly placed."""
    names: list[str] = []
    for lab in MARKDOWN.finditer(prose):
        line, quoted = line_at(prose, lab.start()), re.fullmatch(r' +"(.+)" *', lab["name"])
        if not quoted:
            raise PageError('this lab has no name. Write !!! lab "name".', line)
        if quoted[1] not in modules():
            known = ", ".join(modules()) or "none"
            raise PageError(f"there is no lab {quoted[1]!r}. docs/_labs has: {known}.", line)
        if quoted[1] in names:
            raise PageError(f"the lab {quoted[1]!r} is already on this page.", line)
        if not lab["advice"].strip():
            raise PageError("this lab does not say what to try. Indent a line under it.", line)
        if re.search(r"^\s*(!!!|===|<div)", lab["advice"], re.MULTILINE):
            raise PageError("a lab cannot hold a box. Move the box below it.", line)
        names.append(quoted[1])
    return names


def insert(html: str, labs: Mapping[str, Lab | PageError]) -> str:
    """Replace each lab's box by the lab, or raise the error that stopped it."""

    def section(box: re.Match[str]) -> str:
        name = box["name"]
        lab = labs.get(name, PageError(f'start a line with !!! lab "{name}", and check the name.'))
        if isinstance(lab, PageError):
            raise lab
        return (
            f'<section class="lab" id="lab-{name}" data-lab="{name}" '
            f'aria-labelledby="lab-{name}-title"><div class="lab-bar">'
            f'<strong id="lab-{name}-title">{lab.title}</strong>'
            '<fieldset disabled data-search-exclude><button data-action="reset">Reset</button>'
            '<button data-action="enlarge">Full screen</button></fieldset></div>'
            f'<div class="lab-advice">{box["advice"]}</div>{lab.html}</section>'
        )

    return HTML.sub(section, html)
