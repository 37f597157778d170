"""Each column's mean and standard deviation, and X in those units, on checked input."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sl_core.blocks import BLOCK, blocks
from sl_core.checks import Floats
from sl_core.cores import side_by_side

SMALL = 4000  # up to this many cells, the plain method is quicker
NARROW = 16  # NumPy is slow along an axis that is shorter than this


class Moments(NamedTuple):
    """The mean is `origin + offset`, in two parts so that a column far from 0 keeps its digits."""

    origin: Floats
    offset: Floats
    deviation: Floats


def plain_moments(X: Floats) -> Moments:
    """Find the mean, and then the mean square about it.

    From the middle of its range and in units of a power of 2, a column's squares stay in range.
    """
    X = X.astype(np.float64, copy=False)
    low, high = X.min(axis=0), X.max(axis=0)
    middle = low / 2 + high / 2
    unit = np.ldexp(0.5, np.frexp(high - middle)[1])
    Z = X - middle
    Z /= unit
    mean = Z.mean(axis=0)
    Z -= mean
    return Moments(middle, unit * mean, unit * np.sqrt(np.einsum("nj,nj->j", Z, Z) / len(Z)))


@np.errstate(all="ignore")
def moments(X: Floats) -> Moments:
    """Do as `plain_moments` does in one pass, as the mean square less the square of the mean.

    That subtraction costs at most two bits if X is measured from within √3 deviations of its mean.
    A sample's median nearly always is. The columns where it is not go to the plain method.
    """
    N, d = X.shape
    if X.size <= SMALL or N < 32:
        return plain_moments(X)
    sample = np.sort(X[:: N // min(7 + N // 32, 64)].T)
    origin = sample[:, sample.shape[1] // 2].astype(np.float64)

    def sums(rows: slice, origin: Floats) -> Floats:
        Z = X[rows] - origin
        Z = np.asfortranarray(Z) if d < NARROW else Z
        return np.stack([Z.sum(axis=0), np.square(Z, out=Z).sum(axis=0)])

    most = N if X.flags.f_contiguous else 4096  # NumPy adds rows in turn, and rounding builds up
    offset, square = np.sum(_in_parts(sums, X, [origin], most), axis=0) / N
    result = Moments(origin, offset, np.sqrt(square - offset**2))
    constant = (square == 0) & (np.abs(origin) > 1e-100)  # near 0, a square may have underflowed
    safe = constant | (square > 1e-200) & (square < 1e200) & (offset**2 <= 3 * result.deviation**2)
    if not safe.all():
        for quick, plain in zip(result, plain_moments(np.asfortranarray(X[:, ~safe])), strict=True):
            quick[~safe] = plain
    return result


def standardise(X: Floats, mean: Floats, lost: Floats, scale: Floats) -> Floats:
    """Return (X − mean − lost) / scale. It is mostly a wait for memory, so the cores share it."""
    Z = np.empty_like(X, np.float64)

    def work(rows: slice, mean: Floats, lost: Floats, scale: Floats) -> None:
        part = np.subtract(X[rows], mean, out=Z[rows])
        part -= lost
        part /= scale

    _in_parts(work, X, [mean, lost, scale], len(X))
    return Z


def _in_parts[Result](
    work: Callable[..., Result], X: Floats, vectors: list[Floats], most: int
) -> list[Result]:
    """Call `work` on slices of rows, and the vectors. A slice of wide rows has at most `most`."""
    N, d = X.shape
    if X.size <= BLOCK:
        return [work(slice(N), *vectors)]
    if X.flags.c_contiguous and 1 < d < NARROW:  # so repeat each vector to the size of a part
        size = BLOCK // d
        tables = [np.tile(vector, (size, 1)) for vector in vectors]
    else:
        size = min(max(N // 4, 2 * BLOCK // d), 16 * BLOCK // d, most)
        tables = [vector[None] for vector in vectors]
    return side_by_side(
        lambda rows: work(rows, *(table[: rows.stop - rows.start] for table in tables)),
        blocks(N, size),
    )
