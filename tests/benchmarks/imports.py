"""The time to import, each in a new interpreter whose own start is not counted."""

import subprocess
import sys

import measure
from measure import duration, heading, ratio, row


def import_time(module):
    clock = f"time.{measure.clock.__name__}()"
    code = f"import time; started = {clock}; import {module}; print({clock} - started)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def report():
    heading("Import (target 5×)", "Job", "sl_core", "sklearn.linear_model", "Ratio", "NumPy alone")
    ours, theirs, numpy = map(import_time, ["sl_core", "sklearn.linear_model", "numpy"])
    row("`import`", duration(ours), duration(theirs), ratio(theirs / ours, 5), duration(numpy))
