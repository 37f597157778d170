"""The decomposition of the expected squared error into bias, variance and noise."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sl_core.averages import warn_dominated
from sl_core.checks import Floats, Seed, as_count
from sl_core.fitting import Learner, draw_seed
from sl_core.inputs import NODES, averaging_rule
from sl_core.oracles import ClassificationOracle, Oracle
from sl_core.progress import Progress
from sl_core.rounds import TESTS, fitted_rounds, stream
from sl_core.scatter import PlaneScatter, Scatter
from sl_core.solvers.corners import corners_pay


@dataclass(frozen=True)
class BiasVariance:
    r"""What `bias_variance` found: $\mathbb{E}[E_\text{out}]$ = bias + variance + noise.

    Attributes:
        bias: $\mathbb{E}_\mathbf{x}[(\bar g(\mathbf{x}) - f(\mathbf{x}))^2]$, the "squared bias"
            of other texts. It is right on average, so a true 0 may come out slightly negative.
        variance: $\mathbb{E}_{\mathbf{x}, \mathcal{D}}[(g(\mathbf{x}) - \bar g(\mathbf{x}))^2]$.
        noise: $\sigma^2$, which is exact.
        bias_se: The standard error of `bias`, from both the data sets and the test inputs. Where
            chance could hide the gap between $\bar g$ and $f$, it is up to three times too large.
        variance_se: The standard error of `variance`, from the same two sources.
        dominated: True if a few rounds dominate, so that none of the estimates can be trusted.

    ```python
    import sl_core as sl

    oracle = sl.Oracle(lambda X: 3 * X[:, 0], noise=0.5)
    result = sl.bias_variance(sl.LinearRegression(), oracle, 20, random_state=0)
    assert abs(result.mean_hypothesis([[2]])[0] - 6) < 0.02
    ```
    """

    bias: float
    variance: float
    noise: float
    bias_se: float
    variance_se: float
    dominated: bool
    _oracle: Oracle = field(repr=False, compare=False)
    _replay: Callable[[Floats], Iterator[Floats]] = field(repr=False, compare=False)

    def mean_hypothesis(self, X: ArrayLike) -> Floats:
        r"""Return $\bar g(\mathbf{x})$, the mean prediction of the rounds, for each row of X.

        The fits were not kept, so this runs the same rounds again. Ask for all inputs at once.
        """
        X = self._oracle._query(X)
        total, rounds = np.zeros(len(X)), 0
        for predictions in self._replay(X):
            total += predictions.sum(axis=0)
            rounds += len(predictions)
        return total / rounds


def bias_variance(
    model: Any, oracle: Oracle, n: int, rounds: int = 10_000, random_state: Seed = None
) -> BiasVariance:
    r"""Fit a model to many data sets of n examples, and split its error into bias and variance.

    The mean of $R$ fits strays from $\bar g$, which adds variance$/R$ to the plain estimate of
    the bias. That is taken off. Averages over $\mathbf{x}$ are by quadrature for one uniform
    input, and otherwise over 1,000 random inputs, whose error more rounds do not reduce.

    Args:
        model: Any regression model with `fit` and `predict`. It is copied, and never changed.
        oracle: The source of the data sets.
        n: $N$, the number of examples in each.
        rounds: $R$, the number of data sets.
        random_state: The seed of the data, and of a model whose own `random_state` is None.

    Warns:
        UnreliableAverageWarning: If a few rounds dominate. The variance may then be infinite.

    ```python
    import sl_core as sl
    import numpy as np

    sine = sl.Oracle(lambda X: np.sin(np.pi * X[:, 0]))
    line = sl.bias_variance(sl.LinearRegression(), sine, n=2, random_state=0)
    assert abs(line.bias - 0.2067) < 4 * line.bias_se < 0.01
    assert abs(line.variance - 1.6763) < 4 * line.variance_se < 0.12
    ```
    """
    learner, n, rounds = Learner(model), as_count(n, "n"), as_count(rounds, "rounds", 2)
    if not isinstance(oracle, Oracle):
        raise TypeError("Bias is measured from a known target: pass oracle=sl.Oracle(target).")
    if learner.classifies or isinstance(oracle, ClassificationOracle):
        raise ValueError(
            "Bias and variance split the squared error, so they need a regression model and an "
            "sl.Oracle. For labels, use sl.learning_curve."
        )
    seed = draw_seed(random_state)

    def replay(Q: Floats) -> Iterator[Floats]:
        """Yield every round's predictions at Q, in chunks with one row to a round."""
        room = max(len(Q) // 2, NODES)  # chunks of few rounds would cost more in calls than in work
        with Progress(rounds) as progress:
            for _, _, predict in fitted_rounds(learner, oracle, n, rounds, room, seed):
                yield predict([Q], progress)[0]

    rule = averaging_rule(oracle.inputs, stream(seed, TESTS))
    scatter = PlaneScatter if learner.linear and corners_pay(rule.X, rounds) else Scatter
    f, fits = oracle._truth(rule.X), scatter(rounds, rule.X, rule.weights)
    for predictions in replay(fits.X):
        fits.add(predictions)

    gap, variance = fits.gap(f), fits.variance() * (rounds / (rounds - 1))
    bias = gap**2 - variance / rounds
    bias_se, variance_se = fits.standard_errors(gap)

    if dominated := fits.distances.dominated(np.abs(f).max()):
        remedy = "It may be infinite. Raise n, regularise, or use sl.learning_curve's medians."
        warn_dominated(f"A few of the {rounds:,} rounds dominate the variance at n = {n}", remedy)
    return BiasVariance(
        bias=float(bias @ rule.weights),
        variance=float(variance @ rule.weights),
        noise=oracle.noise**2,
        bias_se=math.hypot(bias_se, rule.error(bias)),
        variance_se=math.hypot(variance_se, rule.error(variance)),
        dominated=dominated,
        _oracle=oracle,
        _replay=replay,
    )
