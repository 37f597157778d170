"""The fast path for one input, in a stack of data sets: X has shape (rounds, N, 1).

On a line, a query's neighbours are a run of k examples in sorted order. As the query moves right,
xᵢ leaves the run and xᵢ₊ₖ joins it, midway between the two. So those midpoints cut the line into
stretches, one for each run.
"""

import numpy as np

from sl_core.checks import Floats, Rows

REACH = 1000  # the stretches end at this many times the largest |x|
BLUR = 1e-15  # rounding changes a distance by less than this share of the way to that end


def well_apart(X: Floats) -> bool:
    """Say whether the examples of each round are too far apart for rounding to swap them."""
    end = REACH * float(np.abs(X).max())
    return 1e-100 < end < 1e100 and bool((np.diff(np.sort(X[..., 0])) > 4 * BLUR * end).all())


def runs(X: Floats, Q: Floats, k: int) -> tuple[Rows, Rows]:
    """Return the rows of every run, and each query's run, or −1 near a cut or out of reach."""
    rounds, N, _ = X.shape
    count, r = N - k + 1, np.arange(rounds)[:, None]
    order = X[..., 0].argsort() + N * r
    x = X.take(order)
    end, cuts = REACH * np.abs(x).max(), (x[:, k:] + x[:, :-k]) / 2
    edges = np.empty((rounds, 2 * count))  # where each stretch starts and stops
    edges[:, 0], edges[:, -1] = -end, end
    edges[:, 1:-1:2], edges[:, 2:-1:2] = cuts - BLUR * end, cuts + BLUR * end
    run_at = np.full((rounds, 2 * count + 1), -1)  # by the number of edges to the left
    run_at[:, 1::2] = count * r + np.arange(count)
    rows = np.stack([order[:, i : i + count].ravel() for i in range(k)]).T
    return rows, _look_up(run_at, edges, Q[..., 0])


def _look_up(values: Rows, edges: Floats, q: Floats) -> Rows:
    """Return, for each round and query, the value between the edges on either side of it."""
    if q.ndim == 2:
        passed = [row.searchsorted(own) for row, own in zip(edges, q, strict=True)]
        return np.take_along_axis(values, np.array(passed), axis=1)
    # The rounds share their queries, so it is quicker to look for the edges among those.
    q, back = np.unique(q, return_inverse=True)
    between = np.diff(q.searchsorted(edges), prepend=0, append=len(q))
    return values.repeat(between.ravel()).reshape(-1, len(q)).take(back, axis=1)
