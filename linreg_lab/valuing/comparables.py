"""The sales most like a house: near in place, in kind and in time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import cached
from linreg_lab.jobs import waiting
from linreg_lab.model import timing
from linreg_lab.model.design import Design
from linreg_lab.model.pricing import geography
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.typical import House
from linreg_lab.model.terms.variables import Category, Houses, Quantity
from linreg_lab.valuing.parcels import parcels

COUNT = 5
COLUMNS = 10  # the most important, by which houses are compared
NEIGHBOURS = 50  # a sale as far off as the last of them counts as PLACE
PLACE, YEAR = 0.25, 0.15  # as shares of the spread of all estimates
SHORTLIST = 60


@dataclass(frozen=True, eq=False)
class Comparables:
    """The most alike first."""

    rows: Ints
    adjusted: Floats  # each price, moved by the model's difference between that house and this
    kilometres: Floats | None


def comparables(
    design: Design, predictor: Predictor, houses: Houses, own: Callable[[int], Ints]
) -> list[Comparables]:
    """Find the comparable sales of each house. The houses have no blanks that can be filled.

    `own` gives, for a house's position, the rows that are that very house.
    """
    sales, count = _sales(design, predictor), len(next(iter(houses.values())))
    shortlists = []
    for j in range(count):
        waiting.report(j / count)
        shortlists.append(sales.nearest({name: each[j] for name, each in houses.items()}, own(j)))
    listed = np.unique(np.concatenate([each.rows for each in shortlists]))
    parcel = parcels(design, listed)
    chosen = [each.best(parcel[listed.searchsorted(each.rows)]) for each in shortlists]

    used = np.unique(np.concatenate([rows for rows, _kilometres in chosen]))
    estimates, found = predictor.prices(design.houses(used)), []
    for ours, (rows, kilometres) in zip(predictor.prices(houses), chosen, strict=True):
        prices, theirs = design.target.values[rows], estimates[used.searchsorted(rows)]
        with np.errstate(all="ignore"):
            adjusted = prices * ours / theirs if predictor.log_target else prices + ours - theirs
        is_sound = np.isfinite(adjusted) & ((adjusted > 0) | (not predictor.is_never_negative))
        found.append(Comparables(rows, np.where(is_sound, adjusted, np.nan), kilometres))
    return found


@dataclass(frozen=True, eq=False)
class _Nearest:
    """The sales nearest to one house, in order. Its own come first."""

    rows: Ints
    is_own: Mask
    kilometres: Floats | None

    def best(self, parcel: Ints) -> tuple[Ints, Floats | None]:
        """Keep the first sale of each parcel, unless the parcel is the house's own."""
        firsts = np.sort(np.unique(parcel, return_index=True)[1])
        kept = firsts[~self.is_own[firsts]][:COUNT]
        return self.rows[kept], None if self.kilometres is None else self.kilometres[kept]


class _Compared:
    """One column of the sales. Two houses taken at random lie about 2 apart in it."""

    def __init__(self, design: Design, variable: Category | Quantity) -> None:
        self.variable = variable
        values = design.encoder.values(design.table, variable.source.name, design.rows)
        self.is_log = isinstance(variable, Quantity) and variable.varies_by_factors
        self.values = np.log(values) if self.is_log else values
        self.gaps = np.flatnonzero(np.isnan(self.values))
        known = np.delete(self.values, self.gaps)
        self.spread = (float(known.std()) if len(known) else 0) or 1.0

    def distances(self, value: float) -> Floats:
        """Measure how far each sale is from a value: for a quantity, in squared z-scores."""
        if isinstance(self.variable, Category):
            return np.asarray(2.0 * (self.values != value))
        value = np.log(max(value, self.variable.low / 10)) if self.is_log else value
        distances: Floats = np.square((self.values - value) / self.spread)
        distances[self.gaps] = 2
        return distances


class _Sales:
    """The fitted rows, ready to be compared. A difference counts by how far it moves prices."""

    def __init__(self, design: Design, predictor: Predictor) -> None:
        self.rows, self.axes, self.sold = design.rows, predictor.place[:2], timing.sold_in(design)
        where_and_when = [*self.axes, *filter(None, [self.sold])]
        self.values = {name: design.table[name].values[self.rows] for name in where_and_when}
        whole = float(np.hypot.reduce([*predictor.spreads.values()])) or 1.0
        names = [name for name in predictor.by_influence if name not in where_and_when][:COLUMNS]
        self.columns = {
            name: ((predictor.spreads[name] / whole) ** 2, _Compared(design, variable))
            for name in names
            if isinstance(variable := design.encoder.variables[name], Category | Quantity)
        }

    def nearest(self, house: House, own: Ints) -> _Nearest:
        distance, kilometres = np.zeros(len(self.rows)), None
        if self.axes:
            east, north = (self.values[name] for name in self.axes)
            kilometres = geography.kilometres(east, north, *(house[name] for name in self.axes))
            rank = min(NEIGHBOURS, len(self.rows) // 10)
            if (near := np.partition(kilometres, rank)[rank]) >= 0:
                distance += (PLACE * kilometres / max(near, 0.1)) ** 2
                distance[np.isnan(kilometres)] = 100
        if self.sold:
            dates = self.values[self.sold]
            years = dates - (house[self.sold] if self.sold in house else np.fmax.reduce(dates))
            distance += (YEAR * np.where(np.isnan(years), 1, years)) ** 2
        for name, (weight, column) in self.columns.items():
            if not np.isnan(house[name]):
                distance += weight * column.distances(house[name])
        distance[self.rows.searchsorted(own)] = -1
        short = np.argpartition(distance, min(SHORTLIST, len(distance) - 1))[:SHORTLIST]
        short = short[np.lexsort([short, distance[short]])]
        short = short[np.isfinite(distance[short])]
        apart = None if kilometres is None else kilometres[short]
        return _Nearest(self.rows[short], distance[short] < 0, apart)


@cached()
def _sales(design: Design, predictor: Predictor) -> _Sales:
    return _Sales(design, predictor)
