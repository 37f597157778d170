"""Sharing work among the processor's cores.

NumPy lets other threads run during a long call, so threads that mostly make such calls run side by
side. OpenBLAS has threads of its own, for a large product. Shared work must leave those asleep, by
keeping every product below `SHARED`: once woken they occupy the cores for a tenth of a second, and
many releases give wrong answers if two threads call on them at once.
"""

import os
import platform
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHARED = 420_000  # OpenBLAS keeps a matrix product of fewer multiplications on one thread
MOST = 4  # more threads than this would queue for Python itself


@cache
def cores() -> int:
    """Return the number of cores that may be used, which OMP_NUM_THREADS can lower."""
    if sys.platform == "emscripten":  # Python in the browser has no threads
        return 1
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(allowed, int(asked) or allowed) if asked.isdecimal() else allowed


def threads_for_products() -> int:
    """Return how many threads may multiply matrices at once. `SHARED` is known for x86 alone."""
    return min(cores(), MOST) if platform.machine().lower() in ("x86_64", "amd64") else 1


def side_by_side[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Return `[function(item) for item in items]`. A thread that is free takes the next item."""
    waiting, results = deque(enumerate(items)), {}

    def work() -> None:
        try:
            for i, item in _taken_from(waiting):
                results[i] = function(item)
        finally:
            waiting.clear()  # after an error or Ctrl-C, no thread takes another item

    helpers = [_offer(work) for _ in range(min(cores(), MOST, len(waiting)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():  # one that found no free core is not waited for
            helper.result()
    return [results[i] for i in range(len(results))]


def map_products[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Do as `side_by_side` does, for a function that multiplies small matrices."""
    return side_by_side(function, items) if threads_for_products() > 1 else [*map(function, items)]


def ahead[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Do as `map` does, but have a helper make each call while the caller uses the last result.

    The calls come in order and one at a time, so they may share a random generator.
    """
    items = iter(items)
    for first in items:  # if there is one
        result = function(first)
        for item in items:
            helper = _offer(partial(function, item))  # start on the next result
            yield result  # while the caller uses this one
            not_started = helper.cancel()
            result = function(item) if not_started else helper.result()
        yield result


def sum_of_squares(values: NDArray[np.number[Any]]) -> float:
    """Add up all the squares. A dot product of over 10,000 would wake BLAS's threads."""
    flat = values.ravel(order="K")
    if flat.size <= 10_000:
        return float(np.vdot(flat, flat))
    over = flat.size % 2000
    rest, rows = flat[:over], flat[over:].reshape(-1, 2000)
    parts = [rows[start : start + 512] for start in range(0, len(rows), 512)]
    with np.errstate(all="ignore"):
        sums = side_by_side(lambda part: np.vecdot(part, part).sum(), parts)
        return float(sum(sums, np.vdot(rest, rest)))


def _taken_from[Item](waiting: deque[Item]) -> Iterator[Item]:
    with suppress(IndexError):  # asking first would let another thread take the last one
        while True:
            yield waiting.popleft()


def _offer[Result](work: Callable[[], Result]) -> Future[Result]:
    """Offer work to a helper thread, with the caller's `np.errstate`. It may never be taken up."""
    if cores() > 1:
        with suppress(RuntimeError):  # the system allows no more threads, or Python is exiting
            return _helpers(os.getpid()).submit(copy_context().run, work)
    return Future()


@cache
def _helpers(process: int) -> Executor:
    """Start all the threads now, so that none can fail to later. A forked process needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    count, started = min(cores(), MOST) - 1, Event()
    pool = ThreadPoolExecutor(count, "sl_core")
    try:
        for _ in range(count):
            pool.submit(started.wait)
    finally:
        started.set()
    return pool
