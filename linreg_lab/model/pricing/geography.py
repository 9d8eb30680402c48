"""Where the houses are."""

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.caches import cached
from linreg_lab.model.columns import names, roles
from linreg_lab.model.design import Design

COMPACT = 0.5  # of the houses' distance from the middle, that a district's own middle leaves


def position(design: Design) -> tuple[str, str] | None:
    """The model's longitude and latitude."""
    at = design.spec.location
    found = (at.east, at.north) if at else roles.position(design.table)
    return found if found and set(found) <= design.encoder.variables.keys() else None


@cached()
def place_columns(design: Design) -> list[str]:
    """The position, and then the postcodes and districts that it all but fixes."""
    if not (axes := position(design)):
        return []
    rows = design.picture_rows
    points = np.array([design.table[name].values[rows] for name in axes])
    for values in points:
        low, high = frame(values)
        values[(values < low) | (values > high)] = np.nan
    rows, points = rows[known := ~np.isnan(points).any(axis=0)], points[:, known]

    def spread(levels: np.ndarray) -> float:
        counts = np.bincount(levels)[levels]
        means = np.array([np.bincount(levels, each)[levels] for each in points]) / counts
        return float(np.hypot(*(points - means))[counts > 1].sum() / max((counts > 1).sum(), 1))

    def is_district(name: str) -> bool:
        if design.table.kind(name) != "category" or name in design.spec.words or not len(rows):
            return False
        levels = design.table[name].values[rows].astype(int)
        return 0 < spread(levels) < COMPACT * spread(levels * 0)

    others = (name for name in design.encoder.variables if name not in axes)
    return [*axes, *(name for name in others if names.is_postcode(name) or is_district(name))]


def frame(values: Floats) -> tuple[float, float]:
    """The ends of a map's axis. They leave out a position such as 0, 0, far from all the rest."""
    known = values[~np.isnan(values)]
    if not len(known):
        return 0.0, 1.0
    low, high = np.quantile(known, [0.02, 0.98], method="nearest")
    known = known[np.abs(known - (low + high) / 2) <= 2 * (high - low)]
    return float(known.min()), float(max(known.max(), known.min() + 1e-4))


def kilometres(east: Floats, north: Floats, from_east: float, from_north: float) -> Floats:
    """Measure distances as on a flat map, which within a city is exact enough."""
    squeeze = np.cos(np.radians(from_north))
    return np.asarray(111.2 * np.hypot((east - from_east) * squeeze, north - from_north))
