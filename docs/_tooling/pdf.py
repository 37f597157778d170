"""Prints the book to one PDF with Chromium: `uv run docs/_tooling/pdf.py [book.pdf]`."""

import io
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright
from pypdf import PdfReader

TOOLING = Path(__file__).resolve().parent
# The shell has the same engine, and saves a second on each page by having no window.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
APPENDICES = ["notation", "glossary", "refreshers", "data"]
PRINTED = ["", "chapters/*/", "notebooks/*/", *(f"appendix/{name}/" for name in APPENDICES)]


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start the Chromium that is on the PATH. The browser tests and benchmarks use it too."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not program:
        sys.exit("This needs Chromium. Install it, so that chromium is on your PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def print_book(site: Path) -> bytes:
    """Return the PDF of a built site."""
    pages = {
        path.relative_to(site).as_posix().removesuffix("index.html"): _article(path)
        for folder in PRINTED
        for path in site.glob(f"{folder}index.html")
    }
    with chromium() as browser:
        tab = browser.new_page(color_scheme="light")
        tab.route("**/*.js", lambda route: route.abort())  # labs keep their static pictures
        tab.goto((site / "index.html").as_uri())
        tab.add_script_tag(path=TOOLING / "pdf.js")
        tab.evaluate("pages => bind(pages)", pages)

        def printed() -> bytes:
            return tab.pdf(
                prefer_css_page_size=True, print_background=True, outline=True, tagged=True
            )

        # A browser cannot say on which page a heading falls, but a first print can.
        draft = PdfReader(io.BytesIO(printed()))
        indices = {
            name.removeprefix("/"): draft.get_destination_page_number(destination)
            for name, destination in draft.named_destinations.items()
        }
        tab.evaluate("indices => fillPageNumbers(indices)", indices)
        return printed()


def _article(path: Path) -> str:
    html = path.read_text(encoding="utf-8")
    return html[html.index("<article") : html.rindex("</article>")]


if __name__ == "__main__":
    target = Path(sys.argv[1] if sys.argv[1:] else "book.pdf")
    with TemporaryDirectory() as folder:
        build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
        if status := subprocess.call(build, cwd=TOOLING.parents[1]):
            sys.exit(status)
        target.write_bytes(print_book(Path(folder)))
    print(f"Wrote {target}")
