"""The work around a fit: transforming inputs, splitting data, reading labels, and scoring."""

from functools import partial

import numpy as np
import pandas as pd
from data import linear, separable
from measure import Pair, close, compare
from models import FORMS, pair
from sklearn import metrics, model_selection, neighbors, preprocessing

import sl_core as sl

LABELS = {
    "integers": lambda signs: signs,
    "text": lambda signs: np.where(signs > 0, "approve", "deny"),
    "a list of text": lambda signs: LABELS["text"](signs).tolist(),
    "a series of text": lambda signs: pd.Series(LABELS["text"](signs)),
}


def call(name, ours, theirs, *arguments, **options):
    return Pair(name, partial(ours, *arguments), partial(theirs, *arguments), **options)


def same_split(ours, theirs):
    """The two sides shuffle differently, so compare the sizes, and all the rows in order."""
    rows = [np.sort(np.vstack(parts[:2]), axis=0) for parts in (ours, theirs)]
    return [*map(len, ours)] == [*map(len, theirs)] and np.array_equal(*rows)


def tables():
    for N, d, form in [
        (100, 5, ""),
        (5000, 20, ""),
        (200_000, 50, ""),
        (200, 5000, ""),
        (500_000, 2, ""),
        (20_000, 20, ", frame"),
        (50_000, 50, ", float32"),
    ]:
        (X, y), data = FORMS[form](*linear(N, d)), f"{N:,} × {d:,}{form}"
        scalers = sl.StandardScaler().fit_transform, preprocessing.StandardScaler().fit_transform
        yield call(f"`StandardScaler`, {data}", *scalers, X, agree=partial(close, tolerance=1e-5))
        splits = sl.train_test_split, model_selection.train_test_split
        yield call(f"`train_test_split`, {data}", *splits, X, y, agree=same_split)
    for N, d in [(100, 5), (100_000, 10)]:
        X, y = linear(N, d)
        powers = [module.PolynomialFeatures().fit_transform for module in (sl, preprocessing)]
        yield call(f"`PolynomialFeatures`, {N:,} × {d}", *powers, X)
        errors = sl.mean_squared_error, metrics.mean_squared_error
        yield call(f"`mean_squared_error`, {N:,}", *errors, y, y / 2)


def labels(N=100_000):
    X, signs = separable(N, 3)
    for name, coded in LABELS.items():
        y, guess = coded(signs), coded(np.where(X[:, 0] > 0, 1, -1))
        yield call(f"`error_rate`, {N:,}, {name}", sl.error_rate, metrics.zero_one_loss, y, guess)
        counts = sl.confusion_matrix, metrics.confusion_matrix
        yield call(f"`confusion_matrix`, {N:,}, {name}", *counts, y, guess)
        models = sl.KNeighborsClassifier(), neighbors.KNeighborsClassifier()
        yield pair(f"kNN, {N:,} × 3, {name}", *models, X, y, -X[:2000], agree=np.array_equal)


def report():
    compare("Preparing and scoring (target 2×)", [*tables(), *labels()])
