"""Measures of error."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.checks import (
    as_classes,
    as_count,
    as_labels,
    as_number,
    as_vector,
    check_same_length,
)

MAX_CLASSES = 5000  # of a confusion matrix, which has a cell for each pair
MAX_TEST_SIZE = 10**9  # of an exact interval


def mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    r"""Return the mean squared error, $\frac{1}{N} \sum_n (\hat y_n - y_n)^2$.

    ```python
    import sl_core as sl

    assert sl.mean_squared_error([1, 2, 6], [1, 2, 3]) == 3
    ```
    """
    truth, predictions = as_vector(y_true, "y_true"), as_vector(y_pred, "y_pred")
    check_same_length(y_true=truth, y_pred=predictions)
    with np.errstate(over="ignore"):
        errors = predictions - truth
        mean = errors @ errors / len(errors)
        if mean == math.inf:  # the sum may overflow where the mean does not
            mean = errors @ (errors / len(errors))
    if mean == math.inf:
        raise ValueError("The mean squared error is too large for a float. Rescale y.")
    return float(mean)


def error_rate(y_true: ArrayLike, y_pred: ArrayLike, classes: ArrayLike | None = None) -> float:
    r"""Return the share of wrong labels, $\frac{1}{N} \sum_n [\![\hat y_n \ne y_n]\!]$.

    Args:
        y_true: The true labels.
        y_pred: The predicted labels, in the same coding.
        classes: All the classes. Needed only if a small sample is mistaken for two codings.

    Raises:
        ValueError: If the two look like different codings, such as 0/1 against ±1 or text
            against numbers, or if either holds scores in place of labels.

    ```python
    import sl_core as sl

    truth = ["good", "bad", "bad", "good"]
    assert sl.error_rate(truth, ["good"] * 4) == 0.5
    ```
    """
    _, truth, predictions = _encode(y_true, y_pred, classes)
    return float(np.count_nonzero(predictions != truth) / len(truth))


def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, classes: ArrayLike | None = None
) -> NDArray[np.intp]:
    """Count the examples of true class i that were predicted as class j, in row i and column j.

    Args:
        y_true: The true labels.
        y_pred: The predicted labels, in the same coding.
        classes: The order of the rows and columns, at most 5,000. By default, the labels that
            occur, sorted.

    ```python
    import sl_core as sl

    counts = sl.confusion_matrix([-1, -1, -1, 1], [-1, 1, 1, 1])
    assert counts.tolist() == [[1, 2], [0, 1]]  # two false positives
    ```
    """
    k, truth, predictions = _encode(y_true, y_pred, classes)
    if k > MAX_CLASSES:
        raise ValueError(f"There are {k:,} classes, and the limit is {MAX_CLASSES:,}. Merge some.")
    return np.bincount(truth * k + predictions, minlength=k * k).reshape(k, k)


def cost_at_threshold(
    y_true: ArrayLike,
    scores: ArrayLike,
    threshold: float,
    *,
    false_positive: float = 1.0,
    false_negative: float = 1.0,
    positive: object = None,
) -> float:
    r"""Return the mean cost of calling an example positive when its score is above a threshold.

    That is $(c_\text{FP} \, \text{FP} + c_\text{FN} \, \text{FN}) / N$. If the scores are true
    probabilities, the best threshold is $c_\text{FP} / (c_\text{FP} + c_\text{FN})$.

    Args:
        y_true: The true labels, of two classes.
        scores: A number to an example, larger for the positive class.
        threshold: A score equal to this counts as negative.
        false_positive: $c_\text{FP}$, the cost of calling a negative example positive.
        false_negative: $c_\text{FN}$, the cost of calling a positive example negative.
        positive: The positive class. By default the later in sorted order, such as +1 or True.

    ```python
    import sl_core as sl

    y, scores = [0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]
    assert sl.cost_at_threshold(y, scores, 0.5, false_positive=5) == 6 / 4
    assert sl.cost_at_threshold(y, scores, 0.7, false_positive=5) == 1 / 4
    ```
    """
    (classes, index), values = as_classes(y_true, "y_true"), as_vector(scores, "scores")
    check_same_length(y_true=index, scores=values)
    labels = classes.tolist()
    if positive is None:
        if labels[1:] == [] and labels[0] not in (-1, 0, 1):
            raise ValueError(f"y_true holds only {labels[0]!r}. Name the class positive=...")
        positive = labels[-1] if labels[1:] else 1
    if len({*labels, positive}) > 2 or isinstance(positive, str) != isinstance(labels[0], str):
        raise ValueError(
            f"y_true must have two classes, one of them positive={positive!r}, but has "
            f"{labels[:10]}. Merge classes, or name another as positive."
        )
    actual = np.array([label == positive for label in labels])[index]
    called = values > as_number(threshold, "threshold")
    return float(
        as_number(false_positive, "false_positive", 0) * np.mean(called & ~actual)
        + as_number(false_negative, "false_negative", 0) * np.mean(~called & actual)
    )


def error_interval(errors: int, n: int, confidence: float = 0.95) -> tuple[float, float]:
    r"""Return an interval for $E_\text{out}$, given the mistakes made on a test set.

    This is the exact interval of Clopper and Pearson: every rate $q$ under which the count is in
    neither tail of the binomial distribution. Whatever $E_\text{out}$ is, the interval covers it
    with at least the stated chance. No mistakes give about $[0, 3.7 / n]$ at 95%, where the
    usual $\hat q \pm 2 \sqrt{\hat q (1 - \hat q) / n}$ shrinks to a point.

    Args:
        errors: The number of mistakes (not their share).
        n: The number of test examples, at most $10^9$.
        confidence: The least chance that the interval covers $E_\text{out}$.

    ```python
    import sl_core as sl

    low, high = sl.error_interval(0, 100)
    assert low == 0 and abs((1 - high) ** 100 - 0.025) < 1e-12
    ```
    """
    errors, n = as_count(errors, "errors, the number of mistakes,", 0), as_count(n, "n")
    if not errors <= n <= MAX_TEST_SIZE:
        raise ValueError(f"n must be from errors ({errors}) to {MAX_TEST_SIZE:,}, but is {n}.")
    tail = (1 - as_number(confidence, "confidence", 0, 1)) / 2
    return 1 - _highest_rate(n - errors, n, tail), _highest_rate(errors, n, tail)


def _highest_rate(k: int, n: int, tail: float) -> float:
    """Find by bisection the p at which k or fewer mistakes in n have probability `tail`."""
    if k == n or tail == 0:
        return 1.0
    reach = 50 + 12 * math.isqrt(min(k, n - k))  # counts further below k have no weight
    j = np.arange(k, max(k - reach, 0) - 1, -1, dtype=np.float64)
    steps = np.log(j[:-1] / (n - j[:-1] + 1))  # from log C(n, j) to log C(n, j - 1)
    first = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    log_choose = first + np.concatenate([[0], np.cumsum(steps)])
    low, high = k / n, 1.0
    while low < (p := (low + high) / 2) < high:
        chance = np.exp(log_choose + j * math.log(p) + (n - j) * math.log1p(-p)).sum()
        low, high = (p, high) if chance > tail else (low, p)
    return high


def _encode(
    y_true: ArrayLike, y_pred: ArrayLike, classes: ArrayLike | None
) -> tuple[int, NDArray[np.intp], NDArray[np.intp]]:
    """Return the number of classes, and both sets of labels as indices of those classes."""
    (true, truth), (predicted, guess) = as_classes(y_true, "y_true"), as_classes(y_pred, "y_pred")
    check_same_length(y_true=truth, y_pred=guess)
    a, b = true.tolist(), predicted.tolist()
    if classes is None and _two_codings(a, b, len(truth)):
        raise ValueError(
            f"y_true has the labels {a[:10]} and y_pred has {b[:10]}, which look like two codings. "
            "Recode one of them. If they are all different classes, list them in classes=[...]."
        )
    order = sorted({*a, *b}) if classes is None else as_labels(classes, "classes").tolist()
    place = {label: i for i, label in enumerate(order)}
    if len(place) < len(order) or not place.keys() >= {*a, *b}:
        raise ValueError(f"classes must list each of {a[:10]} and {b[:10]} once, but is {order}.")

    def renumber(index: NDArray[np.intp], own: list[Any]) -> NDArray[np.intp]:
        return index if own == order else np.take([place[label] for label in own], index)

    return len(order), renumber(truth, a), renumber(guess, b)


def _two_codings(a: list[Any], b: list[Any], N: int) -> bool:
    """Say whether two sorted lists of the labels in N rows seem to name the classes differently."""
    if any(isinstance(a[0], text) != isinstance(b[0], text) for text in (str, bytes)):
        return True
    if any(x in ([0], [0, 1]) and y in ([-1], [-1, 1]) for x, y in [(a, b), (b, a)]):
        return True
    if a == b or not 2 <= len(a) == len(b) <= N / 2:  # in a few rows, classes go missing by chance
        return False
    shifted = not isinstance(a[0], str | bytes) and (a[1:] == b[:-1] or a[:-1] == b[1:])
    return len(a) == 2 or shifted or set(a).isdisjoint(b)
