"""The chapters' asserts must be able to fail: plant one fault in sl_core, and a chapter objects."""

import inspect
import re
import shutil

import pytest
from project import CHAPTERS

import sl_core as sl

pytestmark = pytest.mark.thorough

# For each public name: the chapter that must notice, the module, its text, and the faulty text.
FAULTS = {
    "LinearRegression has a small penalty": (7, "linear", "return 0.0", "return 0.01"),
    "Ridge doubles alpha": (
        9,
        "linear",
        "return as_number(self.alpha",
        "return 2 * as_number(self.alpha",
    ),
    "RidgeCV halves its errors": (
        14,
        "linear",
        "        self.alpha_ =",
        "        self.loo_errors_ /= 2\n        self.alpha_ =",
    ),
    "RidgeCV picks the worst alpha": (
        14,
        "linear",
        "alphas[best]",
        "alphas[self.loo_errors_.argmax()]",
    ),
    "PolynomialRegression adds a degree": (
        9,
        "polynomial",
        '"degree", minimum=0)',
        '"degree", minimum=0) + 1',
    ),
    "PolynomialRegression doubles alpha": (
        9,
        "polynomial",
        "as_number(self.alpha",
        "2 * as_number(self.alpha",
    ),
    "PolynomialFeatures squares its features": (
        8,
        "features",
        "self._query(X), self._degree)",
        "self._query(X) ** 2, self._degree)",
    ),
    "ThresholdFeatures is not strict": (8, "features", "x > self._above", "x >= self._above"),
    "StandardScaler divides by the variance": (
        5,
        "features",
        "self._lost, self.scale_",
        "self._lost, self.scale_**2",
    ),
    "Perceptron counts one update too few": (
        6,
        "solvers/pla",
        "updates, start=1)",
        "updates, start=0)",
    ),
    "Perceptron halves its intercept": (6, "perceptron", "float(w[0])", "float(w[0] / 2)"),
    "Pocket keeps the last weights": (6, "solvers/pla", "return best, ", "return w, "),
    "is_separable always says yes": (
        6,
        "separability",
        "return separating_weights(inputs, signs) is not None",
        "return True",
    ),
    "max_margin doubles gamma": (6, "margin", "float(gamma * size)", "float(2 * gamma * size)"),
    "KNeighborsClassifier is off by one in k": (
        5,
        "neighbours",
        "        return k\n",
        "        return min(k + 1, N)\n",
    ),
    "KNeighborsClassifier gives a tie to the first class": (
        5,
        "solvers/votes",
        "voters[np.arange(len(panels)), first]",
        "leading[:, panels].argmax(axis=0)",
    ),
    "KNeighborsRegressor takes the median": (
        5,
        "neighbours",
        "self._y[rows].mean(axis=1)",
        "np.median(self._y[rows], axis=1)",
    ),
    "Hyperplanes loses an input in its growth function": (
        13,
        "spaces/hyperplanes",
        'as_count(d, "d"))',
        'as_count(d, "d") - 1) + 2 * N',
    ),
    "Hyperplanes shatters one point too many": (
        13,
        "spaces/hyperplanes",
        "X.shape[1] + 1:\n            return False",
        "X.shape[1] + 1:\n            return len(X) == X.shape[1] + 2",
    ),
    "OriginCircles forgets the empty dichotomy": (
        13,
        "spaces/circles",
        "range(len(radii) + 1)",
        "range(len(radii))",
    ),
    "OriginCircles is positive inside": (
        4,
        "spaces/circles",
        "== (self.outside == 1)",
        "!= (self.outside == 1)",
    ),
    "Rectangles leaves out its edges": (4, "spaces/rectangles", "(low <= X)", "(low < X)"),
    "Conjunctions means or": (
        4,
        "spaces/conjunctions",
        "np.all(self._tested(X)",
        "np.any(self._tested(X)",
    ),
    "Conjunctions forgets true": (
        4,
        "spaces/conjunctions",
        "range(len(literals) + 1)",
        "range(1, len(literals) + 1)",
    ),
    "mean_squared_error is halved": (2, "metrics", "return float(mean)", "return float(mean / 2)"),
    "error_rate is halved": (
        1,
        "metrics",
        "(predictions != truth)",
        "(predictions != truth) / 2",
    ),
    "error_interval is one-sided": (
        15,
        "metrics",
        '"confidence", 0, 1)) / 2',
        '"confidence", 0, 1))',
    ),
    "confusion_matrix is transposed": (15, "metrics", ".reshape(k, k)", ".reshape(k, k).T"),
    "cost_at_threshold charges the wrong mistake": (
        15,
        "metrics",
        "np.mean(called & ~actual)",
        "np.mean(~called & actual)",
    ),
    "train_test_split does not shuffle": (
        14,
        "validation",
        "np.random.default_rng(random_state).permutation(N), [",
        "np.arange(N), [",
    ),
    "cross_val_error trains on the fold": (
        14,
        "validation",
        "np.flatnonzero(fold_of != k)",
        "np.arange(N)",
    ),
    "cross_val_error trains least squares on the fold": (
        14,
        "solvers/folds",
        "total - parts",
        "total - 0 * parts",
    ),
    "Oracle draws noise of the wrong size": (
        2,
        "oracles",
        "self.noise * rng",
        "self.noise**2 * rng",
    ),
    "Oracle leaves the noise out of the risk": (
        2,
        "oracles",
        "losses.mean + self.noise**2",
        "losses.mean",
    ),
    "ClassificationOracle is biased": (
        1,
        "oracles",
        "chance < truth",
        "chance < 0.95 * truth",
    ),
    "Uniform ignores its low end": (10, "inputs", "rng.uniform(self.low,", "rng.uniform(0,"),
    "Gaussian is too wide": (
        11,
        "inputs",
        "return np.random.default_rng(random_state).standard_normal",
        "return 1.3 * np.random.default_rng(random_state).standard_normal",
    ),
    "bias_variance overstates the variance": (
        10,
        "decomposition",
        "variance=float(variance",
        "variance=float(1.05 * variance",
    ),
    "bias_variance overstates the bias": (
        10,
        "decomposition",
        "bias=float(bias",
        "bias=float(1.05 * bias",
    ),
    "bias_variance reports sigma as the noise": (
        10,
        "decomposition",
        "noise=oracle.noise**2",
        "noise=oracle.noise",
    ),
    "learning_curve leaves out the noise": (
        11,
        "curves",
        "outside.mean + source.noise",
        "outside.mean",
    ),
    "learning_curve overstates E_in": (11, "curves", "= inside.mean,", "= 1.05 * inside.mean,"),
    "learning_curve divides by all the rows": (11, "resampling", "/ (N - n)", "/ N"),
    "hoeffding is for two hypotheses": (
        12,
        "bounds",
        "union(N, epsilon, M=1)",
        "union(N, epsilon, M=2)",
    ),
    "union is one-sided": (12, "bounds", "_ln(2 * M) - 2", "_ln(M) - 2"),
    "hoeffding_margin loses a 2": (12, "bounds", "/ (2 * N))", "/ N)"),
    "hoeffding_sample_size rounds down": (
        12,
        "bounds",
        "math.ceil(logarithm / (2",
        "math.floor(logarithm / (2",
    ),
    "consistent_sample_size squares epsilon": (
        12,
        "bounds",
        'logarithm / _positive(epsilon, "epsilon"))',
        'logarithm / _positive(epsilon, "epsilon") ** 2)',
    ),
    "sauer is off by one": (
        13,
        "bounds",
        "return _binomial_sum(N, d_vc)",
        "return _binomial_sum(N, d_vc + 1)",
    ),
    "vc loses a 2": (13, "bounds", "** 2 * N / 8", "** 2 * N / 4"),
    "vc_margin loses a 2": (13, "bounds", "8 * (_ln(4", "4 * (_ln(4"),
    "vc_sample_size loses a 2": (13, "bounds", "factor = 8", "factor = 4"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_chapter_catches_the_fault(project, fault):
    number, module, right, wrong = FAULTS[fault]
    path = project.folder / "sl_core" / f"{module}.py"
    source = path.read_text(encoding="utf-8")
    assert source.count(right) == 1, "the library has changed: plant this fault anew"
    path.write_text(source.replace(right, wrong), encoding="utf-8")

    chapter = CHAPTERS[number - 1]
    shutil.copy(chapter, project.folder / "docs")
    shutil.copytree(chapter.parents[1] / "_labs", project.folder / "docs/_labs", dirs_exist_ok=True)
    done = project.run("pytest", "-x", f"docs/{chapter.name}")
    failure = re.search(rf"{chapter.name}:(\d+): \w+Error", done.stdout)
    assert failure, done.stdout
    line = chapter.read_text(encoding="utf-8").split("\n")[int(failure[1]) - 1]
    assert line.lstrip().startswith("assert "), done.stdout  # a claim, and not a mere crash


def test_every_model_measure_and_experiment_has_a_fault():
    results = {"BiasVariance", "Curve", "Estimate", "LearningCurve", "Step"}
    public = {name: getattr(sl, name) for name in sl.__all__ if name not in {*results, "check"}}
    computing = {
        name
        for name, member in public.items()
        if inspect.isfunction(member)
        or (inspect.isclass(member) and not issubclass(member, Exception))
    }
    assert computing | set(sl.bounds.__all__) == {fault.split()[0] for fault in FAULTS}
