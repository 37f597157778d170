"""What the search index gets of a page. Every reader downloads that index."""

import re

NOT_WORDS = re.compile(
    r'<(svg|pre|math(?= display)|details(?= class="(?:hint|solution|mkdocstrings)))\b.*?</\1>',
    re.DOTALL,
)
# The index drops the tags of MathML too, but its parser is slow to read so many.
MATHML_TAG = re.compile(r"</?m(?:ath|[ion]|row|space|text|su[bp]|subsup)\b[^>]*>")


def words(html: str) -> str:
    """Return a page without its figures, code, displayed formulas, hints and solutions."""
    return MATHML_TAG.sub("", NOT_WORDS.sub("…", html))
