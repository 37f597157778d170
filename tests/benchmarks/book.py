"""Building, serving and reading the book, on a scratch copy. It needs a quiet machine.

`-k` chooses among the tables by their titles, as in `book -k "run button"`.
"""

import gzip
import re
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import more_chapters
import run_button
from building import build, edit_prose
from labs import redraw_times
from measure import duration, heading, ratio, row, wanted
from project import ROOT
from servers import finish_loading, hosting, mkdocs_serve

from _tooling.pdf import chromium

BUILDS = "Building the book"
FIRST_VIEW = "First view (target 400 KB)"
REDRAWS = "Lab redraws, with the wait for a frame"


def copy_project(folder):
    for part in ["sl_core", "docs"]:
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ["mkdocs.yml", "pyproject.toml", *(path.name for path in ROOT.glob("*.md"))]:
        shutil.copy(ROOT / name, folder)


def save_to_page(folder, chapter):
    """Return the median seconds from saving a prose edit until `mkdocs serve` gives the page."""
    times = []
    with mkdocs_serve(folder) as wait_for:
        wait_for("")
        for _ in range(3):
            time.sleep(1)  # lets the server go back to watching
            sentence, started = edit_prose(chapter), time.perf_counter()
            wait_for(sentence, f"chapters/{chapter.stem}/")
            times.append(time.perf_counter() - started)
    return median(times)


def first_view(browser, address):
    """Return the gzipped bytes that a new reader fetches before scrolling."""
    with browser.new_context() as context:
        page, responses = context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        page.goto(address)
        finish_loading(page)
        page.wait_for_timeout(2000)  # for what the scripts fetch once they have run
        fetched = {r.url: r for r in responses if r.ok and r.url.startswith("http")}
        return sum(len(gzip.compress(response.body())) for response in fetched.values())


def report_builds(folder, chapter):
    heading(BUILDS, "Job", "Time", "Faster by", "Target")
    alone = build(folder, cores=1).seconds
    row("Cold build on one core", duration(alone), "", "")
    shutil.rmtree(folder / ".cache")
    cold = build(folder, cores=2).seconds
    row("Cold build on two cores", duration(cold), ratio(alone / cold, 1.6), "1.6× one core; 90 s")
    edit_prose(chapter)
    again = build(folder, cores=2).seconds
    row("Second build, after a prose edit", duration(again), ratio(cold / again, 5), "5× cold")
    served = save_to_page(folder, chapter)
    row("`mkdocs serve`, save to page", duration(served), ratio(cold / served, 10), "10× cold; 3 s")


def report_first_views(site):
    heading(FIRST_VIEW, "Chapter", "Gzipped KB")
    with hosting(site) as address, chromium() as browser:
        for chapter in sorted(site.glob("chapters/*/")):
            size = first_view(browser, f"{address}chapters/{chapter.name}/")
            row(chapter.name, f"{size / 1000:.0f}")


def report_redraws(site):
    heading(REDRAWS, "Lab", "Median", "Slowest")
    with hosting(site) as address, chromium() as browser:
        page = browser.new_page()
        for chapter in sorted(site.glob("chapters/*/")):
            html = (chapter / "index.html").read_text("utf-8")
            for name in re.findall(r'data-lab="(\w+)"', html):
                page.goto(f"{address}chapters/{chapter.name}/")
                times = redraw_times(page, name)
                row(name, duration(median(times) / 1000), duration(max(times) / 1000))


def report():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy_project(folder)
        chapters = sorted(folder.glob("docs/chapters/*.md"))
        if wanted(BUILDS):
            report_builds(folder, chapters[len(chapters) // 2])
        elif wanted(FIRST_VIEW) or wanted(REDRAWS):
            build(folder, cores=2)
        if wanted(FIRST_VIEW):
            report_first_views(folder / "site")
        if wanted(REDRAWS):
            report_redraws(folder / "site")
    for table in run_button, more_chapters:
        if wanted(table.TITLE):
            table.report()
