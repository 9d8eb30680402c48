"""Reading a whole file: bytes → text → layout → rows of cells → a table."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from linreg_core import DataError
from linreg_core.progress import Progress, unwatched
from linreg_lab.reading.body import BROKEN, NO_VALUES, NOTE, read_body
from linreg_lab.reading.columns import Text
from linreg_lab.reading.frames import frame_table, is_parquet, parquet_frame
from linreg_lab.reading.layout import EMPTY, find_layout
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.source import as_text, check_size
from linreg_lab.reading.table import LeftOut, Table, unique_names
from linreg_lab.reading.totals import rows_of_totals
from linreg_lab.text.i18n import Message

TOTALS = Message("a row of totals or averages")
_ROWS = (*BROKEN, TOTALS)


def read_table(
    data: bytes,
    name: str,
    options: ReadOptions | None = None,
    progress: Progress = unwatched,
    known: Callable[[str], bool] | None = None,
    likely_encoding: str | None = None,
) -> Table:
    """Lines that would mislead a fit are left out, and listed.

    A file to price, whose columns' names are `known`, keeps every row instead.
    """
    options = options or ReadOptions()
    if is_parquet(data):
        check_size(len(data))
        table = frame_table(parquet_frame(data), name)
        return (table if known else table.with_all_parts()).retyped(options)
    text, how = as_text(data, options, likely_encoding)
    if text.endswith(b"\n\n"):
        text = text.rstrip(b"\n")
    separator = "comma" if how.sheet else options.separator
    layout = find_layout(text, separator, options.header, known)
    rows, faults = read_body(text, layout, progress)
    del text
    names, sound = unique_names(layout.labels), np.ones(len(rows.lines), dtype=bool)
    sound[list(faults)] = False
    texts = {
        name: Text(cells)
        for name, label, cells in zip(names, layout.labels, rows.cells.columns, strict=True)
        # Separators at the ends of rows leave columns with neither a name nor a value.
        if label or pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()[sound].any()
    }
    header = layout.header.line if layout.header else 0
    how = replace(how, separator=None if how.sheet else layout.separator, header=header)
    units = dict(zip(names, layout.units, strict=False))
    table = Table(name, texts, list(texts), rows.lines, how, units, tuple(layout.left_out), faults)
    if known:
        kept = (*BROKEN, NO_VALUES, NOTE, EMPTY)
        table = _without(table, {row: why for row, why in faults.items() if why not in kept})
    else:
        table = _without(table, faults)
        table = _without(table, dict.fromkeys(rows_of_totals(table), TOTALS))
        table = table.with_all_parts()
    return table.retyped(options)


def _without(table: Table, reasons: dict[int, Message]) -> Table:
    if len(reasons) == len(table) or not table.texts:
        raise DataError("The file has no rows of data.")
    if not reasons:
        return table
    rows = np.delete(np.arange(len(table)), list(reasons))
    lines = [LeftOut(int(table.lines[i]), why, why in _ROWS) for i, why in reasons.items()]
    faults = {int(rows.searchsorted(i)): why for i, why in table.faults.items() if i not in reasons}
    return replace(
        table,
        texts={name: Text(text.cells.take(rows)) for name, text in table.texts.items()},
        lines=table.lines[rows],
        left_out=tuple(sorted([*table.left_out, *lines], key=lambda row: row.line)),
        faults=faults,
    )
