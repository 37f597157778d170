"""Spares Pyodide from compiling the same modules on every page. It runs first, as `sitecustomize`.

Pyodide's packages come without bytecode, and compiling them takes longer than running them.
Python's own cache cannot help: it goes by dates, which are new on each page, and skips the zipped
standard library. This one goes by content, in a folder that `bytecode.js` has the browser keep.
"""

import marshal
import sys
from importlib.util import source_hash
from io import FileIO
from typing import Any

FOLDER = "/bytecode"
written: list[str] = []


def compile_once(source: bytes, path: Any, mode: str, **options: Any) -> object:
    """Do as `compile` does. A module has one entry, which another source or Python replaces."""
    if not isinstance(source, bytes):
        return compile(source, path, mode, **options)
    name, stamp = f"{FOLDER}/{str(path).replace('/', ':')}", source_hash(source)
    with FileIO(name, "a+") as entry:
        entry.seek(0)
        if entry.read(len(stamp)) == stamp:
            return marshal.loads(entry.read())
        code = compile(source, path, mode, **options)
        entry.truncate(0)
        entry.write(stamp + marshal.dumps(code))
    written.append(name)
    return code


def take_written() -> list[str]:
    """Return the entries that are new since the last call."""
    names = written.copy()
    written.clear()
    return names


if sys.platform == "emscripten":
    for importer in "importlib._bootstrap_external", "zipimport":
        vars(sys.modules[importer])["compile"] = compile_once
