"""A method's runs in closed form: where any α leads at any iteration, without the steps between."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.bowl import Bowl
from linreg_core.caches import once

HORIZON = 10**15  # the longest run; every count up to here is exact as a float
SLACK = 1e-9  # when α is compared with a limit: under `mean` scaling, λmax is often exactly 1

# Whether something holds at iteration k, given J − J* there and J's fall in the step before.
Test = Callable[[Ints, Floats, Floats], Mask]


@dataclass(frozen=True, eq=False)
class Forecast(ABC):
    """A forecast holds every run from one start.

    `alpha` and `k` may be arrays that broadcast; too large a state is inf.
    """

    bowl: Bowl
    start: Floats

    @once
    def errors(self) -> Floats:
        """b − A·start, along each axis of the bowl."""
        return (self.bowl.b - self.bowl.A @ self.start) @ self.bowl.spectrum.U

    @property
    @abstractmethod
    def limit(self) -> float:
        """Every α below it converges, and none from it upwards."""

    @property
    @abstractmethod
    def smooth_limit(self) -> float:
        """Above it, each step overshoots across the valley."""

    @property
    @abstractmethod
    def fastest_above(self) -> float:
        """Below it, a larger α is faster along every axis."""

    @abstractmethod
    def excess(self, alpha: float | Floats, k: int | Ints) -> Floats:
        """J − J* after k steps."""

    @abstractmethod
    def states(self, alpha: float, k: Ints) -> tuple[Floats, Floats]:
        """θ after each of k steps, and the move that the next step subtracts from it."""

    @abstractmethod
    def first(self, alpha: float, test: Test) -> int | None:
        """The first iteration that passes the test; None if none does within the horizon."""

    @abstractmethod
    def needed(self, alphas: Sequence[float]) -> list[int | None]:
        """The iteration from which each α stays converged; None if none within the horizon."""

    def is_stable(self, alpha: float) -> bool:
        return alpha < self.limit * (1 - SLACK)

    def blows_up(self, alpha: float) -> bool:
        """Say whether J grows without end. At the limit itself θ neither settles nor blows up."""
        return alpha > self.limit * (1 + SLACK)

    def zigzags(self, alpha: float) -> bool:
        return alpha > self.smooth_limit * (1 + SLACK)

    def _total(self, shrink: Floats) -> Floats:
        """J − J*, given what is left of each axis's squared error."""
        total: Floats = np.where(self.errors == 0, 0.0, shrink * self.errors**2).sum(axis=-1) / 2
        return total

    def _along_axes(self, shares: Floats) -> Floats:
        """A change of θ, as shares of the way to the minimum along each axis."""
        spectrum = self.bowl.spectrum
        return np.where(self.errors == 0, 0.0, shares / spectrum.sigma * self.errors) @ spectrum.Vt


class PlainForecast(Forecast):
    """Along each axis of J, a step multiplies the error by 1 − αλ."""

    @property
    def limit(self) -> float:
        return 2 / float(self.bowl.spectrum.curvatures[0])

    @property
    def smooth_limit(self) -> float:
        return self.limit / 2

    @property
    def fastest_above(self) -> float:
        return self.smooth_limit

    def excess(self, alpha: float | Floats, k: int | Ints) -> Floats:
        with np.errstate(all="ignore"):
            return self._total(np.exp(2 * self._log_shrink(alpha, k)))

    def states(self, alpha: float, k: Ints) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            log_shrink, rate = self._log_shrink(alpha, k), alpha * self.bowl.spectrum.curvatures
            flipped, size = (rate > 1) & (k[..., None] % 2 == 1), np.exp(log_shrink)
            covered = np.where(flipped, 1 + size, -np.expm1(log_shrink))
            moves = self._along_axes(np.where(flipped, size, -size) * rate)
            return self.start + self._along_axes(covered), moves

    def first(self, alpha: float, test: Test) -> int | None:
        """J is convex in k, so each of the stop rule's tests keeps passing once it has."""

        def passes(k: Ints) -> Mask:
            # The fall is computed directly, free of the cancellation in a difference.
            before = np.exp(2 * self._log_shrink(alpha, np.maximum(k - 1, 0)))
            return test(k, self.excess(alpha, k), self._total(before * rate * (2 - rate)))

        with np.errstate(all="ignore"):
            rate = alpha * self.bowl.spectrum.curvatures
            return first_iteration(passes)[0]

    def needed(self, alphas: Sequence[float]) -> list[int | None]:
        def has_converged(k: Ints) -> Mask:
            excess: Floats = np.exp(k[:, None] * per_step) @ squares
            return excess <= self.bowl.tolerance

        is_off = self.errors != 0  # the other axes add nothing to J, whatever α does to them
        with np.errstate(all="ignore"):
            per_step = 2 * self._log_shrink(np.array(alphas, dtype=float), 1)[:, is_off]
            squares = self.errors[is_off] ** 2 / 2
            counts = first_iteration(has_converged, len(alphas))
        return [k if self.is_stable(a) else None for a, k in zip(alphas, counts, strict=True)]

    def _log_shrink(self, alpha: float | Floats, k: int | Ints) -> Floats:
        """log |1 − αλ|ᵏ, by log1p so that a tiny αλ is not lost."""
        rate = np.asarray(alpha)[..., None] * self.bowl.spectrum.curvatures
        per_step = np.log1p(np.where(rate > 1, rate - 2, -rate))
        return np.asarray(np.asarray(k)[..., None] * np.clip(per_step, -1e3, 1e3))


def first_iteration(reached: Callable[[Ints], Mask], searches: int = 1) -> list[int | None]:
    """Find by bisection the first k at which `reached` holds, given that it then keeps holding.

    Several searches run side by side. None means not within the horizon.
    """
    ends = (
        k for k in (2**6, 2**12, 2**24) if reached(np.full(searches, k)).all()
    )  # most are short
    low, high = np.full(searches, -1), np.full(searches, next(ends, HORIZON + 1))
    while (unsettled := high - low > 1).any():
        middle = np.where(unsettled, (low + high) // 2, high)
        yes = reached(middle) | ~unsettled
        low, high = np.where(yes, low, middle), np.where(yes, middle, high)
    return [int(k) if k <= HORIZON else None for k in high]
