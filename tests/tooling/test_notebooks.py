"""A jupytext file runs in a kernel, and is then a page like any other."""

import pytest
from project import python

from _tooling.book import read, run_page
from _tooling.errors import PageError

HEADER = """\
---
jupyter:
  kernelspec: {display_name: Python 3, language: python, name: python3}
---

# Example

"""
NOTEBOOK = (
    HEADER
    + python("from sl_core.answer import ANSWER\nprint('<b>', type(get_ipython()).__name__)")
    + "The error $\\Ein$, and [how to run it](../appendix/running.md).\n\n"
    + python("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()", "python fold")
    + '!!! figure "A rising line."\n    It rises.\n\n'
    + python("assert ANSWER\nANSWER * 111")
)


@pytest.fixture
def answer(project):
    module = project.folder / "sl_core/answer.py"
    module.write_text("ANSWER = 1")
    project.write("notebooks/example.md", NOTEBOOK)
    project.write("appendix/running.md", "# Running\n\n## On your own computer")
    return module


def test_a_notebook_is_a_page_that_runs_again_only_when_its_results_may_change(project, answer):
    assert "Ran example.md" in project.build()
    html = project.html("notebooks/example")
    assert "<samp>&lt;b&gt; ZMQInteractiveShell</samp>" in html and "<samp>111</samp>" in html
    for part in "<math", 'aria-label="A rising line."', 'class="narrow"', "var(--c0)", "It rises.":
        assert part in html
    assert 'href="../../downloads/example.ipynb"' in html and "kernelspec" not in html

    project.write("index.md", "# Words elsewhere")
    project.write("notebooks/example.md", NOTEBOOK.replace("The error", "New words\nabout"))
    assert "Ran " not in project.build()
    assert "New words" in (project.folder / "site/downloads/example.ipynb").read_text("utf-8")

    answer.write_text("ANSWER = 2")
    project.build()
    assert "<samp>222</samp>" in project.html("notebooks/example")


@pytest.mark.parametrize("command", [["mkdocs", "build"], ["pytest", "docs/notebooks"]])
def test_a_failing_cell_fails_with_its_file_and_line(project, answer, command):
    answer.write_text("ANSWER = 0")
    done = project.run(*command)
    assert done.returncode == 1
    line = NOTEBOOK.split("\n").index("assert ANSWER") + 1
    assert f"example.md:{line}: AssertionError" in done.stdout


@pytest.mark.parametrize("text", ["It is {{ x }}.", "!!! note\n\n    ```python\n    x\n    ```"])
def test_a_step_that_jupyter_would_not_run_is_refused(tmp_path, text):
    path = tmp_path / "example.md"
    path.write_text(HEADER + python("x = 1") + text, encoding="utf-8")
    with pytest.raises(PageError, match=r"line 1\d: jupytext finds other cells"):
        run_page(read(path), path)


def test_a_notebook_writes_nothing_beside_its_source(tmp_path):
    path = tmp_path / "example.md"
    code = "from pathlib import Path\nPath('table.csv').write_text('1')"
    path.write_text(HEADER + python(code), encoding="utf-8")
    run_page(read(path), path)
    assert list(tmp_path.iterdir()) == [path]
