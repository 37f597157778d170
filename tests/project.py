"""A scratch copy of the project, with pages of a test's own, to build and serve for real."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").rglob("*.md"))
CHAPTERS = sorted((ROOT / "docs/chapters").glob("*.md"))
NOTEBOOKS = sorted((ROOT / "docs/notebooks").glob("*.md"))
QUICK = ["06-perceptron", "sine"]  # the pages that stand for the rest in a slow test
PYODIDE_COPY = Path.home() / ".cache/sl-book/pyodide"  # if it is there, it stands in for the CDN
CONFIG = """\
INHERIT: real.yml
nav: null
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        for part in ["sl_core", "docs/_tooling", "docs/assets"]:
            shutil.copytree(
                ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__")
            )
        shutil.copy(ROOT / "pyproject.toml", folder)
        shutil.copy(ROOT / "mkdocs.yml", folder / "real.yml")
        (folder / "mkdocs.yml").write_text(CONFIG)

    def write(self, name, text):
        path = self.folder / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def run(self, *command, **environment):
        return subprocess.run(
            [sys.executable, "-m", *command],
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )

    def build(self, **environment):
        """Build, expecting success, and return the log."""
        done = self.run("mkdocs", "build", "--strict", **environment)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def html(self, page=""):
        return (self.folder / "site" / page / "index.html").read_text(encoding="utf-8")


def sampled(paths):
    """Mark all but two pages as thorough, for a test that runs the book over again."""
    return [
        pytest.param(path, marks=[] if Path(path).stem in QUICK else pytest.mark.thorough)
        for path in paths
    ]


def python(code, info="python"):
    return f"```{info}\n{code}\n```\n\n"


def url_of(path):
    return path.relative_to(ROOT / "docs").as_posix().replace("index.md", "").replace(".md", "/")
