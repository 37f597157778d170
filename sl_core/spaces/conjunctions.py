"""Conjunctions of positive literals, on strings of m bits."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sl_core.checks import Floats, as_count
from sl_core.spaces.base import Hypothesis, Space, VersionSpace
from sl_core.spaces.subsets import Bools, each_can_be_left_out, intersections, subset

MAX_LITERALS = 16


@dataclass(unsafe_hash=True, repr=False)
class Conjunction(Hypothesis):
    r"""Positive where all the chosen bits are 1. It prints as `l1 ∧ l3`, or as `true`.

    Attributes:
        literals: The chosen bits, counted from 1 as in $l_1, \dots, l_m$.
        m: The number of bits in an input.

    ```python
    import sl_core as sl

    h = sl.spaces.Conjunction(literals=(1, 3), m=3)

    assert h.predict([[1, 0, 1], [1, 1, 0]]).tolist() == [+1, -1]
    ```
    """

    literals: tuple[int, ...]
    m: int

    def __post_init__(self) -> None:
        super().__post_init__()
        self.n_features_in_ = self.m = as_count(self.m, "m")
        self.literals = tuple(sorted({as_count(i, "Each literal") for i in self.literals}))
        if self.literals and self.literals[-1] > self.m:
            raise ValueError(f"literals holds {self.literals[-1]}. Use only 1 to m = {self.m}.")

    def __repr__(self) -> str:
        return " ∧ ".join(f"l{i}" for i in self.literals) or "true"

    def _accepts(self, X: Floats) -> Bools:
        return np.all(self._tested(X), axis=1)

    def _tested(self, X: Floats) -> Bools:
        """Return the bits of X that the literals look at."""
        return _as_bits(X)[:, [i - 1 for i in self.literals]]


class ConjunctionVersions(VersionSpace[Conjunction]):
    """The conjunctions that accept every positive example and no negative one.

    ```python
    import sl_core as sl

    versions = sl.Conjunctions().version_space([[1, 1, 0], [0, 0, 1]], [+1, -1])

    assert str(versions.members) == "[l1, l2, l1 ∧ l2]"
    assert str(versions.most_general) == "[l1, l2]"
    ```
    """

    @property
    def most_specific(self) -> Conjunction:
        """The member that accepts least. It has every literal that the positives share."""
        return self._h

    @property
    def members(self) -> list[Conjunction]:
        """All the members, shortest first. Refused if `most_specific` has over 16 literals."""
        literals = self._h.literals
        candidates = _sublists(literals)
        bit = {i: 1 << k for k, i in enumerate(reversed(literals))}
        accepts_negative = np.zeros(len(candidates), dtype=bool)  # by subset of the literals
        accepts_negative[[subset(row) for row in self._h._tested(self._negatives)]] = True
        for k in bit.values():  # dropping a literal never rejects more
            pairs = accepts_negative.reshape(-1, 2, k)
            pairs[:, 0] |= pairs[:, 1]
        fits = (part for part in candidates if not accepts_negative[sum(bit[i] for i in part)])
        return [self._member(part) for part in fits]

    @property
    def most_general(self) -> list[Conjunction]:
        """The members that cannot drop a literal without accepting a negative example."""
        members = {frozenset(h.literals): h for h in self.members}
        return [h for key, h in members.items() if not any(key - {i} in members for i in key)]

    def _member(self, literals: tuple[int, ...]) -> Conjunction:
        """Return a conjunction with the class names and column names of the examples."""
        member = object.__new__(Conjunction)
        vars(member).update(vars(self._h), literals=literals)
        return member

    def _unanimous(self, X: Floats) -> tuple[Bools, Bools]:
        """No member accepts x if keeping only the literals true of x lets in a negative."""
        kept, blocked = self._h._tested(X), np.zeros(len(X), dtype=bool)
        for negative in self._h._tested(self._negatives):
            blocked |= np.all(kept <= negative, axis=1)
        return np.all(kept, axis=1), blocked


@dataclass(frozen=True)
class Conjunctions(Space[Conjunction, ConjunctionVersions]):
    r"""Conjunctions of positive literals, on rows of $m$ bits. The VC dimension is $m$.

    $$h = l_{i_1} \land \dots \land l_{i_k}, \qquad l_i \text{ is true if } x_i = 1$$

    The empty conjunction is "true", and "false" is not among them. `learn` returns the most
    specific one: it keeps every literal that all the positive examples satisfy.

    ```python
    import sl_core as sl

    h = sl.Conjunctions().learn([[1, 0, 1], [1, 1, 1], [1, 1, 0]], [1, 1, -1])

    assert str(h) == "l1 ∧ l3"
    ```
    """

    def hypotheses(self, m: int) -> list[Conjunction]:
        """Return all $2^m$ conjunctions on m bits, shortest first. The limit is m = 16.

        ```python
        import sl_core as sl

        assert str(sl.Conjunctions().hypotheses(2)) == "[true, l1, l2, l1 ∧ l2]"
        ```
        """
        m = as_count(m, "m")
        return [Conjunction(literals, m) for literals in _sublists(range(1, m + 1))]

    def _subsets(self, X: Floats) -> set[int]:
        return intersections(([literal] for literal in _as_bits(X).T), len(X))

    def _shatters(self, X: Floats) -> bool:
        return each_can_be_left_out(~_as_bits(X))

    def _consistent(self, X: Floats, positive: Bools) -> Conjunction | None:
        shared = _as_bits(X)[positive].all(axis=0)
        h = Conjunction(tuple(np.flatnonzero(shared) + 1), X.shape[1])
        return None if h._accepts(X[~positive]).any() else h

    def _versions(self, h: Conjunction, X: Floats, positive: Bools) -> ConjunctionVersions:
        return ConjunctionVersions(h, X, positive)


def _sublists(literals: range | tuple[int, ...]) -> list[tuple[int, ...]]:
    if literals[MAX_LITERALS:]:
        raise ValueError(
            f"m literals make 2^m conjunctions, and the limit for listing is m = {MAX_LITERALS}. "
            "Use fewer bits, or learn and predict, which list nothing."
        )
    return [part for k in range(len(literals) + 1) for part in combinations(literals, k)]


def _as_bits(X: Floats) -> Bools:
    if (wrong := (X != 0) & (X != 1)).any():
        row, column = np.argwhere(wrong)[0]
        raise ValueError(
            f"X has {X[row, column]:g} in row {row}, column {column}, but a conjunction reads "
            "bits. Pass only 0 and 1, or False and True."
        )
    return X == 1
