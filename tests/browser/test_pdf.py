"""The printed book."""

import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from project import CHAPTERS
from pypdf import PdfReader

from _tooling.book import read
from _tooling.exercises import exercises
from _tooling.pdf import print_book

pytestmark = [pytest.mark.browser, pytest.mark.thorough]


@pytest.fixture(scope="module")
def pages(site):
    with ThreadPoolExecutor() as pool:  # one thread cannot run Playwright twice
        pdf = pool.submit(print_book, site).result()
    return [squeeze(page.extract_text()) for page in PdfReader(io.BytesIO(pdf)).pages]


def squeeze(text):
    return re.sub(r"\s", "", text).replace("ﬁ", "fi").replace("ﬂ", "fl")


def page_in_contents(pages, title):
    return int(re.search(re.escape(title) + r"(\d{1,3})", "".join(pages[1:6]))[1])


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_contents_give_the_page_on_which_a_chapter_starts(pages, path):
    title = squeeze(re.search("^# (.*)", read(path).prose, re.MULTILINE)[1])
    number = page_in_contents(pages, title)
    assert title in pages[number - 1][:100]
    assert str(number) in pages[number - 1]


def test_proofs_are_unfolded_and_solutions_are_at_the_back(pages):
    start = next(i for i, page in enumerate(pages) if re.match(r"\d*Solutions1\.", page))
    front, back = "".join(pages[:start]), "".join(pages[start:])
    assert "Sonomovelowerstheerror" in front
    assert "Theusualslipistowrite" in back
    assert "Theusualslipistowrite" not in front
    count = sum(len(list(exercises(read(path).prose))) for path in CHAPTERS)
    assert front.count("Hintandsolutiononpage") == count
