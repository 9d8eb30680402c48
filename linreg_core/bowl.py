"""J as descent sees it: a quadratic bowl, in which A and b stand in for all the rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, as_vector
from linreg_core.caches import once
from linreg_core.errors import DataError


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The SVD A = U·diag(σ)·Vᵀ. The curvatures of J are λ = σ²."""

    U: Floats
    sigma: Floats
    Vt: Floats

    @classmethod
    def of(cls, A: Floats) -> "Spectrum":
        # Longest columns first: LAPACK then keeps the small σ of unscaled data accurate.
        order = np.argsort(-np.linalg.norm(A, axis=0))
        U, sigma, Vt = np.linalg.svd(A[:, order], full_matrices=False)
        return cls(U, np.maximum(sigma, sigma[0] * 1e-150), Vt[:, np.argsort(order)])

    @property
    def curvatures(self) -> Floats:
        return self.sigma**2


@dataclass(frozen=True, eq=False)
class Bowl:
    """J(θ) = best_cost + ½‖Aθ − b‖²."""

    A: Floats
    b: Floats
    best_cost: float
    tolerance: float  # a run has converged when J − J* is at most this

    def excess(self, theta: Floats) -> Floats:
        """J − J* at θ, or at each row of a history."""
        with np.errstate(all="ignore"):
            excess: Floats = np.square(theta @ self.A.T - self.b).sum(axis=-1) / 2
        return excess

    def gradient(self, theta: Floats) -> Floats:
        gradient: Floats = (theta.dot(self.A.T) - self.b).dot(self.A)
        return gradient

    @once
    def spectrum(self) -> Spectrum:
        return Spectrum.of(self.A)

    @property
    def condition_number(self) -> float:
        """λmax/λmin, leaving out directions in which J is exactly flat."""
        return float(self.spectrum.sigma[0] / self.spectrum.sigma[-1]) ** 2

    def checked_start(self, start: ArrayLike | None) -> Floats:
        """Zeros by default."""
        size = self.A.shape[1]
        theta = np.zeros(size) if start is None else as_vector(start, size, "θ")
        if not self.excess(theta) < 1e250:
            raise DataError("The starting θ is too large, or is not made of numbers.")
        return theta
