"""The library behind Supervised Learning, Executed. Use it as `import sl_core as sl`."""

from sl_core import bounds, datasets, plots, spaces
from sl_core.averages import Estimate, UnreliableAverageWarning
from sl_core.curves import Curve, LearningCurve, learning_curve
from sl_core.decomposition import BiasVariance, bias_variance
from sl_core.estimator import NotFittedError
from sl_core.exercises import check
from sl_core.features import PolynomialFeatures, StandardScaler, ThresholdFeatures
from sl_core.inputs import Gaussian, Uniform
from sl_core.linear import LinearRegression, Ridge, RidgeCV
from sl_core.margin import max_margin
from sl_core.metrics import (
    confusion_matrix,
    cost_at_threshold,
    error_interval,
    error_rate,
    mean_squared_error,
)
from sl_core.neighbours import KNeighborsClassifier, KNeighborsRegressor
from sl_core.oracles import ClassificationOracle, Oracle
from sl_core.perceptron import ConvergenceWarning, Perceptron, Pocket, Step
from sl_core.polynomial import PolynomialRegression
from sl_core.separability import is_separable
from sl_core.spaces import Conjunctions, Hyperplanes, OriginCircles, Rectangles
from sl_core.validation import cross_val_error, train_test_split

__all__ = [
    "BiasVariance",
    "ClassificationOracle",
    "Conjunctions",
    "ConvergenceWarning",
    "Curve",
    "Estimate",
    "Gaussian",
    "Hyperplanes",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LearningCurve",
    "LinearRegression",
    "NotFittedError",
    "Oracle",
    "OriginCircles",
    "Perceptron",
    "Pocket",
    "PolynomialFeatures",
    "PolynomialRegression",
    "Rectangles",
    "Ridge",
    "RidgeCV",
    "StandardScaler",
    "Step",
    "ThresholdFeatures",
    "Uniform",
    "UnreliableAverageWarning",
    "bias_variance",
    "bounds",
    "check",
    "confusion_matrix",
    "cost_at_threshold",
    "cross_val_error",
    "datasets",
    "error_interval",
    "error_rate",
    "is_separable",
    "learning_curve",
    "max_margin",
    "mean_squared_error",
    "plots",
    "spaces",
    "train_test_split",
]
