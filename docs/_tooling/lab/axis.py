"""An axis with fixed limits, so that it holds still while a control moves."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike

from _tooling.lab.text import typeset
from sl_core.checks import Floats

FAR = 50  # lengths of the axis. Anything farther off is drawn here, well out of sight.
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axis:
    """Runs from `low` to `high`. `ticks` lists the values to mark, or maps each to its name."""

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        *,
        log: bool = False,
        ticks: Sequence[float] | Mapping[float, str] | None = None,
    ) -> None:
        if not low < high or (log and low <= 0):
            raise ValueError(f"{label!r} needs low < high, and on a log axis 0 < low.")
        self.label, self.low, self.high, self.log = label, low, high, log
        if ticks is None:
            locator = LogLocator(numticks=6) if log else MaxNLocator(5, steps=[1, 2, 5, 10])
            ticks = [t if log else round(t, 12) for t in locator.tick_values(low, high)]
        names = ticks if isinstance(ticks, Mapping) else {t: self._name(t) for t in ticks}
        places = {float(self.fraction(tick)): typeset(name) for tick, name in names.items()}
        self.ticks = {place: name for place, name in places.items() if -1e-9 < place < 1 + 1e-9}

    def fraction(self, values: ArrayLike) -> Floats:
        """Return how far along the axis each value lies: 0 at `low` and 1 at `high`."""
        v = np.asarray(values, dtype=float)
        if self.log:
            along = np.log(np.maximum(v, 1e-300) / self.low) / np.log(self.high / self.low)
        else:
            along = (v - self.low) / (self.high - self.low)
        return np.clip(along, -FAR, FAR)

    def value(self, fractions: Floats) -> Floats:
        """The inverse of `fraction`."""
        if self.log:
            return self.low * (self.high / self.low) ** fractions
        return self.low + (self.high - self.low) * fractions

    def _name(self, tick: float) -> str:
        if self.log and (self.low < 0.01 or self.high > 1000) and np.log10(tick).is_integer():
            return "10" + f"{np.log10(tick):.0f}".translate(RAISED)
        return f"{tick + 0:,g}"
