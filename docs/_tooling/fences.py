"""Finds every code fence, however it is typed. What cannot be read is refused, never skipped."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from pygments.lexers import get_lexer_by_alias
from pygments.util import ClassNotFound

from _tooling.errors import PageError

FENCE = re.compile(
    r"(?P<prefix>(?:[ \t>]|(?:[-*+:]|\d+[.)])[ \t])*)(?P<marker>`{3,}(?!.*`)|~{3,})(?P<info>.*)"
)
PYTHON = {"python", "python3", "py", "py3"}
FLAGS = {"continuation", "fold"}


@dataclass(frozen=True)
class Fence:
    line: int  # of the opening marker, from 1
    end: int  # of the closing marker
    prefix: str  # what stands before the opening marker: indentation, "> ", "- "
    code: str
    language: str
    flags: frozenset[str]
    title: str


def indentation(prefix: str) -> str:
    """Return what the lines under `prefix` start with: list markers become spaces."""
    return re.sub(r"[^\t>]", " ", prefix)


def find_fences(lines: list[str]) -> Iterator[Fence]:
    numbered = enumerate(lines, start=1)
    for number, line in numbered:
        if opening := FENCE.fullmatch(line):
            language, flags, title = _read_info(opening["info"], number)
            body = list(_read_body(opening, number, numbered))
            code = "\n".join(body).rstrip()
            if not code:
                raise PageError("this fence is empty. Fill it or remove it.", number)
            end = number + len(body) + 1
            yield Fence(number, end, opening["prefix"], code, language, flags, title)


def _read_body(
    opening: re.Match[str], start: int, numbered: Iterator[tuple[int, str]]
) -> Iterator[str]:
    indent = indentation(opening["prefix"])
    for number, line in numbered:
        inner = FENCE.fullmatch(line)
        if inner and inner["marker"].startswith(opening["marker"]):
            if inner["info"].strip():
                break
            return
        if not line.startswith(indent) and line.strip("> \t"):
            raise PageError(f"this line is indented less than its fence on line {start}.", number)
        yield line[len(indent) :]
    raise PageError(f"this fence is never closed. End it with {opening['marker']}.", start)


def _read_info(info: str, line: int) -> tuple[str, frozenset[str], str]:
    try:
        words = [word.strip("{}.") for word in shlex.split(info.replace("{", " {"))]
    except ValueError:
        raise PageError("this fence's title has no closing quote.", line) from None
    titles = [word for word in words if word.startswith("title=")]
    options = [word.lower() for word in words if word and word not in titles]
    flags = frozenset(FLAGS.intersection(options))
    names = [word for word in options if word not in flags]
    if not names:
        raise PageError("this fence names no language. Write python, or text if it is not.", line)
    if len(names) > 1:
        raise PageError(
            f"unknown fence option {names[1]!r}. Every Python block runs, and the options are "
            'continuation, fold and title="…".',
            line,
        )
    return _language(names[0], line), flags, titles[0].removeprefix("title=") if titles else ""


def _language(name: str, line: int) -> str:
    if name in PYTHON:
        return "python"
    try:
        lexer = get_lexer_by_alias(name)
    except ClassNotFound:
        raise PageError(f"unknown language {name!r}. Write python, or text.", line) from None
    if "python" in f"{name} {type(lexer).__module__}".lower():
        raise PageError(f"a {name} fence would not run. Write it as a plain python block.", line)
    return name
