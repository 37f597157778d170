"""The two ways to give a page a process of its own. Each takes the folder of a job."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE

from _tooling.paths import DOCS, ROOT, TOOLING

type Start = Callable[[Path], int]  # runs the job, and returns the exit status

ENVIRONMENT = {
    "PYTHONPATH": os.pathsep.join([str(ROOT), str(DOCS)]),
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "module://_tooling.figures",
    "MATPLOTLIBRC": str(TOOLING / "matplotlibrc"),
    "OPENBLAS_NUM_THREADS": "1",  # pages run side by side, one to a core
    "OMP_NUM_THREADS": "1",
    "MALLOC_TOP_PAD_": str(2**26),  # Linux then keeps freed memory, which is slow to get back
    "TQDM_DISABLE": "1",  # or a slow machine would print a progress bar into the page
}
SLOW = ["numpy", "matplotlib.pyplot", "sklearn.linear_model"]  # to import


def new_process(folder: Path) -> int:
    with (folder / "log").open("wb") as log:
        return subprocess.call(
            [sys.executable, "-m", "_tooling.worker", folder],
            cwd=folder / "cwd",
            env=os.environ | ENVIRONMENT,
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=log,
        )


@contextmanager
def starter(sources: list[str], cores: int) -> Iterator[Start]:
    """Give the quicker way for pages with this code. Only Linux can safely fork after imports."""
    common = [
        module
        for module in SLOW
        if sum(module.partition(".")[0] in source for source in sources) > 2 * cores
    ]
    if not common or sys.platform != "linux":
        yield new_process
        return
    idle: SimpleQueue[subprocess.Popen[str]] = SimpleQueue()

    def fork(folder: Path) -> int:
        parent = idle.get()
        try:
            assert parent.stdin and parent.stdout
            print(folder, file=parent.stdin, flush=True)
            return int(parent.stdout.readline())
        finally:
            idle.put(parent)

    command, env = [sys.executable, "-Pm", "_tooling.forks", *common], os.environ | ENVIRONMENT
    with ExitStack() as stack:
        for _ in range(cores):
            parent = subprocess.Popen(command, env=env, stdin=PIPE, stdout=PIPE, text=True)
            idle.put(stack.enter_context(parent))
        yield fork
