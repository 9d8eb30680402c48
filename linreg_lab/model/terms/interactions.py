"""Terms of two variables."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from linreg_core import radial
from linreg_core.arrays import Floats
from linreg_core.caches import once
from linreg_lab.model.terms.records import Damaged, Json, JsonObject
from linreg_lab.model.terms.single import Levels, Pieces, Shaped, Term
from linreg_lab.model.terms.variables import Houses, Quantity, Variable


@dataclass(frozen=True)
class Product(Term):
    kind = "product"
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

    def _fields(self) -> Json:
        return {
            "first": self.first.saved(),
            "second": self.second.saved(),
            "is_ratio": self.is_ratio,
        }

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        first, second = (Shaped.opened(record.record(key)) for key in ("first", "second"))
        return cls(first, second, record.get("is_ratio", bool))


@dataclass(frozen=True)
class Slopes(Term):
    """The product of a category and a quantity: a slope of its own for each level, or region."""

    kind = "slopes"
    levels: "Levels | Location"
    by: Shaped

    @property
    def variables(self) -> tuple[Variable, ...]:
        return *self.levels.variables, self.by.of

    @property
    def names(self) -> list[str]:
        return [f"[{name}] × {self.by.factor_name}" for name in self.levels.names]

    def encode(self, houses: Houses, out: Floats) -> None:
        self.levels.encode(houses, out)
        out *= self.by.factor(houses)

    def _fields(self) -> Json:
        return {"levels": self.levels.saved(), "by": self.by.saved()}

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        levels = Term.opened(record.record("levels"))
        if not isinstance(levels, Levels | Location):
            raise Damaged
        return cls(levels, Shaped.opened(record.record("by")))


@dataclass(frozen=True)
class TensorProduct(Term):
    """Its columns are each piece of one quantity, less ½, times each of another's."""

    kind = "grid"
    first: Pieces
    second: Pieces

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.first.of, self.second.of

    @property
    def names(self) -> list[str]:
        return [f"[{a}] × [{b}]" for a in self.first.names for b in self.second.names]

    def encode(self, houses: Houses, out: Floats) -> None:
        one, other = (np.empty((len(t.names), out.shape[1])) for t in (self.first, self.second))
        self.first.encode(houses, one)
        self.second.encode(houses, other)
        np.multiply((one - 0.5)[:, None], other - 0.5, out=out.reshape(len(one), len(other), -1))

    def _fields(self) -> Json:
        return {"first": self.first.saved(), "second": self.second.saved()}

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        return cls(*(Pieces.opened(record.record(key)) for key in ("first", "second")))


@dataclass(frozen=True)
class Location(Term):
    """Radial basis functions over the map. `centres` are in degrees of latitude on both axes."""

    kind = "location"
    east: Quantity
    north: Quantity
    centres: tuple[tuple[float, ...], ...]
    is_coarse: bool = False

    @classmethod
    def learn(cls, east: Quantity, north: Quantity, houses: Houses, count: int) -> "Location":
        found = radial.centres(cls(east, north, ())._points(houses), count)
        return cls(east, north, tuple(map(tuple, found.tolist())))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.east, self.north

    @property
    def names(self) -> list[str]:
        word = "region" if self.is_coarse else "place"
        return [f"{word} {j}" for j in range(1, len(self.centres) + 1)]

    @once
    def _functions(self) -> tuple[Floats, Floats]:
        """The centres and their widths."""
        centres = np.array(self.centres)
        return centres, radial.widths(centres)

    def _points(self, houses: Houses) -> Floats:
        squeeze = np.cos(np.radians(self.north.median)) if abs(self.north.median) < 90 else 1
        return np.column_stack([self.east.filled(houses) * squeeze, self.north.filled(houses)])

    def encode(self, houses: Houses, out: Floats) -> None:
        radial.heights(*self._functions, self._points(houses), out)

    def _fields(self) -> Json:
        axes = {"east": self.east.saved(), "north": self.north.saved()}
        return axes | {"centres": self.centres, "is_coarse": self.is_coarse}

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        east, north = (Quantity.opened(record.record(key)) for key in ("east", "north"))
        centres = tuple(map(tuple, record.array("centres", 2).tolist()))
        return cls(east, north, centres, record.flag("is_coarse", False))
