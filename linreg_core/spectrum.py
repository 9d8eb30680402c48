"""Batch descent in closed form: along each axis of J, a step multiplies the error by 1 − αλ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask

HORIZON = 10**15  # the longest run; every count up to here is exact as a float
SLACK = 1e-9  # when α is compared with a limit: under `mean` scaling, λmax is often exactly 1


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
class Trajectory:
    """Descent from one start, at any α and iteration k, without taking the steps between.

    `alpha` and `k` may be arrays that broadcast together. A state too large for a float is inf.
    """

    spectrum: Spectrum
    start: Floats
    errors: Floats  # b − A·start, along each axis

    def excess(self, alpha: float | Floats, k: int | Ints) -> Floats:
        """J − J* after k steps."""
        with np.errstate(all="ignore"):
            return self._total(np.exp(2 * self._log_shrink(alpha, k)))

    def fall(self, alpha: float, k: Ints) -> Floats:
        """How far J falls in the step after the k-th, free of the cancellation in a difference."""
        with np.errstate(all="ignore"):
            rate = alpha * self.spectrum.curvatures
            return self._total(np.exp(2 * self._log_shrink(alpha, k)) * rate * (2 - rate))

    def thetas(self, alpha: float, k: Ints) -> Floats:
        """θ after each of k steps."""
        with np.errstate(all="ignore"):
            log_shrink = self._log_shrink(alpha, k)
            flipped = (alpha * self.spectrum.curvatures > 1) & (k[..., None] % 2 == 1)
            covered = np.where(flipped, 1 + np.exp(log_shrink), -np.expm1(log_shrink))
            moves = np.where(self.errors == 0, 0.0, covered / self.spectrum.sigma * self.errors)
            return self.start + moves @ self.spectrum.Vt

    def _log_shrink(self, alpha: float | Floats, k: int | Ints) -> Floats:
        """log |1 − αλ|ᵏ, by log1p so that a tiny αλ is not lost."""
        rate = np.asarray(alpha)[..., None] * self.spectrum.curvatures
        per_step = np.log1p(np.where(rate > 1, rate - 2, -rate))
        return np.asarray(np.asarray(k)[..., None] * np.clip(per_step, -1e3, 1e3))

    def _total(self, shrink: Floats) -> Floats:
        total: Floats = np.where(self.errors == 0, 0.0, shrink * self.errors**2).sum(axis=-1) / 2
        return total


def first_iteration(reached: Callable[[Ints], Mask], searches: int = 1) -> list[int | None]:
    """By bisection, the first k at which `reached` holds, given that it then keeps holding.

    Runs several searches side by side. None means not within the horizon.
    """
    low, high = np.full(searches, -1), np.full(searches, HORIZON + 1)
    while (unsettled := high - low > 1).any():
        middle = np.where(unsettled, (low + high) // 2, high)
        yes = reached(middle) | ~unsettled
        low, high = np.where(yes, low, middle), np.where(yes, middle, high)
    return [int(k) if k <= HORIZON else None for k in high]
