"""The loop inside every experiment on an oracle: draw a data set, fit, and repeat."""

from collections.abc import Iterator

import numpy as np

from sl_core.blocks import CHUNK, blocks
from sl_core.checks import Floats, Labels
from sl_core.cores import ahead
from sl_core.inputs import Gaussian, Uniform
from sl_core.oracles import Oracle

INPUTS, NOISE, MODELS, TESTS = range(4)  # the independent random streams of an experiment


def stream(seed: int, purpose: int) -> np.random.Generator:
    """Return the experiment's generator for one purpose, at its start."""
    return np.random.default_rng([seed, purpose])


def data_sets(
    oracle: Oracle, n: int, rounds: int, queries: int, seed: int
) -> Iterator[tuple[Floats, Labels]]:
    """Yield the rounds' data in chunks, X of shape (size, n, d) and y of shape (size, n).

    A chunk leaves room for predictions at `queries` inputs. The inputs and the noise have a
    stream each, so that a round's data do not depend on how the rounds are chunked.
    """
    inputs, noise, d = stream(seed, INPUTS), stream(seed, NOISE), oracle.inputs.d

    def draw(chunk: slice) -> tuple[Floats, Floats]:
        N = (chunk.stop - chunk.start) * n
        return oracle.inputs.sample(N, inputs), oracle._chance(N, noise)

    ours = type(oracle.inputs) in (Uniform, Gaussian)  # other people's code stays on their thread
    for X, chance in (ahead if ours else map)(draw, blocks(rounds, CHUNK // max(n * d, queries))):
        y = oracle._observe(oracle._truth(X), chance)
        yield X.reshape(-1, n, d), y.reshape(-1, n)
