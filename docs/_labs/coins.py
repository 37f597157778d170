"""The best of many fair coins breaks the bound for one coin, and keeps the bound for them all."""

from functools import cache
from math import comb

import numpy as np

import sl_core as sl
from _tooling.lab import Axis, Panel, Sample, Slider, View
from sl_core.checks import Floats

COINS, DELTA = [1, 3, 10, 30, 100, 300, 1000], 0.05

TITLE = "A thousand coins"
ALT = (
    "A histogram of the coins' shares of heads, centred on one half. The best coin is ringed at "
    "its left end. Two bars above it show the ranges promised for one coin and for all of them."
)
CONTROLS = {
    "coins": Slider("Coins $M$", COINS, start=1000),
    "tosses": Slider("Tosses of each, $N$", [10, 25, 50, 100, 250], start=100),
    "sample": Sample(8, "Toss again"),
}
SHARE = Axis(r"share of heads, $\Ein$", -0.06, 1.06, ticks=[0, 0.25, 0.5, 0.75, 1])


@cache
def shares(tosses: int, sample: int) -> Floats:
    """Toss all the coins at once, so that adding coins leaves the earlier ones as they fell."""
    return np.random.default_rng(sample).binomial(tosses, 0.5, COINS[-1]) / tosses


@cache
def chance_best_strays(coins: int, tosses: int, epsilon: float) -> float:
    """Return the exact chance that the least share of heads is over epsilon from one half."""
    chance = np.array([comb(tosses, k) / 2**tosses for k in range(tosses + 1)])
    tail = chance[np.arange(tosses + 1) / tosses < 0.5 - epsilon].sum()
    return float(1 - (1 - tail) ** coins + tail**coins)  # some coin is low, or all are high


def percent(chance: float) -> str:
    if 0 < chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def view(coins: int, tosses: int, sample: int) -> View:
    e_in = shares(tosses, sample)[:coins]
    best = e_in.min()
    one, every = (sl.bounds.hoeffding_margin(tosses, DELTA, M) for M in (1, coins))

    values, counts = np.unique(e_in, return_counts=True)
    top = max(int(counts.max()), 4)
    ticks = [0, top // 2, top]
    panel = Panel(SHARE, Axis("coins", -0.06 * top, 1.55 * top, ticks=ticks), shape=1.7)
    panel.bars(values, counts, 0.8 / tosses, "C0")
    for epsilon, height, colour, style, label in [
        (one, 1.2, "C1", "dashed", "95% range for one fixed coin"),
        (every, 1.4, "C2", "solid", "95% range for all $M$ at once"),
    ]:
        ends = np.clip([0.5 - epsilon, 0.5 + epsilon], 0, 1)
        heights = top * (height + np.array([-0.06, 0, 0, -0.06]))
        panel.line(np.repeat(ends, 2), heights, colour, style, label)
    panel.stems(best, 0, 1.5 * top, "C3")
    panel.dots(e_in[0], 0, marker="square", label="first coin")
    panel.dots(best, 0, "C3", "ring", "best coin")

    readout = {
        r"First coin's $\Ein$": f"{e_in[0]:.2f}",
        r"Best coin's $\Ein$": f"{best:.2f}",
        r"$\epsilon$ for one": f"{one:.2f}",
        r"$\epsilon$ for $M$": f"{every:.2f}",
    }
    note = (
        r"Every coin has $\Eout = 0.5$. The exact chance that the best one leaves the range for "
        f"one coin is {percent(chance_best_strays(coins, tosses, one))}. For the range for all "
        f"it is {percent(chance_best_strays(coins, tosses, every))}."
    )
    return View([panel], readout, note)
