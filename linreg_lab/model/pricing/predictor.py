"""Pricing houses with a fitted model, and what to be wary of in each estimate."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from linreg_core import Model
from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_core.reduction import LARGEST
from linreg_core.support import UNSUPPORTED, Support
from linreg_core.validation import ErrorRange, widened
from linreg_lab.model import timing
from linreg_lab.model.columns import outliers
from linreg_lab.model.design import in_money
from linreg_lab.model.filters import Filter, by_column, passing
from linreg_lab.model.pricing.imputer import Filled, Imputer
from linreg_lab.model.pricing.spots import Spots
from linreg_lab.model.pricing.typical import House
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.single import Pieces
from linreg_lab.model.terms.variables import (
    Category,
    Houses,
    Quantity,
    Source,
    Vocabulary,
    is_unknown,
)
from linreg_lab.reading.cells import is_currency_name
from linreg_lab.reading.columns import Column

MOST_YEARS_AHEAD = 1.0  # of the latest sale, for a house to get a range
ABSURD = 100  # times dearer than the range's last knot, or cheaper than the cheapest house

Unpriced = Literal["no model", "no values", "negative", "cut short", "absurd", "currency"]
Concern = (
    Unpriced
    | Literal["unsupported", "slip", "outside", "filled", "unseen", "pooled", "filtered", "extreme"]
    | Literal["no text", "likened", "contradiction", "unread", "too late"]
)
Flags = dict[tuple[Concern, str | None], Mask]  # by concern and column


class Caution(NamedTuple):
    concern: Concern
    columns: tuple[str, ...]
    extent: tuple[float, float] | None = None  # of the one column whose range was left


class Tested(NamedTuple):
    """The errors to expect: those on the latest sales if they are dated, or else held out."""

    houses: int
    mae: float
    median_share: float | None
    since: float | None  # the date from which those sales are


@dataclass(frozen=True, eq=False)
class Estimates:
    """Each array has one entry for each house.

    Where there is no price it is NaN, and a caution says why.
    """

    price: Floats
    low: Floats
    high: Floats
    cautions: list[list[Caution]]  # each combination once, starting with none
    caution_of: Ints  # a position in `cautions`
    unchecked: Floats  # the formula's value, however absurd
    minimum: "Estimates | None" = None  # beside those of a run that was stopped short
    is_later: Mask | None = None  # than the latest sale

    @property
    def later(self) -> int:
        return 0 if self.is_later is None else int(self.is_later.sum())

    def only(self, row: int) -> "Estimates":
        arrays = {n: v[row : row + 1] for n, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays, minimum=self.minimum and self.minimum.only(row))  # type: ignore[arg-type]

    def has(self, concern: Concern) -> bool:
        return any(caution.concern == concern for each in self.cautions for caution in each)


@dataclass(frozen=True, eq=False)
class Predictor:
    """All that it takes to price a house. It holds no rows."""

    target: Source
    log_target: bool
    is_never_negative: bool
    encoder: Encoder
    model: Model | None  # None if descent diverged
    has_converged: bool
    by_influence: tuple[str, ...]  # the columns, those that spread the estimates most first
    support: Support
    range: ErrorRange | None
    filters: tuple[Filter, ...]
    filtered: tuple[Source, ...]  # their columns, but for the target
    file_columns: dict[str, str]  # all of the training file's, each with its name in that file
    encoding: str | None
    decimal: str | None
    typical: House
    imputer: Imputer | None  # a model saved in version 1 has none, and fills with medians
    place: tuple[str, ...]  # longitude, latitude and districts, if it has a position
    tested: Tested | None
    spots: Spots = field(default_factory=dict)
    minimum: "Predictor | None" = None  # if this is a run that was stopped short of it
    exact_spreads: dict[str, float] | None = None  # if its support was rounded when it was saved

    def stopped_at(self, model: Model | None) -> "Predictor":
        """Give a predictor for a θ short of the minimum, whose errors are not known."""
        return replace(self, model=model, has_converged=False, range=None, minimum=self)

    @np.errstate(all="ignore")  # what is not finite gets a reason
    def estimate(
        self,
        houses: Houses,
        is_blank: Mask | None = None,
        columns: Mapping[str, Column] | None = None,
    ) -> Estimates:
        """`is_blank` marks the houses of which nothing at all is known. `columns` has their
        cells, if they come from a file."""
        variables, count = self.encoder.variables, len(next(iter(houses.values())))
        price, low, high = np.full((3, count), np.nan)
        if self.model is None:
            return Estimates(
                price, low, high, [[], [Caution("no model", ())]], np.ones(count, int), price
            )

        minimum = self.minimum.estimate(houses, is_blank, columns) if self.minimum else None
        given, slips = self.cleaned(houses)
        filled = self._filled(given)
        houses = filled.houses
        clashes = self.imputer.contradictions(given) if self.imputer else {}
        blamed = np.zeros((count, len(variables)), dtype=bool)
        with np.errstate(all="ignore"):
            for rows, X in self.encoder.blocks(houses):
                price[rows] = in_money(self.model.predict(X), self.log_target)
                far = self.support.leverage(X) >= UNSUPPORTED
                if far.any():
                    blamed[rows][far] = self.support.blame(X[far], [*self.encoder.groups.values()])

        blank = np.zeros(count, dtype=bool) if is_blank is None else is_blank
        if slips:
            has_none = np.all([is_unknown(given[name]) for name in variables], axis=0)
            blank = blank | (has_none & np.any([*slips.values()], axis=0))
        filtered = self._filtered(columns or {})
        refusals: Flags = {("no values", None): blank}
        refusals |= {key: rows for key, rows in filtered.items() if key[0] == "currency"}
        refusals |= self._absurdities(self.model, price)
        flags, unpriced = Flags(), np.zeros(count, dtype=bool)
        for key, applies in refusals.items():  # one reason is enough
            flags[key], unpriced = applies & ~unpriced, unpriced | applies
        unchecked, price = price, np.where(unpriced, np.nan, price)
        is_clash = np.any([np.zeros(count, dtype=bool), *clashes.values()], axis=0)
        blamed[is_clash] = False
        unsupported = blamed.any(axis=1) | is_clash
        flags |= {("contradiction", name): rows for name, rows in clashes.items()}
        flags |= {("slip", name): rows for name, rows in slips.items()}
        flags |= {("unsupported", name): blamed[:, j] & ~blank for j, name in enumerate(variables)}
        flags |= {key: rows & ~unpriced for key, rows in filtered.items() if key[0] == "filtered"}
        unread = {n: each.is_unread for n, each in (columns or {}).items() if n in variables}
        flags |= {("unread", name): rows for name, rows in unread.items()}
        is_too_late = self._is_too_late(houses)
        flags["too late", self.sold] = is_too_late & ~unpriced
        for (concern, name), applies in self._cautions(given, houses).items():
            is_said = blank | slips.get(name or "", False) | unread.get(name or "", False)
            is_said |= unsupported & (concern in ("outside", "extreme"))
            flags[concern, name] = applies & ~is_said & (~unpriced | (concern == "outside"))
        if self.range:
            low, high = self.range.around(np.where(unsupported | is_too_late, np.nan, price))
            doubt = np.broadcast_to(self._doubt(filled), count)
            some = (doubt > 0) & ~np.isnan(low)
            if some.any():
                ends = price[some], low[some], high[some]
                low[some], high[some] = widened(*ends, doubt[some], self.log_target)
        later = houses[self.sold] > self.typical[self.sold] if self.sold else None
        cautions = self._combinations(flags, count)
        return Estimates(price, low, high, *cautions, unchecked, minimum, later)

    @once
    def sold(self) -> str | None:
        """The date of sale, if that is one of its columns."""
        return timing.sold_among(self.encoder.variables)

    def _is_too_late(self, houses: Houses) -> Mask:
        """The errors behind a range were made on sales of the model's own time."""
        if not self.sold:
            return np.zeros(len(next(iter(houses.values()))), dtype=bool)
        return np.asarray(houses[self.sold] > self.typical[self.sold] + MOST_YEARS_AHEAD)

    def completed(self, houses: Houses) -> Filled:
        """Cleaned, and with blanks filled from like houses, as of the latest sale."""
        return self._filled(self.cleaned(houses)[0])

    def _filled(self, houses: Houses) -> Filled:
        if not self.imputer:
            return Filled(houses, {})
        if sold := self.sold:
            houses = houses | {sold: np.nan_to_num(houses[sold], nan=self.typical[sold])}
        return self.imputer.fill(houses)

    def cleaned(self, houses: Houses) -> tuple[Houses, dict[str, Mask]]:
        """Put a gap for each value that training would take for a slip, and list those cells."""
        numbers = {
            name: each
            for name, each in self.encoder.variables.items()
            if isinstance(each, Quantity) and each.source.kind == "number"
        }
        slips = {
            name: outliers.is_slip(houses[name], each.low, each.high, each.source.placeholders)
            for name, each in numbers.items()
        }
        houses = houses | {name: np.where(at, np.nan, houses[name]) for name, at in slips.items()}
        for name, each in numbers.items() if self.is_never_negative else ():
            tiny = outliers.is_tiny(houses[name], each.low)
            if tiny.any():
                some = {other: values[tiny] for other, values in houses.items()}
                tiny[tiny] = self.prices(some) < self.prices(some | {name: some[name] * np.nan}) / 2
                slips[name], houses[name] = slips[name] | tiny, np.where(tiny, np.nan, houses[name])
        return houses, {name: at for name, at in slips.items() if at.any()}

    def prices(self, houses: Houses) -> Floats:
        """Price the houses by the formula alone, with no check."""
        assert self.model
        found = self.model.intercept + self.encoder.predictions(houses, self.model.coefficients)
        return in_money(found, self.log_target)

    def _filtered(self, columns: Mapping[str, Column]) -> Flags:
        flags: Flags = {}
        for name, filters in by_column(self.filters).items():
            if column := columns.get(name):
                is_currency = all(is_currency_name(each.value) for each in filters)
                is_out = ~passing(filters, column) & ~column.is_gap
                flags["currency" if is_currency else "filtered", name] = is_out
        return flags

    def _absurdities(self, model: Model, price: Floats) -> Flags:
        """A run that was stopped short may give any price above zero, as homework asks it to."""
        low, high = -LARGEST, LARGEST
        if self.is_never_negative and self.has_converged:
            average = float(in_money(model.predict([self.support.mean]), self.log_target)[0])
            high = ABSURD * max(average, self.range.knots[-1] if self.range else 0)
            low = self.range.cheapest / ABSURD if self.range else low
        is_negative = (price <= 0) & self.is_never_negative & (not self.log_target)
        return {
            ("negative" if self.has_converged else "cut short", None): is_negative,
            ("absurd", None): ~((low < price) & (price <= high)),
        }

    @once
    def spreads(self) -> dict[str, float]:
        """The standard deviation, over the training rows, of what each column adds."""
        assert self.model
        if self.exact_spreads:
            return self.exact_spreads
        groups = self.encoder.groups
        with np.errstate(all="ignore"):
            found = self.support.spreads(self.model.coefficients, [*groups.values()])
        return dict(zip(groups, found.tolist(), strict=True))

    def _doubt(self, filled: Filled) -> Floats:
        """How far the columns that each house lacks could move its estimate."""
        shares = {n: is_unknown(v) + filled.doubts.get(n, 0.0) for n, v in filled.houses.items()}
        sizes = [self.spreads[name] * share for name, share in shares.items() if share.any()]
        return np.asarray(np.hypot.reduce(sizes, initial=0))

    def _cautions(self, given: Houses, houses: Houses) -> Flags:
        """A date after the latest sale gets none: `Estimates.later` speaks for all of those."""
        flags: Flags = {}
        for name, variable in self.encoder.variables.items():
            values = houses[name]
            if name != self.sold:
                flags["likened", name] = is_unknown(given[name]) & ~is_unknown(values)
            if isinstance(variable, Vocabulary):
                flags["no text", name] = is_unknown(values)
            elif isinstance(variable, Category):
                flags["unseen", name] = np.isnan(values)
                if variable.pooled:
                    flags["pooled", name] = values == len(variable.labels) - 1
            else:
                flags["filled", name] = np.isnan(values)
                is_above = (values > variable.high) & (name != self.sold)
                flags["outside", name] = (values < variable.low) | is_above
        for term in (term for term in self.encoder.terms if isinstance(term, Pieces)):
            if (name := term.of.source.name) != self.sold:
                flags["extreme", name] = term.is_far_out(houses) & ~flags["outside", name]
        return flags

    def _combinations(self, flags: Flags, count: int) -> tuple[list[list[Caution]], Ints]:
        """Most houses share their cautions with many others, so each set is put together once."""
        raised = [key for key, rows in flags.items() if rows.any()]
        combinations: list[list[Caution]] = [[]]
        positions = np.zeros(count, dtype=np.int64)
        if raised:
            packed = np.packbits(np.column_stack([flags[key] for key in raised]), axis=1)
            flagged = packed.any(axis=1)
            distinct, which = np.unique(packed[flagged], axis=0, return_inverse=True)
            positions[flagged] = 1 + which.ravel()
            for bits in distinct:
                concerned: dict[Concern, list[str]] = defaultdict(list)
                for concern, name in (raised[i] for i in np.flatnonzero(np.unpackbits(bits))):
                    concerned[concern] += [] if name is None else [name]
                combinations.append([self._caution(*each) for each in concerned.items()])
        return combinations, positions

    def _caution(self, concern: Concern, names: list[str]) -> Caution:
        only = (
            self.encoder.variables[names[0]] if concern == "outside" and len(names) == 1 else None
        )
        return Caution(
            concern, tuple(names), (only.low, only.high) if isinstance(only, Quantity) else None
        )
