"""The project as others get it: installed, unpacked, on other versions. These need uv and PyPI."""

import os
import shutil
import subprocess
import sys
import tarfile

import pytest
from project import CHAPTERS, ROOT

from _tooling.book import read

pytestmark = pytest.mark.thorough


def uv(*arguments, cwd):
    environment = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
    subprocess.run(["uv", *arguments], cwd=cwd, env=environment | {"MPLBACKEND": "agg"}, check=True)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, cwd=ROOT)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_library_runs_code_from_the_site(dist, tmp_path, source):
    package = next(dist.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    chapter = read(CHAPTERS[5])
    scripts = [chapter.script(block) for block in chapter.blocks if "sklearn" not in block.code]
    outside = f"import sl_core\nassert not sl_core.__file__.startswith({str(ROOT)!r})"
    (tmp_path / "pasted.py").write_text("\n".join([outside, *scripts]), encoding="utf-8")
    uv("run", "--no-project", "--isolated", "--with", package, "pasted.py", cwd=tmp_path)


@pytest.mark.parametrize("versions", ["lowest-direct", "highest"])
def test_the_library_passes_on_the_oldest_and_the_newest_versions(dist, tmp_path, versions):
    shutil.copytree(ROOT / "tests/library", tmp_path / "tests")
    for helper in "exact.py", "awkward_points.py":
        shutil.copy(ROOT / "tests" / helper, tmp_path / "tests")
    uv("venv", "--python", sys.executable, cwd=tmp_path)
    uv("pip", "install", "--resolution", versions, "-r", ROOT / "pyproject.toml", cwd=tmp_path)
    tools = ["pytest", "hypothesis", "pandas", "scikit-learn"]
    uv("pip", "install", next(dist.glob("*.whl")), *tools, cwd=tmp_path)
    uv("run", "--no-project", "pytest", "-q", "tests", cwd=tmp_path)


def test_the_source_archive_builds_the_same_book(dist, site, tmp_path):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        archive.extractall(tmp_path, filter="data")
    (unpacked,) = tmp_path.iterdir()
    uv("run", "--python", sys.executable, "mkdocs", "build", "--strict", cwd=unpacked)
    ours, theirs = files_in(site), files_in(unpacked / "site")
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []
