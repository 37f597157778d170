"""Runs one page's steps, in a process of its own: `python -m _tooling.worker FOLDER`.

It reads the folder's job, and appends one line of JSON to its report for each step. So if the
process dies, the number of lines says in which step.
"""

import faulthandler
import gc
import json
import os
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any, NoReturn

from _tooling.capture import Output, drawn_figures, printing_to


def run_block(code: str, line: int, path: str, names: dict[str, Any]) -> dict[str, Any]:
    with printing_to(output := Output()):
        warnings.simplefilter("error", SyntaxWarning)  # such as assert (x, "why"), which holds
        exec(compile("\n" * line + code, path, "exec", dont_inherit=True, optimize=0), names)
    return {"text": output.getvalue().rstrip(), "figures": drawn_figures()}


def run_value(field: str, line: int, path: str, names: dict[str, Any]) -> dict[str, Any]:
    expression = "\n" * (line - 1) + 'f"""{' + field + '}"""'
    return {"text": eval(compile(expression, path, "eval"), names), "figures": []}


def describe(error: BaseException, path: str) -> dict[str, Any]:
    """Return the page's line at fault, and the traceback from the page's first frame on."""
    report = traceback.TracebackException.from_exception(error)
    ours = [i for i, frame in enumerate(report.stack) if frame.filename == path]
    line = report.stack[ours[-1]].lineno if ours else getattr(error, "lineno", None)
    frames = traceback.format_list(report.stack[ours[0] :]) if ours else []
    summary = "".join(report.format_exception_only())
    return {"error": "".join([summary.lstrip(), *frames]).rstrip(), "line": line}


def main(folder: Path) -> NoReturn:
    gc.set_threshold(100_000)  # imports and figures make many objects, and little garbage
    job = json.loads((folder / "job").read_bytes())
    names: dict[str, Any] = {}
    with (folder / "report").open("w") as results:
        for line, kind, code in job["steps"]:
            # A watchdog in C, which also ends a block that is stuck inside NumPy.
            faulthandler.dump_traceback_later(job["time_limit"], exit=True)
            if kind == "start":
                names = {"__name__": "__main__"}
            run = run_value if kind == "value" else run_block
            try:
                result = run(code, line, job["path"], names)
            except BaseException as error:
                result = describe(error, job["path"])
            print(json.dumps(result), file=results, flush=True)
            if "error" in result:
                break
    os._exit(0)  # without waiting for threads that a block left running


if __name__ == "__main__":
    main(Path(sys.argv[1]))
