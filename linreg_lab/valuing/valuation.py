"""One house, valued: what was given and what was filled in, its price, and the reasons."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import once
from linreg_lab.model.design import Design
from linreg_lab.model.pricing.predictor import Estimates, Predictor
from linreg_lab.model.pricing.to_price import PricedRows
from linreg_lab.model.pricing.typical import House, as_houses
from linreg_lab.model.terms.variables import Category, Houses, Quantity, Variable, is_unknown
from linreg_lab.model.timing import sold_among
from linreg_lab.reading.categories import OTHER, level_finder
from linreg_lab.reading.entries import figure
from linreg_lab.text.formats import shortest
from linreg_lab.text.years import date_of, span_of
from linreg_lab.valuing.comparables import Comparables, comparables
from linreg_lab.valuing.parcels import own_sales
from linreg_lab.valuing.reasons import reasons

MOST_HOUSES = 1_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Houses that are valued together, since a pass through the model costs the same for many."""

    predictor: Predictor
    design: Design | None
    given: Houses
    cells: Sequence[Mapping[str, str]]  # each one's whole row, in a file to price
    line: int | None = None  # of the training file, if the one house began as that sale

    @once
    def completed(self) -> Houses:
        return self.predictor.completed(self.given).houses

    @once
    def reasons(self) -> tuple[float, dict[str, Floats]]:
        return reasons(self.predictor, self.given)

    @once
    def comparables(self) -> list[Comparables]:
        design = self.design
        assert design

        def own(position: int) -> Ints:
            house = {name: values[position] for name, values in self.given.items()}
            return own_sales(design, house, self.cells[position], self.line)

        return comparables(design, self.predictor.minimum or self.predictor, self.completed, own)


@dataclass(frozen=True, eq=False)
class Valuation:
    predictor: Predictor
    design: Design | None  # a saved model has no rows
    given: House  # with NaN, or no text, for a blank
    assumed: tuple[str, ...] = ()  # columns whose value in `given` nobody gave
    line: int | None = None  # of the file, if the house began as that sale
    among: tuple[Batch, int] | None = None  # its file's houses, and its position there
    checked: Estimates | None = None  # by that file's checks, which know more, such as its currency

    @classmethod
    def of(
        cls,
        predictor: Predictor,
        design: Design | None,
        typed: Mapping[str, str],
        line: int | None = None,
        rest: Mapping[str, str] | None = None,
    ) -> "Valuation":
        """Value the house of a form, whose `rest` nobody typed. With no field it is the typical
        house. Otherwise a category that cannot be filled gets the likeliest level."""
        variables, texts = predictor.encoder.variables, {**(rest or {}), **typed}
        read = {name: value_of(each, texts.get(name, "")) for name, each in variables.items()}
        blank = [name for name, values in as_houses(read).items() if is_unknown(values)[0]]
        if {*variables} - {*blank} <= {predictor.sold}:
            typical = {name: predictor.typical[name] for name in blank}
            return cls(predictor, design, read | typical, tuple(blank), line)
        assumed = [name for name in variables if name not in (*typed, *blank)]
        for name in (name for name in predictor.by_influence if name in blank):
            each = variables[name]
            if not isinstance(each, Category):
                continue
            if np.isnan(predictor.completed(as_houses(read)).houses[name][0]):
                read[name], assumed = _likeliest(predictor, each, read), [*assumed, name]
        if predictor.sold in blank and predictor.sold:
            read[predictor.sold] = predictor.typical[predictor.sold]
            assumed.append(predictor.sold)
        return cls(predictor, design, read, tuple(assumed), line)

    @classmethod
    def of_rows(
        cls, predictor: Predictor, design: Design | None, priced: PricedRows
    ) -> list["Valuation"]:
        if len(priced.rows) > MOST_HOUSES:
            raise DataError(
                "At most {most:,} houses can be valued in full at once.", most=MOST_HOUSES
            )
        texts = {name: priced.table.texts[name].cells for name in priced.names}
        cells = [{name: each[at].as_py() for name, each in texts.items()} for at in priced.rows]
        batch, found = Batch(predictor, design, priced.houses, cells), []
        for row in range(len(priced.rows)):
            house = {name: values[row] for name, values in priced.houses.items()}
            checked = priced.estimates.only(row)
            found.append(cls(predictor, design, house, among=(batch, row), checked=checked))
        return found

    @once
    def _in_batch(self) -> tuple[Batch, int]:
        return self.among or (
            Batch(self.predictor, self.design, as_houses(self.given), [{}], self.line),
            0,
        )

    @once
    def estimates(self) -> Estimates:
        return self.checked or self.predictor.estimate(as_houses(self.given))

    @property
    def price(self) -> float:
        return float(self.estimates.price[0])

    @once
    def house(self) -> House:
        """The house as it is priced."""
        batch, position = self._in_batch
        return {name: values[position] for name, values in batch.completed.items()}

    def is_filled(self, name: str) -> bool:
        return (
            name in self.assumed
            or bool(self.given[name] != self.house[name])
            or self.given[name] == ""
        )

    @once
    def reasons(self) -> tuple[float, dict[str, float]]:
        batch, position = self._in_batch
        base, parts = batch.reasons
        return base, {name: float(part[position]) for name, part in parts.items()}

    @once
    def comparables(self) -> Comparables | None:
        if not self.design or np.isnan(self.price):
            return None
        batch, position = self._in_batch
        return batch.comparables[position]


def _likeliest(predictor: Predictor, category: Category, house: House) -> float:
    name, count = category.source.name, len(category.labels)
    houses: Houses = {other: np.repeat(values, count) for other, values in as_houses(house).items()}
    houses[name] = np.arange(float(count))
    clashes = predictor.imputer.contradictions(houses) if predictor.imputer else {}
    is_known = np.zeros(count, dtype=bool)  # to lie in the levels that were given
    for nesting in predictor.imputer.nestings if predictor.imputer else ():
        is_known |= (nesting.home_of(houses) == houses[nesting.outer]) & (nesting.inner == name)
    is_typical, fits = (
        houses[name] == predictor.typical[name],
        ~clashes.get(name, np.zeros(count, bool)),
    )
    return float(
        np.lexsort(
            [
                np.array(category.counts),
                is_typical,
                np.array(category.labels) != OTHER,
                is_known,
                fits,
            ]
        )[-1]
    )


def value_of(variable: Variable, text: str) -> float | str:
    """What a link's text means. Anything that does not fit is a blank."""
    if isinstance(variable, Category):
        position = level_finder(variable.labels)(text) if text else None
        return np.nan if position is None else float(position)
    if not isinstance(variable, Quantity):
        return text
    with suppress(DataError):
        return span_of(text)[0] if variable.source.kind == "date" else figure(text)
    return np.nan


def text_of(variable: Variable, value: float | str) -> str:
    """Write a value as it would be typed in the form."""
    if isinstance(value, str):
        return value
    number = float(value)
    if np.isnan(number):
        return ""
    if isinstance(variable, Category):
        return variable.labels[int(number)]
    return date_of(number).isoformat() if variable.source.kind == "date" else shortest(number)


def typed_from(design: Design, row: int) -> dict[str, str]:
    """A row of the file, to be valued as of the latest sale."""
    houses, variables = design.houses(np.array([row])), design.encoder.variables
    texts = {name: text_of(each, houses[name][0]) for name, each in variables.items()}
    return {name: text for name, text in texts.items() if text and name != sold_among(variables)}
