"""A claim that needs a lucky seed is false, so every page must pass under other seeds."""

from dataclasses import replace

import pytest
from project import PAGES

from _tooling.book import read
from _tooling.errors import blame
from _tooling.page import Step
from _tooling.runner import run

pytestmark = pytest.mark.thorough

# sl_core and the pages get all their randomness from default_rng.
RESEED = """
import numpy as np

def reseeded(seed=None, default_rng=np.random.default_rng):
    return default_rng([seed, {salt}] if isinstance(seed, int | np.integer) else seed)

np.random.default_rng = reseeded
"""


def run_reseeded(path, salt):
    page = read(path)
    with blame(path):
        return run(
            replace(page, steps=[Step(0, "start", RESEED.format(salt=salt)), *page.steps]), path
        )


@pytest.mark.parametrize("salt", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("path", [p for p in PAGES if read(p).steps], ids=lambda path: path.stem)
def test_a_page_passes_under_another_seed(path, salt):
    run_reseeded(path, salt)


def test_reseeding_changes_what_the_library_draws(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("```python\nimport sl_core as sl\nprint(sl.datasets.applicants(3, 0))\n```")
    texts = [run_reseeded(path, salt)[-1].text for salt in [1, 2, 1]]
    assert texts[0] == texts[2] != texts[1]
