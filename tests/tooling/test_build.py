"""Real builds of small books: what reaches the page, and what stops it."""

import re
from html import unescape

import pytest
from project import ROOT, python

from _tooling.fences import find_fences

PLOT = "import matplotlib.pyplot as plt\nplt.plot([0, 1], [0, 1])"
FENCES = {
    "py": "```py\nCODE\n```",
    "capital": "```Python\nCODE\n```",
    "python3": "``` python3\nCODE\n```",
    "tildes": "~~~python\nCODE\n~~~",
    "long": "````python\nCODE\n`````",
    "braces": "```{ .python }\nCODE\n```",
    "quarto": "```{python}\nCODE\n```",
    "title": '```python title="a <b> c"\nCODE\n```',
    "folded": "```{.python fold}\nCODE\n```",
    "unbraced": "```python\nx = 1\n```\n```python continuation\nx\nCODE\n```",
    "touching": "Before\n```python\nCODE\n```\nAfter",
    "admonition": "!!! note\n    ```python\n    CODE\n    ```",
    "nested": '!!! note\n\n    ??? hint "H"\n\n        ```python\n        CODE\n        ```',
    "tab": '=== "A"\n\n    ```python\n    CODE\n    ```',
    "tab-character": "!!! note\n\t```python\n\tCODE\n\t```",
    "list": "1. Step\n\n    ```python\n    CODE\n    ```",
    "shallow-list": "- Step\n  ```python\n  CODE\n  ```",
    "bullet": "- ```python\n  CODE\n  ```",
    "quote": "> ```python\n> CODE\n>\n> ```",
    "html": "<details markdown>\n```python\nCODE\n```\n</details>",
    "crlf": "# T\r\n\r\n```python\r\nCODE\r\n```\r\n",
    "bom": "\ufeff```python\nCODE\n```",
    "front-matter": "---\ntitle: T\n---\n```python\nCODE\n```",
}


def test_every_way_to_type_a_block_runs_in_the_build(project):
    for name, text in FENCES.items():
        project.write(f"{name}.md", text.replace("CODE", "print(6 * 7)"))
    project.build()
    for name in FENCES:
        assert "<samp>42</samp>" in project.html(name), name
        assert "FENCEAT" not in project.html(name), name


def test_every_way_to_type_a_block_runs_in_pytest(project):
    for name, text in FENCES.items():
        project.write(f"{name}.md", text.replace("CODE", "assert 6 * 7 == 41"))
    done = project.run("pytest", "docs")
    for name, text in FENCES.items():
        line = text.partition("CODE")[0].count("\n") + 1
        assert f"{name}.md:{line}: AssertionError" in done.stdout
    assert " passed" not in done.stdout


FAULTS_IN_CODE = {
    "assert": (python("x = 1\nassert x == 2"), ":3: AssertionError"),
    "always-true": (python("assert (1 == 2, 'why')"), ":2: .*always true"),
    "exception": (python("def f():\n    1 / 0\nf()"), ":3: ZeroDivisionError"),
    "library": (python("import sl_core as sl\nsl.error_rate([1], [])"), ":3: ValueError"),
    "syntax": (python("x = 1\nx = = 2"), ":3: .*SyntaxError"),
    "exit": (python("import sys\nsys.exit(0)"), ":3: SystemExit"),
    "hard-exit": ("\n" + python("import os\nos._exit(0)"), ":2: this block made Python exit"),
    "input": (python("input()"), ":2: EOFError"),
    "endless-output": (python("while True:\n    print(1)"), ":3: .*at most 20,000 characters"),
    "new-chain": (python("x = 1") + python("x"), ":6: NameError"),
    "value": (python("x = 1") + "It is\n{{ y:.2f }}.", ":6: NameError"),
    "formula": ("a\n\n$\\alpah$", ":3: cannot read the formula"),
    "no-alt": ("\n" + python(PLOT), ":2: this block draws a figure that has no alt text"),
    "no-figure": (python("x = 1") + '!!! figure "A"\n    B', ":5: .*does not draw this figure"),
}


def test_faults_in_code_stop_the_build_and_are_all_reported(project):
    for name, (text, _) in FAULTS_IN_CODE.items():
        project.write(f"{name}.md", text)
    done = project.run("mkdocs", "build", "--quiet", PYTHONOPTIMIZE="1")
    assert done.returncode != 0
    reports = re.split(r"\n\n(?=\S+\.md)", done.stdout)
    for name, (_, message) in FAULTS_IN_CODE.items():
        assert any(re.search(rf"\b{name}\.md{message}", r, re.DOTALL) for r in reports), name


@pytest.mark.parametrize("code", ["while True: pass", "sum(range(10**14))"])
def test_a_block_that_hangs_stops_the_build(project, code):
    project.write("index.md", python("x = 1") + python(code))
    done = project.run("mkdocs", "build", "--quiet", BOOK_TIME_LIMIT="1")
    assert done.returncode != 0
    assert "index.md:5: this block ran past the time limit of 1 s" in done.stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a](gone.md)", "dead link"),
        ("[a](other.md#gone)", "dead link"),
        ("[a](#gone)", "dead link"),
        ("[a](gone/)", "dead link"),
        ("[a](/other/)", "dead link"),
        ('<a href="gone.html">a</a>', "dead link"),
        ("[a][sl_core.gone]", "dead link"),
        ("![A picture](gone.png)", "dead link"),
        ("![](assets/favicon.svg)", "no alt text"),
        ("![A picture](https://example.org/a.png)", "another host"),
        ("    assert False", "indentation"),
        ('<pre><code class="language-python">1 / 0</code></pre>', "<pre> tag"),
    ],
)
def test_faults_in_prose_stop_even_a_quiet_build(project, text, cause):
    project.write("index.md", f"# Title\n\n[Fine](other.md#here)\n\n{text}\n")
    project.write("other.md", "# Here")
    done = project.run("mkdocs", "build", "--quiet")
    assert done.returncode != 0
    assert re.search(rf"index\.md:5: .*{cause}", done.stdout), done.stdout


def test_printed_text_and_values_stay_text(project):
    hostile = "</samp><script>alert(1)</script> *a* $b$ {{ c }} [d](e.md) `f` \\1 FENCEATLINE=8=END"
    project.write(
        "index.md", python(f"s = {hostile!r}\nprint(s)") + "Said {{ s }}\n\n" + python("1")
    )
    project.build()
    html = project.html()
    assert "<script>alert" not in html
    assert re.search(r'</p>\s*<div class="block" data-chain="8"', html)
    assert unescape(re.search("<samp>(.*?)</samp>", html)[1]) == hostile
    assert unescape(re.search("<p>Said (.*?)</p>", html)[1]) == hostile


def test_a_value_is_read_where_it_stands(project):
    again = python("x = 2 / 3", "{.python continuation}")
    project.write("index.md", python("x = 1") + "First {{ x }}.\n\n" + again + "$x = {{ x:.2f }}$")
    project.build()
    assert "First 1." in project.html()
    assert "<mn>0.67</mn>" in project.html()


def test_brackets_and_stops_stay_on_the_line_of_their_formula(project):
    project.write("index.md", python("x = 2") + "Small ($x = {{ x }}$), and (\\$5) cheap.")
    project.build()
    term = r'Small <span class="term">\(<math>.*<mn>2</mn></math>\),</span> and \(&#36;5\)'
    assert re.search(term, project.html())


def test_a_progress_bar_is_no_part_of_a_page(project):
    project.write("index.md", python("from tqdm import tqdm\nprint(sum(tqdm(range(4))))"))
    project.build()
    assert re.findall("<samp>(.*?)</samp>", project.html(), re.DOTALL) == ["6"]


def test_no_page_sees_another(project):
    code = (
        "import pathlib, sl_core\n"
        "assert not hasattr(sl_core, 'mark') and not pathlib.Path('mark').exists()\n"
        "sl_core.mark = pathlib.Path('mark').touch()"
    )
    for name in "abc":
        project.write(f"{name}.md", python(code))
    assert "(3 of 3)" in project.build()


def test_figures_follow_the_scheme_and_share_no_id(project):
    code = f"{PLOT}\nplt.show()\nplt.plot([0, 1], [0, 1], color='black')"
    captions = '!!! figure "A <rising> line"\n    One.\n\n!!! figure "B"\n    Slope $a$.\n'
    project.write("index.md", python(code) + captions.replace("<rising>", "&lt;rising&gt;"))
    project.build()
    html = project.html()
    first, second = re.findall("<figure.*?</figure>", html, re.DOTALL)
    assert 'aria-label="A &lt;rising&gt; line"' in first
    assert "var(--c0)" in first
    assert "var(--c0)" not in second
    assert "<math>" in second
    assert not re.search('#[0-9a-f]{6}[;"]|<style', first + second)
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', first + second)) <= set(ids)


def test_the_chapter_on_the_contributing_page_builds(project):
    lines = (ROOT / "docs/appendix/contributing.md").read_text(encoding="utf-8").split("\n")
    sample = next(fence for fence in find_fences(lines) if fence.language == "markdown")
    project.write("index.md", sample.code)
    project.build()
    assert "<figure" in project.html()
    assert "{{" not in project.html()


def test_the_footer_links_to_the_repository_only_if_it_is_given(project):
    project.write("index.md", "# Home\n")
    project.build(BOOK_REPOSITORY="")
    assert "Repository" not in project.html()
    project.build(BOOK_REPOSITORY="https://example.org/book?a&b")
    assert '<a href="https://example.org/book?a&amp;b">Repository</a>' in project.html()


def test_printed_sentences_wrap_and_printed_tables_do_not(project):
    blocks = python('print("One line.")') + python(r'print("a   1\nbb  2")')
    project.write("index.md", f"# Home\n\n{blocks}")
    project.build()
    assert '<pre class="output sentences"><samp>One line.' in project.html()
    assert '<pre class="output"><samp>a   1' in project.html()
