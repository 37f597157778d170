"""The words in a lab."""

import re
from functools import cache
from html import escape

from _tooling.maths import to_mathml
from _tooling.prose import true_minus


@cache
def typeset(text: str) -> str:
    """Return text as HTML, with true minus signs and with formulas between dollars."""
    parts = re.split(r"\$(.+?)\$", text)
    return "".join(
        to_mathml(part) if i % 2 else escape(true_minus(part)) for i, part in enumerate(parts)
    )
