"""The data of the benchmarks."""

import numpy as np


def linear(N, d):
    """Gaussian inputs, and a noisy linear target."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, d))
    return X, X @ rng.normal(size=d) + rng.normal(size=N)


def separable(N, d, margin=0.1):
    """Gaussian inputs in two classes, each moved `margin` away from the plane between them."""
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(N, d)), rng.normal(size=d)
    y = np.where(X @ w > 0, 1, -1)
    return X + np.outer(y, margin * w / np.linalg.norm(w)), y


def one_hot(N, d):
    """Like `linear`, but the last ten columns code a category, and so add up to 1."""
    X, y = linear(N, d)
    X[:, -10:] = np.eye(10)[X[:, -10:].argmax(axis=1)]
    return X, y


def sine(X):
    return np.sin(np.pi * X[:, 0])
