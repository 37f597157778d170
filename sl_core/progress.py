"""Showing how far a long experiment has got."""

import sys
import time
from typing import Any, Self

PATIENCE = 2.0  # seconds before a progress bar appears


class Progress:
    """A progress bar that appears only in a long run, on a terminal or in a notebook."""

    def __init__(self, total: int) -> None:
        self.total, self.done, self.start = total, 0, time.monotonic()
        self.watched = "ipykernel" in sys.modules or getattr(sys.stderr, "isatty", bool)()
        self.bar: Any = None

    def advance(self, fits: int) -> None:
        """Count some more fits as done."""
        self.done += fits
        if self.bar is not None:
            self.bar.update(fits)
        elif self.watched and time.monotonic() - self.start >= PATIENCE:
            from tqdm import tqdm

            self.bar = tqdm(total=self.total, initial=self.done, unit="fit", leave=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.bar is not None:
            self.bar.close()
