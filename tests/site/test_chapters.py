"""What every chapter must have."""

import re
from html import unescape

import pytest
from project import CHAPTERS

from _tooling.book import read
from _tooling.exercises import LEVEL, exercises

pytestmark = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def test_a_chapter_has_figures_and_graded_exercises(path):
    page = read(path)
    found = list(exercises(page.prose))
    assert len(page.figure_lines) >= 5
    assert len(found) >= 5
    levels = {LEVEL.match(exercise.body)[1] for exercise, _ in found}
    assert levels == {"Recall", "Practice", "Challenge"}
    assert {"answer", "choice"} <= {part.kind for _, parts in found for part in parts}


def test_a_starter_fails_its_cases_and_its_solution_checks_a_wrong_answer_too(path, site):
    html = (site / "chapters" / path.stem / "index.html").read_text(encoding="utf-8")
    parts = [unescape(part) for part in html.split('class="admonition exercise"')]
    coding = [part.split('<details class="solution"') for part in parts if "sl.check(" in part]
    assert coding
    for question, solution in coding:
        assert re.search(r"<samp>\w+ fails on this case", question)
        assert "assert sl.check(" in solution
        assert "assert not sl.check(" in solution
        assert re.search(r"passes all \d+ cases", solution)
