"""How long a reader waits after pressing Run. With a copy of Pyodide, no download is counted."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import duration, heading, row
from playwright.sync_api import Browser
from project import PYODIDE_COPY, Project, python
from servers import finish_loading, hosting

from _tooling.pdf import chromium

TITLE = "The Run button, from click to output"
TYPING = 10  # seconds
COLUMNS = "First run", "Second run", "On the next page", f"There, {TYPING} s after Edit"
FIT = """\
import sl_core as sl

X, y = [[0], [1], [2]], [1, 3, 5]
model = sl.LinearRegression().fit(X, y)
print(model.coef_)"""
PLOT = "\n\nimport matplotlib.pyplot as plt\n\nplt.plot(X, model.predict(X))\nplt.show()"
PAGES = {
    "A block that needs only NumPy": python(FIT),
    "A block that draws": python(FIT + PLOT) + '!!! figure "A rising line."\n    The fit.',
}

# A time runs from the click until the frame that shows the verdict has been painted.
MEASURE = """async (bar) => {
  const started = performance.now();
  bar.querySelector("button").click();
  while (bar.matches(".run-busy")) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return [(performance.now() - started) / 1000, bar.querySelector(".run-status").textContent];
}"""


def waits(browser: Browser, address: str) -> list[float]:
    """Return the seconds that a new reader waits for the runs in `COLUMNS`."""
    runs = []
    with browser.new_context() as context:
        page = context.new_page()
        for count, edits in (2, False), (1, False), (1, True):
            page.goto(address)
            finish_loading(page)
            if edits:
                page.get_by_role("button", name="Edit").click()
                page.wait_for_timeout(1000 * TYPING)
            for _ in range(count):
                runs.append(page.locator(".run-bar").evaluate(MEASURE))
                page.wait_for_timeout(1000)  # to look at the result
    assert {verdict for _, verdict in runs} == {"Done."}, runs
    return [seconds for seconds, _ in runs]


def report() -> None:
    copy = str(PYODIDE_COPY) if PYODIDE_COPY.exists() else ""
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        for number, text in enumerate(PAGES.values()):
            project.write(f"page-{number}.md", text)
        project.build(BOOK_PYODIDE=copy)
        source = "this machine" if copy else "its CDN"
        heading(TITLE, f"Job, with Pyodide from {source}", *COLUMNS)
        with hosting(project.folder / "site") as address, chromium() as browser:
            for number, name in enumerate(PAGES):
                visits = [waits(browser, f"{address}page-{number}/") for _ in range(3)]
                row(name, *(duration(median(times)) for times in zip(*visits, strict=True)))
