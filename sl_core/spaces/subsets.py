"""Subsets of N points, each held as the N bits of a Python integer, with the first point highest.

Then `a & b` is an intersection, and a Python set of them holds no dichotomy twice.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

type Bools = NDArray[np.bool_]

MAX_POINTS, MAX_DICHOTOMIES, MAX_LABELS = 3000, 100_000, 10_000_000


def subset(members: Bools) -> int:
    """Return the integer whose bits say which points are members."""
    return int.from_bytes(np.packbits(members).tobytes()) >> (-len(members) % 8)


def as_signs(subsets: Iterable[int], N: int) -> NDArray[np.int64]:
    """Return one row to a subset, in sorted order, with +1 for its members and −1 for the rest."""
    width = (N + 7) // 8
    packed = np.frombuffer(b"".join(s.to_bytes(width) for s in sorted(subsets)), dtype=np.uint8)
    bits = np.unpackbits(packed.reshape(-1, width), axis=1)[:, -N:]
    return np.where(bits, np.int64(1), np.int64(-1))


def check_size(count: int, N: int) -> None:
    """Refuse to list `count` dichotomies of N points, if that is too many."""
    if count > MAX_DICHOTOMIES or count * N > MAX_LABELS:
        raise ValueError(
            f"The {N} rows of X can have too many dichotomies to list: the limit is "
            f"{MAX_DICHOTOMIES:,} dichotomies and {MAX_LABELS:,} labels in all. Pass fewer rows or "
            "columns, or ask shatters(X) or learn(X, y), which list nothing."
        )


def intersections(choices: Iterable[Iterable[Bools]], N: int) -> set[int]:
    """Return the subsets made by taking at most one condition from each choice, joined by "and"."""
    found = {2**N - 1}
    for conditions in choices:
        earlier = list(found)
        for condition in set(map(subset, conditions)):
            found.update([condition & other for other in earlier])
            check_size(len(found), N)
        if len(found) == 2**N:
            break
    return found


def each_can_be_left_out(fails: Bools) -> bool:
    """Is there, for each point (row), a condition (column) that only this point fails?

    Conditions joined by "and" shatter the points exactly then: to reject any set of points, join
    their conditions.
    """
    return bool(fails[:, fails.sum(axis=0) == 1].any(axis=1).all())
