"""Choosing how to fit polynomials under a penalty, which is on the weights of the plain powers.

Those powers lose digits if an input is far from 0 for its range, as years are, or if the degree is
high. The methods here go from the quickest to the surest. Each passes on the rounds in doubt.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from sl_core.checks import Floats
from sl_core.solvers.assorted import Fit
from sl_core.solvers.cholesky import LEAST, USABLE
from sl_core.solvers.lagrange_ridge import lagrange_ridge
from sl_core.solvers.least_squares import least_squares, quick_fit
from sl_core.solvers.newton_fit import HIGH, newton_applies, newton_ridge
from sl_core.solvers.polynomial_moving import independent, moved_ridge
from sl_core.solvers.polynomial_problem import Problem
from sl_core.solvers.polynomials import Polynomial, features, of_plain_powers

MAX_MOVED = 2000  # the most monomials whose penalty is carried over to another basis
NEAR_1 = 1 + 1e-13  # as a unit of x, this changes little but the rounding

# Returns the fits of one input, the same with other rounding, and the rounds that it could fit.
type Basis = Callable[[Floats, Floats, int, float], tuple[Fit, Fit, Any]]


def fit_ridge(X: Floats, y: Floats, degree: int, alpha: float) -> Fit:
    """Return the best polynomial for each data set."""
    if degree <= 1:
        return of_plain_powers(X, degree, least_squares(features(X, degree), y, alpha))
    return _solve(Problem(X, y, degree, alpha))


def _solve(problem: Problem) -> Fit:
    """Choose the first method to try.

    Each degree costs a factor of 2.4 on [−1, 1], and 5.8 on [0, 1], as powers grow more alike.
    """
    may_overflow = problem.largest > 1e300 ** (1 / problem.degree)
    if newton_applies(problem.X, problem.degree) and not may_overflow:
        return _of_one_input(problem)
    too_alike = 2.4 + 3.4 * problem.offsets.max() > 1e5 ** (1 / problem.degree)
    if may_overflow or not (problem.far or (problem.huge and too_alike)):
        return problem.settle(_plain(problem), 1.0 * problem.far_rounds(), _solve)
    if not problem.far:
        fit, _, trusted = _quick(problem)
        if trusted.all():
            return fit
    return _by_two_plain_fits(problem) if problem.count > MAX_MOVED else _by_moving(problem)


def _of_one_input(problem: Problem) -> Fit:
    """Keep a fit to powers only if the rounding in them cannot matter, even between examples."""
    if problem.far:
        if len(problem.X) == 1:
            return _by_moving(problem)
        if problem.degree < HIGH and independent(problem, USABLE):
            return moved_ridge(problem, problem.centre)
        return _by_lagrange(problem)
    if problem.huge and problem.degree >= HIGH:
        return _by_newton(problem)
    fit, smallest, _ = _quick(problem)
    doubt = np.where(smallest < USABLE, 1.0, 0)
    # A dependence may be only up to rounding, and then a second fit would make the same mistake.
    full_rank = fit.plane.rank == min(problem.degree, problem.X.shape[1] - 1)
    (some,) = np.nonzero((smallest >= LEAST) & (smallest < USABLE) & full_rank)
    if len(some):
        part = problem.of(some)
        doubt[some] = part.doubt(fit.take(some), _quick(part, NEAR_1)[0])
    doubt[problem.far_rounds()] = 1
    return problem.pass_on(fit, doubt, _by_newton)


def _by_newton(problem: Problem) -> Fit:
    """Newton's basis is quicker than Lagrange's, but mostly fails on few inputs, or small ones."""
    rounds, N, _ = problem.X.shape
    if (rounds > 1 and problem.degree >= N) or problem.largest < 2:
        return _by_lagrange(problem)
    return problem.pass_on(*_twice(problem, newton_ridge), _by_lagrange)


def _by_lagrange(problem: Problem) -> Fit:
    """Lagrange's fails where a few inputs lie both in and far outside [−1, 1]. Newton's may not."""
    if len(problem.X) == 1:
        return _by_moving(problem)
    return problem.pass_on(
        *_twice(problem, lagrange_ridge),
        lambda rest: rest.pass_on(*_twice(rest, newton_ridge), _by_moving),
    )


def _twice(problem: Problem, basis: Basis) -> tuple[Fit, Floats]:
    """Return the fits in a basis, and how far they are from those with other rounding."""
    fit, other, done = basis(problem.X[..., 0], problem.y, problem.degree, problem.alpha)
    doubt, (some,) = np.ones(len(done)), done.nonzero()
    if len(some) >= min(len(done), 2):  # one round of several would pass for a single fit
        with suppress(ValueError):  # a value that overflows in this basis may not in another
            doubt[some] = problem.of(some).doubt(fit.take(some), other.take(some))
    return fit, doubt


def _by_two_plain_fits(problem: Problem) -> Fit:
    """There are too many terms for another basis, so be content if five digits agree."""
    fit, doubt = _plain(problem), np.zeros(len(problem.X))
    if problem.offsets.max() > 1e11 ** (1 / problem.degree):
        doubt[:] = 1
    elif problem.huge:
        doubt = problem.doubt(fit, _plain(problem, NEAR_1))
    return problem.settle(fit, np.where(doubt < 1e-5, 0, doubt), _solve)


def _by_moving(problem: Problem) -> Fit:
    """Move x into [−1, 1]. That is enough unless the terms are dependent, and huge."""
    single_input = newton_applies(problem.X, problem.degree)
    if independent(problem, USABLE if single_input else LEAST):
        return moved_ridge(problem, problem.centre)
    if not (problem.huge or single_input):
        return _plain(problem)
    if len(problem.X) == 1 and (exact := problem.more_digits(quickly=True)):
        return exact
    # Along a dependence, rounding may decide the weights. Other rounding will then give others.
    step = np.copysign(problem.unit / 4, problem.centre)  # towards 0, so that no power overflows
    fit, other = moved_ridge(problem, problem.centre), moved_ridge(problem, problem.centre - step)
    return problem.settle(fit, problem.doubt(fit, other), _by_moving)


def _plain(problem: Problem, unit: float = 1) -> Polynomial:
    """Fit the plain powers of x / unit."""
    plane = least_squares(_powers(problem, unit), problem.y, problem.alpha)
    return of_plain_powers(problem.X, problem.degree, plane, unit)


def _quick(problem: Problem, unit: float = 1) -> tuple[Polynomial, Floats, Any]:
    """Do as `_plain` does, by `quick_fit`."""
    plane, smallest, trusted = quick_fit(_powers(problem, unit), problem.y, problem.alpha)
    return of_plain_powers(problem.X, problem.degree, plane, unit), smallest, trusted


def _powers(problem: Problem, unit: float) -> Floats:
    return features(problem.X if unit == 1 else problem.X / unit, problem.degree)
