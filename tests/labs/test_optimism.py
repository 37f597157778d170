"""The lab's exact averages, against simulated contests and a case small enough to do by hand."""

import numpy as np
import pytest

from _labs import optimism

SIZES = optimism.CONTROLS["n"].values
ROUNDS = 20_000


def shown(m, n, candidates, name, sample=1):
    return float(optimism.view(m, n, candidates, sample).readout[name])


def test_the_better_of_two_guesses_on_one_example_is_wrong_a_quarter_of_the_time():
    assert optimism.expected(2, 1, "all guess") == pytest.approx((1 / 2, 1 / 4))


@pytest.mark.parametrize("candidates", optimism.RISKS)
@pytest.mark.parametrize(("m", "n"), [(1, 100), (5, 25), (50, 400)])
def test_the_averages_are_those_of_simulated_contests(m, n, candidates):
    rng = np.random.default_rng(0)
    e_out = rng.uniform(*optimism.RISKS[candidates], (ROUNDS, m))
    e_val = rng.binomial(n, e_out) / n
    winners = np.arange(ROUNDS), e_val.argmin(axis=1)
    for errors, exact in zip([e_out, e_val], optimism.expected(m, n, candidates), strict=True):
        tolerance = 4.5 * errors[winners].std() / ROUNDS**0.5 + 1e-9
        assert errors[winners].mean() == pytest.approx(exact, abs=tolerance)


@pytest.mark.parametrize("candidates", optimism.RISKS)
def test_optimism_starts_at_zero_grows_with_m_and_shrinks_with_n(candidates):
    gaps = np.array(
        [[shown(m, n, candidates, "Average optimism") for m in optimism.COUNTS] for n in SIZES]
    )
    assert (gaps[:, 0] == 0).all()
    assert (np.diff(gaps, axis=1) > 0).all()
    assert (np.diff(gaps[:, 1:], axis=0) < 0).all()


def test_choosing_helps_only_if_the_candidates_differ():
    assert optimism.expected(200, 100, "all guess")[0] == pytest.approx(0.5)
    assert optimism.expected(200, 100, "some are better")[0] < 0.38


@pytest.mark.parametrize("sample", optimism.CONTROLS["sample"].values)
@pytest.mark.parametrize("n", SIZES)
def test_the_winner_of_many_flatters_itself_within_the_bound(n, sample):
    e_out, e_val = (
        shown(200, n, "all guess", f"Winner's ${name}$", sample) for name in [r"\Eout", r"\Eval"]
    )
    bound = shown(200, n, "all guess", "95% bound on the gap")
    assert bound == pytest.approx(np.sqrt(np.log(400 / 0.05) / (2 * n)), abs=5e-4)
    assert 0 < e_out - e_val < bound
