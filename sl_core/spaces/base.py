"""What the hypothesis spaces share: the questions to ask of one, with their input checks."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.checks import Floats, Labels, as_matrix, as_two_classes
from sl_core.estimator import Classifier
from sl_core.spaces.subsets import MAX_POINTS, Bools, as_signs


class Hypothesis(Classifier):
    """One member of a hypothesis space. It predicts ±1, or the classes that it was learned from.

    ```python
    import sl_core as sl

    h = sl.OriginCircles().learn([[1, 0], [3, 0]], ["near", "remote"])
    assert h.predict([[0, 0], [0, 9]]).tolist() == ["near", "remote"]
    ```
    """

    def __post_init__(self) -> None:
        self.classes_ = np.array([-1, 1])

    def predict(self, X: ArrayLike) -> Labels:
        """Return the class of each row of X."""
        return self.classes_[self._accepts(self._query(X)).astype(np.intp)]

    def _accepts(self, X: Floats) -> Bools:
        """Say which rows are positive."""
        raise NotImplementedError


class VersionSpace[H: Hypothesis](ABC):
    """All the hypotheses of a space that fit some examples.

    ```python
    import sl_core as sl

    survivors = sl.OriginCircles().version_space([[1, 0], [3, 0]], [-1, +1])
    assert survivors.predict([[0, 0], [2, 0], [4, 0]]).tolist() == [-1, 0, 1]
    ```
    """

    def __init__(self, h: H, X: Floats, positive: Bools) -> None:
        """Start from the examples, and from the hypothesis h that the learner chose for them."""
        self._h, self._positives, self._negatives = h, X[positive], X[~positive]
        self.classes_ = np.array([-1, 1])

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """Return +1 or −1 where all the consistent hypotheses agree, and 0 where they do not."""
        all_accept, all_reject = self._unanimous(self._h._query(X))
        return all_accept.astype(np.int64) - all_reject

    def __repr__(self) -> str:
        counts = f"{len(self._positives)} positive and {len(self._negatives)} negative examples"
        return f"<{type(self).__name__} of {counts}>"

    @abstractmethod
    def _unanimous(self, X: Floats) -> tuple[Bools, Bools]:
        """Say which rows every member accepts, and which rows every member rejects."""


class Space[H: Hypothesis, V](ABC):
    r"""A set $\mathcal{H}$ of hypotheses, each of which labels every input +1 or −1.

    ```python
    import sl_core as sl

    space, row = sl.Hyperplanes(), [[0, 0], [1, 1], [2, 2]]
    assert len(space.dichotomies(row)) == 6 and not space.shatters(row)
    assert space.learn(row, [+1, -1, +1]) is None
    ```
    """

    def dichotomies(self, X: ArrayLike) -> NDArray[np.int64]:
        r"""Return the distinct labellings that the space can give the rows of X.

        $$\mathcal{H}(\mathbf{x}_1, \dots, \mathbf{x}_N)
        = \{ (h(\mathbf{x}_1), \dots, h(\mathbf{x}_N)) : h \in \mathcal{H} \}$$

        Each is a row of ±1, and the rows are sorted.

        Raises:
            ValueError: Past 3,000 points, 100,000 dichotomies or 10 million labels in all.

        ```python
        import sl_core as sl

        rows = sl.OriginCircles().dichotomies([[1, 0], [0, 2]])

        assert rows.tolist() == [[-1, -1], [-1, 1], [1, 1]]
        ```
        """
        inputs = as_matrix(X)
        if len(inputs) > MAX_POINTS:
            raise ValueError(f"X has more rows than the limit of {MAX_POINTS:,}. Pass fewer.")
        return as_signs(self._subsets(inputs), len(inputs))

    def shatters(self, X: ArrayLike) -> bool:
        """Return whether the space can label the rows of X in all $2^N$ ways. X may be any size.

        ```python
        import sl_core as sl

        assert sl.Hyperplanes().shatters([[0, 0], [1, 0], [0, 1]])
        assert not sl.Hyperplanes().shatters([[0, 0], [1, 1], [2, 2]])
        ```
        """
        return self._shatters(as_matrix(X))

    def learn(self, X: ArrayLike, y: ArrayLike) -> H | None:
        r"""Return a hypothesis with $E_\text{in} = 0$, or None if the space holds none.

        Of two classes, the later in sorted order is positive. A class on its own is positive
        unless it is called −1, 0 or False.

        ```python
        import sl_core as sl

        h = sl.Rectangles().learn([[0, 0], [2, 1], [3, 3]], [+1, +1, -1])

        assert h.predict([[1, 1], [1, 2]]).tolist() == [+1, -1]
        assert sl.Rectangles().learn([[0], [1], [2]], [+1, -1, +1]) is None
        ```
        """
        return self._learn(X, y)[0]

    def version_space(self, X: ArrayLike, y: ArrayLike) -> V | None:
        r"""Return all the hypotheses with $E_\text{in} = 0$, or None if the space holds none.

        Its `predict` gives +1 or −1 where they all agree, and 0 where the examples leave the
        answer open. The classes count as positive and negative as they do in `learn`.

        ```python
        import sl_core as sl

        versions = sl.OriginCircles().version_space([[1, 0], [3, 0]], [-1, +1])

        assert versions.predict([[0, 1], [0, 2], [0, 4]]).tolist() == [-1, 0, 1]
        ```
        """
        h, inputs, positive = self._learn(X, y)
        return None if h is None else self._versions(h, inputs, positive)

    def _learn(self, X: ArrayLike, y: ArrayLike) -> tuple[H | None, Floats, Bools]:
        inputs, signs, classes = as_two_classes(X, y)
        if (h := self._consistent(inputs, signs > 0)) is not None:
            h.classes_ = _both(classes)
            h._remember_columns(X, inputs.shape[1])
        return h, inputs, signs > 0

    @abstractmethod
    def _subsets(self, X: Floats) -> set[int]:
        """Return the positive rows of each dichotomy, as the bits of an integer."""

    @abstractmethod
    def _shatters(self, X: Floats) -> bool: ...

    @abstractmethod
    def _consistent(self, X: Floats, positive: Bools) -> H | None: ...

    @abstractmethod
    def _versions(self, h: H, X: Floats, positive: Bools) -> V: ...


def _both(classes: Labels) -> Labels:
    """Return the negative and the positive class, naming one that the examples lack."""
    if len(classes) == 2:
        return classes
    (label,) = classes.tolist()
    if isinstance(label, bool):
        return np.array([False, True])
    if isinstance(label, str):
        return np.array([f"not {label}", label])
    return np.array([label, 1] if label in (-1, 0) else [-1, label])
