"""Ways to make data, mostly from standard normal points, that trouble one of the fast paths."""

import numpy as np

KINDS = {
    "plain": lambda Z: Z,
    "ties": lambda Z: np.round(Z),
    "bits": lambda Z: 1.0 * (Z > 1.5),
    "bits, bar a few": lambda Z: (Z > 1.5) + 0.01 * (Z[::-1] > 3.7),
    "decimal ties": lambda Z: np.round(2 * Z) / 10,
    "near ties": lambda Z: np.round(Z) + 1e-9 * Z[::-1],
    "all equal": lambda Z: 0 * Z + 3,
    "offset": lambda Z: Z + 1.7e9,
    "clusters": lambda Z: Z + 1e3 * np.sign(Z[::-1, :1]),
    "far clusters": lambda Z: Z + 1e12 * np.sign(Z[::-1, :1]),
    "outliers": lambda Z: Z * np.where(Z[::-1, :1] > 2, 1e60, 1),
    "tiny core": lambda Z: Z * np.where(Z[::-1, :1] > 0, 1e-22, 1),
    "mixed units": lambda Z: Z * np.logspace(-6, 6, Z.shape[1]),
    "sorted": lambda Z: np.sort(Z, axis=0)[::-1],
}


def ill_conditioned(seed, N, d, condition):
    rng, k = np.random.default_rng(seed), min(N, d)
    U, V = (np.linalg.qr(rng.normal(size=(n, k)))[0] for n in (N, d))
    return U * np.geomspace(1, 1 / condition, k) @ V.T, rng.normal(size=N)
