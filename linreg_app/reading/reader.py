"""Reading a whole file: bytes → text → layout → rows → typed columns."""

import numpy as np

from linreg_app.i18n import Message
from linreg_app.reading.body import read_body
from linreg_app.reading.columns import Plain, type_columns
from linreg_app.reading.layout import find_layout, too_wide
from linreg_app.reading.options import MOST_COLUMNS, ReadOptions
from linreg_app.reading.short_rows import shifted_rows
from linreg_app.reading.source import Source, open_source
from linreg_app.reading.table import HowRead, LeftOut, Table
from linreg_app.reading.totals import rows_of_totals
from linreg_core import DataError
from linreg_core.progress import Progress, unwatched

TOTALS = Message("a row of totals or averages")
SHIFTED = Message("lacks cells, and the rest seem to stand under the wrong columns")


def read_table(
    data: bytes, name: str, options: ReadOptions | None = None, progress: Progress = unwatched
) -> Table:
    options = options or ReadOptions()
    return read_source(open_source(data, options), name, options, progress)


def read_source(
    source: Source, name: str, options: ReadOptions, progress: Progress = unwatched
) -> Table:
    layout = find_layout(source, options)
    plain = Plain.find(layout, options)
    body = read_body(source, layout, set(plain.heads), plain.decimal, progress)
    typed = type_columns(body, layout, plain, options, is_workbook=bool(source.sheets))

    # Separators at the ends of rows leave columns with neither a name nor a value.
    columns = [c for c, named in zip(typed, layout.named, strict=True) if named or c.extent]
    if len(columns) > MOST_COLUMNS:
        raise too_wide()
    if not columns:
        raise DataError("The file has no rows of data.")
    reasons = dict.fromkeys(shifted_rows(columns, body.lines, source, layout.separator), SHIFTED)
    reasons |= dict.fromkeys(rows_of_totals(columns), TOTALS)
    rows = np.delete(np.arange(len(body.lines)), list(reasons)) if reasons else slice(None)
    misfits = [
        LeftOut(int(body.lines[row]), reason, tuple(column.text(row) for column in columns))
        for row, reason in reasons.items()
    ]
    how = HowRead(
        None if source.sheets else source.encoding,
        None if source.sheets else layout.separator,
        layout.header.line if layout.header else 0,
        source.sheet,
        source.sheets,
    )
    left_out = sorted([*layout.left_out, *body.left_out, *misfits], key=lambda row: row.line)
    return Table(
        name, {c.name: c.take(rows) for c in columns}, body.lines[rows], how, tuple(left_out)
    )
