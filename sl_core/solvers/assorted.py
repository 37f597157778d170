"""Keeping together the polynomials of an experiment whose rounds needed different methods."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sl_core.checks import Floats, Rows


class Fit(Protocol):
    """The hypotheses that a model's `_fit_many` finds, one to a round."""

    def predict(self, X: Floats) -> NDArray[Any]:
        """Take X of shape (M, d) or (rounds, M, d), and return shape (rounds, M)."""

    def take(self, rounds: Any) -> Fit:
        """Return the fits of some rounds."""


def coefficients(fit: Any) -> Floats:
    """Return a single fit's weights for the plain monomials of x, the constant first.

    The forms that only experiments take have none.
    """
    return fit.coefficients


@dataclass
class Assorted:
    """A `Fit` whose round r is round `places[r]` of `parts[owners[r]]`."""

    parts: list[Fit]
    owners: Rows
    places: Rows

    def predict(self, X: Floats) -> Floats:
        """See `Fit`."""
        predictions = np.empty((len(self.owners), X.shape[-2]))
        for owner in np.unique(self.owners):
            its = self.owners == owner
            part = self.parts[owner].take(self.places[its])
            predictions[its] = part.predict(X[its] if X.ndim == 3 else X)
        return predictions

    def take(self, rounds: Any) -> Assorted:
        """See `Fit`."""
        return Assorted(self.parts, self.owners[rounds], self.places[rounds])


def patched(fit: Fit, rounds: int, patches: list[tuple[Any, Fit]]) -> Fit:
    """Replace some of so many rounds. Each patch lists rounds that no other has, and their fits."""
    whole = Assorted([fit], np.zeros(rounds, dtype=np.intp), np.arange(rounds))
    for some, part in patches:
        if len(some) == rounds:
            return part
        whole.owners[some], whole.places[some] = len(whole.parts), np.arange(len(some))
        whole.parts.append(part)
    return whole if whole.owners.any() else fit
