"""The time to import, each in a new interpreter whose own start is not counted."""

import subprocess
import sys
from tempfile import TemporaryDirectory

import measure
from measure import duration, heading, ratio, row


def import_time(module):
    clock = f"time.{measure.clock.__name__}()"
    code = f"import time; started = {clock}; import {module}; print({clock} - started)"
    with TemporaryDirectory() as bytecode:  # which the first run writes, whatever the environment
        command = [sys.executable, "-E", "-X", f"pycache_prefix={bytecode}", "-c", code]
        return min(float(subprocess.check_output(command)) for _ in range(4))


def report():
    heading("Import (target 5×)", "Job", "sl_core", "sklearn.linear_model", "Ratio", "NumPy alone")
    ours, theirs, numpy = map(import_time, ["sl_core", "sklearn.linear_model", "numpy"])
    row("`import`", duration(ours), duration(theirs), ratio(theirs / ours, 5), duration(numpy))
