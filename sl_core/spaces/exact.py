"""Arithmetic without rounding, for points that lie on a boundary or very close to one."""

import sys
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats, as_number

type Exact = NDArray[np.object_]  # Python integers or fractions
type Number = float | Fraction


def exact(x: Number) -> Fraction:
    """Return the number that x stands for. A float of up to 12 digits is the decimal as typed.

    So 0.1 is 1/10, and (0.3, 0.4) lies on the same circle as (0.5, 0). Order is always kept.
    """
    if isinstance(x, Fraction):
        return x
    typed = f"{x:.12g}"
    return Fraction(typed) if float(typed) == x else Fraction(x)


def exact_array(X: Floats) -> Exact:
    """Apply `exact` to each entry."""
    return np.vectorize(exact, otypes=[object])(X)


def rounded(x: Number) -> float:
    """Return the finite float that is nearest to x."""
    return float(max(-sys.float_info.max, min(x, sys.float_info.max)))


def as_parameter(x: Number, name: str) -> Number:
    """Check a parameter of a hypothesis. It stays a fraction only if no float stands for it."""
    if not isinstance(x, Fraction):
        return as_number(x, name)
    return rounded(x) if exact(rounded(x)) == x else x


def sure_signs(values: Floats, sizes: Floats, exact_value: Callable[[int], Number]) -> Floats:
    """Return the true sign of each of some rounded sums, given the total size of its terms.

    A sum that is far larger than its rounding error has the right sign already. Only the others,
    and those that overflowed or underflowed, are worked out again by `exact_value(row)`.
    """
    signs = np.sign(values)
    for row in np.flatnonzero(~(np.abs(values) > 1e-12 * sizes + 1e-300)).tolist():
        value = exact_value(row)
        signs[row] = int(value > 0) - int(value < 0)
    return signs
