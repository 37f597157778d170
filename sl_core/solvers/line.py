"""The fast path for one input: as in `runs.py`, the neighbours are a run of k sorted examples.

Here examples may repeat. Of equal ones the earlier are nearer, so a run that starts among equal
examples takes the first of them. A query midway between two runs has both on its shortlist.
"""

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.runs import BLUR
from sl_core.solvers.shortlists import Shortlists


class Line:
    """The examples x in order, their rows, and where the first that equals each one is."""

    @np.errstate(over="ignore")
    def __init__(self, X: Floats) -> None:
        self.x = np.sort(X[:, 0])
        self.first, gaps = self.x.searchsorted(self.x), self.x[1:] - self.x[:-1]
        self.least_gap = gaps.min(where=gaps > 0, initial=np.inf)
        self.rows = X[:, 0].argsort(stable=not gaps.all())  # a stable sort is slower

    def shortlists(self, Q: Floats, k: int) -> Shortlists:
        """Find each query's run among the cuts between runs.

        Yield nothing if rounding could make unequal examples on one side equally far.
        """
        x, q = self.x, Q[:, 0]
        blur = BLUR * max(-x[0], x[-1], np.abs(q).max())
        if not 1e-100 < blur < min(self.least_gap / 8, 1e100):
            return
        cuts = (x[k:] + x[:-k]) / 2
        starts = cuts.searchsorted(q - blur)
        midway = np.minimum(cuts.searchsorted(q + blur) - starts, k)
        for (queries,) in (midway == 0).nonzero(), midway.nonzero():
            if len(queries):
                start = starts[queries, None]
                places = start + np.arange(k + midway[queries].max())
                beyond, first = places >= len(x), self.first[start]
                equal = self.first.take(places, mode="clip") == first  # to the start of the run
                places -= equal * (start - first)
                yield queries, np.sort(np.where(beyond, -1, self.rows.take(places, mode="clip")))
