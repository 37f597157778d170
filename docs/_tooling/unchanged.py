"""Lets `mkdocs serve` skip turning a page's Markdown into HTML if the result would be the same."""

import re
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents

ANCHOR = re.compile(r'<(?:a|h[1-6]) (?:[^>]* )?id="([^"]+)"')
API_ENTRY = ":::"  # its HTML depends on the library too

type Inputs = tuple[object, ...]  # all that a page's HTML, title and contents depend on


class Rendered(NamedTuple):
    inputs: Inputs
    html: str
    title: str | None
    toc: TableOfContents


class Unchanged:
    """Call `before` and `after` around MkDocs' own rendering of a page."""

    def __init__(self) -> None:
        self.inputs: dict[str, Inputs] = {}
        self.last: dict[str, Rendered] = {}

    def before(self, markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Return what to render. Of an unchanged page that is its anchors, for links to find."""
        extensions = [name for name in config.markdown_extensions if isinstance(name, str)]
        addresses = {file.src_uri: file.url for file in files}
        inputs = markdown, page.title, addresses, extensions, config.mdx_configs
        self.inputs[page.url] = inputs
        last = self.last.pop(page.url, None)
        if not last or last.inputs != inputs or API_ENTRY in markdown:
            return markdown
        self.last[page.url] = last
        return "\n\n".join(f"[](){{#{name}}}" for name in ANCHOR.findall(last.html))

    def after(self, html: str, page: Page) -> str:
        """Return the HTML of the whole page."""
        new = Rendered(self.inputs[page.url], html, page.title, page.toc)
        _, html, page.title, page.toc = self.last.setdefault(page.url, new)
        return html
