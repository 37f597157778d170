"""Exact answers are only affordable for small data, so send those down the other paths too."""

import pytest

from sl_core.solvers import pla, small


@pytest.fixture(scope="module", params=["small", "as if large"])
def either_path(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "as if large":
            patch.setattr(small, "SMALL", 0)
            patch.setattr(pla, "CALL_COST", 1)
        yield
