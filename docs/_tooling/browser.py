"""Runs a reader's blocks inside Pyodide. `docs/assets/run/worker.js` calls it."""

import ast
import linecache
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any

from _tooling.capture import MAX_OUTPUT, Output, drawn_figures, printing_to

MAX_DRAWING = 1_500_000  # characters of a block's SVG in one layout; more would freeze the page
MAX_FRAMES = 6

type Send = Callable[[str, str], None]  # takes "text" or "assert", and what to show


class LazyImports:
    """The last import finder. It notes what `sl_core` imports on first use and cannot find.

    An import cannot wait for a download, so the caller fetches these and runs the chain again.
    What other packages look for is left alone, since they can do without it.
    """

    def __init__(self) -> None:
        self.missing: list[str] = []

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
        importer = next(c for c in callers if c != __name__ and "importlib" not in c)
        if importer.partition(".")[0] == "sl_core":
            self.missing.append(name)


class Chain:
    """The names that a chain's blocks share. A new chain starts with nothing left from the last.

    With `imports_only`, the blocks' other statements are skipped.
    """

    def __init__(self, imports_only: bool) -> None:
        self.wanted = ast.Import | ast.ImportFrom if imports_only else ast.stmt
        self.names: dict[str, Any] = {"__name__": "__main__", "input": _no_input}
        self.blocks = 0
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
            drawn_figures()  # what a block had shown before it failed
            pyplot.matplotlib.rc_file_defaults()

    def run(self, code: str, layouts: str, send: Send) -> dict[str, Any]:
        """Run the next block. Return its figures, its error, and the modules that it missed."""
        os.environ["BOOK_LAYOUTS"] = layouts  # for `figures.py`, which is not imported until needed
        self.blocks += 1
        self.file = f"<block {self.blocks}>"
        linecache.cache[self.file] = (len(code), None, code.splitlines(keepends=True), self.file)
        imports, figures, error = LazyImports(), [], ""
        sys.meta_path.append(imports)
        with printing_to(Output(echo=lambda text: send("text", text))):
            try:
                self._execute(code, send)
                figures = _showable(drawn_figures())
            except BaseException as exception:
                error = self._describe(exception)
        sys.meta_path.remove(imports)
        return {"figures": figures, "error": error, "missing": imports.missing}

    def _execute(self, code: str, send: Send) -> None:
        """Go on past a failed assert: a reader who changes a number still wants the figure."""
        body = ast.parse(code, self.file).body
        statements = [each for each in body if isinstance(each, self.wanted)]
        compiled = [compile(ast.Module([each], []), self.file, "exec") for each in statements]
        for statement, program in zip(statements, compiled, strict=True):
            try:
                exec(program, self.names)
            except Exception as error:
                if not _is_failed_claim(statement, error):
                    raise
                send("assert", self._describe(error))

    def _describe(self, error: BaseException) -> str:
        """Return a traceback of the reader's own lines."""
        frames = traceback.extract_tb(error.__traceback__)
        places = [(f.filename, f.lineno) for f in frames if f.filename.startswith("<block ")]
        if isinstance(error, SyntaxError) and error.filename == self.file:
            places = [(self.file, error.lineno)]
            summary = f"{type(error).__name__}: {error.msg}"
        else:
            report = traceback.TracebackException.from_exception(error)
            summary = "".join(report.format_exception_only()).rstrip()
        lines = [
            f"Line {line}{'' if file == self.file else ' of an earlier block'}: "
            + linecache.getline(file, line or 0).strip()
            for file, line in dict.fromkeys(places)
        ]
        return "\n".join([*lines[-MAX_FRAMES:], summary[:MAX_OUTPUT]])


def _is_failed_claim(statement: ast.stmt, error: Exception) -> bool:
    """An assert inside a function is no claim of the block's: what follows lacks its result."""
    if isinstance(statement, ast.Assert):  # such as wrong[5], in a list that is now shorter
        return not isinstance(error, ImportError)
    innermost = traceback.extract_tb(error.__traceback__)[-1]
    return isinstance(error, AssertionError) and innermost.name == "<module>"


def _showable(figures: list[dict[str, str]]) -> list[dict[str, str]]:
    if sum(max(map(len, figure.values())) for figure in figures) > MAX_DRAWING:
        raise OverflowError("too much to show. Draw fewer points, or pass rasterized=True.")
    return figures


def _no_input(prompt: object = "") -> str:
    raise OSError("input() does not work in the browser. Write the value in the code.")
