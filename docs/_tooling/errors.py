"""The one error that a fault in a page raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class PageError(Exception):
    """A fault that the author must mend. It prints as `file:line: cause`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.path: Path | None = None

    def __str__(self) -> str:
        if self.path is None:
            return f"line {self.line}: {self.cause}" if self.line else self.cause
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.cause}"


@contextmanager
def blame(path: Path) -> Iterator[None]:
    """Name `path` in any PageError raised inside."""
    try:
        yield
    except PageError as error:
        error.path = path
        raise


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_of(text: str, *needles: str) -> int | None:
    """Return the line of the first of `needles` that occurs in `text`."""
    return next((line_at(text, text.index(n)) for n in needles if n and n in text), None)
