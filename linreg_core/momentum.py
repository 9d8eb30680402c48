"""Momentum in closed form.

Along an axis of J with a = αλ, the share of the error that is left follows
eₖ₊₁ = (1 + β − a)·eₖ − β·eₖ₋₁ from e₀ = e₋₁ = 1. The roots of that recurrence are real where
the axis creeps or flips, and complex where it rings.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.forecast import Forecast, Test, first_iteration

MOST_SCANNED = 10**7  # iterations × axes, in one question


class Modes(NamedTuple):
    """eₖ = rᵏ·(wave(k) + lead·sum(k)), for each axis; r is the size of the larger root."""

    rate: Floats
    rings: Mask
    log_r: Floats
    angle: Floats  # of the larger root: 0 or π if it is real
    gap: Floats  # the logarithm of the ratio of two real roots
    lead: Floats

    @classmethod
    def of(cls, rate: Floats, beta: float) -> "Modes":
        root, trace = math.sqrt(beta), 1 + beta - rate
        below, above = (1 - root) ** 2 - rate, (1 + root) ** 2 - rate
        rings, spread = (below < 0) & (above > 0), np.sqrt(np.abs(below)) * np.sqrt(np.abs(above))
        creep = 2 * rate / (1 - beta + rate + spread)  # 1 − r, with its digits kept
        r = (np.abs(trace) + spread) / 2
        log_r = np.where(rings, math.log(root), np.where(trace > 0, np.log1p(-creep), np.log(r)))
        lead = np.where(trace > 0, creep - rate, rate - 1 - r) / r
        return cls(
            rate,
            rings,
            log_r,
            np.arctan2(np.where(rings, spread, 0.0), trace),
            np.maximum(2 * log_r - math.log(beta), 1e-200),
            np.where(rings, (1 - beta - rate) / (2 * root), lead),
        )

    def wave(self, k: Ints) -> Floats:
        flipped = (self.angle > 0) & (k % 2 == 1)
        return np.where(self.rings, np.cos(k * self.angle), np.where(flipped, -1.0, 1.0))

    def sum(self, k: Ints) -> Floats:
        """It starts at 0, and grows by at most 1 in a step."""
        real = self.wave(k) * np.expm1(-k * self.gap) / np.expm1(-self.gap)
        return np.where(self.rings, np.sin(k * self.angle) / np.sin(self.angle), real)

    def left(self, k: Ints) -> Floats:
        return np.exp(k * self.log_r) * (self.wave(k) + self.lead * self.sum(k))

    def covered(self, k: Ints) -> Floats:
        """1 − eₖ, which keeps its digits on an axis that has barely moved."""
        crept = -np.expm1(k * self.log_r) - np.exp(k * self.log_r) * self.lead * self.sum(k)
        return np.where(self.angle == 0, crept, 1 - self.left(k))

    def next_move(self, k: Ints) -> Floats:
        """eₖ − eₖ₊₁"""
        sign = np.where(self.rings | (self.angle == 0), 1.0, -1.0)
        return self.rate * np.exp(k * self.log_r) * sign * self.sum(k + 1)

    def bound(self, k: Ints) -> Floats:
        """Give a bound on the size of the error from iteration k on, for a stable α."""
        lead = np.abs(self.lead)
        height = np.where(
            self.rings, np.hypot(1, lead / np.sin(self.angle)), 1 - lead / np.expm1(-self.gap)
        )
        past_peak = np.fmax(k, -1 / self.log_r - 1 / lead)
        near_double_root = np.exp(past_peak * self.log_r) * (1 + lead * past_peak)
        return np.asarray(np.fmin(np.exp(k * self.log_r) * height, near_double_root))


@dataclass(frozen=True, eq=False)
class MomentumForecast(Forecast):
    beta: float  # above 0

    @property
    def limit(self) -> float:
        return 2 * (1 + self.beta) / float(self.bowl.spectrum.curvatures[0])

    @property
    def smooth_limit(self) -> float:
        return (1 + math.sqrt(self.beta)) ** 2 / float(self.bowl.spectrum.curvatures[0])

    @property
    def fastest_above(self) -> float:
        return (1 - math.sqrt(self.beta)) ** 2 / float(self.bowl.spectrum.curvatures[0])

    def excess(self, alpha: float | Floats, k: int | Ints) -> Floats:
        with np.errstate(all="ignore"):
            total = self._total(self._axes(alpha).left(np.asarray(k)[..., None]) ** 2)
        return np.where(np.isnan(total), np.inf, total)

    def states(self, alpha: float, k: Ints) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            axes, k = self._axes(alpha), k[..., None]
            moves = self._along_axes(-axes.next_move(k))
            return self.start + self._along_axes(axes.covered(k)), moves

    def first(self, alpha: float, test: Test) -> int | None:
        """Find the first iteration that passes the test.

        Each iteration is tried until the ringing has died away; J is convex in k after that.
        """

        def passes(k: Ints) -> Mask:
            before = np.maximum(k - 1, 0)[:, None]
            fall = self._total(axes.next_move(before) * (axes.left(before) + axes.left(before + 1)))
            return test(k, self.excess(alpha, k), fall)

        quiet, done = min(60 / (1 - self.beta), MOST_SCANNED / len(self.errors)), 0
        with np.errstate(all="ignore"):
            axes = self._axes(alpha)
            while done < quiet:
                k = done + np.arange(self._stretch(done))
                passed = passes(k)
                if passed.any():
                    return int(k[passed.argmax()])
                done += len(k)
            return first_iteration(lambda k: (k >= done) & passes(k))[0]

    def needed(self, alphas: Sequence[float]) -> list[int | None]:
        """A bound gives an iteration that is surely late enough, and J is read back from there."""
        with np.errstate(all="ignore"):
            axes, tolerance = self._axes(np.array(alphas, dtype=float)), self.bowl.tolerance
            late = first_iteration(
                lambda k: self._total(axes.bound(k[:, None]) ** 2) <= tolerance, len(alphas)
            )
        most = MOST_SCANNED // (len(self.errors) * max(len(alphas), 1) ** 2)
        return [
            self._settled(alpha, k, most) if k is not None and self.is_stable(alpha) else None
            for alpha, k in zip(alphas, late, strict=True)
        ]

    def _settled(self, alpha: float, late: int, most: int) -> int:
        end = late
        while end > 0 and late - end <= most:
            k = np.arange(max(end - self._stretch(late - end), 0), end)
            outside = self.excess(alpha, k) > self.bowl.tolerance
            if outside.any():
                return int(k[outside][-1]) + 1
            end = int(k[0])
        return end

    def _stretch(self, done: int) -> int:
        return min(max(done, 64), 500_000 // len(self.errors))

    def _axes(self, alpha: float | Floats) -> Modes:
        return Modes.of(np.asarray(alpha)[..., None] * self.bowl.spectrum.curvatures, self.beta)
