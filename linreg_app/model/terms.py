"""How variables become model columns. A new kind of term is one class here.

A term's fields are what a saved model stores of it, so they are part of that format.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from linreg_app.model.variables import BLANK, Category, Houses, Quantity, Variable
from linreg_core import bumps
from linreg_core.arrays import Floats, Mask

TAIL = 0.002  # beyond which pieces are flat, so that a freak house gets no freak price


class Term(ABC):
    @property
    @abstractmethod
    def variables(self) -> tuple[Variable, ...]: ...

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """Of its model columns."""

    @abstractmethod
    def encode(self, houses: Houses, out: Floats) -> None:
        """Write one row of `out` for each name."""


@dataclass(frozen=True)
class Levels(Term):
    """A 0/1 column for every level but the baseline. An unknown level is their average."""

    of: Category

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.of,)

    @property
    def names(self) -> list[str]:
        labels = self.of.labels
        return [f"{self.of.source.name} = {label}" for label in labels[1:] or labels]

    def encode(self, houses: Houses, out: Floats) -> None:
        positions = houses[self.of.source.name]
        out[:] = positions == np.arange(1, len(out) + 1)[:, None]
        if len(self.of.labels) > 1 and (unknown := np.isnan(positions)).any():
            out[:, unknown] = np.array(self.of.counts[1:])[:, None] / sum(self.of.counts)


@dataclass(frozen=True)
class Shaped(Term):
    """A term of one quantity. It enters a product as one number, its `factor`."""

    of: Quantity

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.of,)

    @property
    def factor_name(self) -> str:
        return self.of.source.name

    def factor(self, houses: Houses) -> Floats:
        return self.of.filled(houses)


@dataclass(frozen=True)
class Powers(Shaped):
    powers: tuple[int, ...]

    @property
    def names(self) -> list[str]:
        name = self.of.source.name
        return [name if power == 1 else f"{name}^{power}" for power in self.powers]

    def encode(self, houses: Houses, out: Floats) -> None:
        values = self.of.filled(houses)
        for row, power in zip(out, self.powers, strict=True):
            row[:] = values**power


@dataclass(frozen=True)
class Curve(Shaped):
    """A value for which the function has no answer counts as the lowest in training."""

    function: Literal["log", "sqrt"]

    @property
    def factor_name(self) -> str:
        name = self.of.source.name
        if self.function == "sqrt":
            return f"√{name}"
        return f"ln({name})" if self.of.low > 0 else f"ln(1 + {name})"

    @property
    def names(self) -> list[str]:
        return [self.factor_name]

    def factor(self, houses: Houses) -> Floats:
        values = np.where((given := self.of.filled(houses)) > 0, given, self.of.low)
        if self.function == "sqrt":
            return np.sqrt(np.where(given == 0, 0, values))
        return np.log(values) if self.of.low > 0 else np.log1p(values)

    def encode(self, houses: Houses, out: Floats) -> None:
        out[0] = self.factor(houses)


@dataclass(frozen=True)
class Pieces(Shaped):
    """Each column rises from 0 to 1 between two knots. One more marks the gaps, if any."""

    knots: tuple[float, ...]
    marks_gaps: bool

    @classmethod
    def learn(cls, of: Quantity, values: Floats, count: int) -> "Pieces":
        known = values[~np.isnan(values)]
        low, high = np.quantile(known, [TAIL, 1 - TAIL], method="nearest") if len(known) else (0, 0)
        if low == high:
            low, high = of.low, of.high
        inner = known[(known > low) & (known < high)]  # past a heap of zeros, say
        between = np.sort(inner)[np.arange(1, count) * len(inner) // count] if len(inner) else inner
        knots = np.unique([low, *between, high if high > low else low + 1])
        return cls(of, tuple(knots.tolist()), len(known) < len(values))

    @property
    def names(self) -> list[str]:
        name = self.of.source.name
        pieces = [f"{name} {low:.6g}…{high:.6g}" for low, high in pairwise(self.knots)]
        return [*pieces, f"{name} = {BLANK}"] if self.marks_gaps else pieces

    @property
    def factor_name(self) -> str:
        return f"rank({self.of.source.name})"

    def factor(self, houses: Houses) -> Floats:
        return np.interp(
            self.of.filled(houses), self.knots, np.linspace(-0.5, 0.5, len(self.knots))
        )

    def is_far_out(self, houses: Houses) -> Mask:
        """Well beyond the last knot at either end, where the pieces are flat."""
        first, last = self.knots[0], self.knots[-1]
        return np.asarray(
            np.abs(self.of.filled(houses) - (first + last) / 2) > 0.7 * (last - first)
        )

    def encode(self, houses: Houses, out: Floats) -> None:
        values = self.of.filled(houses)
        for row, (low, high) in zip(out, pairwise(self.knots), strict=False):
            np.clip((values - low) / (high - low), 0, 1, out=row)
        if self.marks_gaps:
            out[-1] = np.isnan(houses[self.of.source.name])


@dataclass(frozen=True)
class Product(Term):
    first: Shaped
    second: Shaped
    is_ratio: bool

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.first.of, self.second.of

    @property
    def names(self) -> list[str]:
        sign = "/" if self.is_ratio else "×"
        return [f"{self.first.factor_name} {sign} {self.second.factor_name}"]

    def encode(self, houses: Houses, out: Floats) -> None:
        combine = np.divide if self.is_ratio else np.multiply
        combine(self.first.factor(houses), self.second.factor(houses), out=out[0])


@dataclass(frozen=True)
class Slopes(Term):
    """The product of a category and a quantity: a slope of its own for each level."""

    levels: Levels
    by: Shaped

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.levels.of, self.by.of

    @property
    def names(self) -> list[str]:
        return [f"[{name}] × {self.by.factor_name}" for name in self.levels.names]

    def encode(self, houses: Houses, out: Floats) -> None:
        self.levels.encode(houses, out)
        out *= self.by.factor(houses)


@dataclass(frozen=True)
class Location(Term):
    """Bumps over the map. `centres` are in degrees of latitude, so that distances are true."""

    east: Quantity
    north: Quantity
    centres: tuple[tuple[float, ...], ...]

    @classmethod
    def learn(cls, east: Quantity, north: Quantity, houses: Houses, count: int) -> "Location":
        found = bumps.centres(cls(east, north, ())._points(houses), count)
        return cls(east, north, tuple(map(tuple, found.tolist())))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.east, self.north

    @property
    def names(self) -> list[str]:
        return [f"place {j}" for j in range(1, len(self.centres) + 1)]

    def _points(self, houses: Houses) -> Floats:
        squeeze = np.cos(np.radians(self.north.median)) if abs(self.north.median) < 90 else 1
        return np.column_stack([self.east.filled(houses) * squeeze, self.north.filled(houses)])

    def encode(self, houses: Houses, out: Floats) -> None:
        at = np.array(self.centres)
        bumps.heights(at, bumps.widths(at), self._points(houses), out)
