"""Sharing work among the processor's cores.

NumPy lets other threads run during a long call, so threads that mostly make such calls run side by
side. OpenBLAS has threads of its own, for a large product. Shared work must leave those asleep, by
keeping every product below `SHARED`: once woken they occupy the cores for a tenth of a second, and
many releases give wrong answers if two threads call on them at once (OpenBLAS issue 5836).
"""

import os
import platform
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

SHARED = 420_000  # OpenBLAS keeps a product of fewer multiplications on the caller's thread
MOST = 4  # more threads would only queue for Python itself


@cache
def cores() -> int:
    """Return the number of threads to use, which OMP_NUM_THREADS can lower."""
    if sys.platform == "emscripten":  # Python in the browser has none
        return 1
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(allowed, MOST, int(asked) if asked.isdecimal() and int(asked) else MOST)


@cache
def threads_for_products() -> int:
    """Return how many threads may multiply matrices at once. `SHARED` is known for x86 alone."""
    return cores() if platform.machine().lower() in ("x86_64", "amd64") else 1


def side_by_side(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Return `[function(item) for item in items]`. Each thread takes the next item that is free."""
    waiting = deque(enumerate(items))
    if len(waiting) < 2 or cores() == 1:
        return [function(item) for _, item in waiting]
    results = {}

    def work() -> None:
        for i, item in _taken(waiting):
            results[i] = function(item)

    helpers = [_start(work) for _ in range(min(cores(), len(waiting)) - 1)]
    try:
        work()
    finally:
        waiting.clear()  # after an error or Ctrl-C, the helpers stop too
    for helper in helpers:
        if not helper.cancel():  # one that found no free core is not waited for
            helper.result()
    return [results[i] for i in range(len(results))]


def ahead(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Do as `map` does, but have a helper make each call while the caller uses the last result.

    The calls come in order and one at a time, so they may share a random generator.
    """
    calls = (partial(function, item) for item in items)
    result = next(calls)()
    for call in calls:
        helper = _start(call)
        yield result
        result = call() if helper.cancel() else helper.result()
    yield result


def _taken(waiting: deque[Item]) -> Iterator[Item]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _start(work: Callable[[], Result]) -> Future[Result]:
    """Offer work to a helper thread, with the caller's `np.errstate`. It may never be taken up."""
    if cores() > 1:
        with suppress(RuntimeError):  # Python is shutting down
            return _pool(os.getpid()).submit(copy_context().run, work)
    return Future()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A forked process inherits no threads, so each has its own pool."""
    return ThreadPoolExecutor(cores() - 1, "sl_core")
