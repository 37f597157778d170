"""Fitting polynomials under a penalty, which is on the weights of the plain powers of x.

The plain powers lose digits if an input is far from 0 for its range, as years are, or if the
degree is high. Then we move x into [−1, 1], and carry the penalty over. If the terms are dependent
too, floats may not be enough, and `polynomial_refinement.py` or `polynomial_decimals.py` is next.
"""

from typing import Any

import numpy as np

from sl_core.blocks import gram_of
from sl_core.checks import Floats
from sl_core.solvers.cholesky import LEAST, invert
from sl_core.solvers.least_squares import least_squares, well_conditioned_fit
from sl_core.solvers.monomials import count_monomials, expansions, monomials
from sl_core.solvers.planes import Planes
from sl_core.solvers.polynomial_decimals import FEW_ROWS, MAX_ROWS, decimal_ridge
from sl_core.solvers.polynomial_refinement import refined_ridge
from sl_core.solvers.polynomials import Polynomial, features, frame, of_plain_powers

MAX_MOVED = 2000  # the most monomials whose penalty is carried over to the moved x
HUGE = 1e7  # the rounding of a smaller power counts for little beside the penalty


def fit_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Polynomial:
    """Fit all the rounds at once, and then spend more on each doubtful one."""
    if degree <= 1:
        return _plain(X, y, degree, alpha)
    fit, doubt = _first_fit(X, y, degree, alpha)
    if len(X) > 1:
        for r in np.flatnonzero(~(doubt < 1e-9)):
            fit.replace([r], fit_ridge(X[[r]], y[[r]], degree, alpha))
    elif not doubt[0] < 1e-9:
        if exact := _more_digits(X[0], y[0], degree, alpha, MAX_ROWS):
            return exact
        if not doubt[0] < 1e-5:
            centre, unit = frame(X)
            blame = _offsets(centre, unit) if _is_far(centre, unit, degree) else abs(centre) + unit
            raise ValueError(
                f"Column {blame.argmax()} of X is too far from 0 to fit its powers up to {degree} "
                "under a penalty: floats would keep under five digits. Rescale X into [-1, 1], "
                "take the log of a skewed column, or lower the degree."
            )
    return fit


def _first_fit(X: Floats, y: Floats, degree: int, alpha: float) -> tuple[Polynomial, Floats]:
    """Return the fits, and about how large a relative error rounding may leave in each.

    They are in floats, unless a single data set needs more digits and can get them quickly.
    """
    rounds, N, d = X.shape
    centre, unit = frame(np.asfortranarray(X.reshape(-1, d)))
    largest, none = (np.abs(centre) + unit).max(), np.zeros(rounds)
    far, in_range = _is_far(centre, unit, degree), largest <= 1e300 ** (1 / degree)
    huge = largest >= (HUGE * max(alpha**0.5, 1)) ** (1 / degree)
    if not in_range or not (far or (huge and _is_high(centre, unit, degree))):
        doubt = np.where(_is_far(*frame(X), degree), np.inf, 0) if rounds > 1 else none
        return _plain(X, y, degree, alpha), doubt
    if not far and (plane := well_conditioned_fit(features(X, degree), y, alpha)):
        return of_plain_powers(X, degree, plane), none
    if (count := count_monomials(d, degree)) > MAX_MOVED:
        fit = _plain(X, y, degree, alpha)
        if (hopeless := _offsets(centre, unit).max() > 1e11 ** (1 / degree)) or not huge:
            return fit, none + hopeless
        gaps = _disagreement(fit, _plain(X, y, degree, alpha, 1 + 1e-13), X, y, centre, unit)
        return fit, np.where(gaps < 1e-5, 0, gaps)
    if _independent(monomials((X - centre) / unit, degree)):
        return _moved(X, y, degree, alpha, centre, unit), none
    if not huge:
        return _plain(X, y, degree, alpha), none
    # Refinement is slow on many rows, where decimals take only a few of them.
    method = _more_digits if 16 * count >= N and N * count <= 2**20 else decimal_ridge
    if rounds == 1 and (exact := method(X[0], y[0], degree, alpha, FEW_ROWS)):
        return exact, none
    # Along a dependence, rounding may decide the weights. Other rounding will then give others.
    nearer = centre - np.copysign(unit / 4, centre)  # towards 0, so that no power overflows
    fit, other = (_moved(X, y, degree, alpha, c, unit) for c in (centre, nearer))
    return fit, _disagreement(fit, other, X, y, centre, unit)


def _more_digits(X: Floats, y: Floats, degree: int, alpha: float, most: int) -> Polynomial | None:
    """Fit one data set by refinement, or else by decimals on at most so many rows.

    If refinement is sure only of the weights, decimals that agree with those may predict better.
    """
    fit, sure = refined_ridge(X, y, degree, alpha)
    if sure or not (other := decimal_ridge(X, y, degree, alpha, FEW_ROWS if fit else most)):
        return fit
    return other if not fit or _weight_gap(fit, other) < 1e-9 else fit


def _offsets(centre: Floats, unit: Floats) -> Floats:
    """Return how far each input is from 0, in its own unit. Under 1, its powers are harmless."""
    return np.where(np.abs(centre) > 1, np.abs(centre) / unit, 0)


def _is_far(centre: Floats, unit: Floats, degree: int) -> Any:
    """Say, for each round, whether the plain powers would lose five digits."""
    return (_offsets(centre, unit) > max(2, 1e5 ** (1 / degree))).any(axis=(-2, -1))


def _is_high(centre: Floats, unit: Floats, degree: int) -> bool:
    """Say whether the degree itself may cost five digits, as powers grow ever more alike.

    Each degree costs a factor of 2.4 on [−1, 1], and 5.8 on [0, 1].
    """
    return bool(2.4 + 3.4 * _offsets(centre, unit).max() > 1e5 ** (1 / degree))


@np.errstate(all="ignore")
def _independent(U: Floats) -> bool:
    """Say whether the columns are plainly independent in every round."""
    if U.shape[1] < U.shape[2]:
        return False
    gram = gram_of(U)
    return bool((invert(gram, 0, gram.diagonal(0, 1, 2).copy())[1] >= LEAST).all())


@np.errstate(all="ignore")
def _disagreement(
    fit: Polynomial, other: Polynomial, X: Floats, y: Floats, centre: Floats, unit: Floats
) -> Floats:
    """Compare two fits at some examples, at points among them, and in the first round's weights."""
    steps = np.random.default_rng(0).uniform(-1, 1, (16, X.shape[2]))
    among = np.broadcast_to(centre + unit * steps, (len(X), *steps.shape))
    Q = np.concatenate([X[:, :: X.shape[1] // 64 + 1], among], axis=1)
    values = fit.predict(Q)
    sizes = np.abs(values) + np.ptp(y, axis=1, keepdims=True) + 1e-300
    gaps = (np.abs(other.predict(Q) - values) / sizes).max(axis=1)
    gaps[0] += _weight_gap(fit, other)
    return np.asarray(gaps)


def _weight_gap(fit: Polynomial, other: Polynomial) -> float:
    w = fit.coefficients[1:]
    return float(np.abs(other.coefficients[1:] - w).max() / (np.abs(w).max() + 1e-300))


def _plain(X: Floats, y: Floats, degree: int, alpha: float, unit: float = 1) -> Polynomial:
    """Fit the plain powers. A unit very near 1 changes little but their rounding."""
    Z = features(X if unit == 1 else X / unit, degree)
    fit = of_plain_powers(X, degree, least_squares(Z, y, alpha))
    fit.unit *= unit
    return fit


def _moved(
    X: Floats, y: Floats, degree: int, alpha: float, centre: Floats, unit: Floats
) -> Polynomial:
    """Fit the powers of u = (x − centre) / unit.

    Weights w on the plain powers are weights Pw on those of u. Write P = LQᵀ. Then Qᵀw has the same
    norm as w, and it weights features that L makes from the powers of u.
    """
    from scipy.linalg import qr

    P = expansions(degree, centre[0], unit[0])
    # A monomial with an input that is always 0 has weight 0. Keep rounding from giving it one.
    P[:, features(1.0 * X.any(axis=(0, 1))[None], degree)[0] == 0] = 0
    order = np.argsort(-np.abs(P[1:]).max(axis=0))  # sorting and pivoting keep the small entries
    Q, R, pivots = qr(P[1:, order].T, pivoting=True)
    L = R.T[pivots.argsort()]
    fit = least_squares(features((X - centre) / unit, degree) @ L, y, alpha)
    b, w = fit.intercept(), Q[order.argsort()] @ fit.w[0]
    plane = Planes(np.zeros_like(fit.origin), b, fit.w @ L.T, fit.rank)
    centres, units = np.tile([[centre], [unit]], (1, len(X), 1, 1))
    return Polynomial(degree, centres, units, plane, np.append(b[0] - P[0] @ w, w))
