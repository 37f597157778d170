"""Building, serving and reading the book, on a scratch copy. It needs a quiet machine."""

import gzip
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from labs import redraw_times
from measure import duration, heading, ratio, row
from playwright.sync_api import sync_playwright
from project import ROOT

PYTHON = [sys.executable, "-m"]


def copy_project(folder):
    for part in ["sl_core", "docs"]:
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ["mkdocs.yml", "pyproject.toml", *(path.name for path in ROOT.glob("*.md"))]:
        shutil.copy(ROOT / name, folder)


def build(folder, cores):
    """Return the seconds that `mkdocs build` takes on so many cores. Pinning them needs Linux."""
    pin = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    started = time.perf_counter()
    subprocess.run(
        [*PYTHON, "mkdocs", "build", "--quiet"],
        cwd=folder,
        preexec_fn=pin,
        check=True,
    )
    return time.perf_counter() - started


def edit_prose(chapter):
    """Add a sentence that no page has had before, and return it."""
    sentence = f"This is edit {time.time_ns()}."
    chapter.write_text(f"{chapter.read_text('utf-8')}\n{sentence}\n", "utf-8")
    return sentence


def wait_for(address, text=""):
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(OSError), urlopen(address, timeout=300) as response:
            if text in response.read().decode():
                return
        time.sleep(0.05)
    raise TimeoutError(f"{address} never showed {text!r}")


@contextmanager
def serving(folder, *command):
    """Run a server, whose command ends where the port goes, and give its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*PYTHON, *command[:-1], f"{command[-1]}{port}"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/")
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def save_to_page(folder, chapter):
    """Return the median seconds from saving a prose edit until `mkdocs serve` gives the page."""
    times = []
    with serving(folder, "mkdocs", "serve", "--dev-addr", "127.0.0.1:") as address:
        for _ in range(3):
            time.sleep(1)  # lets the server go back to watching
            sentence, started = edit_prose(chapter), time.perf_counter()
            wait_for(f"{address}chapters/{chapter.stem}/", sentence)
            times.append(time.perf_counter() - started)
    return median(times)


def first_view(browser, address):
    """Return the gzipped bytes that a new reader fetches before scrolling."""
    with browser.new_context() as context:
        page, responses = context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        page.goto(address, wait_until="networkidle")
        fetched = {r.url: r for r in responses if r.ok and r.url.startswith("http")}
        return sum(len(gzip.compress(response.body())) for response in fetched.values())


def report_builds(folder, chapter):
    heading("Building the book", "Job", "Time", "Faster by", "Target")
    alone = build(folder, cores=1)
    row("Cold build on one core", duration(alone), "", "")
    shutil.rmtree(folder / ".cache")
    cold = build(folder, cores=2)
    row("Cold build on two cores", duration(cold), ratio(alone / cold, 1.6), "1.6× one core; 90 s")
    edit_prose(chapter)
    again = build(folder, cores=2)
    row("Second build, after a prose edit", duration(again), ratio(cold / again, 5), "5× cold")
    served = save_to_page(folder, chapter)
    row("`mkdocs serve`, save to page", duration(served), ratio(cold / served, 10), "10× cold; 3 s")


def report_reading(site):
    chapters = {f"chapters/{p.parent.name}/": p for p in sorted(site.glob("chapters/*/index.html"))}
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        serving(site, "http.server", "--bind", "127.0.0.1", "") as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium)
        heading("First view (target 400 KB)", "Chapter", "Gzipped KB")
        for path in chapters:
            row(Path(path).name, f"{first_view(browser, address + path) / 1000:.0f}")
        heading("Lab redraws, with the wait for a frame", "Lab", "Median", "Slowest")
        page = browser.new_page()
        for path, html in chapters.items():
            for name in re.findall(r'data-lab="(\w+)"', html.read_text("utf-8")):
                page.goto(address + path)
                times = redraw_times(page, name)
                row(name, duration(median(times) / 1000), duration(max(times) / 1000))


def report():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy_project(folder)
        chapters = sorted(folder.glob("docs/chapters/*.md"))
        report_builds(folder, chapters[len(chapters) // 2])
        report_reading(folder / "site")
