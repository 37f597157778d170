"""What a chapter becomes as a notebook and as a script."""

import ast
import json

import nbformat
import pytest
from math_core import LatexToMathML
from project import Project

from _tooling.maths import MACROS, to_mathml
from _tooling.plain import plain_markdown

CHAPTER = r"""# 1. Dice

```python
mean, name = 3.5, "a_b"
```

The mean $\E[X]$ is {{ mean }}, or $\w = {{ mean }}$, for {{ name }}. See [risk](02-risk.md).

!!! theorem "Large numbers"
    It settles:

    $$
    \Ein \to \Eout
    $$

    ```{.python continuation fold title="Draw it"}
    import matplotlib.pyplot as plt

    plt.plot([mean, mean])
    ```

!!! figure "A flat line."
    Nothing moves.

```bash
echo hello
```

!!! exercise "Double"
    *Recall.* What is twice the mean?

    ```python
    def starter(): ...
    ```

    ??? hint
        SECRET hint.

    ??? solution
        SECRET solution.

        ```{.python continuation}
        SECRET = 7777
        ```

    !!! answer "{{ SECRET }}"

    !!! choice "{{ SECRET < 0 }}"
        Less

        SECRET reason.

    !!! choice "{{ SECRET > 0 }}"
        More

        SECRET reason.

The end.
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("downloads"))
    project.write("chapters/01-dice.md", CHAPTER)
    project.write("chapters/02-risk.md", "# 2. Risk")
    project.write("appendix/running.md", "# Running\n\n## On your own computer")
    project.build()
    return project


def download(project, kind):
    return (project.folder / f"site/downloads/01-dice.{kind}").read_text(encoding="utf-8")


def test_the_notebook_is_the_chapter_in_plain_markdown(built):
    notebook = json.loads(download(built, "ipynb"))
    nbformat.validate(notebook)
    title, *cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    assert title[1].startswith("# 1. Dice\n\nFrom") and "`pip install .` in a clone" in title[1]
    assert cells == [
        ("code", 'mean, name = 3.5, "a_b"'),
        (
            "markdown",
            r"The mean $\mathbb{E}[X]$ is 3.5, or $\mathbf{w} = 3.5$, for a\_b. "
            "See risk (chapter 2).\n\n> **Theorem. Large numbers**\n>\n> It settles:\n>\n"
            r"> $$ E_\text{in} \to E_\text{out} $$",
        ),
        ("code", "# Draw it\nimport matplotlib.pyplot as plt\n\nplt.plot([mean, mean])"),
        ("markdown", "**Figure 1.** Nothing moves."),
        ("markdown", "````bash\necho hello\n````"),
        ("markdown", "### Exercise 1. Double\n\n*Recall.* What is twice the mean?"),
        ("code", "def starter(): ..."),
        ("markdown", "**(a)** Less\n\n**(b)** More\n\nThe end."),
    ]


def test_the_script_has_the_same_code_and_the_prose_as_comments(built):
    script = download(built, "py")
    cells = nbformat.reads(download(built, "ipynb"), 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert ast.dump(ast.parse(script)) == ast.dump(ast.parse(code))
    assert "# **Figure 1.** Nothing moves." in script and "pip install ." in script


@pytest.mark.parametrize("secret", ["SECRET", "7777", "True", "False"])
def test_no_download_gives_an_answer_away(built, secret):
    assert secret in built.html("chapters/01-dice")
    assert secret not in download(built, "ipynb") + download(built, "py")


def test_only_a_chapter_offers_its_downloads_and_does_so_under_its_title(built):
    line = built.html("chapters/01-dice").split("</h1>")[1].split("</p>")[0]
    assert 'class="downloads"' in line
    for target in "downloads/01-dice.ipynb", "downloads/01-dice.py", "appendix/running/#on-your":
        assert f'href="../../{target}' in line
    assert 'class="downloads"' not in built.html("appendix/running")


@pytest.mark.parametrize("name", MACROS)
def test_an_expanded_macro_needs_no_definition(name):
    tex = rf"\{name} \xi \begin{{matrix}} a \\x \\\{name} \end{{matrix}}"
    expanded = plain_markdown(f"${tex}$", "chapters/a.md", None).strip("$")
    assert LatexToMathML().convert_with_local_state(expanded, displaystyle=False) == to_mathml(tex)


@pytest.mark.parametrize(
    ("link", "alone", "with_site"),
    [
        ("[Chapter 2](02-b.md)", "Chapter 2", "[Chapter 2](SITE/chapters/02-b/)"),
        ("[the\nrisk](12-b.md#c)", "the\nrisk (chapter 12)", "[the\nrisk](SITE/chapters/12-b/#c)"),
        ("[`x`](../a/index.md)", "`x` (`docs/a/index.md`)", "[`x`](SITE/a/)"),
        ("[above](#top)", "above", "above"),
        ("[`Ridge`][sl_core.Ridge]", "`Ridge`", "`Ridge`"),
        ("[x](https://example.org/)", "[x](https://example.org/)", "[x](https://example.org/)"),
        (r"`a[0](\x)` $[a](b)$", r"`a[0](\x)` $[a](b)$", r"`a[0](\x)` $[a](b)$"),
    ],
)
def test_a_link_makes_sense_away_from_the_site(link, alone, with_site):
    site = "https://example.org/book"
    assert plain_markdown(link, "chapters/01-a.md", None) == alone
    assert plain_markdown(link, "chapters/01-a.md", f"{site}/") == with_site.replace("SITE", site)


def test_a_lab_becomes_a_pointer():
    text = plain_markdown('!!! lab "pla"\n    Press Step.', "chapters/a.md", None)
    assert text == "> **Lab.** This chapter's page in the book has a lab here. Press Step."
