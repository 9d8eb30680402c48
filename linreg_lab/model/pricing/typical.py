"""The typical house, from which effects are measured and the Predict page starts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from linreg_core.support import UNSUPPORTED, Support
from linreg_lab.model.design import Design
from linreg_lab.model.pricing.imputer import Imputer
from linreg_lab.model.pricing.imputer_learning import MOST_VALUES
from linreg_lab.model.pricing.spots import Spots
from linreg_lab.model.terms.variables import Category, Houses, Quantity, Variable, Vocabulary
from linreg_lab.model.timing import sold_among
from linreg_lab.reading.categories import OTHER
from linreg_lab.text.years import date_of, year_of

House = dict[str, Any]  # by column: its value, a position among its labels, or its text


def as_houses(house: House) -> Houses:
    return {name: np.array([value]) for name, value in house.items()}


def _commonest(category: Category) -> float:
    """A blank may be the commonest, where it means that a house has none. The pool is no level."""
    return float(np.argmax(np.where(np.array(category.labels) == OTHER, 0, category.counts)))


def medians(
    variables: Mapping[str, Variable], imputer: Imputer | None, place: Sequence[str]
) -> House:
    """Give the medians and the commonest levels, as of the latest sale, with a position that is in
    that district.
    """
    sold = sold_among(variables)

    def usual(name: str, each: Variable) -> float | str:
        if isinstance(each, Quantity):
            return each.high if name == sold else float(f"{each.median:.6g}")
        return _commonest(each) if isinstance(each, Category) else ""

    house: House = {name: usual(name, each) for name, each in variables.items()}
    if imputer and place[2:]:
        filled = imputer.fill(as_houses(house | dict.fromkeys(place[:2], np.nan))).houses
        house |= {
            name: float(filled[name][0]) for name in place[:2] if np.isfinite(filled[name][0])
        }
    return house


def typical_house(
    design: Design, support: Support, imputer: Imputer, place: list[str], spots: Spots
) -> House:
    """Put together a house that could exist, from the medians and the commonest levels.

    If even then they do not go together, the real house that is nearest to them stands in.
    """
    every = design.encoder.variables
    typical, sold = medians(every, imputer, place), sold_among(every)
    variables = {n: v for n, v in every.items() if n != sold and not isinstance(v, Vocabulary)}
    houses = design.houses(design.picture_rows)
    houses = {n: np.where(np.isnan(houses[n]), typical[n], houses[n]) for n in variables}
    categories = {n: v for n, v in variables.items() if isinstance(v, Category)}
    for name, each in variables.items():
        if isinstance(each, Quantity):
            typical[name] = _possible_value(each, houses, typical, list(categories))
    for name in spots:
        if spot := spots[name].get(categories[name].labels[int(typical[name])]):
            typical |= dict(zip(place[:2], spot, strict=True))
            break
    with np.errstate(all="ignore"):
        leverage = support.leverage(design.encoder.encode(as_houses(typical)))[0]
    is_sound = leverage < UNSUPPORTED / 4 and not imputer.contradictions(as_houses(typical))
    has_its_levels = np.all([houses[name] == typical[name] for name in categories], axis=0).any()
    if not variables or (is_sound and has_its_levels):
        return typical
    distances = np.zeros(len(design.picture_rows))
    for name, values in houses.items():
        if name in categories:
            distances += values != typical[name]
        else:
            distances += np.abs(values - typical[name]) / (values.std() or 1)
    nearest = distances.argmin()
    return typical | {name: _as_shown(every[name], houses[name][nearest]) for name in houses}


def _possible_value(of: Quantity, houses: Houses, typical: House, categories: list[str]) -> float:
    """Keep the median, unless no house has it: among all of them, or in the typical one's level."""
    values, value = houses[of.source.name], typical[of.source.name]
    for name in categories:
        alike = values[houses[name] == typical[name]]
        if len(alike) and not alike.min() <= value <= alike.max():
            value = np.quantile(alike, 0.5, method="lower")
    if not (values % 1).any() and len(np.unique(values)) <= min(MOST_VALUES, len(values) / 2):
        value = values[np.abs(values - value).argmin()]  # there are no 2.5 bedrooms
    return _as_shown(of, value)


def _as_shown(of: Variable, value: float) -> float:
    """Round a value as a form does, so that what is shown is what is priced."""
    return year_of(date_of(value)) if of.source.kind == "date" else float(f"{value:.7g}")
