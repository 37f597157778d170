"""The lab's claims, against SciPy's linear programming."""

import numpy as np
import pytest
from scipy.optimize import linprog

from _labs import transform as lab

SUITS = {"disc": "squares", "quadrants": "product", "slope": "unchanged"}


@pytest.mark.parametrize("sample", lab.CONTROLS["sample"].values)
@pytest.mark.parametrize("features", lab.FEATURES)
@pytest.mark.parametrize("pattern", lab.PATTERNS)
def test_each_pattern_is_separated_by_its_own_features_only(pattern, features, sample):
    X, y = lab.examples(pattern, sample)
    A = y[:, None] * np.column_stack([np.ones(lab.N), lab.FEATURES[features].phi(X)])
    feasible = linprog(np.zeros(3), -A, -np.ones(lab.N), bounds=(None, None)).success
    readout = lab.view(pattern, features, sample).readout

    assert feasible == (SUITS[pattern] == features)
    assert feasible == (readout[r"Separable in $\cZ$"] == "yes")
    assert feasible == (float(readout[r"$\Ein$"]) == 0)
    assert feasible == (int(readout["Area misclassified"].rstrip("%")) < 12)


@pytest.mark.parametrize("features", lab.FEATURES)
def test_only_squaring_merges_the_opposite_points(features):
    first, second = lab.FEATURES[features].phi(lab.OPPOSITE)
    assert np.array_equal(first, second) == (features == "squares")
