"""Tables as CSV and as workbooks, in which nobody's text becomes a formula."""

import csv
import datetime
import io
import math
import re

import numpy as np
import pandas as pd

from linreg_lab.text.i18n import _

MOST_WORKBOOK_CELLS = 1_000_000  # it is built in memory, a cell at a time
MOST_CHARACTERS = 32_767  # in a workbook's cell
# Where lists are separated by semicolons or tabs, a spreadsheet starts a cell after each, and after
# a line break, whatever the quotes say.
_FORMULA = r'(^|[;\t\r\n])([ "]*[=+\-@＝＋－＠])'
_NUMBER = r"[-+]?[\d.,]+([eE][-+]?\d+)?"


def _harmless(cells: "pd.Series[str]") -> "pd.Series[str]":
    """An apostrophe is how a spreadsheet is told that a cell is text."""
    guarded = cells.str.replace(_FORMULA, r"\1'\2", regex=True)
    return guarded.mask(cells.str.fullmatch(_NUMBER), cells)


class _Decimal(float):
    """Never with three decimals, which in another locale would be read as thousands."""

    def __str__(self) -> str:
        return re.sub(r"\.\d{3}$", r"\g<0>0", float.__repr__(self))

    __repr__ = __str__


class _CommaDecimal(float):
    def __str__(self) -> str:
        return str(_Decimal(self)).replace(".", ",")

    __repr__ = __str__


def to_csv(frame: pd.DataFrame, is_european: bool = False) -> bytes:
    """UTF-8 with a signature, without which Excel takes the file for the local code page. A
    European one has semicolons and decimal commas."""
    safe, out = frame.copy(deep=False), io.BytesIO()
    written = _CommaDecimal if is_european else _Decimal
    for position, (_name, column) in enumerate(frame.items()):
        if not pd.api.types.is_numeric_dtype(column.dtype):
            safe.isetitem(position, _harmless(column.astype("str")).array)
        elif (column.fillna(0) % 1 == 0).all() and not column.abs().max() > 1e15:
            safe.isetitem(position, column.astype("Int64").array)  # 2003, not 2003.0
        else:
            safe.isetitem(
                position, np.array([v if np.isnan(v) else written(v) for v in column], dtype=object)
            )
    safe.to_csv(
        out,
        index=False,
        sep=";" if is_european else ",",
        header=_harmless(pd.Series(frame.columns, dtype="str")).tolist(),
        quoting=csv.QUOTE_NONNUMERIC,
        lineterminator="\r\n",
        encoding="utf-8-sig",
    )
    return out.getvalue()


def _within_a_cell(text: str) -> str:
    if len(text) <= MOST_CHARACTERS:
        return text
    mark = " " + _("[Cut here to fit a cell. The CSV has it whole.]")
    return text[: MOST_CHARACTERS - len(mark)] + mark


def to_workbook(frame: pd.DataFrame) -> bytes:
    """Every text is stored as a string, so it needs no apostrophe."""
    from xlsxwriter import Workbook

    out = io.BytesIO()
    # In memory, or it would leave copies on the disk.
    with Workbook(out, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        for j, (name, column) in enumerate(frame.items()):
            sheet.write_string(0, j, _within_a_cell(str(name)), bold)
            for i, cell in enumerate(column, 1):
                if isinstance(cell, datetime.date):
                    sheet.write_datetime(i, j, cell)
                elif not isinstance(cell, str) and math.isfinite(cell):
                    sheet.write_number(i, j, cell)
                elif isinstance(cell, str) and cell:
                    sheet.write_string(i, j, _within_a_cell(cell))
        sheet.freeze_panes(1, 0)
        sheet.autofit(400)
    return out.getvalue()
