r"""Bounds on how far $E_\text{out}$ can lie from $E_\text{in}$, and the sample sizes they ask for.

Each bound can be read in three ways: as the probability $\delta$ of a gap above $\epsilon$, as the
margin $\epsilon$, or as the sample size $N$. A probability is never reported above 1.

Nothing overflows: $M$, $N$ and $d_\text{VC}$ may be Python integers of any size, because the work
is done on logarithms, held as fractions.
"""

import math
from fractions import Fraction

from sl_core.checks import as_count, as_number

__all__ = [
    "consistent_sample_size",
    "hoeffding",
    "hoeffding_margin",
    "hoeffding_sample_size",
    "sauer",
    "union",
    "vc",
    "vc_margin",
    "vc_sample_size",
]

MAX_SAUER_DIGITS = 20_000
MAX_SUMMED_TERMS = 1000


def hoeffding(N: int, epsilon: float) -> float:
    r"""Return Hoeffding's bound, for one hypothesis that was fixed before the data were drawn.

    $$\mathbb{P}\big[\,|E_\text{in} - E_\text{out}| > \epsilon\,\big] \le 2 e^{-2 \epsilon^2 N}$$

    ```python
    import sl_core as sl

    assert round(sl.bounds.hoeffding(N=1000, epsilon=0.05), 4) == 0.0135
    ```
    """
    return union(N, epsilon, M=1)


def union(N: int, epsilon: float, M: int) -> float:
    r"""Return the union bound, for a hypothesis $g$ chosen in any way from among $M$.

    $$\mathbb{P}\big[\,|E_\text{in}(g) - E_\text{out}(g)| > \epsilon\,\big]
    \le 2 M e^{-2 \epsilon^2 N}$$

    ```python
    import sl_core as sl

    assert round(sl.bounds.union(N=1000, epsilon=0.05, M=10), 3) == 0.135
    assert sl.bounds.union(N=1000, epsilon=0.05, M=100) == 1  # says nothing
    ```
    """
    N, M = as_count(N, "N"), as_count(M, "M")
    return _probability(_ln(2 * M) - 2 * _positive(epsilon, "epsilon") ** 2 * N)


def hoeffding_margin(N: int, delta: float, M: int = 1) -> float:
    r"""Return the gap that none of $M$ hypotheses exceeds, with probability at least $1 - \delta$.

    $$\epsilon = \sqrt{\frac{1}{2N} \ln \frac{2M}{\delta}}$$

    ```python
    import sl_core as sl

    assert round(sl.bounds.hoeffding_margin(N=1000, delta=0.05), 3) == 0.043
    ```
    """
    N, M = as_count(N, "N"), as_count(M, "M")
    return _sqrt(_ln(2 * M / _positive(delta, "delta", high=1)) / (2 * N))


def hoeffding_sample_size(epsilon: float, delta: float, M: int = 1) -> int:
    r"""Return the least $N$ with $2 M e^{-2 \epsilon^2 N} \le \delta$.

    ```python
    import sl_core as sl

    assert sl.bounds.hoeffding_sample_size(0.05, 0.03, M=100) == 1761
    ```
    """
    logarithm = _ln(2 * as_count(M, "M") / _positive(delta, "delta", high=1))
    return math.ceil(logarithm / (2 * _positive(epsilon, "epsilon") ** 2))


def consistent_sample_size(epsilon: float, delta: float, M: int) -> int:
    r"""Return how many examples suffice for a learner that reaches $E_\text{in} = 0$.

    With probability at least $1 - \delta$, each of the $M$ hypotheses that fits all the examples
    has $E_\text{out} \le \epsilon$, once

    $$N \ge \frac{1}{\epsilon} \Big( \ln M + \ln \frac{1}{\delta} \Big).$$

    ```python
    import sl_core as sl

    # Conjunctions of 10 positive literals
    assert sl.bounds.consistent_sample_size(0.1, 0.05, M=2**10) == 100
    ```
    """
    logarithm = _ln(as_count(M, "M") / _positive(delta, "delta", high=1))
    return math.ceil(logarithm / _positive(epsilon, "epsilon"))


def sauer(N: int, d_vc: int) -> int:
    r"""Return Sauer's bound on the growth function, as an exact integer.

    $$m_\mathcal{H}(N) \le \sum_{k=0}^{d_\text{VC}} \binom{N}{k}$$

    Raises:
        ValueError: If the answer could have more than 20,000 digits.

    ```python
    import sl_core as sl

    assert [sl.bounds.sauer(N, d_vc=3) for N in (3, 4, 5)] == [8, 15, 26]
    ```
    """
    N, d_vc = as_count(N, "N", 0), as_count(d_vc, "d_vc", 0)
    if d_vc and _ln_sauer_at_most(N, d_vc) > MAX_SAUER_DIGITS * math.log(10):
        raise ValueError(
            f"Sauer's bound could pass the limit of {MAX_SAUER_DIGITS:,} digits. Lower N or d_vc, "
            "or use vc, vc_margin or vc_sample_size, which have no limit."
        )
    return _binomial_sum(N, d_vc)


def vc(N: int, epsilon: float, d_vc: int, polynomial: bool = False) -> float:
    r"""Return the VC bound, for $g$ chosen in any way from a space of VC dimension `d_vc`.

    $$\mathbb{P}\big[\,|E_\text{in}(g) - E_\text{out}(g)| > \epsilon\,\big]
    \le 4\, m_\mathcal{H}(2N)\, e^{-\epsilon^2 N / 8}$$

    The growth function $m_\mathcal{H}(N)$ is replaced by Sauer's sum or, past
    $d_\text{VC} = 1000$, by the slightly larger $(eN / d_\text{VC})^{d_\text{VC}}$. With
    `polynomial=True` it is replaced by $N^{d_\text{VC}} + 1$, which is simpler and looser.

    ```python
    import sl_core as sl

    assert sl.bounds.vc(N=10_000, epsilon=0.1, d_vc=3) == 1  # says nothing
    assert sl.bounds.vc(N=30_000, epsilon=0.1, d_vc=3) < 0.01
    ```
    """
    N, d_vc = as_count(N, "N"), as_count(d_vc, "d_vc", 0)
    exponent = _positive(epsilon, "epsilon") ** 2 * N / 8
    return _probability(_ln(4) + _ln_growth(2 * N, d_vc, polynomial) - exponent)


def vc_margin(N: int, delta: float, d_vc: int, polynomial: bool = False) -> float:
    r"""Return the gap that the VC bound allows, with $m_\mathcal{H}$ bounded as in `vc`.

    $$\epsilon = \sqrt{\frac{8}{N} \ln \frac{4\, m_\mathcal{H}(2N)}{\delta}}$$

    ```python
    import sl_core as sl

    assert round(sl.bounds.vc_margin(N=1000, delta=0.05, d_vc=3), 2) == 0.45
    ```
    """
    N, d_vc = as_count(N, "N"), as_count(d_vc, "d_vc", 0)
    return _sqrt(
        8 * (_ln(4 / _positive(delta, "delta", high=1)) + _ln_growth(2 * N, d_vc, polynomial)) / N
    )


def vc_sample_size(epsilon: float, delta: float, d_vc: int, polynomial: bool = False) -> int:
    r"""Return the least $N$ whose `vc_margin` is at most $\epsilon$.

    $$N \ge \frac{8}{\epsilon^2} \ln \frac{4\, m_\mathcal{H}(2N)}{\delta}$$

    The right side grows with $N$, so putting it in place of $N$, again and again from $N = 1$,
    climbs to the least solution.

    ```python
    import sl_core as sl

    assert sl.bounds.vc_sample_size(0.05, 0.05, 10, polynomial=True) == 452_957
    ```
    """
    factor = 8 / _positive(epsilon, "epsilon") ** 2
    confidence = _ln(4 / _positive(delta, "delta", high=1))
    N, d_vc = 1, as_count(d_vc, "d_vc", 0)
    while (needed := factor * (confidence + _ln_growth(2 * N, d_vc, polynomial))) > N:
        N = math.ceil(needed)
    return N


def _binomial_sum(N: int, d: int) -> int:
    total = term = 1
    for k in range(min(N, d)):
        term = term * (N - k) // (k + 1)
        total += term
    return total


def _ln_growth(N: int, d: int, polynomial: bool) -> Fraction:
    """Return the logarithm of the bound on m(N) that `vc` describes."""
    if polynomial:
        power = d * _ln(N)
        return power + Fraction(math.log1p(_probability(-power)))  # ln(N^d + 1)
    return _ln(_binomial_sum(N, d)) if d <= MAX_SUMMED_TERMS else _ln_sauer_at_most(N, d)


def _ln_sauer_at_most(N: int, d: int) -> Fraction:
    """Sauer's sum is at most 2^N and, when N > d, at most (eN/d)^d."""
    every_dichotomy = N * _ln(2)
    return min(every_dichotomy, d * (1 + _ln(Fraction(N, d)))) if d < N else every_dichotomy


def _positive(value: float, name: str, high: float = math.inf) -> Fraction:
    if as_number(value, name, 0, high) == 0:
        raise ValueError(f"{name} is 0, which no sample can promise. Pass a number above 0.")
    return Fraction(float(value))


def _ln(x: int | Fraction) -> Fraction:
    """Return ln x for x ≥ 1. `math.log` takes integers of any size."""
    return Fraction(math.log(x if x < 1e300 else math.floor(x)))


def _probability(logarithm: Fraction) -> float:
    return math.exp(logarithm) if -1000 < logarithm < 0 else float(logarithm >= 0)


def _sqrt(x: Fraction) -> float:
    return math.sqrt(x) if x > 1e-300 else math.exp(-_ln(1 / x) / 2)
