"""Saves each page its slow imports: `python -m _tooling.forks MODULE...` makes them once.

For each folder named on its input, it runs that job in a copy of itself, and prints the exit
status. It runs no page's code, so every copy starts from the same state.
"""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from _tooling import worker


def run_in_a_copy(folder: Path) -> int:
    if process := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    os.chdir(folder / "cwd")
    sys.path.insert(0, str(folder / "cwd"))  # as `python -m` does
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()  # or every page would draw the same numbers
    for stream, file in enumerate([os.devnull, os.devnull, str(folder / "log")]):
        os.dup2(os.open(file, os.O_RDWR), stream)
    worker.main(folder)


if __name__ == "__main__":
    for module in sys.argv[1:]:
        with suppress(Exception):  # a page that needs it will meet the fault, and report its line
            import_module(module)
    gc.freeze()  # or each copy would search these objects for garbage, and so copy them
    for line in sys.stdin:
        print(run_in_a_copy(Path(line.removesuffix("\n"))), flush=True)
