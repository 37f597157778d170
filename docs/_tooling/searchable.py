"""What the search index gets of a page. Every reader downloads that index."""

import re

NOT_WORDS = re.compile(
    r'<(svg|pre|math(?= display)|details(?= class="(?:hint|solution|mkdocstrings)))\b.*?</\1>',
    re.DOTALL,
)
# The index drops these tags too, but its parser would take a tenth of a rebuild to read them.
MERE_MARKUP = re.compile(r"</?(?:m[a-z]+|span|t[dhr]|em)\b[^>]*>")


def words(html: str) -> str:
    """Return a page without its figures, code, displayed formulas, hints and solutions."""
    return MERE_MARKUP.sub("", NOT_WORDS.sub("…", html))
