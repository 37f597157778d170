"""Runs a worked example with mkdocs-jupyter. It is called in a worker's process and empty folder.

Our template gives the cells' outputs as JSON, in place of JupyterLab's HTML, styles and scripts.
So a notebook's results are cached and laid out like those of any other page.
"""

import json
import os
import re
import shutil
from itertools import zip_longest
from pathlib import Path
from typing import Any

import jupytext
from mkdocs_jupyter.config import settings
from mkdocs_jupyter.convert import nb2html
from nbclient.exceptions import CellExecutionError

from _tooling.capture import Output

COLOUR = re.compile(r"\x1b\[[\d;]*m")
MISMATCH = (
    "jupytext finds other cells than the book does. In a notebook, write each block as an "
    "unindented ```python fence, use no {{ values }}, and mark any other code as text."
)


def run_notebook(path: str, steps: list[tuple[int, str]]) -> dict[str, Any]:
    """Return a result for each step, which is a line and its code, or else the first error."""
    cells = [cell.source.rstrip() for cell in jupytext.read(path).cells if cell.cell_type == "code"]
    for step, cell in zip_longest(steps, cells):
        if step is None or step[1] != cell:
            return {"error": MISMATCH, "line": step and step[0]}

    for name in "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR":
        os.environ[name] = str(Path.cwd() / ".jupyter")  # not the author's kernels and settings
    os.environ["MPLBACKEND"] = "module://_tooling.kernel_figures"
    settings.templates_dir = str(Path(__file__).with_name("templates"))
    copy = shutil.copy(path, ".")  # a notebook runs in its own folder, and may write there
    try:
        outputs = nb2html(copy, execute=True, kernel_name="python3", allow_errors=False)
    except CellExecutionError as error:
        return _describe(error, [line for line, _ in steps])
    return {"results": [_result(cell) for cell in json.loads(outputs)]}


def _result(outputs: list[dict[str, Any]]) -> dict[str, Any]:
    text, figures = Output(), []
    for output in outputs:
        if output["output_type"] == "stream":
            text.write(output["text"])
        elif "application/json" in output["data"]:
            figures.append(output["data"]["application/json"])
        else:
            print(output["data"]["text/plain"], file=text)
    return {"text": text.getvalue().rstrip(), "figures": figures}


def _describe(error: CellExecutionError, cell_lines: list[int]) -> dict[str, Any]:
    report = COLOUR.sub("", error.traceback)
    frames = re.findall(r"Cell In\[(\d+)\], line (\d+)", report)
    line = cell_lines[int(frames[-1][0]) - 1] + int(frames[-1][1]) if frames else None
    return {"error": f"{error.ename}: {error.evalue}\n{report}".rstrip(), "line": line}
