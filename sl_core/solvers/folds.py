"""The fast paths for cross-validating least squares: each pass over the data serves every fold.

A fold gets NaN unless its error is sure enough to leave about nine digits in the mean over folds.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import CHUNK, augment, blocks, choose_origin, gram_of, row_blocks
from sl_core.checks import Floats, Rows
from sl_core.solvers.cholesky import LEAST, SAFE, invert
from sl_core.solvers.tall import Tall
from sl_core.solvers.wide import Wide

type Table = Callable[[Rows], Floats]  # picks rows of A = [1, X, y], as A[rows] would


@np.errstate(all="ignore")
def fold_errors(
    X: Floats, y: Floats, fold_of: Rows, alpha: float, intercept: bool, dependent: bool = True
) -> Floats:
    """Return each fold's mean squared error, or NaN.

    `dependent` says that columns which are dependent up to rounding may be taken to be so.
    """
    sizes, (N, d) = np.bincount(fold_of), X.shape
    few_rows = d >= N - sizes.max()  # in a training set
    wide = d >= N or (few_rows and alpha > 0 and len(sizes) > 3)
    if few_rows and not wide:
        return np.full(len(sizes), np.nan)
    origin = choose_origin(X[None]) if intercept else np.zeros((1, 1, d))
    y = y - y.mean() if intercept else y
    real = np.arange(sizes.max()) < sizes[:, None]
    folds = np.full(real.shape, -1)  # the rows of each fold. A short one is filled up with −1
    folds[real] = fold_of.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")
    if wide:
        return _wide(Wide(X[None], y[None], intercept, origin), folds, alpha) / sizes

    def table(rows: Rows) -> Floats:
        return augment(X[rows], y[rows], origin, intercept)

    tall = _TallFolds(table, folds, fold_of, intercept + d + 1).errors
    errors = tall(np.array([0.0] * intercept + [alpha] * d))
    if alpha == 0 and dependent and np.isnan(errors).all():
        penalty = _on_redundant_columns(Tall(X[None], y[None], intercept, origin))
        if penalty.any():
            errors = tall(np.append([0.0] * intercept, penalty))
    return errors / sizes


def _wide(equations: Wide, folds: Rows, alpha: float) -> Floats:
    """Leave out a fold as `leave_one_out.py` does a row. Return the sums of squared residuals.

    With M = I − H, the residuals r on the fold F solve M[F, F] r = (My)[F].
    Apart from the intercept's direction, M is a multiple of (XXᵀ + αI)⁻¹.
    """
    (W,), (smallest,) = equations.invert(alpha)
    if not smallest >= SAFE:
        return np.full(len(folds), np.nan)
    W = W / np.abs(W).max()
    W -= W @ equations.share.T  # takes out the intercept's direction
    V = W.T[folds]  # M = WᵀW
    V[folds < 0] = 0
    B, own = invert(V @ V.mT, 1.0 * (folds < 0), np.vecdot(V, V))
    residuals = _times_inverse(B, V @ (W @ equations.y[0]))
    errors = np.vecdot(residuals, residuals)
    return np.where((own >= SAFE) & np.isfinite(errors), errors, np.nan)


class _TallFolds:
    """The folds of a tall table, in groups whose products take no more room than it does."""

    def __init__(self, table: Table, folds: Rows, fold_of: Rows, width: int) -> None:
        self.table, self.fold_of = table, fold_of
        self.groups = list(blocks(len(folds), max(len(fold_of) * width, CHUNK) // width**2))
        self.products = lru_cache(1)(lambda group: _products(table, folds[group], width))
        rest = folds[self.groups[0].stop :].reshape(1, -1)
        self.total = self.products(self.groups[0]).sum(axis=0) + _products(table, rest, width)[0]

    def errors(self, penalty: Floats) -> Floats:
        """Return each fold's sum of squared residuals. Give up once a whole group has failed."""
        errors = np.full(self.groups[-1].stop, np.nan)
        for group in self.groups:
            again = partial(_residual_products, self.table, self.fold_of - group.start)
            errors[group] = _tall(self.products(group), self.total, again, penalty)
            if np.isnan(errors[group]).all():
                break
        return errors


def _tall(
    parts: Floats, total: Floats, again: Callable[[Rows, Floats], Floats], penalty: Floats
) -> Floats:
    """Take AᵀA over some folds, and over all the rows. Return the sums of squared residuals.

    The product over a training set is that over all the rows less that over the fold. It holds the
    normal equations, and the fold's own gives the error of any weights: ‖Av‖² for v = (b, w, −1).

    A fold that is left with three to nine digits passes over the data `again`, with its residuals
    in the place of y. The same equations then give a correction to v, and the corrected error.
    """
    train, squares = total - parts, total.diagonal()[None].repeat(len(parts), axis=0)
    W, smallest = invert(train[:, :-1, :-1], penalty, squares[:, :-1])
    W[~(smallest >= LEAST)] = np.nan
    v, errors, doubt = _solve(W, train[:, -1, :-1], parts, squares)
    if SAFE * doubt.sum() < errors.sum() < np.inf:
        return errors.clip(0)
    (k,) = (_within(errors, SAFE**2 * doubt) & ~_within(errors, SAFE * doubt)).nonzero()
    if len(k):
        (outside, inside), parts, squares = again(k, v[k]), parts[k], squares[k]
        parts[:, -1], parts[:, :, -1], squares[:, -1] = inside, inside, outside[:, -1]
        moment = outside[:, :-1] - penalty * v[k, :-1]
        _, errors[k], doubt[k] = _solve(W[k], moment, parts, squares)
    return np.where(_within(errors, SAFE * doubt), errors.clip(0), np.nan)


def _solve(W: Floats, moment: Floats, parts: Floats, squares: Floats) -> tuple[Floats, ...]:
    """Return each fold's v, its error ‖Av‖², and the doubt in that, in rounding errors.

    There are two sources. Terms cancel in ‖Av‖². And if rounding adds E to the matrix M of the
    equations, v moves by M⁻¹Ev and the error by 2(M⁻¹ slope)ᵀEv, which a far row makes large.
    Entry (i, j) of E goes with the root of squares[i] × squares[j].
    """
    v = np.full(squares.shape, -1.0)
    v[:, :-1] = _times_inverse(W, moment)
    slope = np.vecdot(parts, v[:, None])  # AᵀAv
    cancelled = _size(v, parts.diagonal(0, 1, 2)) ** 2
    moved = _size(_times_inverse(W, slope[:, :-1]), squares[:, :-1]) * _size(v, squares)
    return v, np.vecdot(v, slope), cancelled + 10 * moved  # 10 is the 2, with a margin


def _size(v: Floats, squares: Floats) -> Floats:
    """Return the length that Av would have if A had orthogonal columns, with these squares."""
    terms = v * np.sqrt(squares)
    return np.sqrt(np.vecdot(terms, terms))


def _within(errors: Floats, doubt: Floats) -> NDArray[np.bool_]:
    """Say where the doubt is under the fold's error, or under what is known of the mean error."""
    known = (doubt < errors) & (errors < np.inf)
    return known | (doubt < errors.sum(where=known) / len(errors))


def _times_inverse(W: Floats, vectors: Floats) -> Floats:
    return (W.mT @ (W @ vectors[..., None]))[..., 0]


def _products(table: Table, folds: Rows, width: int) -> Floats:
    """Return AᵀA over each fold."""
    parts = np.zeros((len(folds), width, width))
    for block in row_blocks(folds.shape[1], len(folds) * width, least=2 * width):
        rows = folds[:, block]
        A = table(rows)
        A[rows < 0] = 0
        parts += gram_of(A)
    return parts


def _residual_products(table: Table, fold_of: Rows, k: Rows, v: Floats) -> Floats:
    """Return rᵀ[1, X, r] for the residuals r = −Av of the folds k: outside each, then inside."""
    sums = np.zeros((2, *v.shape))
    for rows in row_blocks(len(fold_of), max(v.shape), least=8):
        (A,) = table(np.arange(rows.start, rows.stop)[None])
        inside = fold_of[rows] == k[:, None]
        r = -v @ A.T * [~inside, inside]
        sums[..., :-1] += r @ A[:, :-1]
        sums[..., -1] += np.vecdot(r, r)
    return sums


def _on_redundant_columns(equations: Tall) -> Floats:
    """Return a penalty for each column that others make up, so that the equations can be solved.

    Its weight then moves to those others at no cost, which changes no prediction.
    """
    equations.invert(0, LEAST)
    redundant = equations.constant[0].copy()
    if equations.known:
        redundant |= equations.known.redundant[0]
    return redundant * equations.squares[0]
