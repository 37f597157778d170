"""Results are reused exactly as long as they are right, in `mkdocs build` and `mkdocs serve`."""

import subprocess
import sys
import time

import pytest
from project import python
from servers import mkdocs_serve

PAGE = python("from sl_core.answer import ANSWER\nprint(ANSWER)") + "It is {{ ANSWER + 1 }}."


@pytest.fixture
def answer(project):
    module = project.folder / "sl_core" / "answer.py"
    module.write_text("ANSWER = 1")
    project.write("index.md", PAGE)
    return module


def test_a_prose_edit_runs_nothing_and_a_code_edit_runs_its_page(project, answer):
    project.write("other.md", python("print(1)"))
    assert "(2 of 2)" in project.build()

    project.write("index.md", "# New\n\nWords that move each line.\n\n" + PAGE)
    assert "Ran " not in project.build()
    assert "It is 2." in project.html()

    project.write("index.md", PAGE.replace("+ 1", "+ 2"))
    log = project.build()
    assert "Ran index.md" in log
    assert "Ran other.md" not in log
    assert "It is 3." in project.html()


@pytest.mark.parametrize(
    "name", ["sl_core/answer.py", "sl_core/datasets/new.csv", "docs/_tooling/matplotlibrc"]
)
def test_a_change_to_the_library_its_data_or_the_tooling_runs_again(project, answer, name):
    project.build()
    with (project.folder / name).open("a") as file:
        file.write("\n# changed")
    assert "Ran index.md" in project.build()


def test_a_new_package_version_runs_again(project, answer):
    project.build()
    package = project.folder / "extra-1.0.dist-info"  # `python -m` looks in the working folder
    package.mkdir()
    (package / "METADATA").write_text("Name: extra\nVersion: 1.0\n")
    assert "Ran index.md" in project.build()


def test_a_damaged_cache_is_ignored(project, answer):
    project.build()
    (entry,) = (project.folder / ".cache" / "book").glob("index*")
    entry.write_bytes(entry.read_bytes()[:-9])
    templates = list((project.folder / ".cache" / "book").glob("templates/*"))
    assert templates
    for template in templates:
        template.write_bytes(template.read_bytes()[:-9])
    assert "Ran index.md" in project.build()
    assert "It is 2." in project.html()


def test_serve_survives_faults_and_follows_the_library(project, answer):
    project.write("index.md", python("assert 1 == 2"))
    with mkdocs_serve(project.folder) as wait_for:
        wait_for("index.md:2: AssertionError")
        project.write("index.md", PAGE)
        wait_for("It is 2.")
        answer.write_text("ANSWER = 7")
        wait_for("It is 8.")
        project.write("index.md", PAGE + "\n\n[Gone](gone.md)")
        wait_for("dead link")
        project.write("index.md", PAGE + " Mended.")
        wait_for("It is 8. Mended.")


def test_serve_follows_what_a_page_depends_on_when_its_text_is_unchanged(project, answer):
    answer.write_text('ANSWER = 1\n"""The first docstring."""')
    chapter = "# One\n\n[There](../other.md#here)\n\n" + PAGE.partition("It is")[0]
    project.write("chapters/one.md", chapter)
    project.write("appendix/running.md", "# On your own computer")  # each chapter links here
    project.write("other.md", "# Here\n\n::: sl_core.answer.ANSWER")
    with mkdocs_serve(project.folder) as wait_for:
        wait_for("<samp>1</samp>", "chapters/one/")
        answer.write_text('ANSWER = 7\n"""The second docstring."""')
        wait_for("<samp>7</samp>", "chapters/one/")
        wait_for("The second docstring.", "other/")
        project.write("other.md", "# Elsewhere")
        wait_for("names no heading", "chapters/one/")
        project.write("chapters/one.md", chapter.replace("print(ANSWER)", "print(-ANSWER)"))
        wait_for("print(-ANSWER)", "downloads/one.py")


def test_serve_keeps_the_links_to_an_unchanged_api_entry(project):
    project.write("index.md", "First.")
    project.write("api.md", "# API\n\n::: sl_core.Uniform")
    with mkdocs_serve(project.folder) as wait_for:
        wait_for("First.")
        project.write("index.md", "[One][sl_core.Uniform], [two][sl_core.inputs.Uniform]. Second.")
        assert wait_for("Second.").count('href="api/#sl_core.Uniform"') == 2


def test_serve_keeps_an_unchanged_page_whole_and_follows_files_and_settings(project):
    project.write("index.md", "First.")
    project.write("kept.md", "A title\n===\n\nA part\n---\n\nSo ==this==, and [that](later.md).")
    project.write("later.md", "Later.")
    with mkdocs_serve(project.folder) as wait_for:
        before = wait_for("So ==this==", "kept/")
        project.write("index.md", "Second.")
        wait_for("Second.")
        after = wait_for("So ==this==", "kept/")
        assert after.partition("var livereload")[0] == before.partition("var livereload")[0]
        (project.folder / "docs/later.md").unlink()
        wait_for('href="later.md"', "kept/")
        settings = project.folder / "real.yml"
        settings.write_text(settings.read_text().replace("- smarty", "- pymdownx.mark"))
        with (project.folder / "mkdocs.yml").open("a") as config:
            config.write("\n")
        wait_for("<mark>this</mark>", "kept/")


def test_serve_follows_titles_and_keeps_the_anchors_of_an_unchanged_page(project):
    links = "[One][spot] and [two][a-part]."
    text = "---\ntitle: Old name\n---\n\n[](){#spot}\nHere.\n\nA part\n---\n"
    project.write("index.md", links)
    project.write("kept.md", text)
    with mkdocs_serve(project.folder) as wait_for:
        wait_for("Old name")
        for word in ["Second.", "Third."]:
            project.write("index.md", f"{links} {word}")
            html = wait_for(word)
            assert 'href="kept/#spot"' in html and 'href="kept/#a-part"' in html
            index = wait_for(word, "search/search_index.json")
            assert index.count('"location":"kept/#a-part"') == index.count("Old name") == 1
        project.write("kept.md", text.replace("Old", "New"))
        wait_for("New name")
        assert "Old name" not in wait_for("New name", "search/search_index.json")


def test_an_edited_template_is_compiled_again(project, answer):
    with (project.folder / "mkdocs.yml").open("a") as config:
        config.write("theme: {custom_dir: theme}\n")
    (project.folder / "theme").mkdir()
    for word in ["first", "other"]:
        (project.folder / "theme/main.html").write_text(word)
        project.build()
        assert project.html() == word


def test_a_killed_build_and_two_builds_at_once_leave_right_pages(project, answer, tmp_path):
    started = tmp_path / "started"
    slow = f"import pathlib, time\npathlib.Path({str(started)!r}).touch()\ntime.sleep(1)"
    project.write("slow.md", python(slow) + PAGE)

    def start(site):
        command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", site]
        return subprocess.Popen(command, cwd=project.folder)

    with start("killed") as build:
        while build.poll() is None and not started.exists():
            time.sleep(0.05)
        build.kill()
    assert build.returncode != 0

    answer.write_text("ANSWER = 7")
    with start("one") as one, start("two") as two:
        assert one.wait() == two.wait() == 0
    assert "Ran " not in project.build()
    for site in ["one", "two", "site"]:
        assert "It is 8." in (project.folder / site / "slow/index.html").read_text("utf-8")


def test_pytest_leaves_results_for_the_build_and_takes_none_from_it(project, tmp_path_factory):
    runs = tmp_path_factory.mktemp("count") / "runs"
    project.write("index.md", python(f"with open({str(runs)!r}, 'a') as f:\n    f.write('x')"))
    assert project.run("pytest", "docs").returncode == 0
    project.build()
    assert runs.read_text() == "x"
    assert project.run("pytest", "docs").returncode == 0
    assert runs.read_text() == "xx"
