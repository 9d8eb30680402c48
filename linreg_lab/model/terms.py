"""How one variable becomes model columns. A new kind of term is one class here.

Links, the command, the Model page and saved models all find it by its `kind` and its `forms`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Mask
from linreg_lab.i18n import Message
from linreg_lab.model.records import Json, Record, require
from linreg_lab.model.spec import MOST_DEGREE, Shape
from linreg_lab.model.variables import BLANK, Category, Houses, Quantity, Variable

TAIL = 0.002  # beyond which pieces are flat, so that an outlier gets no extreme price
FAR_OUT = 0.7  # of the knots' span, from its middle

KINDS: dict[str, type["Term"]] = {}  # by their names in a saved model
SHAPES: dict[str, type["Shaped"]] = {}  # by their names in a link


class Form(NamedTuple):
    """One of a term's shapes. With a `most`, it takes a number, as `pieces:4` does."""

    label: Message
    most: int = 0
    usual: int = 0


class Term(ABC):
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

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

    @abstractmethod
    def _fields(self) -> Json:
        """The keys are part of the saved format, so they never change."""

    @classmethod
    @abstractmethod
    def _from_fields(cls, record: Record) -> Self: ...

    def saved(self) -> Json:
        return {"kind": self.kind, **self._fields()}

    @classmethod
    def opened(cls, record: Record) -> Self:
        kinds = {name: kind for name, kind in KINDS.items() if issubclass(kind, cls)}
        return kinds[record.choice("kind", kinds)]._from_fields(record)


@dataclass(frozen=True)
class Levels(Term):
    """A 0/1 column for every level but the baseline. An unknown level is their average."""

    kind = "levels"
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

    def _fields(self) -> Json:
        return {"of": self.of.saved()}

    @classmethod
    def _from_fields(cls, record: Record) -> Self:
        return cls(Category.opened(record.record("of")))


@dataclass(frozen=True)
class Shaped(Term):
    """A term of one quantity. It enters a product as one number, its `factor`."""

    forms: ClassVar[dict[str, Form]]
    takes_negatives: ClassVar[bool] = True
    of: Quantity

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        SHAPES.update(dict.fromkeys(cls.forms, cls))

    @classmethod
    @abstractmethod
    def learn(cls, of: Quantity, values: Floats, shape: Shape) -> Self:
        """From the training rows' values, in which NaN is a gap."""

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.of,)

    @property
    def factor_name(self) -> str:
        return self.of.source.name

    def factor(self, houses: Houses) -> Floats:
        return self.of.filled(houses)


@dataclass(frozen=True)
class Curve(Shaped):
    """A value for which the function has no answer counts as the lowest in training."""

    kind = "curve"
    forms: ClassVar = {
        "log": Form(Message("its logarithm")),
        "sqrt": Form(Message("its square root")),
    }
    takes_negatives = False
    function: Literal["log", "sqrt"]

    @classmethod
    def learn(cls, of: Quantity, values: Floats, shape: Shape) -> Self:
        return cls(of, "log" if shape.kind == "log" else "sqrt")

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

    def _fields(self) -> Json:
        return {"of": self.of.saved(), "function": self.function}

    @classmethod
    def _from_fields(cls, record: Record) -> Self:
        return cls(Quantity.opened(record.record("of")), record.choice("function", ("log", "sqrt")))


@dataclass(frozen=True)
class Powers(Shaped):
    kind = "powers"
    forms: ClassVar = {
        "powers": Form(Message("its powers up to n"), MOST_DEGREE, 2),
        "power": Form(Message("its n-th power alone"), MOST_DEGREE, 2),
    }
    powers: tuple[int, ...]

    @classmethod
    def learn(cls, of: Quantity, values: Floats, shape: Shape) -> Self:
        if shape.kind == "power" or shape.n == 1:
            return cls(of, (shape.n,))
        # Further powers of a column with few values only repeat the earlier ones.
        degree = int(np.clip(pd.Series(values).nunique() - 1, 1, shape.n))
        return cls(of, tuple(range(1, degree + 1)))

    @property
    def names(self) -> list[str]:
        name = self.of.source.name
        return [name if power == 1 else f"{name}^{power}" for power in self.powers]

    def encode(self, houses: Houses, out: Floats) -> None:
        values = self.of.filled(houses)
        for row, power in zip(out, self.powers, strict=True):
            row[:] = values**power

    def _fields(self) -> Json:
        return {"of": self.of.saved(), "powers": self.powers}

    @classmethod
    def _from_fields(cls, record: Record) -> Self:
        return cls(Quantity.opened(record.record("of")), record.several("powers", int))


@dataclass(frozen=True)
class Pieces(Shaped):
    """A linear spline. Each column rises from 0 to 1 between two knots; one more marks any gaps."""

    kind = "pieces"
    forms: ClassVar = {"pieces": Form(Message("n straight pieces"), 20, 4)}
    knots: tuple[float, ...]
    marks_gaps: bool

    @classmethod
    def learn(cls, of: Quantity, values: Floats, shape: Shape) -> Self:
        known, count = values[~np.isnan(values)], shape.n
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
        ranks = np.linspace(-0.5, 0.5, len(self.knots))
        return np.interp(self.of.filled(houses), self.knots, ranks)

    def is_far_out(self, houses: Houses) -> Mask:
        """Well beyond the last knot at either end, where the pieces are flat."""
        first, last = self.knots[0], self.knots[-1]
        distance = np.abs(self.of.filled(houses) - (first + last) / 2)
        return np.asarray(distance > FAR_OUT * (last - first))

    def encode(self, houses: Houses, out: Floats) -> None:
        values = self.of.filled(houses)
        for row, (low, high) in zip(out, pairwise(self.knots), strict=False):
            np.clip((values - low) / (high - low), 0, 1, out=row)
        if self.marks_gaps:
            out[-1] = np.isnan(houses[self.of.source.name])

    def _fields(self) -> Json:
        return {"of": self.of.saved(), "knots": self.knots, "marks_gaps": self.marks_gaps}

    @classmethod
    def _from_fields(cls, record: Record) -> Self:
        require((np.diff(knots := record.numbers("knots")) > 0).all())
        return cls(Quantity.opened(record.record("of")), knots, record.get("marks_gaps", bool))
