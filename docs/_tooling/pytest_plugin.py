"""Makes pytest-markdown-docs find and run blocks exactly as the build does.

Its own parser skips some fences in silence, and its runner repeats a whole chain for each block.
"""

from functools import cache
from pathlib import Path
from typing import Any

import pytest
from markdown_it.token import Token
from pytest_markdown_docs._runners import DefaultRunner, register_runner
from pytest_markdown_docs.definitions import FenceTestDefinition

from _tooling.book import read, run_page
from _tooling.cache import Cache, refresh_bytecode
from _tooling.errors import PageError, blame
from _tooling.page import parse
from _tooling.paths import ROOT
from _tooling.render import ExecutedPage


class Parser:
    def parse(self, text: str) -> list[Token]:
        return [
            Token(
                "fence",
                "code",
                0,
                map=[block.line - 1, block.end],
                info=" ".join(["python", *block.flags]),
                content=block.code + "\n",
            )
            for block in parse(text).blocks
        ]


@pytest.hookimpl(tryfirst=True)
def pytest_markdown_docs_markdown_it() -> Parser:
    return Parser()


@cache
def build_cache() -> Cache:
    refresh_bytecode()
    return Cache(ROOT)


@cache
def first_error(path: Path) -> PageError | None:
    """Run the page once. The results never come from the build's cache, but they go into it."""
    store, page = build_cache().store, read(path)
    try:
        with blame(path):
            results = run_page(page, path)
            store(page, path, results)
            ExecutedPage(page, results).markdown()
    except PageError as error:
        return error
    return None


@register_runner(default=True)
class PageRunner(DefaultRunner):
    """A page passes or fails as a whole, since its run stops at the first fault."""

    def runtest(self, test: FenceTestDefinition, args: Any, *, asyncio_runner: Any = None) -> None:
        if test.source_path.suffix == ".py":  # a docstring's example
            super().runtest(test, args)
        elif error := first_error(test.source_path):
            raise error

    def repr_failure(
        self,
        test: FenceTestDefinition,
        excinfo: pytest.ExceptionInfo[BaseException],
        style: Any = None,
    ) -> Any:
        if isinstance(excinfo.value, PageError):
            return str(excinfo.value)
        return super().repr_failure(test, excinfo, style)
