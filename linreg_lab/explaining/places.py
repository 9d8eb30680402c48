"""What location does to the price: the columns that say where a house is, as one effect."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing import geography
from linreg_lab.model.pricing.changes import Change, price_change, typical_with
from linreg_lab.model.pricing.geography import place_columns
from linreg_lab.model.terms.variables import Houses

ACROSS, UP = 72, 48  # cells of the map
SAMPLE = 5_000
CHEAP, DEAR = 0.1, 0.9


@dataclass(frozen=True, eq=False)
class Places:
    """The typical house, moved to where the houses are. Against the average, as an `Effect` is."""

    columns: list[str]  # longitude and latitude first
    importance: float
    east: Floats  # the middles of the cells
    north: Floats
    middle: Floats  # a row of cells for each of `north`; NaN where there is no house
    houses: Floats
    headline: Change  # from the 10th percentile of the location's effect to the 90th

    @property
    def name(self) -> str:
        return self.columns[0]


def places(fit: FittedModel) -> Places | None:
    """Every house is counted in its cell, and every cell has at least one of its houses priced."""
    design = fit.design
    if not (columns := place_columns(fit.design)):
        return None
    east, north = (design.table[name].values[design.rows] for name in columns[:2])
    across, up = (np.linspace(*geography.frame(v), n + 1) for v, n in ((east, ACROSS), (north, UP)))
    is_in = (across[0] <= east) & (east <= across[-1]) & (up[0] <= north) & (north <= up[-1])
    if not is_in.any():
        return None
    cells = up[1:-1].searchsorted(north[is_in]) * ACROSS + across[1:-1].searchsorted(east[is_in])
    sample = np.arange(0, len(cells), 1 + len(cells) // SAMPLE)
    priced = np.union1d(sample, np.unique(cells, return_index=True)[1])
    theirs = design.houses(design.rows[is_in][priced])
    moved: Houses = {name: theirs[name] for name in columns}
    effect = fit.model.predict(typical_with(fit, moved))
    usual = effect[at := priced.searchsorted(sample)]
    cheap, dear = at[np.argsort(usual)[[int(q * len(at)) for q in (CHEAP, DEAR)]]]
    headline = price_change(fit, {name: values[[cheap, dear]] for name, values in moved.items()})

    size = ACROSS * UP
    with np.errstate(invalid="ignore"):
        middle = np.bincount(cells[priced], effect, size) / np.bincount(cells[priced], None, size)
    middle = (middle - usual.mean()).reshape(UP, ACROSS)
    return Places(
        columns,
        float(np.abs(usual - np.median(usual)).mean()),
        (across[1:] + across[:-1]) / 2,
        (up[1:] + up[:-1]) / 2,
        np.expm1(np.minimum(middle, 20)) if design.spec.log_target else middle,
        np.bincount(cells, None, size).reshape(UP, ACROSS).astype(float),
        headline,
    )
