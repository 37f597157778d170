"""Turns a chapter or a worked example into files to take away: a notebook, and a script."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import jupytext
from nbformat import NotebookNode, from_dict

from _tooling.errors import PageError
from _tooling.fences import Fence
from _tooling.page import placeholder
from _tooling.plain import plain_markdown

FORMATS = {"chapters": ["ipynb", "py"], "notebooks": ["ipynb"]}  # by folder
NAMES = {"ipynb": "notebook", "py": "script"}
TITLE = re.compile(r"^# .*", re.MULTILINE)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
INSTALL = """\
From *Supervised Learning, Executed*. The code needs Python 3.15 or later and the book's library,
`sl_core`. To install it, run `pip install .` in a clone of the book's repository. Some cells also
need `pip install pandas scikit-learn`. Run the cells in order. As a script, the code waits at
each figure until you close its window."""


def addresses(source: str) -> dict[str, str]:
    """Return where each download of the page `source` is in the site, by its format."""
    path = PurePosixPath(source)
    return {kind: f"downloads/{path.stem}.{kind}" for kind in FORMATS.get(str(path.parent), [])}


def offer(markdown: str, source: str) -> str:
    """Return the page's Markdown, with a line under its title that links to its downloads."""
    links = [f"[{NAMES[kind]}](../{uri}){{ download }}" for kind, uri in addresses(source).items()]
    if not links:
        return markdown
    return _under_title(
        markdown,
        f"Download as a {' or a '.join(links)}, and "
        "[install `sl_core`](../appendix/running.md#on-your-own-computer) to run it.\n"
        "{ .downloads data-search-exclude }",
    )


def files(markdown: str, fences: list[Fence], source: str, site_url: str | None) -> dict[str, str]:
    """Return each download's text by its address. `markdown` has placeholders for `fences`."""
    if not addresses(source):
        return {}
    text = _under_title(plain_markdown(markdown, source, site_url), INSTALL)
    cells = [cell | {"id": f"cell-{i}"} for i, cell in enumerate(_cells(text, fences))]
    notebook: NotebookNode = from_dict(  # type: ignore[no-untyped-call]
        {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}, "cells": cells}
    )
    script = {"extension": ".py", "format_name": "percent", "notebook_metadata_filter": "-all"}
    return {
        uri: jupytext.writes(notebook, script if kind == "py" else kind)
        for kind, uri in addresses(source).items()
    }


def _under_title(markdown: str, paragraph: str) -> str:
    if not TITLE.search(markdown):
        raise PageError("this page has no title. Start it with # and its name.", 1)
    return TITLE.sub(lambda title: f"{title[0]}\n\n{paragraph}\n", markdown, count=1)


def _cells(text: str, fences: list[Fence]) -> Iterator[dict[str, object]]:
    """A fence whose placeholder is gone stood in a hint or a solution."""
    for fence in fences:
        if found := re.search(rf"^.*{placeholder(fence)}", text, re.MULTILINE):
            yield from _prose(text[: found.start()])
            if fence.language == "python":
                code = f"# {fence.title}\n{fence.code}" if fence.title else fence.code
                yield _cell("code", code) | {"execution_count": None, "outputs": []}
            else:
                yield _cell("markdown", f"````{fence.language}\n{fence.code}\n````")
            text = text[found.end() :]
    yield from _prose(text)


def _prose(text: str) -> Iterator[dict[str, object]]:
    """Yield a cell to a section, without the blank lines that fences leave."""
    for section in re.split(r"\n(?=#+ )", re.sub(r"(\n[> ]*)(?:\n[> ]*)+(?=\n)", r"\1", text)):
        if trimmed := re.sub(r"\A(?:[> ]*\n)+|(?:\n[> ]*)+\Z", "", section + "\n"):
            yield _cell("markdown", trimmed)


def _cell(kind: str, source: str) -> dict[str, object]:
    return {"cell_type": kind, "metadata": {}, "source": source}
