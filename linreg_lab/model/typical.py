"""The typical house, from which effects are measured and the Predict page starts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from linreg_core.support import UNSUPPORTED, Support
from linreg_lab.model.design import Design
from linreg_lab.model.likeness import Likeness
from linreg_lab.model.timing import sold_among
from linreg_lab.model.variables import (
    Category,
    Houses,
    Quantity,
    Variable,
    Vocabulary,
    is_nameless,
)

House = dict[str, Any]  # by column: its value, a position among its labels, or its text


def as_houses(house: House) -> Houses:
    return {name: np.array([value]) for name, value in house.items()}


def _commonest(category: Category) -> float:
    """A level with a name, if there is one."""
    return float(np.argmax(np.where(is_nameless(category), 0, category.counts)))


def medians(
    variables: Mapping[str, Variable], likeness: Likeness | None, place: Sequence[str]
) -> House:
    """And commonest levels, as of the latest sale, with a position that is in that district."""
    sold = sold_among(variables)

    def usual(name: str, each: Variable) -> float | str:
        if isinstance(each, Quantity):
            return each.high if name == sold else float(f"{each.median:.6g}")
        return _commonest(each) if isinstance(each, Category) else ""

    house: House = {name: usual(name, each) for name, each in variables.items()}
    if likeness and place[2:]:
        filled = likeness.fill(as_houses(house | dict.fromkeys(place[:2], np.nan))).houses
        house |= {
            name: float(filled[name][0]) for name in place[:2] if np.isfinite(filled[name][0])
        }
    return house


def typical_house(design: Design, support: Support, likeness: Likeness, place: list[str]) -> House:
    """The medians. They need not go together, and the real house nearest to them then stands in."""
    every = design.encoder.variables
    typical, sold = medians(every, likeness, place), sold_among(every)
    variables = {n: v for n, v in every.items() if n != sold and not isinstance(v, Vocabulary)}
    houses = design.houses(design.picture_rows)
    houses = {n: np.where(np.isnan(houses[n]), typical[n], houses[n]) for n in variables}
    levels = [houses[n] == typical[n] for n, v in variables.items() if isinstance(v, Category)]
    with np.errstate(all="ignore"):
        leverage = support.leverage(design.encoder.encode(as_houses(typical)))[0]
    is_sound = leverage < UNSUPPORTED / 4 and not likeness.contradictions(as_houses(typical))
    if not variables or (is_sound and np.all(levels, axis=0).any()):
        return typical
    distances = [
        (houses[name] != typical[name]) + 3 * is_nameless(each)[houses[name].astype(int)]
        if isinstance(each, Category)
        else abs(houses[name] - typical[name]) / (houses[name].std() or 1)
        for name, each in variables.items()
    ]
    nearest = np.sum(distances, axis=0).argmin()
    return typical | {name: float(f"{values[nearest]:.7g}") for name, values in houses.items()}
