"""Times and weighs one `mkdocs build`."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

# A child's peak includes the memory of its parent, so a small process starts the build.
WEIGH = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], check=True)
print(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Build(NamedTuple):
    seconds: float
    peak: int  # resident bytes of the largest process: MkDocs, or one that ran a page


def build(folder: Path, cores: int) -> Build:
    """Build on so many cores. Pinning them needs Linux."""
    pin = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", WEIGH], cwd=folder, preexec_fn=pin)
    return Build(time.perf_counter() - started, int(peak))


def edit_prose(chapter: Path) -> str:
    """Add a sentence that no page has had before, and return it."""
    sentence = f"This is edit {time.time_ns()}."
    chapter.write_text(f"{chapter.read_text('utf-8')}\n{sentence}\n", "utf-8")
    return sentence
