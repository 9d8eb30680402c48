"""A position for each district, at which a house is worth what is usual in that district.

The district's middle will not always do. Under a map, it may fall on its cheapest street.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.imputer_learning import FEWEST
from linreg_lab.model.terms.variables import Category, is_nameless

MOST_HOUSES = 4_000
USUAL = (0.45, 0.55)  # the quantiles of a district's values between which a spot is sought

Spots = Mapping[str, Mapping[str, tuple[float, float]]]  # by column and level: east and north


def learn_spots(fit: FittedModel, house: Mapping[str, object], place: Sequence[str]) -> Spots:
    """Find each district's spot, by moving one `house` around it."""
    design = fit.design
    if not (design.spec.location and place[2:]):
        return {}
    east, north, *districts = place
    houses = design.houses(design.picture_rows[:MOST_HOUSES])
    is_placed = ~np.isnan(houses[east] + houses[north])
    points = np.column_stack([houses[east], houses[north]])[is_placed]

    def worth(at: Floats) -> Floats:
        moved = {name: np.full(len(at), value) for name, value in house.items()}
        moved |= {east: at[:, 0], north: at[:, 1]}
        return design.encoder.predictions(moved, fit.model.coefficients)

    spots = {}
    for name in districts:
        district, levels = design.encoder.variables[name], houses[name][is_placed]
        if not isinstance(district, Category):
            continue
        order = np.lexsort([points[:, 1], points[:, 0], levels])
        own, levels = points[order], levels[order]
        between = (own[1:] + own[:-1]) / 2  # so that a spot is no single house's position
        own_worth, worth_between = worth(own), worth(between)
        found = {}
        for level in np.flatnonzero(~is_nameless(district)):
            if len(rows := np.flatnonzero(levels == level)) >= FEWEST:
                pairs = rows[:-1]
                best = _most_usual(own[rows], own_worth[rows], between[pairs], worth_between[pairs])
                found[district.labels[level]] = best
        spots[name] = found
    return spots


def _most_usual(
    houses: Floats, worth: Floats, candidates: Floats, their_worth: Floats
) -> tuple[float, float]:
    """Of the candidates whose worth is usual for the houses, take the one nearest their middle."""
    low, high = np.quantile(worth, USUAL)
    misses = np.abs(their_worth - their_worth.clip(low, high))
    distances = np.hypot(*(candidates - np.median(houses, axis=0)).T)
    east, north = candidates[np.lexsort([distances, misses])[0]]
    return float(f"{east:.7g}"), float(f"{north:.7g}")
