"""The best of M candidates on a validation set looks better than it is."""

from functools import cache
from math import comb

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Choice, Panel, Sample, Slider, View
from sl_core.checks import Floats

COUNTS = [1, 2, 5, 10, 20, 50, 100, 200]
RISKS = {"all guess": (0.5, 0.5), "some are better": (0.35, 0.5)}  # the range of E_out

TITLE = "Optimism of the best of many"
ALT = (
    "One panel shows the validation errors of many candidates, with the lowest ringed and joined "
    "to its higher out-of-sample error. In a second panel the average gap widens as M grows."
)
CONTROLS = {
    "m": Slider("Candidates, $M$", COUNTS, start=20),
    "n": Slider(r"Validation examples, $N_\text{val}$", [25, 100, 400], start=100),
    "candidates": Choice("Candidates", list(RISKS)),
    "sample": Sample(5),
}
ERROR = Axis("error", 0, 0.8, ticks=[0, 0.25, 0.5, 0.75])
AVERAGE = Axis("error", 0.1, 0.55, ticks=[0.1, 0.2, 0.3, 0.4, 0.5])


@cache
def contest(n: int, candidates: str, sample: int) -> tuple[Floats, Floats]:
    """Return E_out and E_val of candidates that make their mistakes independently."""
    rng = np.random.default_rng(sample)
    e_out = rng.uniform(*RISKS[candidates], COUNTS[-1])
    y = rng.choice([-1, 1], n)
    guesses = np.where(e_out[:, None] > rng.random((n, len(e_out))).T, -y, y)
    return e_out, np.array([sl.error_rate(y, guess) for guess in guesses])


@cache
def expected(m: int, n: int, candidates: str) -> tuple[float, float]:
    """Return the winner's expected E_out and E_val, by a sum over its number of mistakes."""
    low, high = RISKS[candidates]
    risks, b = low + (high - low) * (np.arange(200)[:, None] + 0.5) / 200, np.arange(n + 1)
    ways = np.array([float(comb(n, k)) for k in range(n + 1)])
    chance = ways * risks**b * (1 - risks) ** (n - b)
    at_least = chance.mean(axis=0)[::-1].cumsum()[::-1]
    winner = -np.diff(at_least**m, append=0)
    risk_given_b = (risks * chance).sum(axis=0) / chance.sum(axis=0)
    return float(winner @ risk_given_b), float(winner @ b / n)


def view(m: int, n: int, candidates: str, sample: int) -> View:
    e_out, e_val = (errors[:m] for errors in contest(n, candidates, sample))
    best = int(e_val.argmin())

    ticks = sorted({1, max(m // 2, 1), m})
    one = Panel(
        Axis("candidate", 0.5 - m / 40, m + 0.5 + m / 40, ticks=ticks), ERROR, "One contest"
    )
    one.dots(np.arange(1, m + 1), e_val, "gray", "dot", r"each $\Eval$")
    one.stems(best + 1, e_val[best], e_out[best], "black")
    one.dots(best + 1, e_val[best], "C3", "ring", r"winner's $\Eval$")
    one.dots(best + 1, e_out[best], "C0", "square", r"winner's $\Eout$")

    true, reported = np.transpose([expected(count, n, candidates) for count in COUNTS])
    counts = Axis("candidates $M$", 0.8, 250, log=True, ticks=[1, 10, 100])
    many = Panel(counts, AVERAGE, "The average over all contests")
    many.band(COUNTS, reported, true, "gray", "optimism")
    many.line(COUNTS, true, "C0")
    many.line(COUNTS, reported, "C3", "dashed")
    mean_out, mean_val = expected(m, n, candidates)
    many.dots(m, mean_val, "C3", "ring")
    many.dots(m, mean_out, "C0", "square")

    readout = {
        r"Winner's $\Eval$": f"{e_val[best]:.3f}",
        r"Winner's $\Eout$": f"{e_out[best]:.3f}",
        "Average optimism": f"{mean_out - mean_val:z.3f}",
        "95% bound on the gap": f"{sl.bounds.hoeffding_margin(n, 0.05, m):.3f}",
    }
    if m == 1:
        note = r"With one candidate there is no choice, and $\Eval$ is right on average."
    else:
        single, _ = expected(1, n, candidates)
        note = (
            f"On average, choosing among {m} seems to lower the error by {single - mean_val:.3f}, "
            f"and really lowers it by {single - mean_out:z.3f}."
        )
    return View([one, many], readout, note)
