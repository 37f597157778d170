"""Executes all the pages and labs: from the cache where it can, and otherwise side by side."""

import json
import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from _tooling.cache import Cache, refresh_bytecode
from _tooling.errors import PageError, blame
from _tooling.labs import modules
from _tooling.memo import Memo
from _tooling.page import Page, Step, parse, parse_lab
from _tooling.processes import Start, new_process, starter
from _tooling.render import ExecutedPage
from _tooling.runner import Result, run

parsed = Memo(lambda source, labs: parse(source))  # which checks that its labs exist


def read(path: Path) -> Page:
    with blame(path):
        try:
            source = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise PageError("this file is not UTF-8. Save it as UTF-8.") from None
        if path.suffix == ".py":
            return parse_lab(path.stem, source)
        return parsed(path, source, list(modules()))


def run_page(page: Page, path: Path, start: Start = new_process) -> list[Result]:
    """Run a page's steps. A notebook's go to a kernel, and share one time limit."""
    if not (page.is_notebook and page.steps):
        return run(page, path, start)
    cells = [(step.line, step.code) for step in page.steps]
    steps = [
        Step(0, "start", "import json\nfrom _tooling.kernel import run_notebook"),
        Step(0, "continue", f"report = json.dumps(run_notebook({str(path)!r}, {cells!r}))"),
        Step(1, "value", "report"),
    ]
    report = json.loads(run(replace(page, steps=steps), path, start)[-1].text)
    if "error" in report:
        raise PageError(report["error"], report["line"])
    return [Result(**result) for result in report["results"]]


def execute(
    paths: Iterable[Path], cache: Cache, report: Callable[[str], None]
) -> dict[Path, ExecutedPage | PageError]:
    """Return each page with its results, or the error that stopped it."""
    outcomes: dict[Path, ExecutedPage | PageError] = {}
    stale: dict[Path, Page] = {}
    for path in paths:
        try:
            page = read(path)
            results = cache.load(page, path) if page.steps else []
            if results is None:
                stale[path] = page
            else:
                with blame(path):
                    outcomes[path] = ExecutedPage(page, results)
        except PageError as error:
            outcomes[path] = error

    finished = count(1)

    def run_stale(start: Start, path: Path) -> ExecutedPage | PageError:
        started = time.monotonic()
        try:
            with blame(path):
                results = run_page(stale[path], path, start)
                cache.store(stale[path], path, results)
                return ExecutedPage(stale[path], results)
        except PageError as error:
            return error
        finally:
            seconds = time.monotonic() - started
            report(f"Ran {path.name} in {seconds:.1f} s ({next(finished)} of {len(stale)})")

    if stale:
        report(f"Running the code of {len(stale)} file(s)")
        refresh_bytecode()
        cores = os.cpu_count() or 1
        sources = ["\n".join(step.code for step in page.steps) for page in stale.values()]
        with starter(sources, cores) as start, ThreadPoolExecutor(cores) as pool:
            outcomes.update(zip(stale, pool.map(partial(run_stale, start), stale), strict=True))
    return outcomes
