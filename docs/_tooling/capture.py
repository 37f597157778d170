"""Collects what a block prints and draws, in the same way for the build and for the browser."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

MAX_OUTPUT = 20_000  # characters from one block


class Output(io.StringIO):
    """Ends a block that prints too much. `echo` is given the text as it is printed."""

    def __init__(self, echo: Callable[[str], None] = lambda text: None) -> None:
        super().__init__()
        self.echo = echo

    def write(self, text: str) -> int:
        if kept := text[: MAX_OUTPUT - self.tell()]:
            super().write(kept)
            self.echo(kept)
        if kept != text:
            raise OverflowError(
                f"output was cut: a block may print at most {MAX_OUTPUT:,} characters"
            )
        return len(text)


@contextmanager
def printing_to(output: Output) -> Iterator[None]:
    """Send both streams to `output`, and warnings too, without the file that they come from."""
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        warnings.showwarning = lambda text, kind, *_: print(f"{kind.__name__}: {text}")
        yield


def drawn_figures() -> list[dict[str, str]]:
    """Return the figures drawn since the last call, and load matplotlib only if a block has."""
    if "matplotlib.pyplot" not in sys.modules:
        return []
    from _tooling.figures import take_figures

    return take_figures()
