"""Timing, weighing and comparing jobs. A job is a function with no arguments."""

import re
import time
import tracemalloc
from collections.abc import Callable
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

PATIENCE = 0.2  # seconds for which each job is repeated
REST = 0.15  # a job's idle threads spin for about 0.1 s, which would slow down the next job

clock = time.perf_counter
pattern = ""
disagreements = []


def close(ours, theirs, tolerance=1e-6):
    return np.abs(ours - theirs).max() <= tolerance * np.abs(theirs).max()


class Pair(NamedTuple):
    """One job done both ways. `theirs` may do only a `share` of it, and is then scaled up."""

    name: str
    ours: Callable
    theirs: Callable
    target: float = 2
    agree: Callable = close
    share: float = 1
    floor: Callable | None = None  # the work that neither side can avoid, such as a BLAS call


def wanted(name):
    return re.search(pattern, name, re.IGNORECASE)


def best_times(*jobs):
    """Return the least seconds for each job. They take turns, so that a busy spell hits all.

    scikit-learn's ridge can stall for 0.1 s on every other call, so three calls would be too few.
    """

    def wants_more(taken, turn):
        return sum(taken) < PATIENCE * min(turn / 3, 1) or (len(taken) < turn and sum(taken) < 1.5)

    times = [[] for _ in jobs]
    for turn in range(1, 13):
        for job, taken in zip(jobs, times, strict=True):
            time.sleep(REST if len(jobs) > 1 and wants_more(taken, turn) else 0)
            while wants_more(taken, turn):
                started = clock()
                job()
                taken.append(clock() - started)
    return [min(taken) for taken in times]


def weigh(job):
    """Return the answer, and the peak bytes in arrays and objects. Workspace in C is not seen."""
    tracemalloc.start()
    answer = job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return answer, peak


def duration(seconds):
    value, unit = (seconds, "s") if seconds >= 0.9995 else (seconds * 1000, "ms")
    return f"{value:.3g} {unit}"


def megabytes(size):
    return f"{size / 1e6:.1f}"


def ratio(value, target=0):
    return f"{value:,.{1 if value < 20 else 0}f}×" + (" (short)" if value < target else "")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(title, first, *columns):
    print(f"\n### {title}\n")
    row(first, *columns)
    row("---", *["---:"] * len(columns))


def compare(title, pairs, floor="BLAS alone"):
    """Print a table of the pairs, with the geometric mean of their ratios."""
    heading(title, "Job", "sl_core", "scikit-learn", "Ratio", "Peak MB", "Peer's MB", floor)
    ratios = []
    for pair in pairs:
        if not wanted(pair.name):
            continue
        ours, theirs, *least = best_times(*filter(None, [pair.ours, pair.theirs, pair.floor]))
        (answer, peak), (their_answer, their_peak) = weigh(pair.ours), weigh(pair.theirs)
        agree = pair.agree(answer, their_answer)
        if not agree:
            disagreements.append(pair.name)
        ratios.append(theirs / pair.share / ours)
        row(
            pair.name + ("" if agree else " **(the answers differ)**"),
            duration(ours),
            duration(theirs / pair.share),
            ratio(ratios[-1], pair.target),
            megabytes(peak),
            megabytes(their_peak),
            "".join(map(duration, least)),
        )
    if ratios:
        row("**Geometric mean**", "", "", f"**{ratio(geometric_mean(ratios))}**", "", "", "")
