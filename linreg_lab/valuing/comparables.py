"""The sales most like a house: near in place, in kind and in time."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_lab.model import timing
from linreg_lab.model.design import Design
from linreg_lab.model.pricing import geography
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.typical import House, as_houses
from linreg_lab.model.terms.variables import Category, Quantity
from linreg_lab.valuing.parcels import parcels

COUNT = 5
COLUMNS = 10  # the weightiest, by which houses are compared
NEIGHBOURS = 50  # a sale as far off as the last of them counts as PLACE
PLACE, YEAR = 0.25, 0.15  # as shares of the spread of all estimates
SHORTLIST = 60


@dataclass(frozen=True, eq=False)
class Comparables:
    """The most alike first."""

    rows: Ints
    adjusted: Floats  # each price, moved by the model's difference between that house and this
    kilometres: Floats | None


def comparables(design: Design, predictor: Predictor, house: House, own: Ints) -> Comparables:
    """A difference counts by how far its column moves prices. `house` has no blanks that can be
    filled. `own` are the rows that are this very house."""
    table, rows, spreads = design.table, design.rows, predictor.spreads
    whole = float(np.hypot.reduce([*spreads.values()])) or 1.0
    distance, kilometres, axes = np.zeros(len(rows)), None, predictor.place[:2]
    if axes:
        east, north = (table[name].values[rows] for name in axes)
        kilometres = geography.kilometres(east, north, *(house[name] for name in axes))
        rank = min(NEIGHBOURS, len(rows) // 10)
        if (near := np.partition(kilometres, rank)[rank]) >= 0:
            distance += np.nan_to_num((PLACE * kilometres / max(near, 0.1)) ** 2, nan=100)
    if sold := timing.sold_in(design):
        dates = table[sold].values[rows]
        when = house[sold] if sold in house else np.fmax.reduce(dates)
        distance += np.nan_to_num((YEAR * (dates - when)) ** 2, nan=YEAR**2)
    for name in [n for n in predictor.by_influence if n not in (*axes, sold)][:COLUMNS]:
        unlike = _distance(design, design.encoder.variables[name], house[name])
        distance += (spreads[name] / whole) ** 2 * unlike
    distance[is_itself := np.isin(rows, own)] = -1
    short = np.argpartition(distance, min(SHORTLIST, len(rows) - 1))[:SHORTLIST]
    short = short[np.lexsort([short, distance[short]])]
    short = short[np.isfinite(distance[short])]
    copies = parcels(design, rows[short])
    short = short[np.sort(np.unique(copies, return_index=True)[1])]
    short = short[~is_itself[short]][:COUNT]  # the house's own copies have gone already

    prices, ours = design.target.values[rows[short]], predictor.prices(as_houses(house))[0]
    theirs = predictor.prices(design.houses(rows[short]))
    with np.errstate(all="ignore"):
        adjusted = prices * ours / theirs if predictor.log_target else prices + ours - theirs
    is_sound = np.isfinite(adjusted) & ((adjusted > 0) | (not predictor.is_never_negative))
    kilometres = None if kilometres is None else kilometres[short]
    return Comparables(rows[short], np.where(is_sound, adjusted, np.nan), kilometres)


def _distance(design: Design, variable: object, value: float) -> Floats | float:
    """About 2 for two houses taken at random, as a squared difference of z-scores is."""
    if not isinstance(variable, Category | Quantity) or np.isnan(value):
        return 0.0
    name = variable.source.name
    theirs = design.encoder.values(design.table, name, design.rows)
    if isinstance(variable, Category):
        return np.asarray(2.0 * (theirs != value))
    if variable.varies_by_factors:
        theirs, value = np.log(theirs), float(np.log(max(value, variable.low / 10)))
    gaps = np.isnan(theirs)
    spread = 1.0 if gaps.all() else float(theirs[~gaps].std()) or 1.0
    return np.where(gaps, 2, ((theirs - value) / spread) ** 2)
