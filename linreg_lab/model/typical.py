"""The typical house, from which effects are measured and the Predict page starts."""

from typing import Any

import numpy as np

from linreg_core.arrays import Mask
from linreg_core.support import UNSUPPORTED
from linreg_lab.model.appraiser import Appraiser
from linreg_lab.model.design import Design
from linreg_lab.model.variables import BLANK, OTHER, Category, Houses, Vocabulary

House = dict[str, Any]  # by column: its value, a position among its labels, or its text


def as_houses(house: House) -> Houses:
    return {name: np.array([value]) for name, value in house.items()}


def is_nameless(category: Category) -> Mask:
    return np.isin(category.labels, [OTHER, BLANK])


def _commonest(category: Category) -> float:
    """A level with a name, if there is one."""
    return float(np.argmax(np.where(is_nameless(category), 0, category.counts)))


def typical_house(appraiser: Appraiser, design: Design | None = None) -> House:
    """Medians and commonest levels, the most influential first. They need not go together, and
    where the training rows are at hand, the real house nearest to them then stands in."""
    every = {name: appraiser.encoder.variables[name] for name in appraiser.by_influence}
    variables = {name: each for name, each in every.items() if not isinstance(each, Vocabulary)}
    typical: House = dict.fromkeys(every, "") | {
        name: _commonest(each) if isinstance(each, Category) else float(f"{each.median:.6g}")
        for name, each in variables.items()
    }
    if not design or not variables:
        return typical
    houses = design.houses(design.picture_rows)
    houses = {
        name: np.where(np.isnan(houses[name]), typical[name], houses[name]) for name in variables
    }
    levels = [
        houses[n] == typical[n] for n, each in variables.items() if isinstance(each, Category)
    ]
    with np.errstate(all="ignore"):
        leverage = appraiser.support.leverage(appraiser.encoder.encode(as_houses(typical)))[0]
    if leverage < UNSUPPORTED / 4 and np.all(levels, axis=0).any():
        return typical
    distances = [
        (houses[name] != typical[name]) + 3 * is_nameless(each)[houses[name].astype(int)]
        if isinstance(each, Category)
        else abs(houses[name] - typical[name]) / (houses[name].std() or 1)
        for name, each in variables.items()
    ]
    nearest = np.sum(distances, axis=0).argmin()
    return typical | {name: float(f"{values[nearest]:.7g}") for name, values in houses.items()}
