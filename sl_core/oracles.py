"""Oracles: problems whose target we know, so that the ideal risk can be measured."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sl_core.averages import Average, Estimate, warn_dominated
from sl_core.blocks import CHUNK, blocks
from sl_core.checks import Floats, Labels, Seed, as_count, as_matrix, as_number
from sl_core.fitting import evaluate, kind
from sl_core.inputs import Gaussian, Uniform

type Function = Callable[[Floats], ArrayLike]
INTERVAL = Uniform()


class Oracle:
    r"""A source of examples $y = f(\mathbf{x}) + \varepsilon$, with Gaussian noise.

    Args:
        target: $f$, a function from an N × d array to N values.
        noise: $\sigma$, the standard deviation of $\varepsilon$.
        inputs: $P(\mathbf{x})$: `Uniform(...)` or `Gaussian(...)`.

    ```python
    import sl_core as sl

    oracle = sl.Oracle(lambda X: 2 * X[:, 0], noise=0.5)
    X, y = oracle.sample(1000, random_state=0)
    risk = oracle.risk(sl.LinearRegression().fit(X, y), random_state=0)
    assert oracle.bayes_risk().value == 0.25 < risk.value < 0.255
    ```
    """

    def __init__(
        self, target: Function, noise: float = 0.0, inputs: Uniform | Gaussian = INTERVAL
    ) -> None:
        if not callable(target):
            raise TypeError(f"Pass a function of X, such as lambda X: X[:, 0], not {target!r}.")
        if not isinstance(inputs, Uniform | Gaussian):
            raise TypeError(f"inputs must be sl.Uniform(d) or sl.Gaussian(d), but is {inputs!r}.")
        self._function, self.inputs = target, inputs
        self.noise = as_number(noise, "noise", 0, 1e154)

    def target(self, X: ArrayLike) -> Floats:
        r"""Return $f(\mathbf{x})$, the best possible prediction, for each row of X."""
        return self._truth(self._query(X))

    def sample(self, n: int, random_state: Seed = None) -> tuple[Floats, Labels]:
        """Return n independent examples, as X of shape (n, d) and y of shape (n,)."""
        rng = np.random.default_rng(random_state)
        X = self.inputs.sample(n, rng)
        return X, self._observe(self._truth(X), self._chance(len(X), rng))

    def risk(self, model: Any, n: int = 100_000, random_state: Seed = None) -> Estimate:
        r"""Return the ideal risk $E_\text{out}(h)$, with its standard error.

        The loss is squared error, or 0-1 for a classifier or a `ClassificationOracle`. The
        average over $y$ is exact, and that over $\mathbf{x}$ is taken on n fresh inputs.

        Args:
            model: $h$: a fitted model, or a function from an N × d array to N values.
            n: The number of inputs. The standard error falls as $1/\sqrt{n}$.
            random_state: The seed of those inputs.
        """
        h = getattr(model, "predict", model)
        if isinstance(model, type) or not callable(h):
            raise TypeError(f"model must be a fitted model or a function of X, but is {model!r}.")
        classifies = kind(model) == "classifier"
        oracle = self._for_classifier() if classifies else self
        rng, losses, size = np.random.default_rng(random_state), Average(), 0.0
        for rows in blocks(as_count(n, "n", 2), CHUNK // self.inputs.d):
            X = self.inputs.sample(rows.stop - rows.start, rng)
            predictions, truth = evaluate(h, X, "model(X)"), oracle._truth(X)
            if classifies:
                _check_signs(predictions, "model(X)", "Fit it to labels of -1 and +1.")
            losses.add(oracle._expected_loss(predictions.copy(), truth))
            size = max(size, np.abs(truth).max())
        if not isinstance(oracle, ClassificationOracle) and losses.dominated(size):
            warn_dominated("A few inputs dominate the risk", "Raise n.")
        return Estimate(losses.mean + self.noise**2, losses.standard_error)

    def bayes_risk(self, n: int = 100_000, random_state: Seed = None) -> Estimate:
        r"""Return the least risk that any hypothesis can have, which is that of the target.

        It is $\sigma^2$ for squared error, and $\mathbb{E}[\min(p, 1 - p)]$ for labels.
        """
        return self.risk(self.target, n, random_state)

    def _query(self, X: ArrayLike) -> Floats:
        X = as_matrix(X)
        if X.shape[1] != self.inputs.d:
            raise ValueError(
                f"X has {X.shape[1]} columns, but the oracle's inputs have d = {self.inputs.d}. "
                "Pass one column to an input."
            )
        return X

    def _truth(self, X: Floats) -> Floats:
        """Return what fixes the distribution of y at each input: here, its mean."""
        return evaluate(self._function, X, "target(X)")

    def _chance(self, n: int, rng: np.random.Generator) -> Floats:
        """Draw the part that chance plays in n examples, for `_observe`: here, the noise."""
        return self.noise * rng.standard_normal(n) if self.noise else np.zeros(n)

    def _observe(self, truth: Floats, chance: Floats) -> Labels:
        return truth + chance

    def _expected_loss(self, predictions: Floats, truth: Floats) -> Floats:
        """Return the loss at each input, averaged over y, less the constant `noise**2`.

        For speed, this may overwrite the predictions.
        """
        errors = np.subtract(predictions, truth, out=predictions)
        return np.square(errors, out=errors)

    def _loss(self, predictions: Floats, y: Labels) -> Floats:
        return self._expected_loss(predictions, y)

    def _for_classifier(self) -> Oracle:
        if self.noise:
            raise ValueError(
                "A classifier needs labels, but this oracle adds Gaussian noise. "
                "Use sl.ClassificationOracle(probability=...) for noisy labels."
            )
        return ClassificationOracle(self._function, inputs=self.inputs)


class ClassificationOracle(Oracle):
    r"""A source of labels $y = \pm 1$, from $P(\mathbf{x}, y) = P(\mathbf{x}) P(y|\mathbf{x})$.

    Give either `target` or `probability`. Risk is the chance of a wrong label. A hypothesis
    says +1 where its value is above 0, so a score or a least-squares fit serves as a classifier.

    Args:
        target: For deterministic labels, a function from an N × d array to N values of ±1.
            `False` and 0 count as −1.
        probability: For stochastic labels, a function giving $p = P(y = +1 \mid \mathbf{x})$.
        inputs: $P(\mathbf{x})$: `Uniform(...)` or `Gaussian(...)`.

    ```python
    import sl_core as sl

    oracle = sl.ClassificationOracle(probability=lambda X: (1 + X[:, 0]) / 2)
    bayes = oracle.bayes_risk(random_state=0)
    assert abs(bayes.value - 1 / 4) < 4 * bayes.standard_error < 0.002
    ```
    """

    def __init__(
        self,
        target: Function | None = None,
        *,
        probability: Function | None = None,
        inputs: Uniform | Gaussian = INTERVAL,
    ) -> None:
        functions = [function for function in (target, probability) if function is not None]
        if len(functions) != 1:
            raise ValueError("Pass one of target (labels of ±1) and probability (of label +1).")
        super().__init__(functions[0], inputs=inputs)
        self._stochastic = target is None

    def target(self, X: ArrayLike) -> Floats:
        """Return the likelier label for each row of X: the Bayes classifier. A tie gives −1."""
        return np.where(self.probability(X) > 0.5, 1.0, -1.0)

    def probability(self, X: ArrayLike) -> Floats:
        r"""Return $P(y = +1 \mid \mathbf{x})$ for each row of X."""
        return self._truth(self._query(X))

    def _truth(self, X: Floats) -> Floats:
        if not self._stochastic:
            labels = super()._truth(X)
            _check_signs(labels, "target(X)", "Take its sign, or pass it as probability=...")
            return (labels > 0).astype(np.float64)
        p = evaluate(self._function, X, "probability(X)")
        if len(outside := p[(p < 0) | (p > 1)]):
            raise ValueError(f"probability(X) gave {outside[0]}. Return values from 0 to 1.")
        return p

    def _chance(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.random(n)

    def _observe(self, truth: Floats, chance: Floats) -> Labels:
        return np.where(chance < truth, 1, -1)

    def _expected_loss(self, predictions: Floats, truth: Floats) -> Floats:
        return np.abs((predictions > 0) - truth)  # 1 - p if h says +1, and p if it says -1

    def _loss(self, predictions: Floats, y: Labels) -> Floats:
        return self._expected_loss(predictions, (y > 0).astype(np.float64))

    def _for_classifier(self) -> Oracle:
        return self


def _check_signs(labels: Floats, name: str, remedy: str) -> None:
    if len(others := labels[(np.abs(labels) != 1) & (labels != 0)]):
        raise ValueError(f"{name} gave {others[0]:g}, where a label of ±1 is needed. {remedy}")
