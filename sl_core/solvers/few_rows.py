"""The fast path for few rows and many queries, as when a classifier's regions are drawn.

Positive floats are in the same order as their bits, read as integers. So write each row's number
over the last bits of its rough squared distance, which makes a key. Selecting the least keys then
gives both the nearest rows and, nearly, their distances.
"""

import numpy as np

from sl_core.blocks import BLOCK, blocks, product
from sl_core.checks import Floats, Rows
from sl_core.cores import side_by_side, threads_for_products
from sl_core.solvers.shortlists import Shortlists, cutoff
from sl_core.solvers.sieve import HUGE, Rough


def selecting_pays(X: Floats, Q: Floats, k: int) -> bool:
    """Say whether to select among all the rows. Unlike other ways, it hardly slows as k grows."""
    N, d = X.shape
    few = k < N <= min(500 + 50 * k, 2000) and d <= 64 and X.size <= BLOCK // 2
    return few and N * len(Q) > BLOCK // 2


def clear_winners(X: Floats, Q: Floats, k: int) -> Shortlists:
    """Yield the k nearest rows, for each query whose next row is clearly further away."""
    (N, d), sample = X.shape, np.sort(X[:: len(X) // 16 + 1], axis=0)
    origin = sample[len(sample) // 2]
    Z = _columns(X, origin)
    if not Z[d].max() < HUGE:
        return
    Z = np.vstack([-2 * Z[:d], Z[d + 1], Z[d]])  # times (q, ‖q‖², 1), a column gives ‖x − q‖²
    hopeless = False  # as where distances often tie

    @np.errstate(all="ignore")
    def solve(block: slice) -> tuple[Rows, Rows] | None:
        nonlocal hopeless
        if hopeless:
            return None
        R = _columns(Q[block], origin)
        rows, kth, following = _select(product(R.T, Z), k)
        q2, (slope, offset) = R[d], cutoff(R[d], d + 2)
        (clear,) = ((following - q2 > slope * (kth - q2) + offset) & (q2 < HUGE)).nonzero()
        hopeless |= len(clear) < len(rows) / 4
        return block.start + clear, np.sort(rows[clear])

    share = side_by_side if threads_for_products() > 1 else map
    yield from filter(None, share(solve, blocks(len(Q), 4 * BLOCK // (N + d + 16))))


def _select(S: Rough, k: int) -> tuple[Rows, Rough, Rough]:
    """Return each query's best k rows, a ceiling on their entries of S, and a floor under the rest.

    S holds squared distances, and is overwritten: the k least keys go first, and the next one in
    column k. Any that rounding has made negative count as 0.
    """
    keys, N = S.view(np.int32), S.shape[1]
    last_bits = 2 ** (N - 1).bit_length() - 1
    keys &= ~last_bits
    keys |= np.arange(N, dtype=np.int32)
    if k == 1:  # quicker than selecting: swap the least to the front, and find the least left
        least = np.arange(len(keys)), keys.argmin(axis=1)
        keys[least], keys[:, 0] = keys[:, 0].copy(), keys[least]
        keys[:, 1] = keys[:, 1:].min(axis=1)
    else:
        keys.partition(k)
    best = keys[:, :k].T.copy()  # NumPy is quicker along the long side
    ceiling, floor = best.max(axis=0, initial=0) | last_bits, keys[:, k] & ~last_bits
    return best.T & last_bits, ceiling.view(np.float32), floor.view(np.float32)


@np.errstate(all="ignore")
def _columns(X: Floats, origin: Floats) -> Rough:
    """Return a column (x, ‖x‖², 1) for each row, measured from the origin, in single precision."""
    Z = np.ones((X.shape[1] + 2, len(X)), np.float32)
    np.subtract(X.T, origin[:, None], out=Z[:-2])
    np.einsum("jn,jn->n", Z[:-2], Z[:-2], out=Z[-2])
    return Z
