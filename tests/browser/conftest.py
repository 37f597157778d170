from contextlib import ExitStack, contextmanager

import pytest
from playground import write_book
from project import PYODIDE_COPY, Project
from servers import hosting

from _tooling.pdf import chromium
from _tooling.pyodide import CDN


@pytest.fixture(scope="session")
def serve():
    """Serve a built site until the tests end, and give its address."""
    with ExitStack() as servers:
        yield lambda site: servers.enter_context(hosting(site))


@pytest.fixture(scope="session")
def address(serve, site):
    """The address of the book."""
    return serve(site)


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def visiting(browser):
    """`with visiting(address) as visit` is `visit` for any site, and for fixtures of any scope."""

    @contextmanager
    def visits(address):
        contexts, faults = [], []

        def refuse(route):
            faults.append(f"request to {route.request.url}")
            route.abort()

        def open_page(path, width=1280, **options):
            context = browser.new_context(viewport={"width": width, "height": 900}, **options)
            contexts.append(context)
            context.route(lambda url: not url.startswith((address, "blob:", "data:")), refuse)
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
            page.goto(address + path)
            return page

        yield open_page
        for context in contexts:
            context.close()
        assert faults == []

    return visits


@pytest.fixture
def visit(visiting, address):
    """Open a page of the book. The test fails on a console error or a request to another host."""
    with visiting(address) as open_page:
        yield open_page


@pytest.fixture(scope="session")
def pyodide_copy():
    """The folder that stands in for Pyodide's CDN, or None."""
    return PYODIDE_COPY if PYODIDE_COPY.exists() else None


@pytest.fixture(scope="session")
def allow_pyodide(pyodide_copy):
    """Let a page load Pyodide. Give a list that grows with the name of each file it asks for."""

    def allow(page):
        names = []

        def answer(route):
            names.append(route.request.url.removeprefix(CDN))
            if pyodide_copy:
                route.fulfill(path=pyodide_copy / names[-1])
            else:
                route.continue_()

        page.context.route(f"{CDN}*", answer)
        return names

    return allow


@pytest.fixture(scope="session")
def playground(serve, tmp_path_factory):
    """The address of the small book in `playground.py`."""
    project = Project(tmp_path_factory.mktemp("playground"))
    write_book(project)
    project.build()
    return serve(project.folder / "site")
