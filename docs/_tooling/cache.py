"""Keeps pages' results and compiled templates, until something that they depend on changes."""

import compileall
import gzip
import hashlib
import json
import sys
import zlib
from dataclasses import asdict
from pathlib import Path
from py_compile import PycInvalidationMode
from tempfile import NamedTemporaryFile

from jinja2.bccache import Bucket, BytecodeCache

from _tooling.page import Page
from _tooling.paths import LIBRARY, TOOLING, files_in
from _tooling.runner import Result

SOURCES = [LIBRARY, TOOLING]


def fingerprint() -> str:
    """Hash what every result depends on: the library, its data, the tooling, package versions."""
    records = (record for folder in sys.path for record in Path(folder).glob("*.dist-info"))
    versions = sorted({record.name for record in records})  # such as numpy-2.6.0.dist-info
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

    def __init__(self, project: Path) -> None:
        self.folder = project / ".cache" / "book"
        self.fingerprint = fingerprint()

    def load(self, page: Page, path: Path) -> list[Result] | None:
        entry = json.loads(_read(self._file(path)) or "{}")
        if entry.get("key") != self._key(page):
            return None
        return [Result(**result) for result in entry["results"]]

    def store(self, page: Page, path: Path, results: list[Result]) -> None:
        if fingerprint() != self.fingerprint:  # the library was edited while the page ran
            return
        entry = {"key": self._key(page), "results": [asdict(result) for result in results]}
        _write(self._file(path), json.dumps(entry).encode())

    def _key(self, page: Page) -> str:
        return _hash([self.fingerprint, [(step.kind, step.code) for step in page.steps]])

    def _file(self, path: Path) -> Path:
        return self.folder / f"{path.stem}-{_hash(str(path))[:8]}.json.gz"


class Templates(BytecodeCache):
    """One file to a template. Jinja itself checks that the source is the same."""

    def __init__(self, cache: Cache) -> None:
        self.folder, self.stamp = cache.folder / "templates", cache.fingerprint.encode()

    def load_bytecode(self, bucket: Bucket) -> None:
        if (content := _read(self.folder / bucket.key)).startswith(self.stamp):
            bucket.bytecode_from_string(content.removeprefix(self.stamp))

    def dump_bytecode(self, bucket: Bucket) -> None:
        _write(self.folder / bucket.key, self.stamp + bucket.bytecode_to_string())


def _read(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes())
    except OSError, EOFError, zlib.error:  # absent, or fails gzip's checksum
        return b""


def _write(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that another build never reads half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(gzip.compress(content, compresslevel=1))
    Path(draft.name).replace(path)


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
