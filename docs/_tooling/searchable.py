"""What the search index gets of a page. Every reader downloads that index."""

import re
from typing import Any, NamedTuple

from material.plugins.search.plugin import SearchIndex

NOT_WORDS = re.compile(
    r'<(svg|pre|math(?= display)|details(?= class="(?:hint|solution|mkdocstrings)))\b.*?</\1>',
    re.DOTALL,
)
# The index drops the tags of MathML too, but its parser is slow to read so many.
MATHML_TAG = re.compile(r"</?m(?:ath|[ion]|row|space|text|su[bp]|subsup)\b[^>]*>")


class Indexed(NamedTuple):
    """All that Material reads of a page to index it."""

    url: str
    title: str | None
    meta: Any
    toc: Any
    content: str


def entries(page: Indexed) -> list[dict[str, Any]]:
    """Return Material's entries for the words of a page."""
    index = SearchIndex()
    index.add_entry_from_context(page._replace(content=words(page.content)))
    return index.entries


def words(html: str) -> str:
    """Return a page without its figures, code, displayed formulas, hints and solutions."""
    return MATHML_TAG.sub("", NOT_WORDS.sub("…", html))
