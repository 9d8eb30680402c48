"""The rows that are set aside as a test set, before anything is chosen or fitted."""

from dataclasses import replace

import numpy as np

from linreg_core.arrays import Ints
from linreg_core.caches import cached
from linreg_lab.model.columns.copies import near_copies
from linreg_lab.model.columns.dates import sale_date
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.table import Table


def set_aside(table: Table, spec: ModelSpec) -> Ints:
    """Give the rows of the test set, in order. Of the model, only the target matters to them."""
    if not (spec.test_share and spec.target):
        return np.empty(0, dtype=np.int64)
    return _set_aside(table, spec.target, spec.test_share)


@cached()
def _set_aside(table: Table, name: str, share: float) -> Ints:
    """Take the latest sales, or else a random share. A house's copies go where it goes."""
    written = table.retyped(replace(table.options, gaps={}))
    rows = np.flatnonzero(~written[name].is_gap)
    if not len(rows):
        return rows
    houses, sold = near_copies(written, [written[name]], rows), sale_date(written)
    places, dates = np.zeros(len(rows), dtype=np.int64), np.full(len(rows), -np.inf)
    np.maximum.at(places, houses, table.places[rows])
    if sold:
        np.fmax.at(dates, houses, written[sold].values[rows])
    latest_first = np.lexsort([places[houses], dates[houses]])[::-1]
    taken = houses[latest_first[: max(round(share * len(rows)), 1)]]
    return rows[np.isin(houses, taken)]
