"""Learning curves: the errors in and out of sample, as the number of examples grows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sl_core.averages import Average, warn_dominated
from sl_core.checks import Floats, Seed, as_count
from sl_core.fitting import Learner, draw_seed
from sl_core.inputs import GaussRule, RandomRule, averaging_rule
from sl_core.oracles import ClassificationOracle, Oracle
from sl_core.progress import Progress
from sl_core.resampling import Resampled
from sl_core.rounds import TESTS, fitted_rounds, stream
from sl_core.validation import as_data_set

KEPT = 10_000  # rounds whose errors are kept for the quantiles


@dataclass(frozen=True, eq=False)
class Curve:
    """One error, in or out of sample, with an entry for each size of data set.

    Attributes:
        mean: The mean over all the rounds.
        standard_error: The standard error of that mean.
        values: The errors of single rounds, one row to a size. Only the first 10,000 rounds are
            kept, so that memory stays flat. The quantiles come from these.

    ```python
    import sl_core as sl

    oracle = sl.Oracle(lambda X: X[:, 0], noise=1)
    e_out = sl.learning_curve(sl.Ridge(), oracle, [10, 40], 1000, 0).e_out
    low, high = e_out.quantile([0.1, 0.9])
    assert all(1 < low) and all(low < e_out.median) and high[1] < high[0]
    ```
    """

    mean: Floats
    standard_error: Floats
    values: Floats = field(repr=False)

    @property
    def median(self) -> Floats:
        """The error of a typical round, which exists even where the mean does not."""
        return self.quantile(0.5)

    def quantile(self, q: ArrayLike) -> Floats:
        """Return the error that a share q of the rounds stay under; for a list, a row to each q."""
        return np.quantile(self.values, np.asarray(q, dtype=np.float64), axis=1)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    r"""What `learning_curve` found.

    Attributes:
        sizes: The values of $N$, in the order given.
        e_in: $E_\text{in}$ at each size, as a `Curve`.
        e_out: $E_\text{out}$ at each size, noise included, as a `Curve`.
        dominated: True at each size where a few rounds dominate the mean of $E_\text{out}$.
            Use the median and quantiles there.

    ```python
    import sl_core as sl

    X, y = sl.Oracle(lambda X: X[:, 0], noise=1).sample(200, random_state=0)
    curve = sl.learning_curve(sl.Ridge(), (X, y), [10, 100], random_state=0)
    gap = curve.e_out.mean - curve.e_in.mean
    assert gap[0] > 3 * gap[1] > 0
    ```
    """

    sizes: NDArray[np.int64]
    e_in: Curve
    e_out: Curve
    dominated: NDArray[np.bool_]


def learning_curve(
    model: Any,
    oracle: Oracle | tuple[ArrayLike, ArrayLike],
    sizes: ArrayLike,
    rounds: int = 1000,
    random_state: Seed = None,
) -> LearningCurve:
    r"""Fit a model to many data sets of each size $N$, and find $E_\text{in}$ and $E_\text{out}$.

    The error is 0-1 for a classifier or a `ClassificationOracle`, and otherwise squared error.
    A classifier that is dealt examples of one class only predicts that class.

    With an oracle, a round's $E_\text{out}$ is exact in $y$. In $\mathbf{x}$ it is by quadrature
    for regression on one uniform input, and otherwise over 1,000 random inputs, which widens the
    quantile bands a little. The standard errors cover the data sets and the test inputs.

    With fixed data, each round fits $N$ random rows, in random order, and tests on the rest. The
    standard errors then cover the choice of rows only, and do not say how another data set would
    differ.

    Args:
        model: Any model with `fit` and `predict`. It is copied, and never changed.
        oracle: An oracle, or a fixed data set as a pair `(X, y)`.
        sizes: The values of $N$.
        rounds: The number of data sets of each size.
        random_state: The seed of the data, and of a model whose own `random_state` is None.

    Warns:
        UnreliableAverageWarning: If a few rounds dominate a mean, which may then be infinite.

    ```python
    import sl_core as sl

    oracle = sl.Oracle(lambda X: X[:, 0], noise=1)
    curve = sl.learning_curve(sl.LinearRegression(), oracle, [10, 40], 4000, 0)
    assert abs(curve.e_in.mean - (1 - 2 / curve.sizes)).max() < 0.02
    assert curve.e_out.mean[0] > curve.e_out.mean[1] > 1
    ```
    """
    learner, rounds = Learner(model), as_count(rounds, "rounds", 2)
    ns = [as_count(n, "Each of sizes") for n in np.ravel(np.asarray(sizes, dtype=object))]
    if not ns:
        raise ValueError("sizes is empty. Pass the numbers of examples, such as [10, 20, 40].")
    source: _Simulated | Resampled
    if isinstance(oracle, Oracle):
        source = _Simulated(learner, oracle)
    elif isinstance(oracle, tuple | list) and len(oracle) == 2:
        source = Resampled(learner, *as_data_set(learner, *oracle), max(ns))
    else:
        raise TypeError("oracle must be an sl.Oracle(target), or a data set as a pair (X, y).")

    seed, shape = draw_seed(random_state), (len(ns), min(rounds, KEPT))
    e_in, e_out = (Curve(np.empty(len(ns)), np.empty(len(ns)), np.empty(shape)) for _ in range(2))
    dominated = np.zeros(len(ns), dtype=bool)
    with Progress(len(ns) * rounds) as progress:
        for i, n in enumerate(ns):
            inside, outside, test_error = Average(), Average(), 0.0
            for ins, outs, test_error in source.errors(n, rounds, seed, progress):  # noqa: B007
                for curve, average, errors in (e_in, inside, ins), (e_out, outside, outs):
                    room = curve.values[i, average.count :][: len(errors)]
                    room[:] = errors[: len(room)]
                    average.add(errors)
            e_in.mean[i], e_in.standard_error[i] = inside.mean, inside.standard_error
            e_out.mean[i] = outside.mean + source.noise
            e_out.values[i] += source.noise
            e_out.standard_error[i] = math.hypot(outside.standard_error, test_error)
            dominated[i] = not source.labels and outside.dominated(source.size)
    if dominated.any():
        where = [n for n, flag in zip(ns, dominated, strict=True) if flag]
        remedy = "It may be infinite. Use e_out.median and e_out.quantile there."
        warn_dominated(f"A few rounds dominate the mean of E_out at sizes {where}", remedy)
    return LearningCurve(np.array(ns, dtype=np.int64), e_in, e_out, dominated)


class _Simulated:
    """Rounds whose data come from an oracle."""

    def __init__(self, learner: Learner, oracle: Oracle) -> None:
        self.learner, self.noise, self.size = learner, oracle.noise**2, 0.0
        self.oracle = oracle._for_classifier() if learner.classifies else oracle
        self.labels = isinstance(self.oracle, ClassificationOracle)

    def errors(
        self, n: int, rounds: int, seed: int, progress: Progress
    ) -> Iterator[tuple[Floats, Floats, float]]:
        """Yield chunks of E_in and of E_out less the noise, and the test inputs' error so far."""
        oracle, tests = self.oracle, stream(seed, TESTS)
        choose = RandomRule if self.labels else averaging_rule  # a 0-1 loss is never smooth
        rule, error = choose(oracle.inputs, tests), 0.0
        for X, y, predict in fitted_rounds(self.learner, oracle, n, rounds, len(rule.X), seed):
            truth, (fitted, guesses) = oracle._truth(rule.X), predict([X, rule.X], progress)
            losses = oracle._expected_loss(guesses, truth)
            part = rule.error(np.full(len(y), 1 / rounds) @ losses)
            # Quadrature errs alike in every chunk. Random inputs are drawn anew, and err apart.
            error = error + part if isinstance(rule, GaussRule) else math.hypot(error, part)
            self.size = np.abs(truth).max()
            yield oracle._loss(fitted, y).mean(axis=1), losses @ rule.weights, error
            rule = choose(oracle.inputs, tests)
