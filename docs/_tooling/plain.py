"""Rewrites a page's prose as Markdown that any notebook can show, and leaves the answers out."""

import posixpath
import re
from collections import Counter
from string import ascii_lowercase
from urllib.parse import urljoin, urlsplit

from _tooling.exercises import Box, find_boxes
from _tooling.maths import MACROS
from _tooling.prose import TOKEN

WITHHELD = {"hint", "solution", "answer"}
NAMED = {"definition", "theorem", "proof"}  # boxes whose kind is shown before their title
COMMAND = re.compile(r"\\([A-Za-z]+|.)")
LINK = re.compile(
    rf"""!?\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])+)\](?:\((?P<target>[^()\s]+)\)|\[[\w.]*\])
    (?:\{{[^{{}}]*\}})? | {TOKEN.pattern}""",
    re.VERBOSE,
)


def plain_markdown(prose: str, source: str, site_url: str | None) -> str:
    """`prose` has its values filled in, and `source` is its file's place under docs."""
    text = TOKEN.sub(_formula, prose)
    text = LINK.sub(lambda link: _link(link, source, site_url), text)
    text = re.sub(r"(?m)^(#.*?) *\{:? *#[\w-]+ *\}$", r"\1", text)  # a heading's own anchor
    return re.sub(r"&#(\d+);", _character, _unbox(text, Counter()))


def _formula(token: re.Match[str]) -> str:
    if not (token["display"] or token["inline"]):
        return token[0]
    return COMMAND.sub(lambda command: MACROS.get(command[1], command[0]), token[0])


def _link(link: re.Match[str], source: str, site_url: str | None) -> str:
    """Lead to the site if it has an address, and otherwise say where in the book to look."""
    if not link["text"]:  # code or a formula
        return link[0]
    target = urlsplit(link["target"] or "")
    if target.scheme:
        return link[0]
    if not target.path:  # a place on this page, or a name in the library
        return link["text"]
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), target.path))
    if site_url:
        page = re.sub(r"(?:(?<![^/])index)?\.md$", lambda end: "/" * (end[0] == ".md"), path)
        return f"[{link['text']}]({urljoin(site_url, target._replace(path=page).geturl())})"
    if chapter := re.match(r"chapters/0*(\d+)", path):
        named = re.search(rf"\b{chapter[1]}\b", link["text"])
        return link["text"] if named else f"{link['text']} (chapter {chapter[1]})"
    return f"{link['text']} (`docs/{path}`)"


def _unbox(text: str, seen: Counter[str]) -> str:
    lines, parts, done = text.split("\n"), [], 0
    for box in find_boxes(text):
        if box.line > done:  # not inside the last one
            parts += lines[done : box.line - 1]
            parts += [] if box.kind in WITHHELD else [_box(box, seen), ""]
            done = box.end
    return "\n".join(parts + lines[done:]).strip("\n")


def _box(box: Box, seen: Counter[str]) -> str:
    seen[box.kind] += 1
    number = seen[box.kind]
    if box.kind == "exercise":
        seen["choice"] = 0
    body = _unbox(box.body, seen)
    match box.kind:
        case "exercise":
            return f"### Exercise {number}. {box.title}\n\n{body}"
        case "choice":  # its title is the verdict, and its later paragraphs give that away
            option = re.split(r"\n\s*\n", body)[0]
            return f"**({ascii_lowercase[number - 1]})** {option}"
        case "figure":
            return f"**Figure {number}.** {body}"
        case "lab":
            return _quote(f"**Lab.** This chapter's page in the book has a lab here. {body}")
    kind = box.kind.capitalize()
    title = f"{kind}. {box.title}" if box.title and box.kind in NAMED else box.title or kind
    return _quote(f"**{title}**\n\n{body}")


def _quote(text: str) -> str:
    """Each formula goes on one line, or Jupyter would take the marks of the quotation for TeX."""
    text = TOKEN.sub(lambda token: re.sub(r"\s*\n\s*", " ", token[0]), text)
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def _character(entity: re.Match[str]) -> str:
    """Write a value's punctuation as itself, unless Markdown would act on it."""
    mark = chr(int(entity[1]))
    return f"\\{mark}" if mark in "\\`*_[]<>$|&#~" else mark
