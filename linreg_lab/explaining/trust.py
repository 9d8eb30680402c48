"""Where and when a model can be trusted: its errors by district and by price, and the market."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Mask
from linreg_lab.model import names, timing
from linreg_lab.model.fit import Fit
from linreg_lab.model.variables import BLANK, Category

FEWEST = 20  # houses of a segment
BANDS = 5
FEWEST_IN_PERIOD, MOST_PERIODS = 10, 60


@dataclass(frozen=True)
class Segment:
    """Some of the held-out houses: those of one level, or with estimates between two ends."""

    label: str | tuple[float, float]
    houses: int
    mae: float
    median_ratio: float | None  # of the estimate to the price
    covered: float | None  # the share within their 90% range


def district_column(fit: Fit) -> str | None:
    """One that says where a house is; failing that, the weightiest category."""
    design = fit.design
    categories = [n for n in fit.by_influence if isinstance(design.encoder.variables[n], Category)]
    postcodes = filter(names.is_postcode, design.table.names)
    found = [*fit.place[2:], *postcodes, *categories]
    return next((name for name in found if design.table.kind(name) == "category"), None)


def segments(fit: Fit) -> tuple[list[Segment], list[Segment]]:
    """By district and by band, each with the worst first. Bands are of the estimate: by the price,
    dear houses would look underpriced even to a perfect model."""
    if not (found := fit.validation):
        return [], []
    estimates, actual, errors = found.out_of_fold, found.actual, found.errors
    is_in = None
    if found.range:
        low, high = found.range.around(estimates)
        is_in = (low <= actual) & (actual <= high)

    def segment(label: str | tuple[float, float], at: Mask) -> Segment:
        ratio = float(np.median(estimates[at] / actual[at])) if (actual[at] > 0).all() else None
        covered = None if is_in is None else float(is_in[at].mean())
        return Segment(label, int(at.sum()), float(errors[at].mean()), ratio, covered)

    districts = []
    if name := district_column(fit):
        codes, levels = (
            (column := fit.design.table[name]).values[found.rows].astype(int),
            column.levels,
        )
        common = np.flatnonzero(np.bincount(codes) >= FEWEST)
        districts = [segment(levels[code] or BLANK, codes == code) for code in common]
    bands = []
    if (count := min(BANDS, len(actual) // FEWEST)) > 1:
        ends = np.unique(np.quantile(estimates, np.linspace(0, 1, count + 1)))
        band = ends[1:-1].searchsorted(estimates)
        bands = [segment((ends[j], ends[j + 1]), band == j) for j in np.unique(band)]
    return _worst_first(districts), _worst_first(bands)


def _worst_first(found: list[Segment]) -> list[Segment]:
    return sorted(found, key=lambda each: (each.covered or 0, -each.mae))


def market(fit: Fit) -> tuple[Floats, Floats] | None:
    """The middle date of each period, and how like houses sold then against the last period.

    Each price is divided by the estimate for that house at one fixed date.
    """
    validator, appraiser = fit.basis.validator, fit.appraiser
    if not validator or not (sold := timing.sold_in(design := validator.design)):
        return None
    dates, houses = design.table[sold].values[design.rows], design.houses(design.rows)
    if sold in houses:
        houses[sold] = np.full(design.m, appraiser.typical[sold])
    estimates = appraiser.prices(houses)
    if not (known := ~np.isnan(dates) & (estimates > 0) & (validator.actual > 0)).any():
        return None
    sales = pd.DataFrame(
        {"date": dates[known], "ratio": validator.actual[known] / estimates[known]}
    )
    most = min(MOST_PERIODS, len(sales) / FEWEST_IN_PERIOD / 2)
    per_year = next((n for n in (12, 4) if n * np.ptp(dates[known]) <= most), 1)
    periods = sales.groupby(np.floor(dates[known] * per_year + 0.05))
    medians = periods.median()[periods.size() >= FEWEST_IN_PERIOD].to_numpy()
    return (medians[:, 0], medians[:, 1] / medians[-1, 1] - 1) if len(medians) > 1 else None


class Trust(NamedTuple):
    district: str | None
    districts: list[Segment]
    bands: list[Segment]
    market: tuple[Floats, Floats] | None

    @classmethod
    def of(cls, fit: Fit) -> "Trust":
        return cls(district_column(fit), *segments(fit), market(fit))
