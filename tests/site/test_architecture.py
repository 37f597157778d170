"""Imports run one way. Those inside functions count too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from project import ROOT

PACKAGES = {"sl_core": ROOT / "sl_core", "_tooling": ROOT / "docs/_tooling"}


def imports(package: Path) -> dict[str, set[str]]:
    """Return the modules that each module of the package imports."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    graph = {name.removesuffix(".__init__"): set() for name in paths}
    for name, path in paths.items():
        found = graph[name.removesuffix(".__init__")]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path}:{node.lineno}: write the module's whole name"
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                found.update(member if member in graph else node.module for member in members)
    return graph


def importers(package: str, *others: str) -> set[str]:
    """Return the modules of `package` that import a name that starts with one of `others`."""
    graph = imports(PACKAGES[package])
    return {name for name, found in graph.items() if any(m.startswith(others) for m in found)}


@pytest.mark.parametrize("package", PACKAGES)
def test_no_modules_import_each_other(package):
    assert importers(package, package)
    TopologicalSorter(imports(PACKAGES[package])).prepare()  # raises, and names the cycle


def test_the_library_knows_nothing_of_the_site():
    assert importers("sl_core", "_tooling", "_labs", "docs", "mkdocs", "markdown") == set()


def test_only_the_hook_imports_mkdocs_and_nothing_imports_the_hook():
    assert importers("_tooling", "mkdocs.", "mkdocstrings", "material") == {"_tooling.hook"}
    assert importers("_tooling", "mkdocs") == {"_tooling.hook", "_tooling.kernel"}  # mkdocs-jupyter
    assert importers("_tooling", "_tooling.hook") == set()
