"""What Run downloads, from where, and what it says when it cannot."""

import pytest
from playground import PATIENCE, Block, block, write_book
from playwright.sync_api import expect

from _tooling.pyodide import CDN

pytestmark = pytest.mark.browser

LAZY_SCIPY = """\
import sl_core as sl
print("once")
try:
    sl.max_margin([[0], [2]], [-1, 1])
    print("solved")
except Exception:
    print("swallowed")"""

# Which modules must still be compiled? `edition` has a new source on each page.
COMPILED = """\
import sys
seen = []
sys.addaudithook(lambda event, about: event == "compile" and seen.append(about[1]))
open("/book/edition.py", "w").write("NUMBER = {}")
import edition, sched, numpy
print(edition.NUMBER, [name for name in ("sched", "numpy", "edition") if name in str(seen)])"""


def test_edit_starts_python_and_makes_the_imports_of_the_chain(visiting, playground, allow_pyodide):
    with visiting(playground) as visit:
        page, held = visit(""), []
        allow_pyodide(page)
        page.context.route(f"{CDN}matplotlib*", lambda route: held.append(route))
        second, scratch = block(page, "second"), block(page, "scratch")
        with page.context.expect_event("request", lambda r: "matplot" in r.url, timeout=PATIENCE):
            second.button("Edit").click()
        imported = "from sys import modules\nprint('matplotlib.pyplot' in modules)"
        scratch.run(imported)  # which does not wait for that download
        expect(scratch.output).to_have_text("False")
        held.pop().fallback()
        assert any(scratch.run() and scratch.output.inner_text() == "True\n" for _ in range(500))
        expect(second.status).to_be_empty()
        expect(second.output).to_have_text("[0, 2, 4]")


def test_the_next_page_compiles_only_what_has_changed(visiting, playground, allow_pyodide):
    with visiting(playground) as visit:
        page = visit("")
        allow_pyodide(page)
        (older := page.context.new_page()).goto(playground)
        block(older, "first").run()
        for number, compiled in [(1, ["sched", "numpy", "edition"]), (2, ["edition"])]:
            scratch = block(page, "scratch")
            scratch.run(COMPILED.format(number))
            expect(scratch.output).to_have_text(f"{number} {compiled}")
            scratch.run("pass")  # which waits until the bytecode is stored
            block(older, "first").run("import colorsys")  # which stores its own, and erases none
            page.reload()


def test_a_run_needs_no_storage(visiting, playground, allow_pyodide):
    def refuse_storage(route):
        refusal = "indexedDB.open = () => { throw new DOMException('No.', 'SecurityError') };\n"
        route.fulfill(response=(answer := route.fetch()), body=refusal + answer.text())

    with visiting(playground) as visit:
        page = visit("")
        allow_pyodide(page)
        page.route("**/run/worker.js", refuse_storage)
        assert [block(page, "first").run() for _ in range(2)] == ["Done.", "Done."]


def test_each_package_loads_when_it_is_first_needed(visiting, playground, allow_pyodide):
    def wheels():
        return {name.partition("-")[0] for name in asked if name.endswith(".whl")}

    with visiting(playground) as visit:
        page = visit("reference/")
        asked = allow_pyodide(page)
        example = Block(page.locator(".block"))
        example.button("Run").click()
        expect(example.status).to_have_text("Starting Python…")
        assert example.verdict() == "Done. No assert failed."
        assert wheels() == {"numpy"}

        assert example.run(LAZY_SCIPY) == "Done."
        assert example.output.text_content() == "once\nsolved\n"
        assert wheels() == {"numpy", "scipy"}


def test_a_failed_download_or_a_crash_is_explained(browser, playground, allow_pyodide):
    with browser.new_context() as context:
        page = context.new_page()
        allow_pyodide(page)
        page.goto(playground)
        scratch = block(page, "scratch")
        for name, what in [
            ("*", "Python"),
            ("*.wasm", "Python"),
            ("pyodide.asm.mjs", "Python"),
            ("*.json", "Python"),
            ("*.whl", "numpy"),
        ]:
            context.route(CDN + name, refuse := lambda route: route.abort())
            verdict = scratch.run("import numpy")
            assert verdict.startswith(f"Could not load {what} from cdn.jsdelivr.net."), name
            expect(scratch.output).to_have_text("built")
            context.unroute(CDN + name, refuse)
        assert scratch.run("import os\nos.abort()").startswith("Python crashed")
        assert scratch.run("import numpy") == "Done."


def test_a_bundled_copy_needs_no_other_host(project, serve, visiting, pyodide_copy):
    if not pyodide_copy:
        pytest.skip("there is no copy of Pyodide to bundle")
    write_book(project)
    done = project.run("mkdocs", "build", "--strict", BOOK_PYODIDE=str(pyodide_copy))
    assert done.returncode == 0, done.stdout
    with visiting(serve(project.folder / "site")) as visit:
        scratch = block(visit(""), "scratch")
        assert scratch.run("import numpy") == "Done."
        scratch.run("import sympy")
        expect(scratch.errors).to_contain_text("No module named 'sympy'")
