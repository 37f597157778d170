"""Finds a page's exercises, and checks that each is whole and has one right answer."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

from _tooling.errors import PageError

HEADER = re.compile(r'(?P<indent> *)(?:!!!|\?\?\?\+?) ?(?P<kind>[\w-]+)(?: +"(?P<title>.*)")? *')
LEVEL = re.compile(r"\s*\*(Recall|Practice|Challenge)\.\*")


@dataclass(frozen=True)
class Box:
    """An admonition: its header is on `line`, and its last line is `end`."""

    kind: str
    title: str
    line: int
    end: int
    body: str

    def holds(self, line: int) -> bool:
        return self.line <= line <= self.end


def find_boxes(prose: str) -> list[Box]:
    lines = prose.expandtabs(4).split("\n")
    boxes = []
    for start, line in enumerate(lines, start=1):
        if header := HEADER.fullmatch(line):
            inside, end = header["indent"] + "    ", start
            while end < len(lines) and (lines[end].startswith(inside) or not lines[end].strip()):
                end += 1
            body = "\n".join(row[len(inside) :] for row in lines[start:end]).strip("\n")
            boxes.append(Box(header["kind"], header["title"] or "", start, end, body))
    return boxes


def exercises(prose: str) -> Iterator[tuple[Box, list[Box]]]:
    """Yield each exercise with the boxes inside it."""
    boxes = find_boxes(prose)
    for box in boxes:
        if box.kind == "exercise":
            yield box, [part for part in boxes if box.holds(part.line) and part is not box]
        elif box.kind in ("answer", "choice") and not any(
            other.kind == "exercise" and other.holds(box.line) for other in boxes
        ):
            raise PageError(f"this {box.kind} is in no exercise. Indent it under one.", box.line)


def check_exercises(prose: str) -> None:
    """Check the exercises as they are written."""
    for exercise, parts in exercises(prose):
        if not (exercise.title and LEVEL.match(exercise.body)):
            cause = "give this exercise a title, and open with *Recall.*, *Practice.* or "
            raise PageError(cause + "*Challenge.*", exercise.line)
        for kind in {"hint", "solution"} - {part.kind for part in parts}:
            raise PageError(f"this exercise has no ??? {kind}.", exercise.line)
        for part in parts:
            if part.kind in ("answer", "choice") and "{{" not in part.title:
                raise PageError(f'compute this, as in !!! {part.kind} "{{{{ x }}}}".', part.line)
            if part.kind == "choice" and not re.search(r"\n\s*\n", part.body):
                raise PageError("under the option, add a paragraph that explains it.", part.line)


def check_answers(prose: str) -> None:
    """Check the exercises once their values are filled in."""
    for exercise, parts in exercises(prose):
        verdicts = [part.title for part in parts if part.kind == "choice"]
        if verdicts and sorted(verdicts) != ["False"] * (len(verdicts) - 1) + ["True"]:
            cause = f"one choice must be True and the rest False, but they are {verdicts}."
            raise PageError(unescape(cause), exercise.line)
        for part in parts:
            if part.kind == "answer":
                read_answer(part.title, part.line)


def read_answer(title: str, line: int | None = None) -> tuple[float, float]:
    """Return the value and the tolerance of an answer such as "0.1667 ± 0.005"."""
    text = unescape(title).replace("−", "-")
    try:
        value, _, margin = text.partition("±")
        number, tolerance = float(value), float(margin or 0)
    except ValueError:
        raise PageError(f"the answer {text!r} is not a number.", line) from None
    if not ((tolerance > 0 and math.isfinite(number)) or abs(number - round(number, 5)) < 1e-10):
        raise PageError(f"nobody will type {number} exactly. Add a tolerance: ± 0.005.", line)
    return (number, tolerance) if tolerance else (round(number, 5), 0)
