"""Exact answers are only affordable for small data, so send those down the other paths too."""

import platform

import pytest

from sl_core import cores
from sl_core.solvers import least_squares, leave_one_out, one_hot, panels, pla, small


@pytest.fixture(scope="module", params=["small", "as if large"])
def either_path(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "as if large":
            patch.setattr(small, "SMALL", 0)
            patch.setattr(one_hot, "BLOCK", 0)
            patch.setattr(panels, "FEW", 2)
            patch.setattr(panels, "PANEL", 3)
            patch.setattr(panels, "CANDIDATES", 4)
            patch.setattr(pla, "CALL_COST", 1)
        yield


@pytest.fixture(params=[1, 3], ids="{} threads".format)
def threads(request, monkeypatch):
    """Act as an x86 machine with this many cores, whatever the real one is."""
    monkeypatch.setattr(cores, "cores", lambda: request.param)
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    cores._helpers.cache_clear()
    yield request.param
    cores._helpers.cache_clear()


@pytest.fixture
def fast_paths_only(monkeypatch):
    monkeypatch.setattr(least_squares, "orthogonal_fit", None)
    monkeypatch.setattr(leave_one_out, "_from_factors", None)
