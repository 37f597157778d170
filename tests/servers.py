"""Local servers, for the tests and the benchmarks."""

import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

PATIENCE = 120  # seconds after which a rebuild is taken to have hung


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def hosting(site: Path) -> Iterator[str]:
    """Serve a built site under a sub-path, as a project's pages often are. Give its address."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


def finish_loading(page) -> None:
    """Wait for the search index, and for a pause. In the headless shell, "networkidle" can hang."""
    loaded = "performance.getEntriesByType('resource')"
    page.wait_for_function(f"{loaded}.some(entry => entry.name.endsWith('search_index.json'))")
    count = None
    while count != (count := page.evaluate(f"document.fonts.ready.then(() => {loaded}.length)")):
        page.wait_for_timeout(500)


@contextmanager
def mkdocs_serve(folder: Path) -> Iterator[Callable[..., str]]:
    """Run `mkdocs serve`, and give a function that returns a page once it holds some text."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(text: str, page: str = "") -> str:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            assert server.poll() is None, "mkdocs serve has ended"
            with suppress(OSError), urlopen(f"http://{address}/{page}", timeout=PATIENCE) as answer:
                if text in (html := answer.read().decode()):
                    return html
            time.sleep(0.05)
        raise TimeoutError(f"/{page} never showed {text!r}")

    command = [sys.executable, "-m", "mkdocs", "serve", "--quiet", "--dev-addr", address]
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            yield wait_for
        finally:
            server.terminate()
