"""Numbering the classes among checked labels, as `np.unique(labels, return_inverse=True)` does.

That sorts every label, and text is slow to sort. Classes are usually few, so find those first.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SAMPLE = 500  # labels that will usually show every class


def number_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Return the sorted classes and, for each row, the index of its class."""
    if labels.dtype.kind == "O":
        seen = set(labels.tolist())
        classes = np.fromiter(sorted(seen), dtype=object)
    elif labels.dtype.kind in "US" and len(labels) > 4 * SAMPLE:
        classes = _distinct(labels[:: len(labels) // SAMPLE])
        index = _places(classes, labels)
        missed = classes.take(index, mode="clip") != labels
        if not missed.any():
            return classes, index
        candidates = np.concatenate([classes, labels[missed]])
        classes = _distinct(candidates)
    else:
        classes = _distinct(labels)
    return classes, _places(classes, labels)


def _distinct(labels: NDArray[Any]) -> NDArray[Any]:
    ordered = np.sort(labels)
    new = np.ones(len(ordered), dtype=bool)
    new[1:] = ordered[1:] != ordered[:-1]
    return ordered[new]


def _places(classes: NDArray[Any], labels: NDArray[Any]) -> NDArray[np.intp]:
    if len(classes) <= 2:
        return (labels != classes[:1]).astype(np.intp)
    if labels.dtype.kind == "O":
        place = {label: i for i, label in enumerate(classes)}
        places = map(place.__getitem__, labels.tolist())
        return np.fromiter(places, np.intp, len(labels))
    return classes.searchsorted(labels)
