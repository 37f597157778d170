"""Time sl_core beside scikit-learn, and print the results as Markdown tables."""

import argparse
import os
import platform
import sys
import time
import warnings
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import measure
import scipy.linalg  # noqa: F401 (loads SciPy's BLAS, so that it is listed and limited too)
import sklearn.neighbors  # noqa: F401 (and scikit-learn's OpenMP)
from threadpoolctl import threadpool_info, threadpool_limits

LIBRARY = ["models", "awkward", "real", "preparing", "experiments", "imports", "growth", "rest"]
GROUPS = [*LIBRARY, "book"]

parser = argparse.ArgumentParser(prog="python tests/benchmarks", description=__doc__)
parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)} (default: all but book)")
parser.add_argument("-k", default="", metavar="PATTERN", help="only the jobs whose names match")
parser.add_argument("--cpu", action="store_true", help="one thread and CPU time, on a busy machine")
arguments = parser.parse_args()
if unknown := set(arguments.groups) - set(GROUPS):
    parser.error(f"there is no group {min(unknown)!r}. Choose from {', '.join(GROUPS)}.")

measure.pattern = arguments.k
if arguments.cpu:
    threadpool_limits(1)
    os.environ["OMP_NUM_THREADS"] = "1"  # for sl_core's own threads
    measure.clock = time.process_time
warnings.simplefilter("ignore")
tests = Path(__file__).resolve().parents[1]
sys.path += [str(tests), str(tests.parent / "docs")]  # for project.py and _tooling

blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
print(
    f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, {blas['internal_api']} "
    f"({blas.get('architecture')}, {blas['num_threads']} thread(s)), "
    f"Python {platform.python_version()}, "
    + ", ".join(f"{name} {version(name)}" for name in ["numpy", "scipy", "scikit-learn"])
    + f". Each time is the best of several, in {'CPU' if arguments.cpu else 'clock'} time."
)
for group in arguments.groups or LIBRARY:
    import_module(group).report()
if measure.disagreements:
    sys.exit(f"The answers differ in: {'; '.join(measure.disagreements)}")
