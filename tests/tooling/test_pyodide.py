"""The files that the build publishes for the Run button."""

import hashlib
import io
import json
import re
from zipfile import ZipFile

import pytest
from project import ROOT

from _tooling.errors import PageError
from _tooling.pyodide import LOCK, PACKAGES, RUNTIME, VERSION, site_files


@pytest.fixture
def release(tmp_path):
    """A stand-in for a release, in which the book's packages need `a-b` and nothing needs sympy."""
    packages = {}
    for name in [*PACKAGES, "a-b", "sympy"]:
        (tmp_path / f"{name}.whl").write_text(name)
        digest = hashlib.sha256(name.encode()).hexdigest()
        packages[name] = {"file_name": f"{name}.whl", "sha256": digest, "depends": ["A_b"]}
    for name in RUNTIME:
        (tmp_path / name).write_text(f'version = "{VERSION}"')
    (tmp_path / LOCK).write_text(json.dumps({"info": {}, "packages": packages}))
    return tmp_path


def test_by_default_pyodide_comes_from_its_cdn():
    files = site_files({"pyodide": None})
    assert set(files) == {f"assets/run/{n}" for n in ["python.zip", "bytecode.py", "pyodide.json"]}
    assert json.loads(files["assets/run/pyodide.json"])["address"] == (
        "https://cdn.jsdelivr.net/pyodide/v314.0.3/full/"
    )


def test_the_archive_holds_the_library_and_its_data_without_dates_or_bytecode():
    archive = ZipFile(io.BytesIO(site_files({})["assets/run/python.zip"]))
    for name in ["sl_core/__init__.py", "sl_core/datasets/data/penguins.csv.gz"]:
        assert archive.read(name) == (ROOT / name).read_bytes()
    assert not [name for name in archive.namelist() if name.endswith(".pyc")]
    assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_local_copy_brings_only_the_packages_of_the_book(release):
    files = site_files({"pyodide": str(release)})
    assert json.loads(files["assets/run/pyodide.json"])["address"] == "pyodide/"
    needed = {*PACKAGES, "a-b"}
    copied = {name.rpartition("/")[2] for name in files if "/pyodide/" in name}
    assert copied == {*RUNTIME, *(f"{name}.whl" for name in needed)}
    assert set(json.loads(files[f"assets/run/pyodide/{LOCK}"])["packages"]) == needed


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("pyodide.asm.wasm", None, "has no pyodide.asm.wasm"),
        ("a-b.whl", None, "has no a-b.whl"),
        ("scipy.whl", "cut short", "scipy.whl is damaged"),
        ("pyodide.mjs", 'version = "0.29.0"', "another version"),
        (LOCK, "{", f"{LOCK} is damaged"),
        (LOCK, '{"packages": {}}', f"{LOCK} is damaged"),
    ],
)
def test_a_bad_copy_is_refused_with_its_cause(release, name, content, cause):
    (release / name).unlink()
    if content:
        (release / name).write_text(content)
    with pytest.raises(PageError, match=f"BOOK_PYODIDE is .*{cause}"):
        site_files({"pyodide": str(release)})


def test_a_missing_folder_stops_the_build(project):
    project.write("index.md", "# Home")
    done = project.run("mkdocs", "build", BOOK_PYODIDE="nowhere")
    assert done.returncode != 0
    assert "BOOK_PYODIDE is nowhere, which is not a folder" in done.stdout
    assert "Traceback" not in done.stdout


def test_the_manual_names_the_pinned_version():
    manual = (ROOT / "docs/appendix/running.md").read_text("utf-8")
    assert set(re.findall(r"\b\d{3}\.\d+\.\d+", manual)) == {VERSION}
