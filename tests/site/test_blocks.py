"""The book's blocks, as a reader gets them."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from project import PAGES, ROOT, sampled

from _tooling.book import read

COPY = re.compile(r'class="language-python highlight" data-copy="([^"]*)"')


def copies_on(path, site):
    built = site / path.relative_to(ROOT / "docs").with_suffix("")
    html = built.with_suffix(".html") if path.stem == "index" else built / "index.html"
    return [unescape(code) for code in COPY.findall(html.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_each_block_has_a_copy_button_that_ends_with_its_code(path, site):
    copies, blocks = copies_on(path, site), read(path).blocks
    assert len(copies) == len(blocks)
    assert all(copy.endswith(block.code) for copy, block in zip(copies, blocks, strict=True))


@pytest.mark.parametrize("path", sampled(PAGES), ids=lambda path: path.stem)
def test_what_each_copy_button_gives_runs_in_an_empty_file(path, site, tmp_path):
    copies = copies_on(path, site)

    def paste(code):
        script = tmp_path / f"pasted_{copies.index(code)}.py"
        script.write_text(code, encoding="utf-8")
        environment = os.environ | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(
            [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    # A copy with which a longer one begins is run as the first part of that one.
    longest = {code for code in copies if not any(c.startswith(code + "\n\n") for c in copies)}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(paste, longest))


@pytest.mark.parametrize("path", [*PAGES, ROOT / "README.md"], ids=lambda path: path.stem)
def test_blocks_are_tidy_and_use_public_names_only(path, tmp_path):
    page = read(path)
    for block in page.blocks:
        assert not re.search(r"\._[a-z]", block.code), f"private name in line {block.line}"
        (tmp_path / f"line_{block.line}.py").write_text(page.script(block), encoding="utf-8")
    # A name may be imported for a later block, so unused imports are not checked.
    rules = ["--select=E1,E5,E7,E9,F,W,NPY", "--ignore=F401,W292,E741", "--line-length=76"]
    done = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", *rules, tmp_path],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
