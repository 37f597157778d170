"""The words in a lab."""

import re
from functools import cache
from html import escape

from _tooling.maths import to_mathml


@cache
def typeset(text: str) -> str:
    """Return text as HTML, with true minus signs and with formulas between dollars."""
    parts = re.split(r"\$(.+?)\$", text)
    return "".join(to_mathml(part) if i % 2 else _plain(part) for i, part in enumerate(parts))


def _plain(text: str) -> str:
    return escape(re.sub(r"(?<![\w.])-(?=\d)", "−", text))
