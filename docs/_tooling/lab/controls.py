"""The controls. Each has a list of values, of which the browser knows only the index."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from _tooling.lab.text import typeset


class Control(ABC):
    """`start` is the value that the lab opens with, by default the first."""

    def __init__(self, label: str, values: Iterable[Any], start: Any = None) -> None:
        self.label, self.values = label, list(values)
        self.words = [self.word(value) for value in self.values]
        if len(self.words) < 2 or len(set(self.words)) < len(self.words):
            raise ValueError(f"{label!r} needs two or more values, all different.")
        if start is not None and self.word(start) not in self.words:
            raise ValueError(f"{label!r} starts at {start!r}, which is not one of its values.")
        self.start = 0 if start is None else self.words.index(self.word(start))

    def word(self, value: Any) -> str:
        """Return a value as the reader and the URL see it."""
        return value if isinstance(value, str) else f"{round(value, 12) + 0:g}"

    @abstractmethod
    def html(self, name: str) -> str:
        """Return the control at its start. `name` is unique on the page."""

    def _output(self) -> str:
        width = f"width:{max(map(len, self.words))}ch"  # or a slider would shift under the finger
        return f'<span class="value" style="{width}">{typeset(self.words[self.start])}</span>'


class Slider(Control):
    """Numbers in order. They need not be evenly spaced."""

    def html(self, name: str) -> str:
        return (
            f'<label for="{name}">{typeset(self.label)}</label><input id="{name}" type="range" '
            f'max="{len(self.values) - 1}" value="{self.start}">{self._output()}'
        )


class Player(Slider):
    """A slider that steps, plays and rewinds. A run may end early: there, `view` returns None."""

    def html(self, name: str) -> str:
        buttons = "".join(
            f'<button data-action="{action.lower()}">{action}</button>'
            for action in ["Rewind", "Back", "Play", "Step"]
        )
        return f'{super().html(name)}<span class="buttons">{buttons}</span>'


class Choice(Control):
    """A few alternatives, all in view."""

    def html(self, name: str) -> str:
        options = "".join(
            f'<label><input type="radio" name="{name}" value="{i}"{" checked" * (i == self.start)}>'
            f"{typeset(word)}</label>"
            for i, word in enumerate(self.words)
        )
        return (
            f'<span id="{name}">{typeset(self.label)}</span>'
            f'<span role="radiogroup" aria-labelledby="{name}">{options}</span>'
        )


class Sample(Control):
    """A button that goes round the seeds 1 to `count`."""

    def __init__(self, count: int, label: str = "Draw another sample") -> None:
        super().__init__(label, range(1, count + 1))

    def html(self, name: str) -> str:
        return (
            f'<button data-action="draw">{typeset(self.label)}</button>'
            f"<span>{self._output()} of {len(self.values)}</span>"
        )


class Flips(Control):
    """A tuple of labels of ±1, which the reader flips on the points of `Panel.flippable`."""

    def __init__(self, start: tuple[int, ...]) -> None:
        bits = range(len(start))  # bit n of the index is label n
        values = [tuple(1 if i >> n & 1 else -1 for n in bits) for i in range(2 ** len(start))]
        super().__init__("Press a point to flip its label.", values, start)

    def word(self, value: Any) -> str:
        return "".join("o" if sign > 0 else "x" for sign in value)

    def html(self, name: str) -> str:
        return f"<span>{self.label}</span>"
