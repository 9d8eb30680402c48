"""A column's cells for a workbook: numbers and dates as such, and anything else as written."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linreg_core.arrays import Ints
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table
from linreg_lab.text.years import date_of

_BARE = r"[-+]?(?!0\d|\d{16})[\d.,' ]+([eE][-+]?\d+)?"  # unlike 007, a long id, or 60 m2
_WHOLE = r"0|-?[1-9]\d{0,10}"
_TIME = r".*\d:\d.*|.*T\d.*"
_MIDNIGHT = r".*[T ]0?0:?00(:?00)?"


def typed_cells(column: Column) -> np.ndarray:
    """A cell that fits two readings stays text, and so does one whose type would lose a part."""
    text = pd.Series(column.cells.to_pandas(), dtype="str")
    cells, trimmed = text.to_numpy(dtype=object), text.str.strip()
    is_read = ~np.isnan(column.values) & (column.question is None)
    whole = trimmed.str.fullmatch(_WHOLE).to_numpy()
    cells[whole] = trimmed[whole].astype(float).tolist()
    if column.kind == "number":
        is_bare = is_read & trimmed.str.fullmatch(_BARE).to_numpy() & ~whole
        cells[is_bare] = column.values[is_bare].tolist()
    elif column.kind == "date":
        is_day = (~trimmed.str.fullmatch(_TIME) | trimmed.str.fullmatch(_MIDNIGHT)).to_numpy()
        is_day = is_day & is_read & (column.values >= 1901)  # before which Excel has no dates
        cells[is_day] = list(map(date_of, column.values[is_day]))
    return cells


def table_frame(table: Table, rows: Ints) -> pd.DataFrame:
    """A few rows, by line, as they were read."""

    def values(name: str) -> object:
        column = table[name]
        if column.kind == "number":
            return column.values[rows]
        few = replace(column, values=column.values[rows], cells=column.cells.take(rows))
        if column.kind == "date":
            return np.array(
                [None if np.isnan(y) else date_of(y) for y in few.values], "datetime64[s]"
            )
        return typed_cells(few)

    columns = {name: values(name) for name in table.names}
    return pd.DataFrame(columns, pd.Index(table.lines[rows], name="line")).infer_objects()
