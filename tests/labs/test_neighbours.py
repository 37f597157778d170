"""The lab's claims, against scikit-learn and fresh examples."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from _labs import neighbours as lab

SAMPLES = lab.CONTROLS["sample"].values


@pytest.mark.parametrize("labels", lab.FLIPPED)
@pytest.mark.parametrize("k", [1, 15, 75])
def test_the_readout_is_the_error_on_old_and_on_fresh_examples(k, labels):
    X, y = lab.examples(labels, 1)
    g, rng = KNeighborsClassifier(k).fit(X, y), np.random.default_rng(0)
    fresh = rng.uniform(-1, 1, (40_000, 2))
    truth = np.sign(fresh[:, 1] - np.sin(1.5 * np.pi * fresh[:, 0]) / 2)
    truth[rng.random(len(truth)) < lab.FLIPPED[labels]] *= -1
    readout = lab.view(k, labels, 1).readout
    assert readout[r"$\Ein$"] == f"{np.mean(g.predict(X) != y):.2f}"
    assert float(readout[r"$\Eout$"]) == pytest.approx(1 - g.score(fresh, truth), abs=0.015)


@pytest.mark.parametrize("sample", SAMPLES)
def test_noise_calls_for_more_neighbours_but_not_for_all(sample):
    noisy, clean = (
        min(lab.KS, key=lambda k: lab.errors(k, labels, sample)[1]) for labels in lab.FLIPPED
    )
    assert clean < noisy < 75


def test_one_neighbour_changes_more_between_samples_than_fifteen():
    def spread(k):
        fits = [KNeighborsClassifier(k).fit(*lab.examples("20% flipped", s)) for s in SAMPLES]
        return np.var([g.predict(lab.GRID) for g in fits], axis=0).mean()

    assert spread(1) > 1.5 * spread(15)
