"""Fitting polynomials to a stack of data sets: X of shape (rounds, N, d), y of (rounds, N)."""

from typing import Any

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.assorted import Fit, patched
from sl_core.solvers.chebyshev import chebyshev_fit
from sl_core.solvers.cholesky import LEAST
from sl_core.solvers.gram_schmidt import EPSILON
from sl_core.solvers.least_squares import least_squares, quick_fit
from sl_core.solvers.monomials import count_monomials
from sl_core.solvers.newton_fit import HIGH, newton_applies, newton_fit
from sl_core.solvers.polynomial_ridge import fit_ridge
from sl_core.solvers.polynomials import Polynomial, features, frame, of_plain_powers


def fit_polynomial(X: Floats, y: Floats, degree: int, alpha: float) -> Fit:
    """Return the best polynomial for each data set.

    Far from 0 the powers of x are nearly parallel, so we move x into [−1, 1] first. That changes
    the weights and not the best polynomial, unless their norm has a say: under a penalty, or
    where many polynomials fit equally well. Then we use the plain powers if we can.
    """
    _, N, d = X.shape
    count = count_monomials(d, degree, N)
    if alpha > 0 or degree <= 1:
        return fit_ridge(X, y, degree, alpha)
    X = np.ascontiguousarray(X.mT).mT  # what follows is quicker with each column in one piece
    centre, unit = frame(X)
    in_range = (np.abs(centre) + unit).max(axis=(1, 2)) < 1e300 ** (1 / degree)
    if _only_plain_powers(X, degree, centre, unit):
        return of_plain_powers(X, degree, least_squares(features(X, degree), y, 0))
    if count > N and in_range.all():  # every round has ties, and no fit is better than exact
        least, misfit = _least_norm(X, y, degree)
        (rest,) = np.nonzero(~(misfit <= 0))
        if len(rest):
            best, rank = _best_fit(X[rest], y[rest], degree, centre[rest], unit[rest])
            worse = ~_as_good(least.take(rest), misfit[rest], best, rank, X[rest], y[rest])
            return patched(least, len(X), [(rest[worse], best.take(worse))])
        return least

    best, rank = _best_fit(X, y, degree, centre, unit)
    (tied,) = np.nonzero((rank < count - 1) & in_range)
    if len(tied):
        least, misfit = _least_norm(X[tied], y[tied], degree)
        as_good = _as_good(least, misfit, best.take(tied), rank[tied], X[tied], y[tied])
        return patched(best, len(X), [(tied[as_good], least.take(as_good))])
    return best


def _only_plain_powers(X: Floats, degree: int, centre: Floats, unit: Floats) -> bool:
    """Say whether to skip the moved fit, as it would end in a tie, and keep few more digits.

    A column with two values, such as a one-hot column, has a square that ties with it. The plain
    powers keep the digits at a low degree, if every column is near 0 and of about unit size.
    """
    if degree > 3 or X.shape[2] == 1:
        return False
    tame = (np.abs(centre) <= 3 * unit) & (unit > 0.1) & (unit < 10)
    some = np.sort(X[0, :: X.shape[1] // 32 + 1], axis=0)
    return bool(tame.all() and ((some[1:] > some[:-1]).sum(axis=0) < degree).any())


def _best_fit(
    X: Floats, y: Floats, degree: int, centre: Floats, unit: Floats
) -> tuple[Fit, Floats]:
    """Return a polynomial of least error for each data set, whatever its norm, and the ranks."""
    _, N, d = X.shape
    count = count_monomials(d, degree)
    one_input = newton_applies(X, degree) and unit.max() < 1e300
    if one_input and degree >= HIGH:
        return newton_fit(X[..., 0], y, degree)
    if count <= N and degree > 20:  # until then, the powers serve several inputs as well
        return chebyshev_fit(X, y, degree, centre, unit)
    common = _common_frame(centre, unit, degree) if count <= N else None
    if one_input:
        return _fit_one_input(X, y, degree, *(common or (centre, unit)))
    if common:
        fit, rank = _moved_fit(X, y, degree, *common)
        if (rank == count - 1).all():
            return fit, rank
    return _moved_fit(X, y, degree, centre, unit)


def _fit_one_input(
    X: Floats, y: Floats, degree: int, centre: Floats, unit: Floats
) -> tuple[Fit, Floats]:
    """Use the moved powers where they are plainly independent, and Newton's basis elsewhere."""
    Z = features((X - centre) / unit, degree)
    plane, smallest, _ = quick_fit(Z, y, 0)
    fit, rank = Polynomial(degree, centre, unit, plane), plane.rank.copy()
    (rest,) = np.nonzero((smallest < LEAST) | flat_square(Z))
    if not len(rest):
        return fit, rank
    other, rank[rest] = newton_fit(X[rest, :, 0], y[rest], degree)
    return patched(fit, len(X), [(rest, other)]), rank


def flat_square(Z: Floats) -> Any:
    """Say where the powers Z of one moved input are u and a u² that is nearly constant.

    That happens in two tight clusters. The rounding in u is then a large part of what u² adds.
    """
    return Z.shape[-1] == 2 and np.ptp(Z[..., 1], axis=-1) < 1e-5


def _moved_fit(
    X: Floats, y: Floats, degree: int, centre: Floats, unit: Floats
) -> tuple[Fit, Floats]:
    plane = least_squares(features((X - centre) / unit, degree), y, 0)
    return Polynomial(degree, centre, unit, plane), plane.rank


def _as_good(
    least: Polynomial, misfit: Floats, best: Fit, rank: Floats, X: Floats, y: Floats
) -> Any:
    """Say where the fit of least norm can stand in for the best one, which has this rank.

    Beside large residuals, an error hardly shows in the misfit. So where the two fits differ, the
    first must be exact, gain nearly all that difference, or have found more independent terms.
    """
    fitted = best.predict(X)
    gap = np.where(least.plane.rank > rank, 0, _size(least.predict(X) - fitted))
    return (misfit <= 0) | (misfit + 0.9 * gap <= _size(fitted - y))


def _common_frame(centre: Floats, unit: Floats, degree: int) -> tuple[Floats, Floats] | None:
    """Give one centre and unit to the rounds whose ranges agree, if most do, to share features.

    A unit r times too large can magnify rounding errors by (2r − 1) to the degree. We allow 100.
    """
    if len(centre) == 1:
        return None
    middle, reach = frame(np.concatenate([centre - unit, centre + unit])[:, 0])
    agree = (reach / (100 ** (1 / degree) + 1) < unit / 2).all(axis=2, keepdims=True)
    if agree.mean() < 0.5:
        return None
    return np.where(agree, middle, centre), np.where(agree, reach, unit)


def _least_norm(X: Floats, y: Floats, degree: int) -> tuple[Polynomial, Floats]:
    """Fit the plain powers. Return that fit, and its misfit less an allowance for rounding.

    The least norm only breaks ties. It must not cost the fit, as it would where rounding has made
    the plain powers dependent.
    """
    Z = features(X, degree)
    plane, rounding = least_squares(Z, y, 0), 1e4 * EPSILON * np.abs(y).max(axis=1)
    allowed = 1e-7 * np.ptp(y, axis=1) / y.shape[1] ** 0.5  # even if it all falls on one example
    return of_plain_powers(X, degree, plane), _size(plane.predict(Z) - y) - allowed - rounding


def _size(residuals: Floats) -> Floats:
    """Return the root mean square of each round."""
    return np.hypot.reduce(residuals, axis=1, initial=0) / residuals.shape[1] ** 0.5
