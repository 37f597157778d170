"""The products of powers of d inputs, ordered by degree: 1, a, b, a², ab, b², a³, …"""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import combinations_with_replacement

import numpy as np

from sl_core.checks import Floats, Rows

MAX_DEGREE = 1_000
MAX_MONOMIALS = 200_000
MAX_CELLS = 500_000_000


def count_monomials(d: int, degree: int, N: int = 1) -> int:
    """Return C(d + degree, degree), or refuse if N rows of that many would be too much."""
    count = math.comb(d + degree, degree) if degree <= MAX_DEGREE else MAX_MONOMIALS + 1
    if count > MAX_MONOMIALS or N * count > MAX_CELLS:
        raise ValueError(
            f"degree={degree} is too high for {N:,} row(s) of {d:,} feature(s). The limits are "
            f"degree {MAX_DEGREE:,}, {MAX_MONOMIALS:,} polynomial features and {MAX_CELLS:,} "
            "numbers in all. Lower the degree, or pass fewer features or rows."
        )
    return count


def list_monomials(d: int, degree: int) -> list[tuple[int, ...]]:
    """Name each monomial by the columns that it multiplies: a²b is (0, 0, 1)."""
    return [m for k in range(degree + 1) for m in combinations_with_replacement(range(d), k)]


def powers_in_monomials(d: int, degree: int) -> Rows:
    """Return the power of each input, with a row to a monomial: a²b is (2, 1)."""
    return np.array([[name.count(j) for j in range(d)] for name in list_monomials(d, degree)])


def monomials(X: Floats, degree: int) -> Floats:
    """Replace the last axis of X, the d inputs, by their monomials."""
    *_, N, d = X.shape
    kind = np.result_type(X, np.float64)  # decimals stay decimals
    Z = np.empty((*X.shape[:-2], count_monomials(d, degree, N), N), kind)  # a row to a monomial
    Z[..., 0, :] = 1
    if degree:
        Z[..., 1 : d + 1, :] = X.mT
    steps = list(monomial_steps(d, degree))
    with np.errstate(over="ignore", invalid="ignore"):
        for j, earlier, new in steps:
            np.multiply(Z[..., j + 1, None, :], Z[..., earlier, :], out=Z[..., new, :])
    if steps:  # pure powers overflow first
        check_powers(Z[..., [new.start for *_, new in steps[-d:]], :], X, degree)
    return Z.mT


def monomial_steps(d: int, degree: int) -> Iterator[tuple[int, slice, slice]]:
    """Yield an input j, some monomials, and the places of their products with it, from degree 2.

    Those of the next degree that start with input j are it times those of this degree that start
    with j or later. These lie together, from starts[j] to the end of this degree.
    """
    starts, filled = list(range(1, d + 1)), d + 1
    for _ in range(degree - 1):
        end = filled
        for j, start in enumerate(starts):
            starts[j], filled = filled, filled + end - start
            yield j, slice(start, end), slice(starts[j], filled)


def check_powers(powers: Floats, X: Floats, degree: int) -> None:
    """Refuse X if any of these powers of it has overflowed."""
    if not (powers.min(initial=0) > -np.inf and powers.max(initial=0) < np.inf):
        raise ValueError(
            f"Column {np.abs(X).argmax() % X.shape[-1]} of X has a value whose power {degree} is "
            "too large for a float. Rescale X, for example with StandardScaler, or lower the "
            "degree."
        )


def products_of_columns(tables: Floats) -> Floats:
    """Turn a change of basis for the powers of each input into one for their monomials."""
    powers = powers_in_monomials(len(tables), len(tables[0]) - 1).T
    return reduce(np.multiply, (table[k][:, k] for table, k in zip(tables, powers, strict=True)))


def expansions(degree: int, centre: Floats, unit: Floats) -> Floats:
    """Write each monomial of x after the constant as a column of weights on those of u.

    With x = centre + unit × u, the binomial theorem gives the weight of uᵏ in xʲ.
    """
    k, j = np.ogrid[: degree + 1, : degree + 1]
    c, u = centre[:, None, None], unit[:, None, None]
    binomials = np.vectorize(math.comb, [float])(j, k)
    return products_of_columns(binomials * c ** (j - k).clip(0) * u**k)[:, 1:]


def substitute(v: Floats, degree: int, centre: Floats, unit: Floats) -> Floats:
    """Turn the coefficients of a polynomial in (x − centre) / unit into those of plain x.

    Taylor's formula, p(u − c) = Σ (−c)ᵏ p⁽ᵏ⁾(u) / k!, moves one input at a time.
    """
    names = list_monomials(len(centre), degree)
    position = {name: index for index, name in enumerate(names)}
    lower = [name for name in names if len(name) < degree]
    w = v.copy()
    for j in np.flatnonzero(centre).tolist():
        # The derivative of the monomial above[i] is powers[i] times the monomial i.
        above = np.array([position[tuple(sorted((*name, j)))] for name in lower], dtype=np.intp)
        powers = np.array([name.count(j) + 1 for name in lower])
        term = w
        for k in range(1, degree + 1):
            n = math.comb(len(centre) + degree - k, degree - k)  # the kth derivative's monomials
            term = term[above[:n]] * powers[:n] * (-centre[j] / unit[j] / k)
            w[:n] += term
    for k in range(degree):  # one factor at a time, since a power of the unit may overflow
        columns = [name[k] for name in names if len(name) > k]
        w[-len(columns) :] /= unit[columns]
    return w
