"""Where the parts of the project are."""

from pathlib import Path

TOOLING = Path(__file__).resolve().parent
DOCS = TOOLING.parent
ROOT = DOCS.parent
LIBRARY = ROOT / "sl_core"


def files_in(folder: Path) -> dict[str, Path]:
    """Return the code and data below `folder`, in order, by their names from the project's root."""
    return {
        path.relative_to(ROOT).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
