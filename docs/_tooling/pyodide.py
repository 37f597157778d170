"""The files that the Run button needs: our Python, and Pyodide or the address of it."""

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from _tooling.errors import PageError
from _tooling.paths import LIBRARY, TOOLING, files_in

VERSION = "314.0.3"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK]
PACKAGES = ["numpy", "matplotlib", "scipy", "pandas", "scikit-learn"]
IN_BROWSER = ["__init__.py", "browser.py", "capture.py", "figures.py", "svg.py", "matplotlibrc"]


def site_files(settings: Mapping[str, object]) -> dict[str, bytes]:
    """Return the files to publish, by their address in the site."""
    folder = settings.get("pyodide")
    copy = _local_copy(Path(str(folder)).expanduser()) if folder else {}
    source = {"address": "pyodide/" if copy else CDN, "runtime": RUNTIME}
    files = {
        "python.zip": _our_python(),
        "bytecode.py": (TOOLING / "bytecode.py").read_bytes(),
        "pyodide.json": json.dumps(source).encode(),
        **{f"pyodide/{name}": content for name, content in copy.items()},
    }
    return {f"assets/run/{name}": content for name, content in files.items()}


def _our_python() -> bytes:
    """Zip the library and the tooling that runs a block, without dates, so that builds agree."""
    sources = {f"_tooling/{name}": TOOLING / name for name in IN_BROWSER} | files_in(LIBRARY)
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, path in sources.items():
            archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)
    return content.getvalue()


def _local_copy(folder: Path) -> dict[str, bytes]:
    """Return the runtime, the wheels that PACKAGES need, and a lock file that lists only those."""

    def refuse(cause: str) -> PageError:
        return PageError(
            f"BOOK_PYODIDE is {folder}, {cause}. Set it to the folder of the full Pyodide "
            f"{VERSION} release, as docs/appendix/running.md explains."
        )

    def read(name: str) -> bytes:
        if not (folder / name).is_file():
            raise refuse(f"which has no {name}" if folder.is_dir() else "which is not a folder")
        return (folder / name).read_bytes()

    files = {name: read(name) for name in RUNTIME}
    if f'"{VERSION}"'.encode() not in files["pyodide.mjs"]:
        raise refuse("which holds another version")
    try:
        lock = json.loads(files[LOCK])
        needed, pending = {}, list(PACKAGES)
        while pending:
            name = pending.pop().lower().replace("_", "-")
            if name not in needed:
                needed[name] = lock["packages"][name]
                pending += needed[name]["depends"]
    except ValueError, KeyError:
        raise refuse(f"whose {LOCK} is damaged") from None
    for package in needed.values():
        wheel = files[package["file_name"]] = read(package["file_name"])
        if hashlib.sha256(wheel).hexdigest() != package["sha256"]:
            raise refuse(f"whose {package['file_name']} is damaged")
    return files | {LOCK: json.dumps(lock | {"packages": needed}).encode()}
