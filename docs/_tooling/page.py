"""The one parser. pytest and the build both read a page through `parse`."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from _tooling.errors import PageError, line_at
from _tooling.exercises import check_exercises, find_boxes
from _tooling.fences import Fence, find_fences, indentation
from _tooling.labs import placed_in
from _tooling.maths import to_mathml
from _tooling.prose import VALUE_IN_FORMULA, fill_values, formulas

FIGURE = re.compile(r"^(?P<indent>[ \t]*)!!! ?figure\b(?P<alt>.*)\n*(?P<caption>.*)", re.MULTILINE)
PLACEHOLDER = r"FENCEATLINE=\d+=END"
JUPYTEXT = re.compile(r"---\s+jupyter:")  # the header of a notebook that is kept as Markdown


class Step(NamedTuple):
    """Something to run: a block that starts a chain or continues it, or a value for the prose."""

    line: int
    kind: Literal["start", "continue", "value"]
    code: str


@dataclass(frozen=True)
class Page:
    prose: str  # the source, line for line, with a placeholder in place of each fence
    fences: list[Fence]
    steps: list[Step]
    figure_lines: list[int]
    labs: list[str]

    @property
    def blocks(self) -> list[Fence]:
        return [fence for fence in self.fences if fence.language == "python"]

    @property
    def is_notebook(self) -> bool:
        return bool(JUPYTEXT.match(self.prose))

    def chain(self, block: Fence) -> list[Fence]:
        """Return the blocks that must run for `block` to run, itself last."""
        above = [other for other in self.blocks if other.line <= block.line]
        start = max(i for i, other in enumerate(above) if "continuation" not in other.flags)
        return above[start:]

    def script(self, block: Fence) -> str:
        """Return code that runs `block` when pasted into an empty file."""
        return "\n\n".join(link.code for link in self.chain(block))

    def solution_blocks(self) -> list[Fence]:
        text = "".join(box.body for box in find_boxes(self.prose) if box.kind == "solution")
        return [block for block in self.blocks if placeholder(block) in text]

    def figures_under(self, block: Fence) -> list[int]:
        """Return the lines of the figures placed between `block` and the next block."""
        below = [other.line for other in self.blocks if other.line > block.line]
        return [n for n in self.figure_lines if block.line < n and not (below and below[0] < n)]


def placeholder(fence: Fence) -> str:
    """Return what stands for a fence. No value can spell it, since a value's = is escaped."""
    return f"FENCEATLINE={fence.line}=END"


def parse(source: str) -> Page:
    lines = source.removeprefix("\N{BYTE ORDER MARK}").split("\n")
    fences = list(find_fences(lines))
    for fence in fences:
        lines[fence.line - 1 : fence.end] = _stand_in(fence)
    prose = "\n".join(lines)
    if JUPYTEXT.match(prose):
        fences = _as_one_chain(fences)

    for line, tex in formulas(prose):
        to_mathml(VALUE_IN_FORMULA.sub("0", tex), line=line)
    page = Page(prose, fences, _steps(prose, fences), _figure_lines(prose), placed_in(prose))

    if page.steps and page.steps[0].kind != "start":
        raise PageError("no python block above starts a chain for this.", page.steps[0].line)
    if page.figure_lines and not (page.steps and page.steps[0].line < page.figure_lines[0]):
        raise PageError("no python block above draws this figure.", page.figure_lines[0])
    check_exercises(prose)
    _check_solutions_stand_apart(page)
    return page


def parse_lab(name: str, source: str) -> Page:
    """Return a lab's module as a page, to be run and cached like one. Its one value is the lab."""
    steps = [
        Step(0, "start", source),
        Step(0, "continue", "from _tooling.lab.table import tabulate"),
        Step(1, "value", f"tabulate({name!r}, globals())"),
    ]
    return Page("", [], steps, [], [])


def _as_one_chain(fences: list[Fence]) -> list[Fence]:
    """In a notebook each cell continues the one above it."""
    later = [fence for fence in fences if fence.language == "python"][1:]
    return [replace(f, flags=f.flags | {"continuation"}) if f in later else f for f in fences]


def _check_solutions_stand_apart(page: Page) -> None:
    """A reader must be able to run everything else without copying a solution."""
    solved = page.solution_blocks()
    for earlier, block in pairwise(page.blocks):
        if earlier in solved and block not in solved and "continuation" in block.flags:
            raise PageError("this block continues a solution. Start a new chain.", block.line)


def _stand_in(fence: Fence) -> list[str]:
    """Return as many lines as the fence has, holding its placeholder as a paragraph."""
    indent = indentation(fence.prefix)
    lines = [indent.rstrip()] * (fence.end - fence.line + 1)
    lines[1 if fence.prefix == indent else 0] = fence.prefix + placeholder(fence)
    return lines


def _steps(prose: str, fences: list[Fence]) -> list[Step]:
    steps = [
        Step(fence.line, "continue" if "continuation" in fence.flags else "start", fence.code)
        for fence in fences
        if fence.language == "python"
    ]

    def note(line: int, field: str) -> str:
        steps.append(Step(line, "value", field))
        return "0"

    fill_values(prose, note)
    return sorted(steps, key=lambda step: step.line)  # stable: values on one line keep their order


def _figure_lines(prose: str) -> list[int]:
    lines = []
    for figure in FIGURE.finditer(prose):
        lines.append(line_at(prose, figure.start()))
        if not re.fullmatch(r' +"\s*\S.*" *', figure["alt"]):
            raise PageError('this figure has no alt text. Write !!! figure "Alt text".', lines[-1])
        if not re.match(figure["indent"] + r"( {4}|\t)\s*\S", figure["caption"]):
            raise PageError("this figure has no caption. Indent one under it.", lines[-1])
    return lines
