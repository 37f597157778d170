"""Threads keep the answers right, lose no error, and never hang."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

import sl_core as sl
from sl_core import cores
from sl_core.solvers import few_rows, passes, tiles


def on_both_threads(function):
    """Run a function twice at once, so that one call is surely on a helper."""
    meeting = threading.Barrier(2, timeout=20)
    return cores.side_by_side(lambda _: (meeting.wait(), function())[1], range(2))


def run(script, **variables):
    command, environment = [sys.executable, "-c", script], os.environ | variables
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    return result.stdout.split() or result.stderr


def test_results_come_in_order_even_from_nested_work(threads):
    def multiples(n):
        return cores.side_by_side(lambda i: i * n, range(n))

    assert cores.side_by_side(multiples, range(30)) == [
        [*range(0, n * n, n or 1)] for n in range(30)
    ]


@pytest.mark.parametrize("threads", [3], indirect=True)
def test_a_helper_keeps_the_callers_errstate_and_passes_on_its_error(threads):
    def divide_on_a_helper():
        return np.ones(1) / (threading.current_thread() is threading.main_thread())

    with np.errstate(divide="ignore"):
        assert sorted(on_both_threads(divide_on_a_helper)) == [1, np.inf]
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        on_both_threads(divide_on_a_helper)


@pytest.mark.parametrize("n", [0, 1, 200])
def test_working_ahead_draws_the_same_numbers(threads, n):
    ours, plain = np.random.default_rng(0), np.random.default_rng(0)
    drawn = [numbers.sum() for numbers in cores.ahead(ours.random, range(0, 50 * n, 50))]
    assert drawn == [plain.random(size).sum() for size in range(0, 50 * n, 50)]


def test_an_experiment_calls_the_users_code_on_the_users_thread(threads):
    callers = set()

    def target(X):
        callers.add(threading.current_thread())
        return X[:, 0]

    class Own(sl.Uniform):
        def sample(self, n, random_state=None):
            callers.add(threading.current_thread())
            return super().sample(n, random_state)

    ours, own = (
        sl.bias_variance(sl.Ridge(), sl.Oracle(target, 1, inputs(3)), 50, 2000, 0)
        for inputs in (sl.Uniform, Own)
    )
    assert ours == own and callers == {threading.current_thread()}


@pytest.mark.parametrize("form", ["plain", "offset", "one-hot", "close", "float32", "columns"])
def test_a_shared_fit_is_the_least_squares_fit(threads, form):
    rng = np.random.default_rng(0)
    Z = rng.integers(-99, 99, size=(20_011, 30)).astype(float)
    Z[:, :3] = np.eye(3)[rng.integers(3, size=len(Z))] if form == "one-hot" else Z[:, :3]
    Z[:, 4] += 100 * Z[:, 5] * (form == "close")
    y = Z @ rng.normal(size=30) + rng.normal(size=len(Z))
    forms = {"offset": Z + 2**40, "float32": Z.astype(np.float32), "columns": np.asfortranarray(Z)}
    X, centred = forms.get(form, Z), Z - Z.mean(axis=0)
    assert passes.worth_sharing(X[None], 30) == (threads > 1)

    w = np.linalg.lstsq(centred, y - y.mean(), rcond=1e-10)[0]
    model = sl.LinearRegression().fit(X, y)
    np.testing.assert_allclose(model.coef_, w, atol=1e-9, rtol=0)
    np.testing.assert_allclose(model.predict(X), y.mean() + centred @ w, atol=1e-8, rtol=0)
    assert np.array_equal(model.coef_, sl.LinearRegression().fit(X, y).coef_)


@pytest.mark.parametrize("model", [sl.Ridge(), sl.Perceptron(), sl.KNeighborsClassifier()])
@pytest.mark.parametrize(("row", "bad"), [(0, np.nan), (25_000, np.inf), (50_002, np.nan)])
def test_a_bad_cell_is_found_in_any_share(threads, model, row, bad):
    X = np.random.default_rng(0).normal(size=(50_003, 21))
    y = np.sign(X[:, 0])
    X[:, 0] += y
    model.fit(X, y)
    X[row, 7] = bad
    for call in (lambda: model.fit(X, y)), (lambda: model.predict(X)):
        with pytest.raises(ValueError, match=f"row {row}, column 7"):
            call()


@pytest.mark.parametrize("threads", [3], indirect=True)
def test_shared_products_are_too_small_to_wake_blas(threads, monkeypatch):
    sizes, matmul = [], np.matmul

    def sums(X, y):
        sizes.append(X.shape[1] * X.shape[2] * (X.shape[2] + 1))
        return [y.sum(axis=1)]

    def noted(A, B, out):
        sizes.append(A.shape[-2] * B.shape[-2] * B.shape[-1])
        return matmul(A, B, out=out)

    for d in (30, 41, 64):
        assert passes.sum_over_rows(sums, np.ones((1, 20_011, d)), np.ones((1, 20_011)), d) == [
            20_011
        ]
    monkeypatch.setattr(np, "matmul", noted)
    monkeypatch.setattr(few_rows, "ONE_GO", 0)  # so that these searches are shared
    for d in (20, 51, 101, tiles.NARROW):
        X = np.random.default_rng(0).normal(size=(5000, d))
        sl.KNeighborsRegressor().fit(X, X[:, 0]).predict(X[:300])
        sl.KNeighborsRegressor().fit(X[:500], X[:500, 0]).predict(X[:2000])
        oracle = sl.Oracle(lambda X: X[:, 0], inputs=sl.Uniform(d))
        sl.learning_curve(sl.KNeighborsRegressor(), oracle, [30, 200], 8, 0)
    assert cores.SHARED / 2 < max(sizes) <= cores.SHARED


@pytest.mark.parametrize("threads", [3], indirect=True)
@pytest.mark.parametrize(
    ("N", "d", "M", "k", "large"),
    [(500, 30, 2000, 5, 1), (500, 30, 20_000, 5, 0), (2000, 100, 1000, 50, 0)],
)
def test_a_large_product_is_never_shared(threads, monkeypatch, N, d, M, k, large):
    calls, matmul = [], np.matmul

    def noted(A, B, out):
        calls.append((A.shape[-2] * B.shape[-2] * B.shape[-1], threading.current_thread()))
        return matmul(A, B, out=out)

    monkeypatch.setattr(np, "matmul", noted)
    X = np.random.default_rng(0).normal(size=(N + M, d))
    sl.KNeighborsRegressor(k).fit(X[:N], X[:N, 0]).predict(X[N:])
    callers = [thread for size, thread in calls if size > cores.SHARED]
    assert callers == large * [threading.current_thread()] and (len(calls) == 1) == large


FIT = """
import atexit, os, threading, numpy as np, sl_core as sl
def fit():
    X = np.random.default_rng(0).normal(size=(50_000, 30))
    print(round(sl.LinearRegression().fit(X, 3 * X[:, 0]).coef_[0], 9), flush=True)
fit()
"""


def test_a_fit_works_while_python_exits():
    assert run(FIT + "atexit.register(fit)") == ["3.0", "3.0"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_fit_works_in_a_forked_process():
    assert run(FIT + "os.wait() if os.fork() else fit()") == ["3.0", "3.0"]


def test_a_fit_works_where_no_thread_can_start():
    refuse = (
        "def refuse(self): raise RuntimeError\nimport threading\nthreading.Thread.start = refuse"
    )
    assert run(refuse + FIT + "fit()") == ["3.0", "3.0"]


def test_the_caller_can_ask_for_one_thread():
    assert run(FIT + "print(threading.active_count())", OMP_NUM_THREADS="1") == ["3.0", "1"]
