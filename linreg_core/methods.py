"""Ways to turn gradients into moves. Each is a step, and a forecast or none."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from linreg_core import ladder
from linreg_core.arrays import Floats
from linreg_core.bowl import Bowl
from linreg_core.errors import DataError
from linreg_core.forecast import SLACK, Forecast, PlainForecast
from linreg_core.momentum import MomentumForecast

MOST_BETA = 0.9999
Alpha = float | Floats  # a column of them steps several runs at once
Memory = tuple[Floats, ...]  # whatever a method keeps from step to step; empty at the start


class Method(ABC):
    name: ClassVar[str]
    alpha_is_a_distance: ClassVar[bool] = False  # in the units of θ, so it suits one file only

    @abstractmethod
    def step(self, alpha: Alpha, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        """The move to subtract from θ, and what to remember."""

    def forecast(self, bowl: Bowl, start: Floats) -> Forecast | None:
        return None

    def default_alpha(self, bowl: Bowl, start: Floats, is_noisy: bool = False) -> float:
        """The highest rung of the 1-3-10 ladder at which plain descent does not overshoot."""
        return ladder.at_or_below((1 + SLACK) / float(bowl.spectrum.curvatures[0]))


@dataclass(frozen=True)
class Plain(Method):
    """θ := θ − α∇J"""

    name = "plain"

    def step(self, alpha: Alpha, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        return alpha * gradient, ()

    def forecast(self, bowl: Bowl, start: Floats) -> PlainForecast:
        return PlainForecast(bowl, start)


@dataclass(frozen=True)
class Averaging(Method):
    """A method that remembers earlier gradients, each weighing β times less than the next."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        if not 0 <= self.beta <= MOST_BETA:
            raise DataError("β must be a number from 0 to {most}.", most=MOST_BETA)


class Momentum(Averaging):
    """v := βv + ∇J, then θ := θ − αv"""

    name = "momentum"

    def step(self, alpha: Alpha, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        (velocity,) = memory or (0.0,)
        velocity = self.beta * velocity + gradient
        return alpha * velocity, (velocity,)

    def forecast(self, bowl: Bowl, start: Floats) -> Forecast:
        if self.beta < 1e-100:
            return PlainForecast(bowl, start)
        return MomentumForecast(bowl, start, self.beta)

    def default_alpha(self, bowl: Bowl, start: Floats, is_noisy: bool = False) -> float:
        """Momentum adds up the noise of mini-batches, 1/(1 − β) steps of it."""
        alpha = super().default_alpha(bowl, start)
        return ladder.at_or_below(alpha * (1 - self.beta) * 1.01) if is_noisy else alpha


class Adam(Averaging):
    """Each θⱼ moves by α times its mean gradient, over the root of its mean squared gradient."""

    name = "adam"
    alpha_is_a_distance = True

    def step(self, alpha: Alpha, gradient: Floats, memory: Memory) -> tuple[Floats, Memory]:
        k, mean, square = memory or (np.zeros(1),) * 3
        k = k + 1
        mean = self.beta * mean + (1 - self.beta) * gradient
        square = 0.999 * square + (1 - 0.999) * gradient**2
        direction = mean / (1 - self.beta**k) / (np.sqrt(square / (1 - 0.999**k)) + 1e-8)
        return alpha * direction, (k, mean, square)

    def default_alpha(self, bowl: Bowl, start: Floats, is_noisy: bool = False) -> float:
        """α is in the units of θ: up to a fifth of the longest way that any θⱼ has to go."""
        spectrum = bowl.spectrum
        way = (bowl.b - bowl.A @ start) @ spectrum.U / spectrum.sigma @ spectrum.Vt
        least = np.sqrt(bowl.tolerance) / spectrum.sigma[0]  # for a start at the minimum
        return ladder.at_or_below(float(max(np.abs(way).max() / 5, least)) or 1.0)


METHODS: dict[str, type[Method]] = {kind.name: kind for kind in (Plain, Momentum, Adam)}


def named(name: str, beta: float) -> Method:
    kind = METHODS[name]
    return kind(beta) if issubclass(kind, Averaging) else kind()
