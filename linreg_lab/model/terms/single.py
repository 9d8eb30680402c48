"""How one variable becomes model columns. A new kind of term is one class here.

Links, the command, the Model page and saved models all find it by its `kind` and its `forms`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_lab.model.columns.tokens import words_in
from linreg_lab.model.spec import MOST_DEGREE, Shape
from linreg_lab.model.terms.records import Json, JsonObject, require
from linreg_lab.model.terms.variables import Category, Houses, Quantity, Variable, Vocabulary
from linreg_lab.reading.categories import BLANK
from linreg_lab.text.i18n import Message

TAIL = 0.002  # beyond which pieces are flat, so that an outlier gets no extreme price
FAR_OUT = 0.7  # of the knots' span, from its middle

KINDS: dict[str, type["Term"]] = {}  # by their names in a saved model
SHAPES: dict[str, type["Shaped"]] = {}  # by their names in a link


class ShapeOption(NamedTuple):
    """This describes one of a term's shapes.

    With a `most`, it takes a number, as `pieces:4` does.
    """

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
        """The names of its model columns."""

    @abstractmethod
    def encode(self, houses: Houses, out: Floats) -> None:
        """Write one row of `out` for each name."""

    @abstractmethod
    def _fields(self) -> Json:
        """The keys are part of the saved format, so they never change."""

    @classmethod
    @abstractmethod
    def _from_fields(cls, record: JsonObject) -> Self: ...

    def saved(self) -> Json:
        return {"kind": self.kind, **self._fields()}

    @classmethod
    def opened(cls, record: JsonObject) -> Self:
        kinds = {name: kind for name, kind in KINDS.items() if issubclass(kind, cls)}
        return kinds[record.choice("kind", kinds)]._from_fields(record)


@dataclass(frozen=True)
class Levels(Term):
    """A 0/1 column for every level but the baseline. An unknown level is their average.

    Under a penalty no level need be the baseline, and all then shrink alike.
    """

    kind = "levels"
    of: Category
    has_baseline: bool = True

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.of,)

    @property
    def names(self) -> list[str]:
        labels = self.of.labels
        return [f"{self.of.source.name} = {x}" for x in labels[self.has_baseline :] or labels]

    @property
    def shares(self) -> Floats:
        """The share of the training rows, in each model column."""
        return np.asarray(
            np.divide(self.of.counts[self.has_baseline :] or 0, [sum(self.of.counts)])
        )

    def column_of(self, houses: Houses) -> Ints:
        """Give the model column in which each training house has its 1, or −1 for the baseline."""
        positions = houses[self.of.source.name] - self.has_baseline
        return np.asarray(np.nan_to_num(positions, nan=-1), dtype=np.int64)

    def encode(self, houses: Houses, out: Floats) -> None:
        positions = houses[self.of.source.name] - self.has_baseline
        out[:] = 0
        known = np.flatnonzero((positions >= 0) & (positions < len(out)))
        out[positions[known].astype(int), known] = 1
        out[:, np.isnan(positions)] = self.shares[:, None]

    def _fields(self) -> Json:
        return {"of": self.of.saved(), "has_baseline": self.has_baseline}

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        return cls(Category.opened(record.record("of")), record.flag("has_baseline", True))


@dataclass(frozen=True)
class Words(Term):
    """A 0/1 column for each word. A blank text is their average."""

    kind = "words"
    of: Vocabulary

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.of,)

    @property
    def names(self) -> list[str]:
        return [f"{self.of.source.name} = …{word}…" for word in self.of.words or [""]]

    @property
    def shares(self) -> Floats:
        return np.array(self.of.shares or [0.0])

    @once
    def _columns_of(self) -> Callable[[str], list[int]]:
        """The columns of the words in a stretch of text without spaces. Most stretches recur."""
        column_of = {word: j for j, word in enumerate(self.of.words)}
        return lru_cache(2**18)(
            lambda text: [column_of[w] for w in words_in(text) if w in column_of]
        )

    def encode(self, houses: Houses, out: Floats) -> None:
        codes, texts = pd.factorize(houses[self.of.source.name])
        each = np.zeros((len(out), len(texts)), dtype=bool)
        found = [[j for chunk in text.split() for j in self._columns_of(chunk)] for text in texts]
        columns = np.fromiter(chain.from_iterable(found), dtype=np.int64)
        each[columns, np.repeat(np.arange(len(texts)), [*map(len, found)])] = True
        out[:] = each[:, codes]
        out[:, (texts == "")[codes]] = self.shares[:, None]

    def _fields(self) -> Json:
        return {"of": self.of.saved()}

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        return cls(Vocabulary.opened(record.record("of")))


@dataclass(frozen=True)
class Shaped(Term):
    """A term of one quantity. It enters a product as one number, its `factor`."""

    forms: ClassVar[dict[str, ShapeOption]]
    takes_negatives: ClassVar[bool] = True
    of: Quantity

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        SHAPES.update(dict.fromkeys(cls.forms, cls))

    @classmethod
    @abstractmethod
    def learn(cls, of: Quantity, values: Floats, shape: Shape) -> Self:
        """Learn the term from the training rows' values, in which NaN is a gap."""

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.of,)

    @property
    def factor_name(self) -> str:
        return self.of.source.name

    def factor(self, houses: Houses) -> Floats:
        return self.of.filled(houses)


@dataclass(frozen=True)
class Transform(Shaped):
    """A value for which the function has no answer counts as the lowest in training."""

    kind = "curve"
    forms: ClassVar = {
        "log": ShapeOption(Message("its logarithm")),
        "sqrt": ShapeOption(Message("its square root")),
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
    def _from_fields(cls, record: JsonObject) -> Self:
        return cls(Quantity.opened(record.record("of")), record.choice("function", ("log", "sqrt")))


@dataclass(frozen=True)
class Powers(Shaped):
    kind = "powers"
    forms: ClassVar = {
        "powers": ShapeOption(Message("its powers up to n"), MOST_DEGREE, 2),
        "power": ShapeOption(Message("its n-th power alone"), MOST_DEGREE, 2),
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
    def _from_fields(cls, record: JsonObject) -> Self:
        return cls(Quantity.opened(record.record("of")), record.several("powers", int))


@dataclass(frozen=True)
class Pieces(Shaped):
    """A linear spline. Each column rises from 0 to 1 between two knots; one more marks any gaps."""

    kind = "pieces"
    forms: ClassVar = {"pieces": ShapeOption(Message("n straight pieces"), 20, 4)}
    knots: tuple[float, ...]
    marks_gaps: bool
    is_log: bool = False  # whether each rises with the logarithm

    @classmethod
    def learn(cls, of: Quantity, values: Floats, shape: Shape) -> Self:
        known = values[~np.isnan(values)]
        low, high = np.quantile(known, [TAIL, 1 - TAIL], method="nearest") if len(known) else (0, 0)
        ends = (of.low, of.high) if low == high else (low, high)
        return cls.between(of, known, ends, shape.n, len(known) < len(values), False)

    @classmethod
    def between(
        cls,
        of: Quantity,
        known: Floats,
        ends: tuple[float, float],
        count: int,
        marks_gaps: bool,
        is_log: bool,
    ) -> Self:
        low, high = ends
        inner = known[(known > low) & (known < high)]  # past a heap of zeros, say
        between = np.sort(inner)[np.arange(1, count) * len(inner) // count] if len(inner) else inner
        knots = np.unique([low, *between, high if high > low else low + max(1, abs(low) * 1e-9)])
        return cls(of, tuple(knots.tolist()), marks_gaps, is_log)

    @property
    def names(self) -> list[str]:
        name, form = self.of.source.name, "ln({})" if self.is_log else "{}"
        pieces = [form.format(f"{name} {a:.6g}…{b:.6g}") for a, b in pairwise(self.knots)]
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
        values, knots = self.of.filled(houses), np.array(self.knots)
        if self.is_log:
            log = np.log if knots[0] > 0 else np.log1p
            values, knots = log(np.maximum(values, knots[0])), log(knots)
        for row, (low, high) in zip(out, pairwise(knots), strict=False):
            np.clip((values - low) / (high - low), 0, 1, out=row)
        if self.marks_gaps:
            out[-1] = np.isnan(houses[self.of.source.name])

    def _fields(self) -> Json:
        own = {"knots": self.knots, "marks_gaps": self.marks_gaps, "is_log": self.is_log}
        return {"of": self.of.saved(), **own}

    @classmethod
    def _from_fields(cls, record: JsonObject) -> Self:
        knots = record.numbers("knots")
        require((np.diff(knots) > 0).all())
        flags = record.get("marks_gaps", bool), record.flag("is_log", False)
        return cls(Quantity.opened(record.record("of")), knots, *flags)
