"""The lab's claims, against version spaces built afresh and against the area of a ring."""

from itertools import pairwise

import numpy as np
import pytest

from _labs import version_space as lab

pytestmark = pytest.mark.parametrize("sample", lab.CONTROLS["sample"].values)
every_space = pytest.mark.parametrize("space", lab.SPACES)


def shown_share(n, space, sample):
    return float(lab.view(n, space, sample).readout["Undecided share of the square"][:-1])


@every_space
def test_skipping_the_examples_that_teach_nothing_changes_no_vote(space, sample):
    X, y = lab.data(space, sample)
    for n in range(1, lab.N + 1):
        afresh = lab.SPACES[space][0].version_space(X[:n], y[:n]).predict(lab.GRID)
        assert np.array_equal(lab.versions(n, space, sample).predict(lab.GRID), afresh)


@every_space
def test_no_unanimous_vote_is_wrong(space, sample):
    truth = lab.SPACES[space][1].predict(lab.GRID)
    for n in range(1, lab.N + 1):
        assert np.all(lab.versions(n, space, sample).predict(lab.GRID) * truth >= 0)


@every_space
def test_the_blank_shrinks_and_some_examples_teach_nothing(space, sample):
    shares = [shown_share(n, space, sample) for n in range(1, lab.N + 1)]
    assert all(after <= before for before, after in pairwise(shares))
    assert shares[-1] < shares[0] / 2
    assert any("nothing changed" in lab.view(n, space, sample).note for n in range(1, lab.N + 1))


def test_the_circles_leave_a_ring(sample):
    X, y = lab.data("circles", sample)
    squares = np.sum(X**2, axis=1)
    ring = np.pi * (squares[y > 0].min() - squares[y < 0].max())
    assert shown_share(lab.N, "circles", sample) == pytest.approx(100 * ring / 16, abs=1)
