"""Simulated credit applicants: data whose target, unlike that of real data, is known."""

import numpy as np

from sl_core.checks import Seed, as_count
from sl_core.datasets.table import Table


def applicants(n: int, random_state: Seed = None) -> Table:
    r"""Return n independent, simulated applicants for credit. They describe no real population.

    | Input | Distribution |
    | --- | --- |
    | `age` | Uniform on 20, ..., 69 |
    | `gender` | `"female"` or `"male"`, equally likely |
    | `salary` | Log-normal with $\sigma = 0.25$; median 33,000 for women and 46,000 for men |
    | `years_in_residence` | 12 × Beta(1, 2) |
    | `years_in_job` | (age − 18) × Beta(2, 6) for women, and × Beta(3, 5) for men |
    | `debt` | 40,000 × Beta(2, 4) |

    Money is in dollars, rounded to 100, and years are rounded to 0.1. There are two targets.

    The `outcome` is `"good"` with the probability in the column `p_good`, and otherwise `"bad"`:

    $$\begin{aligned} P(\text{good} \mid \mathbf{x}) &= \frac{1}{1 + e^{-s}}, \\
    s &= \frac{\text{salary} - 2\,\text{debt} - 5000}{6000}. \end{aligned}$$

    So the best possible classifier is the line $s = 0$ in the plane of salary and debt, and the
    Bayes risk is the mean of $\min(p, 1 - p)$. Gender is not in the formula, but salary and years
    in the job both carry it: a model that never sees gender still refuses good women more often
    than good men.

    With $r$ for the years in residence, the `credit_line` is

    $$\begin{aligned} 5000 &+ 0.1\,\text{salary} - 0.05\,\text{debt} \\
    &- 2000\,[\![r < 1]\!] + 3000\,[\![r > 5]\!], \end{aligned}$$

    plus Gaussian noise of standard deviation 500, rounded to the dollar.

    ```python
    import sl_core as sl

    people = sl.datasets.applicants(10_000, random_state=0)
    share = (people["outcome"] == "good").mean()

    assert abs(share - people["p_good"].mean()) < 0.01
    ```
    """
    n, rng = as_count(n, "n"), np.random.default_rng(random_state)
    age = rng.integers(20, 70, n, dtype=np.int64)
    male = rng.random(n) < 0.5
    salary = (np.where(male, 46_000, 33_000) * rng.lognormal(0, 0.25, n)).round(-2)
    residence = (12 * rng.beta(1, 2, n)).round(1)
    job = ((age - 18) * rng.beta(np.where(male, 3, 2), np.where(male, 5, 6))).round(1)
    debt = (40_000 * rng.beta(2, 4, n)).round(-2)

    p_good = 1 / (1 + np.exp(-(salary - 2 * debt - 5000) / 6000))
    line = 5000 + 0.1 * salary - 0.05 * debt - 2000 * (residence < 1) + 3000 * (residence > 5)
    table = Table(
        {
            "age": age,
            "gender": np.where(male, "male", "female"),
            "salary": salary,
            "years_in_residence": residence,
            "years_in_job": job,
            "debt": debt,
            "outcome": np.where(rng.random(n) < p_good, "good", "bad"),
            "p_good": p_good,
            "credit_line": rng.normal(line, 500).round(),
        }
    )
    # A small sample may miss a category, and must still be encoded like any other sample.
    table._categories.update(gender=np.array(["female", "male"]), outcome=np.array(["bad", "good"]))
    return table
