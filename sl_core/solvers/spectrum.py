"""The matrix M = (XXᵀ + αI)⁻¹ for every α at once, for one wide data set.

With XXᵀ = UΛUᵀ it is UFUᵀ, for the diagonal F = (Λ + αI)⁻¹. Rounding in XXᵀ blurs the "short"
eigenvectors V, those of small eigenvalue. They still span the right space, and the data can tell
them apart within it.
"""

import numpy as np

from sl_core.checks import Floats

SHORT = 1e-4  # an eigenvalue under this share of the largest can be measured better from the data


class Spectrum:
    """Λ and U, and E, which is VᵀXXᵀV off its diagonal. To first order it takes VFEFVᵀ from M."""

    def __init__(self, gram: Floats) -> None:
        self.values, self.U = np.linalg.eigh(gram)
        self.U -= self.U.mean(axis=0)  # takes out the intercept's direction
        self.E = np.zeros((0, 0))
        self.angles = self.E  # Eᵢⱼ / (λᵢ − λⱼ)

    def mend(self, X: Floats, alpha: float) -> None:
        """Measure VᵀXXᵀV from the data, to serve this α and any larger.

        If first order is not enough, take its eigenvectors. Some may be short even among those.
        """
        values, U = self.values, self.U
        short = np.count_nonzero(values < SHORT * values[-1])
        B = U[:, :short].T @ X
        gram = B @ B.T
        while short and not self._first_order(gram, alpha):
            measured, turn = np.linalg.eigh(gram)
            values[:short], U[:, :short] = measured, U[:, :short] @ turn
            short = np.count_nonzero(measured[:-1] + alpha < SHORT * measured[-1])
            gram = turn[:, :short].T @ gram @ turn[:, :short]
            gram = gram / 2 + gram.T / 2

    def solve(self, Y: Floats, alphas: Floats) -> Floats:
        """Return M times each column of Y, each with its own α."""
        F, short = 1 / (self.values[:, None] + alphas), slice(len(self.E))
        coordinates = F * (self.U.T @ Y)
        coordinates[short] -= F[short] * (self.E @ coordinates[short])
        return self.U @ coordinates

    def diagonal(self, alphas: Floats) -> Floats:
        """Return each Mₙₙ, with a column to an α.

        Since FᵢFⱼ = (Fᵢ − Fⱼ) / (λⱼ − λᵢ), one product corrects them for every α. Its terms cancel
        in pairs, so E must be exactly symmetric.
        """
        shares, V = np.square(self.U), self.U[:, : len(self.E)]
        shares[:, : len(self.E)] -= 2 * V * (V @ self.angles)
        return shares @ (1 / (self.values[:, None] + alphas))

    def factor(self, alpha: float) -> tuple[Floats, Floats]:
        """Return a W with WᵀW = UFUᵀ, and the ratio of its least eigenvalue to its largest."""
        values = self.values + alpha
        return (self.U / np.sqrt(values)).T[None], values.min(keepdims=True) / values[-1]

    def _first_order(self, gram: Floats, alpha: float) -> bool:
        """Take Λ and E from VᵀXXᵀV, and return True, if the first order gives ten digits of M.

        It misses the second order. And `diagonal` skips an angle that would cancel five digits.
        """
        values = gram.diagonal()
        E, gaps, F = gram - np.diag(values), values[:, None] - values, 1 / (values + alpha)
        apart = np.abs(E) < 1e5 * np.abs(gaps)
        if not (F * (np.square(E) @ F + np.abs(E).sum(axis=1, where=~apart))).max() < 1e-10:
            return False
        self.values[: len(E)], self.E, self.angles = values, E, E / np.where(apart, gaps, np.inf)
        return True
