"""Finds what is live in prose: formulas between dollars, and values between double braces."""

import re
from collections.abc import Callable, Iterator

from _tooling.errors import PageError, line_at

SAME_PARAGRAPH = r"\n(?![ \t>]*\n)"
TOKEN = re.compile(
    rf"""
      (?P<ticks>`+)(?:[^\n]|{SAME_PARAGRAPH})+?(?<!`)(?P=ticks)(?!`)
    | <!--[\s\S]*?-->
    | (?P<dollar>\\\$)
    | (?P<stray>\\[(\[]) | \\.
    | \$\$(?P<display>(?:\\.|[^$\n]|{SAME_PARAGRAPH})+?)\$\$
    | (?P<start>\(?)
      \$(?!\s)(?P<inline>(?:\\.|[^$\\\n]|{SAME_PARAGRAPH})+?)(?<!\s)\$(?!\d)
      (?P<stop>[.,;:?)]*)
    | \{{\{{(?P<value>(?:[^\n]|{SAME_PARAGRAPH})+?)\}}\}}
    | (?P<unclosed>\$|\{{\{{)
    """,
    re.VERBOSE,
)
VALUE_IN_FORMULA = re.compile(r"\{\{\s(.+?)\s\}\}", re.DOTALL)  # TeX has {{ too, but not spaced
ADVICE = {
    "$": r"this $ has no partner. Write $x$ with no space inside, or \$ for money.",
    "{{": "this {{ is never closed. Write {{ value:.2f }}.",
    r"\(": r"write a formula as $x$, not \(x\).",
    r"\[": r"write a displayed formula as $$x$$, not \[x\].",
}


def formulas(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line and the TeX of each formula, and refuse a delimiter that is left open."""
    for token in TOKEN.finditer(text):
        if mark := token["stray"] or token["unclosed"]:
            raise PageError(ADVICE[mark], line_at(text, token.start()))
        if tex := token["display"] or token["inline"]:
            yield line_at(text, token.start()), tex


def fill_values(text: str, evaluate: Callable[[int, str], str]) -> str:
    """Replace each `{{ field }}` by `evaluate(line, field)`, escaped so that it stays text."""

    def value(field: str, offset: int) -> str:
        return evaluate(line_at(text, offset), " ".join(field.split()))

    def fill(token: re.Match[str]) -> str:
        if token["value"]:
            return _as_markdown(value(token["value"], token.start()))
        if token["display"] or token["inline"]:
            return VALUE_IN_FORMULA.sub(
                lambda inner: _as_tex(value(inner[1], token.start() + inner.start())), token[0]
            )
        return token[0]

    return TOKEN.sub(fill, text)


def true_minus(text: str) -> str:
    """Turn each hyphen that is a number's sign into a minus sign."""
    return re.sub(r"(?<![\w.])-(?=\d)", "−", text)


def _as_markdown(value: str) -> str:
    value = true_minus(" ".join(value.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", value)


def _as_tex(value: str) -> str:
    if number := re.fullmatch(r"([-+]?[\d.,]+)(?:e([-+]\d+))?(%?)", value):
        power = rf" \times 10^{{{int(number[2])}}}" if number[2] else ""
        return number[1].replace(",", "{,}") + power + (r"\%" if number[3] else "")
    if re.fullmatch(r"[\w .,;:()\[\]+/=-]*", value) and "_" not in value:
        return value
    raise PageError(f"the value {value!r} is no number. Move it out of the formula.")
