"""Placing a lab, caching it, its faults, and the geometry of its marks."""

import json
import re

import numpy as np
import pytest
from matplotlib.path import Path
from project import ROOT, python
from servers import mkdocs_serve

from _tooling.errors import PageError
from _tooling.lab import Axis, Flips, Panel, Player, Slider
from _tooling.lab.table import tabulate
from _tooling.lab.text import typeset
from _tooling.page import parse

LAB = """\
from _tooling.lab import Axis, Panel, Slider, View
TITLE, ALT, CONTROLS = "Ratios", "Empty axes.", {"n": Slider("n", [2, 4])}
def view(n):
    return View([Panel(Axis("x", 0, 1), Axis("y", 0, 1))], {"ratio": f"{1 / n}"})
"""
PAGE = python("print(1)") + '!!! lab "ratio"\n    Try *this*.\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('!!! lab "plaa"\n    Try it.', "there is no lab 'plaa'.*pla"),
        ("!!! lab\n    Try it.", "no name"),
        ('!!! lab "pla"\n\nTry it.', "what to try"),
        ('!!! lab "pla"\n    !!! warning\n        Try it.', "cannot hold a box"),
    ],
)
def test_a_badly_placed_lab_is_refused_with_its_line(text, cause):
    with pytest.raises(PageError, match=f"line 3: .*{cause}"):
        parse(f"# Title\n\n{text}")


def test_a_page_holds_a_lab_once():
    with pytest.raises(PageError, match=r"line 4: .*already"):
        parse('!!! lab "pla"\n    Try it.\n\n' * 2)


def test_an_edit_runs_only_what_it_touches_and_a_fault_names_its_line(project):
    project.write("_labs/ratio.py", LAB)
    project.write("index.md", PAGE)
    project.build()
    assert "<dd>0.5</dd>" in project.html()

    project.write("index.md", PAGE.replace("this", "that"))
    assert "Ran " not in project.build()
    assert "Try <em>that</em>." in project.html()

    project.write("_labs/ratio.py", LAB.replace("1 / n", "3 / n"))
    assert re.findall(r"Ran (\S+)", project.build()) == ["ratio.py"]
    assert "<dd>1.5</dd>" in project.html()

    project.write("_labs/ratio.py", LAB.replace("[2, 4]", "[2, 0]"))
    done = project.run("mkdocs", "build")
    assert done.returncode != 0
    assert "ratio.py:4: ZeroDivisionError" in done.stdout
    assert "{'n': 0}" in done.stdout


def test_serve_notices_that_a_lab_is_gone(project):
    project.write("_labs/ratio.py", LAB)
    project.write("index.md", PAGE)
    with mkdocs_serve(project.folder) as wait_for:
        wait_for("<dd>0.5</dd>")
        (project.folder / "docs/_labs/ratio.py").unlink()
        assert "<dd>0.5</dd>" not in wait_for("there is no lab")


def test_the_example_in_the_manual_works():
    manual, names = parse((ROOT / "docs/appendix/writing-labs.md").read_text("utf-8")), {}
    exec(manual.fences[0].code, names)
    assert len(json.loads(tabulate("shrink", names))["data"]["frames"]) == 5 * 5


def test_a_view_may_be_missing_only_past_the_start_of_a_player():
    for control in [Slider("n", [1, 2]), Player("n", [1, 2])]:
        lab = {"TITLE": "T", "ALT": "A", "CONTROLS": {"n": control}, "view": lambda n: None}
        with pytest.raises(TypeError, match="must return a View"):
            tabulate("lab", lab)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: tabulate("lab", {"TITLE": "T"}), "must define ALT"),
        (lambda: Slider("n", [1, 1]), "all different"),
        (lambda: Slider("n", [1, 2], start=3), "not one of its values"),
        (lambda: Axis("x", 0, 1, log=True), "log axis"),
        (lambda: square().line([0, 1], [0, 1], "red"), "unknown colour"),
        (lambda: square().examples([[0, 0]], [0]), r"-1 and \+1"),
    ],
)
def test_a_slip_in_a_lab_is_named(make, cause):
    with pytest.raises((ValueError, NameError), match=cause):
        make()


def square():
    return Panel(Axis("x", -1, 3), Axis("y", 10, 20))


def covers(mark, x, y):
    """Which points of `square` a filled mark covers, read from its SVG by the even-odd rule."""
    points = np.column_stack([(np.asarray(x) + 1) * 500, (20 - np.asarray(y)) * 200])
    loops = re.search(r' d="([^"]*)"', mark)[1].split("M")[1:]
    corners = [np.reshape(re.findall(r"-?\d+", loop), (-1, 2)).astype(float) for loop in loops]
    return sum((Path(c).contains_points(points) for c in corners), np.zeros(len(points))) % 2 == 1


X, Y = np.random.default_rng(0).uniform([-1, 10], [3, 20], (2000, 2)).T


@pytest.mark.parametrize(
    "w", [(-16, 1, 1), (1, -2, 0), (14, 0, -1), (99, 1, 1), (-99, 1, 1), (1, 0, 0), (0, 0, 0)]
)
def test_half_planes_shade_by_the_sign_of_the_score(w):
    panel, score = square(), w[0] + w[1] * X + w[2] * Y
    panel.half_planes(w)
    clear = (score == 0) | (np.abs(score) > 0.02)
    for mark, colour, sign in zip(panel.marks, ["--c0", "--c1"], [1, -1], strict=True):
        assert colour in mark
        assert np.array_equal(covers(mark, X, Y)[clear], (sign * score > 0)[clear])


def test_a_region_may_have_a_hole():
    panel, score = square(), np.hypot(X - 1, (Y - 15) / 2) - 1
    panel.regions(lambda Q: np.hypot(Q[:, 0] - 1, (Q[:, 1] - 15) / 2) - 1)
    clear = np.abs(score) > 0.02
    assert np.array_equal(covers(panel.marks[0], X, Y)[clear], (score > 0)[clear])


def test_bars_reach_from_their_bottom_to_their_top():
    panel = square()
    panel.bars([0, 2], [12, 18], 1, bottom=11)
    x, y = [0.4, 0.6, 0, 0, 2, 2], [11.5, 11.5, 12.1, 10.9, 17.9, 18.1]
    assert covers(panel.marks[0], x, y).tolist() == [True, False, False, False, True, False]


def test_a_log_axis_spaces_powers_of_ten_evenly():
    assert Axis("x", 1, 100, log=True).ticks == {0: "1", 0.5: "10", 1: "100"}


def test_the_browser_flips_label_n_by_flipping_bit_n():
    flips = Flips((1, -1, 1))
    assert flips.values[flips.start ^ 1 << 2] == (1, -1, -1)


def test_words_stay_text():
    assert typeset("<b> in-sample -1") == "&lt;b&gt; in-sample −1"
