"""Runs a page in a fresh process and an empty folder, so that no page sees another's state."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from _tooling.errors import PageError
from _tooling.page import Page
from _tooling.processes import Start, new_process


@dataclass(frozen=True)
class Result:
    """What a step printed, or its value, and each figure as SVG ("wide", "narrow", "slide")."""

    text: str
    figures: list[dict[str, str]]


def time_limit() -> float:
    """Return the seconds that one block may take."""
    return float(os.environ.get("BOOK_TIME_LIMIT", 60))


def run(page: Page, path: Path, start: Start = new_process) -> list[Result]:
    """Return one result to a step, or raise at the first step that fails."""
    if not page.steps:
        return []
    with TemporaryDirectory() as folder:
        job, report, log, empty = (Path(folder, name) for name in ["job", "report", "log", "cwd"])
        job.write_text(
            json.dumps({"path": str(path), "steps": page.steps, "time_limit": time_limit()})
        )
        report.touch()
        log.touch()
        empty.mkdir()
        status = start(Path(folder))
        records = [json.loads(line) for line in report.read_text().splitlines()]
        last_words = log.read_text(errors="replace")[-2000:]

    if records and "error" in records[-1]:
        raise PageError(
            records[-1]["error"], records[-1]["line"] or page.steps[len(records) - 1].line
        )
    if len(records) < len(page.steps):
        raise PageError(_cause_of_death(status, last_words), page.steps[len(records)].line)
    return [Result(**record) for record in records]


def _cause_of_death(status: int, last_words: str) -> str:
    if "most recent call first" in last_words or " in run_block" in last_words:
        cause = f"this block ran past the time limit of {time_limit():g} s (BOOK_TIME_LIMIT)."
    else:
        cause = f"this block made Python exit, with status {status}."
    return f"{cause}\n{last_words}".rstrip()
