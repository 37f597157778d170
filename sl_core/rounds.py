"""The loop inside every experiment on an oracle: draw a data set, fit, and repeat."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sl_core.blocks import CHUNK, blocks
from sl_core.checks import Floats, Labels
from sl_core.cores import ahead
from sl_core.fitting import Learner
from sl_core.inputs import Gaussian, Uniform
from sl_core.oracles import Oracle
from sl_core.progress import Progress

INPUTS, NOISE, MODELS, TESTS = range(4)  # the independent random streams of an experiment
BATCH = 1100  # fitting more rounds at once than this gains little


def stream(seed: int, purpose: int) -> np.random.Generator:
    """Return the experiment's generator for one purpose, at its start."""
    return np.random.default_rng([seed, purpose])


def fitted_rounds(
    learner: Learner, oracle: Oracle, n: int, rounds: int, queries: int, seed: int
) -> Iterator[tuple[Floats, Labels, Callable[[list[Any], Progress], list[NDArray[Any]]]]]:
    """Yield some rounds at a time: their X, their y, and the function that predicts for them.

    They are few enough to leave room for predictions at `queries` inputs. Fitting needs less room,
    so it takes several such parts at once.
    """
    d, models = oracle.inputs.d, stream(seed, MODELS)
    part = max(CHUNK // max(n * d, queries), 1)
    size = part * max(min(CHUNK // learner.cells(n, d), BATCH) // part, 1)
    for X, y in _data_sets(oracle, n, blocks(rounds, size), seed):
        predict = learner.fit_many(X, y if learner.classifies else y.astype(np.float64), models)
        for some in blocks(len(y), part):
            yield X[some], y[some], partial(predict, some)


def _data_sets(
    oracle: Oracle, n: int, chunks: Iterator[slice], seed: int
) -> Iterator[tuple[Floats, Labels]]:
    """Yield the rounds' data in chunks, X of shape (size, n, d) and y of shape (size, n).

    The inputs and the noise have a stream each, so a round's data do not depend on the chunks.
    """
    inputs, noise, d = stream(seed, INPUTS), stream(seed, NOISE), oracle.inputs.d

    def draw(chunk: slice) -> tuple[Floats, Floats]:
        N = (chunk.stop - chunk.start) * n
        return oracle.inputs.sample(N, inputs), oracle._chance(N, noise)

    ours = type(oracle.inputs) in (Uniform, Gaussian)  # other people's code stays on their thread
    for X, chance in (ahead if ours else map)(draw, chunks):
        y = oracle._observe(oracle._truth(X), chance)
        yield X.reshape(-1, n, d), y.reshape(-1, n)
