"""The book's own data sets, which have categories, mixed units, ties and repeated rows."""

from functools import partial

import numpy as np
from awkward import linear_models, tied_neighbours
from data import linear
from experiments import LOOPED, within_chance
from measure import Pair, compare
from models import pair
from sklearn import linear_model, neighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import sl_core as sl

ROUNDS, SIZE = 500, 100
TARGETS = {
    "auto_mpg": "mpg",
    "penguins": "body_mass_g",
    "german_credit": "amount",
    "digits": "digit",
    "spambase": "capitalAve",
}
DEGREES = {"auto_mpg": [2, 3], "penguins": [2]}


def load(name):
    """Return all the other columns as inputs, bar a car's name, and the target."""
    table, target = getattr(sl.datasets, name)(), TARGETS[name]
    inputs = [column for column in table.names if column not in (target, "name")]
    return table.matrix(*inputs), table[target]


def fits(name):
    X, Q, y, _ = sl.train_test_split(*load(name), random_state=0)
    data = f"`{name}`, {len(X):,} × {X.shape[1]}"
    for model, ours, theirs in linear_models():
        yield pair(f"{model}, {data}", ours, theirs, X, y, Q)
    for degree in DEGREES.get(name, []):
        peer = make_pipeline(PolynomialFeatures(degree), linear_model.Ridge())
        ours = sl.PolynomialRegression(degree, alpha=1)
        yield pair(f"Ridge of degree {degree}, {data}", ours, peer, X, y, Q)

    scaler = sl.StandardScaler().fit(X)
    X, Q = scaler.transform(X), scaler.transform(Q)
    yield tied_neighbours(f"kNN, standardised, {data}", X, y, Q)


def powers(name, degree, N, standardised):
    """Polynomial features of a few rows, which have more columns than rows."""
    X, y = load(name)
    X = sl.StandardScaler().fit_transform(X) if standardised else X
    X, y = sl.PolynomialFeatures(degree).fit_transform(X[:N])[:, 1:], y[:N]
    data = f"{'standardised' if standardised else 'raw'} powers of `{name}`, {N} × {X.shape[1]:,}"
    for model, ours, theirs in linear_models():
        agree = partial(no_worse, ours, theirs, y)
        yield pair(f"{model}, {data}", ours, theirs, X, y, agree=agree)


def polynomial(name, degree, alpha=0):
    """One-hot columns and whole numbers make many of the terms dependent."""
    X, y = load(name)
    ours = sl.PolynomialRegression(degree, alpha)
    theirs = linear_model.Ridge(alpha) if alpha else linear_model.LinearRegression()
    model = "Ridge" if alpha else "Polynomial"
    job = f"{model} of degree {degree}, `{name}`, {len(X)} × {X.shape[1]}"
    peer = make_pipeline(PolynomialFeatures(degree), theirs)
    return pair(job, ours, peer, X, y, agree=partial(no_worse, ours, theirs, y))


def no_worse(ours, theirs, y, *fitted):
    """Compare the squared errors with their penalties. On raw powers the peer can be far off."""
    alpha = getattr(ours, "alpha_", getattr(ours, "alpha", 0))
    penalties = [alpha * np.sum(fit.coef_**2) for fit in (ours, theirs)]
    our_sum, their_sum = np.sum((np.array(fitted) - y) ** 2, axis=1) + penalties
    return our_sum <= (1 + 1e-9) * their_sum + 1e-12 * len(y) * y.var()


def looped_curve(model, X, y):
    """Return each round's errors in and out of sample."""
    rng, errors = np.random.default_rng(0), []
    for _ in range(LOOPED):
        rows = rng.choice(len(y), SIZE, replace=False)
        losses = (model.fit(X[rows], y[rows]).predict(X) - y) ** 2
        errors.append([losses[rows].mean(), np.delete(losses, rows).mean()])
    return np.array(errors)


def curves(name, X, y):
    kNN = "kNN", sl.KNeighborsRegressor(), neighbors.KNeighborsRegressor()
    for model, ours, peer in [*linear_models(), kNN]:
        yield Pair(
            f"{model}, {SIZE} rows of {name}",
            partial(sl.learning_curve, ours, (X, y), [SIZE], ROUNDS, 0),
            partial(looped_curve, peer, X, y),
            target=100,
            agree=lambda c, errors: within_chance(np.r_[c.e_in.mean, c.e_out.mean], errors),
            share=LOOPED / ROUNDS,
        )


def report():
    compare("Real data (target 2×)", (job for name in TARGETS for job in fits(name)))
    tables = [("auto_mpg", 3, 100), ("spambase", 2, 250)]
    jobs = [polynomial(name, degree) for name in DEGREES for degree in (2, 3)]
    jobs += [polynomial("penguins", 3, alpha=1), polynomial("auto_mpg", 5, alpha=1)]
    jobs += [job for table in tables for scaled in (True, False) for job in powers(*table, scaled)]
    compare("Polynomial features of real data (target 2×)", jobs)
    title = f"Learning curves of {ROUNDS} rounds on fixed data (target 100×)"
    tables = {f"`{name}`": load(name) for name in ("auto_mpg", "german_credit", "spambase")}
    tables["20,000 × 8"] = linear(20_000, 8)
    compare(title, [job for name, data in tables.items() for job in curves(name, *data)])
