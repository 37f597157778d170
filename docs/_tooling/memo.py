"""Lets `mkdocs serve` skip the work on pages that have not changed."""

from collections.abc import Callable, Hashable
from typing import Any


class Memo[T]:
    """Keeps one answer to a page, of a function that depends on nothing but its arguments."""

    def __init__(self, function: Callable[..., T]) -> None:
        self.function = function
        self.last: dict[Hashable, tuple[tuple[Any, ...], T]] = {}

    def __call__(self, page: Hashable, *arguments: Any) -> T:
        """Return `function(*arguments)`, and call it only if they are new for this page."""
        if page not in self.last or self.last[page][0] != arguments:
            self.last[page] = arguments, self.function(*arguments)
        return self.last[page][1]
