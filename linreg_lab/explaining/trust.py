"""Where and when a model can be trusted: its errors by district and by price, and the market."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import cached
from linreg_lab.model import timing
from linreg_lab.model.columns import names
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.from_fit import predictor_of
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import PricedRows
from linreg_lab.model.terms.variables import Category
from linreg_lab.reading.categories import BLANK
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table

FEWEST = 20  # houses of a segment
BANDS = 5
FEWEST_IN_PERIOD, MOST_PERIODS = 10, 60


@dataclass(frozen=True)
class Segment:
    """Some of the tested houses: those of one level, or with estimates between two ends."""

    label: str | tuple[float, float]
    houses: int
    mae: float
    median_ratio: float | None  # of the estimate to the price
    covered: float | None  # the share within their 90% range


def district_column(predictor: Predictor, table: Table) -> str | None:
    """Find a column that says where a house is; failing that, the most important category."""
    variables = predictor.encoder.variables
    categories = [n for n in predictor.by_influence if isinstance(variables[n], Category)]
    found = [*predictor.place[2:], *filter(names.is_postcode, table.names), *categories]
    return next((name for name in found if name in table and table.kind(name) == "category"), None)


class Segments(NamedTuple):
    """Errors by district and by band, each with the worst first. Bands are of the estimate: by the
    price, dear houses would look underpriced even to a perfect model."""

    district: str | None
    districts: list[Segment]
    bands: list[Segment]

    @classmethod
    def given(cls, predictor: Predictor, priced: PricedRows) -> "Segments":
        """Measure the errors for a file to price that has prices of its own."""
        if priced.prices is None or not priced.scored:
            return cls(None, [], [])
        found = priced.estimates
        at = np.flatnonzero(~np.isnan(priced.prices + found.price))
        name = district_column(predictor, priced.table)
        district = priced.table[name] if name else None
        return cls.of(district, priced.rows[at], *priced.scored, (found.low[at], found.high[at]))

    @classmethod
    def of(
        cls,
        district: Column | None,
        rows: Ints,
        estimates: Floats,
        actual: Floats,
        ends: tuple[Floats, Floats],
    ) -> "Segments":
        errors, has_range = np.abs(estimates - actual), ~np.isnan(ends[0])
        is_in = (ends[0] <= actual) & (actual <= ends[1])

        def segment(label: str | tuple[float, float], at: Mask) -> Segment:
            ratio = float(np.median(estimates[at] / actual[at])) if (actual[at] > 0).all() else None
            covered = float(is_in[at & has_range].mean()) if has_range[at].any() else None
            return Segment(label, int(at.sum()), float(errors[at].mean()), ratio, covered)

        districts, bands = list[Segment](), list[Segment]()
        if district:
            codes = district.values[rows].astype(int)
            common = np.flatnonzero(np.bincount(codes) >= FEWEST)
            districts = [segment(district.levels[code] or BLANK, codes == code) for code in common]
        if (count := min(BANDS, len(actual) // FEWEST)) > 1 and np.ptp(estimates):
            edges = np.unique(np.quantile(estimates, np.linspace(0, 1, count + 1)))
            band = edges[1:-1].searchsorted(estimates)
            bands = [segment((edges[j], edges[j + 1]), band == j) for j in np.unique(band)]
        return cls(
            district.name if district else None, _worst_first(districts), _worst_first(bands)
        )


@cached()
def held_out_segments(fit: FittedModel) -> Segments:
    """Split a fit's held-out errors by district and by band."""
    if not (found := fit.validation):
        return Segments(None, [], [])
    none = np.full(len(found.rows), np.nan)
    ends = found.range.around(found.out_of_fold) if found.range else (none, none)
    name = district_column(predictor_of(fit), fit.design.table)
    district = fit.design.table[name] if name else None
    return Segments.of(district, found.rows, found.out_of_fold, found.actual, ends)


def _worst_first(found: list[Segment]) -> list[Segment]:
    return sorted(found, key=lambda each: (each.covered or 0, -each.mae))


@cached()
def market(fit: FittedModel) -> tuple[Floats, Floats] | None:
    """The middle date of each period, and how like houses sold then against the last period.

    Each price is divided by the estimate for that house at one fixed date.
    """
    validator, predictor = fit.basis.validator, predictor_of(fit)
    if not validator or not (sold := timing.sold_in(design := validator.design)):
        return None
    dates, houses = design.table[sold].values[design.rows], design.houses(design.rows)
    if sold in houses:
        houses[sold] = np.full(design.m, predictor.typical[sold])
    estimates = predictor.prices(houses)
    known = ~np.isnan(dates) & (estimates > 0) & (validator.actual > 0)
    if not known.any():
        return None
    sales = pd.DataFrame(
        {"date": dates[known], "ratio": validator.actual[known] / estimates[known]}
    )
    most = min(MOST_PERIODS, len(sales) / FEWEST_IN_PERIOD / 2)
    per_year = next((n for n in (12, 4) if n * np.ptp(dates[known]) <= most), 1)
    periods = sales.groupby(np.floor(dates[known] * per_year + 0.05))
    medians = periods.median()[periods.size() >= FEWEST_IN_PERIOD].to_numpy()
    return (medians[:, 0], medians[:, 1] / medians[-1, 1] - 1) if len(medians) > 1 else None
