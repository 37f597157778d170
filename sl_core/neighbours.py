"""Nearest neighbours as estimators: a vote for classes, and a mean for numbers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sl_core.blocks import BLOCK, blocks, copy_and_squares
from sl_core.checks import (
    Floats,
    Labels,
    Rows,
    as_classes,
    as_count,
    as_matrix,
    as_vector,
    check_finite,
    check_same_length,
)
from sl_core.estimator import Classifier, Estimator, Regressor
from sl_core.solvers.distances import nearest
from sl_core.solvers.many_searches import Searches, worth_batching
from sl_core.solvers.neighbour_folds import neighbours_outside, one_search_pays
from sl_core.solvers.neighbour_lists import neighbour_lists
from sl_core.solvers.search import Search
from sl_core.solvers.shared_distances import shared_distances
from sl_core.solvers.votes import Decide, by_distance, count_votes, mean_vote, winners


class KNeighbors(Estimator):
    """What the classifier and the regressor share: remember the data, and search it."""

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def kneighbors(self, X: ArrayLike) -> tuple[Floats, Rows]:
        """Return the distances to the k nearest training rows, and those rows, nearest first.

        Each of the two arrays has a row for each row of X, and k columns.
        """
        Q = self._query(X)
        k = self._k(len(self._search.X))
        distances, rows = np.empty((len(Q), k)), np.empty((len(Q), k), dtype=np.intp)
        for block, found in self._neighbours(Q):
            distances[block], rows[block] = nearest(self._search.X, Q[block], found, k)
        return distances, rows

    def _remember(self, X: ArrayLike, y: Labels) -> None:
        inputs, squares = copy_and_squares(as_matrix(X, lazy=True))
        check_finite(X, squares)
        check_same_length(X=inputs, y=y)
        self._search, self._y = Search(inputs, squares, self._k(len(inputs))), y
        self._remember_columns(X, inputs.shape[1])

    def _k(self, N: int) -> int:
        k = as_count(self.n_neighbors, "n_neighbors")
        if k > N:
            raise ValueError(
                f"n_neighbors is {k}, but there are only {N} sample(s) to choose from. "
                f"Lower n_neighbors to at most {N}, or fit to more rows."
            )
        return k

    def _neighbours(self, Q: Floats, classes: int = 0) -> Iterator[tuple[slice, Rows]]:
        """Yield a block of queries at a time, and their neighbours, so that memory stays flat."""
        k = self._k(len(self._search.X))
        search = self._search
        if k != search.k:
            search = Search(search.X, search.squares, k)
        for block in blocks(len(Q), 2 * BLOCK // (k + classes)):
            yield block, search.neighbours(Q[block])

    def _fit_many(self, X: Floats, y: Labels) -> Searches | None:
        """Fit a checked stack of data sets, or return None to fit each alone."""
        k = as_count(self.n_neighbors, "n_neighbors")
        return Searches(X, y, k, self._rule) if worth_batching(X, k) and self._suits(y) else None

    def _fit_samples(
        self, X: Floats, y: Labels, n: int, rounds: int
    ) -> Callable[[Rows], Labels] | None:
        """Return the function that predicts at X from samples of n of its rows, if that pays."""
        k = as_count(self.n_neighbors, "n_neighbors")
        if not self._suits(y):
            return None
        shared = neighbour_lists(X, n, k, rounds) or shared_distances(X, n, k, rounds)
        return partial(shared.predict, self._rule(y)) if shared else None

    @np.errstate(over="ignore", invalid="ignore")
    def _fold_errors(self, X: Floats, y: Labels, fold_of: Rows) -> Floats:
        """Cross-validate on checked data in one search. If that does not pay, return NaN."""
        k, sizes = as_count(self.n_neighbors, "n_neighbors"), np.bincount(fold_of)
        if not (one_search_pays(X, sizes, k) and self._suits(y)):
            return np.full(len(sizes), np.nan)
        decide, guesses = self._rule(y), y.copy()
        for queries, rows in neighbours_outside(X, fold_of, k):
            guesses[queries] = decide(rows, np.arange(len(rows)), lambda panels, _: panels)
        losses = guesses != y if isinstance(self, Classifier) else (guesses - y) ** 2
        errors = np.bincount(fold_of, losses) / sizes
        return np.where(errors < np.inf, errors, np.nan)

    def _suits(self, y: Labels) -> bool:
        """Say whether rounds with these targets may be decided together."""
        return True

    def _rule(self, y: Labels) -> Decide:
        """Return how panels of rows with these targets decide."""
        raise NotImplementedError


class KNeighborsClassifier(KNeighbors, Classifier):
    r"""Predict the commonest class among the $k$ nearest training examples.

    With $N_k(\mathbf{x})$ the $k$ rows of least Euclidean distance $\|\mathbf{x}_n - \mathbf{x}\|$,

    $$g(\mathbf{x}) = \arg\max_c \sum_{n \in N_k(\mathbf{x})} [\![y_n = c]\!].$$

    The search is exact: it finds the rows that sorting all the distances, worked out in double
    precision, would find. Of equal distances the earlier row is nearer. A tied vote goes to the
    tied class with the nearest member, so renaming the classes changes nothing.

    Args:
        n_neighbors: $k$, from 1 to the number of training rows.

    Attributes:
        classes_: The sorted classes, in the order of the columns of `predict_proba`.

    ```python
    import sl_core as sl

    model = sl.KNeighborsClassifier(2).fit([[0], [3], [9]], ["b", "a", "a"])
    assert model.predict_proba([[1]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[1], [2]]).tolist() == ["b", "a"]  # the nearer wins
    ```
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember a copy of the examples."""
        classes, index = as_classes(y)
        self._remember(X, index)
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """Return the class that wins the vote at each row of X."""
        Q, C = self._query(X), len(self.classes_)
        index = np.empty(len(Q), dtype=np.intp)
        for block, rows in self._neighbours(Q, C):
            arrange = by_distance(self._search.X, Q[block])
            index[block] = winners(self._y, C, rows, np.arange(len(rows)), arrange)
        return self.classes_[index]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each class's share of the vote, with a column for each of `classes_`."""
        Q, C = self._query(X), len(self.classes_)
        shares = np.empty((len(Q), C))
        for block, rows in self._neighbours(Q, C):
            shares[block] = count_votes(self._y, C, rows).T / rows.shape[1]
        return shares

    def _suits(self, y: Labels) -> bool:
        return len(as_classes(y.ravel())[0]) <= 16  # each panel has a counter for each class

    def _rule(self, y: Labels) -> Decide:
        classes, index = as_classes(y)
        return lambda *panels: classes.take(winners(index, len(classes), *panels))


class KNeighborsRegressor(KNeighbors, Regressor):
    r"""Predict the mean target of the $k$ nearest training examples.

    $$g(\mathbf{x}) = \frac{1}{k} \sum_{n \in N_k(\mathbf{x})} y_n.$$

    The neighbours $N_k(\mathbf{x})$ are those of `KNeighborsClassifier`: the search is exact, and
    of equal distances the earlier row is nearer.

    Args:
        n_neighbors: $k$, from 1 to the number of training rows.

    ```python
    import sl_core as sl

    model = sl.KNeighborsRegressor(2).fit([[0], [1], [5]], [10, 20, 60])
    assert model.predict([[0], [4]]).tolist() == [15, 40]
    ```
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember a copy of the examples."""
        self._remember(X, as_vector(y).copy())
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the mean target of the neighbours of each row of X."""
        Q = self._query(X)
        return np.concatenate([self._y[rows].mean(axis=1) for _, rows in self._neighbours(Q)])

    def _rule(self, y: Floats) -> Decide:
        return partial(mean_vote, y)
