"""Lets `mkdocs serve` skip turning a page's Markdown into HTML if the result would be the same."""

import re
from typing import Any, NamedTuple

ANCHOR = re.compile(r'<(?:a|h[1-6]) (?:[^>]* )?id="([^"]+)"')


class Rendered(NamedTuple):
    html: str
    title: str | None
    toc: Any
    entries: dict[str, Any]  # those of the API inventory that are on this page


class Unchanged:
    """Call `before` and `after` around the rendering of each page."""

    def __init__(self) -> None:
        self.inputs: dict[str, object] = {}
        self.last: dict[str, Rendered] = {}

    def before(self, page: str, markdown: str, *settings: object) -> str:
        """Return what to render. Of an unchanged page that is its anchors, for links to find.

        The settings are all else that the result depends on.
        """
        if self.inputs.get(page) != (markdown, settings):
            self.inputs[page] = markdown, settings
            self.last.pop(page, None)
        if page not in self.last:
            return markdown
        return "\n\n".join(f"[](){{#{name}}}" for name in ANCHOR.findall(self.last[page].html))

    def after(self, page: str, new: Rendered) -> Rendered:
        """Return the result for the whole page."""
        return self.last.setdefault(page, new)
