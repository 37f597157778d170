"""Keeps each page's results for as long as nothing that they depend on changes."""

import compileall
import gzip
import hashlib
import importlib.metadata
import json
import sys
import zlib
from dataclasses import asdict
from pathlib import Path
from py_compile import PycInvalidationMode
from tempfile import NamedTemporaryFile

from _tooling.page import Page
from _tooling.paths import LIBRARY, TOOLING, files_in
from _tooling.runner import Result

SOURCES = [LIBRARY, TOOLING]


def fingerprint() -> str:
    """Hash what every result depends on: the library, its data, the tooling, package versions."""
    versions = sorted(f"{d.name} {d.version}" for d in importlib.metadata.distributions())
    digest = hashlib.sha256(repr([sys.version, versions]).encode())
    for folder in SOURCES:
        for name, path in files_in(folder).items():
            digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()


def refresh_bytecode() -> None:
    """Make Python compare contents: by date it misses a same-length edit within one second."""
    for folder in SOURCES:
        compileall.compile_dir(folder, quiet=2, invalidation_mode=PycInvalidationMode.CHECKED_HASH)


class Cache:
    """One file to a page. Line numbers are no part of the key, so a prose edit runs nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fingerprint = fingerprint()

    def load(self, page: Page, path: Path) -> list[Result] | None:
        try:
            entry = json.loads(gzip.decompress(self._file(path).read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):  # absent, or fails gzip's checksum
            return None
        return [Result(**r) for r in entry["results"]] if entry["key"] == self._key(page) else None

    def store(self, page: Page, path: Path, results: list[Result]) -> None:
        if fingerprint() != self.fingerprint:  # the library was edited while the page ran
            return
        entry = {"key": self._key(page), "results": [asdict(result) for result in results]}
        self.folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self.folder, delete=False) as draft:
            draft.write(gzip.compress(json.dumps(entry).encode(), compresslevel=1))
        Path(draft.name).replace(self._file(path))

    def _key(self, page: Page) -> str:
        return _hash([self.fingerprint, [(step.kind, step.code) for step in page.steps]])

    def _file(self, path: Path) -> Path:
        return self.folder / f"{path.stem}-{_hash(str(path))[:8]}.json.gz"


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
