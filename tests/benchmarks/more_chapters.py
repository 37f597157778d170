"""How a build's time and memory grow when the book has ten times the chapters."""

from pathlib import Path
from tempfile import TemporaryDirectory

from building import Build, build, edit_prose
from measure import duration, heading, megabytes, ratio, row
from project import Project, python

TITLE = "Ten times the chapters"
CHAPTERS = 10
ROLLS = "import numpy as np\n\nrolls = np.random.default_rng({seed}).integers(1, 7, size=100)"
PROSE = "A die has mean $\\E[X] = 7/2$, as in [chapter 0](0.md). We got {{ rolls.mean() }}.\n\n"
PLOT = "import matplotlib.pyplot as plt\n\nplt.plot(rolls)"
FIGURE = python(PLOT, "{.python continuation}") + '!!! figure "A jagged line."\n    The rolls.\n'


def chapter(number: int) -> str:
    """Return five sections, each with a block, a formula, a link and a value. One in ten draws."""
    sections = (f"## Part {i}\n\n{python(ROLLS.format(seed=[number, i]))}{PROSE}" for i in range(5))
    return f"# Chapter {number}\n\n{''.join(sections)}{FIGURE * (number % 10 == 0)}"


def cold_and_again(chapters: int) -> tuple[Build, Build]:
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        for number in range(chapters):
            project.write(f"chapters/{number}.md", chapter(number))
        project.write("appendix/running.md", "# On your own computer")  # each chapter links here
        cold = build(project.folder, cores=2)
        edit_prose(project.folder / "docs/chapters/0.md")
        return cold, build(project.folder, cores=2)


def report() -> None:
    heading(TITLE, "Job", "Chapters", "Time", "At 10×", "Growth", "Peak MB", "At 10×")
    names = ["Cold build on two cores", "Second build, after a prose edit"]
    builds = cold_and_again(CHAPTERS), cold_and_again(10 * CHAPTERS)
    for name, small, large in zip(names, *builds, strict=True):
        times = duration(small.seconds), duration(large.seconds)
        peaks = megabytes(small.peak), megabytes(large.peak)
        row(name, str(CHAPTERS), *times, ratio(large.seconds / small.seconds), *peaks)
