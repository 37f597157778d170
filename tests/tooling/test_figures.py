"""The book's way to save a figure gives what matplotlib's own tight box does."""

import json

import pytest
from project import python

from _tooling.page import parse
from _tooling.runner import run

DRAWINGS = [
    "plt.figure()",
    "plt.matshow([[1, 2], [3, 4]])",
    "plt.figure().add_axes((0.1, 0.1, 0.5, 0.5))",
    "plt.imshow([[1, 2], [3, 4]]), plt.colorbar(label='$x^2$')",
    "plt.plot([1, 2], label='outside'), plt.legend(loc='upper left', bbox_to_anchor=(1, 1))",
    "plt.plot([1, 2]), plt.annotate('far', (1, 2), (2, 3), arrowprops={})",
    "plt.figure().add_subplot(projection='3d', zlabel='z').scatter([1, 2], [1, 2], [1, 900])",
]
BY_MATPLOTLIB = """\
import io, re, warnings
with warnings.catch_warnings(action="ignore"):
    plt.savefig(svg := io.StringIO(), format="svg", bbox_inches="tight", pad_inches=0.04)
plt.close()
print([float(side) for side in re.search('viewBox="(.*?)"', svg.getvalue())[1].split()])"""


def test_each_figure_has_the_size_that_matplotlib_gives_it():
    start = "import matplotlib.pyplot as plt\n"
    page = "".join(python(f"{start}{code}\n{BY_MATPLOTLIB}\n{code}") for code in DRAWINGS)
    for code, result in zip(DRAWINGS, run(parse(page), "page.md"), strict=True):
        box = result.figures[0]["wide"].split('viewBox="')[1].split('"')[0]
        assert [*map(float, box.split())] == pytest.approx(json.loads(result.text), abs=0.01), code
