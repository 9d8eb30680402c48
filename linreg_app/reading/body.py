"""The rows of the table: parsed directly if they are regular, and otherwise tidied first."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg_app.i18n import Message
from linreg_app.reading import records
from linreg_app.reading.cells import is_numeric_gap
from linreg_app.reading.layout import DECORATION, EMPTY, Layout, is_decoration, too_wide
from linreg_app.reading.options import MOST_COLUMNS, SEPARATORS
from linreg_app.reading.parser import Irregular, Parser, is_blank
from linreg_app.reading.records import Record
from linreg_app.reading.source import Source
from linreg_app.reading.table import LeftOut
from linreg_core import DataError
from linreg_core.arrays import Ints
from linreg_core.progress import Progress

REPEATED_HEADER = Message("repeats the header")
NOTE = Message("a note, not a row of data")
TOO_MANY = Message("has more cells than the table has columns")
TOO_FEW = Message("lacks cells, and the spaces do not show which")

_DIGIT = re.compile(r"\d").search


@dataclass(frozen=True, eq=False)
class Body:
    """`columns` holds numbers where pandas could parse them, and text elsewhere."""

    columns: list[np.ndarray]
    lines: Ints
    left_out: list[LeftOut]
    parser: Parser

    def as_text(self, positions: list[int]) -> dict[int, np.ndarray]:
        """Read some columns again, as text."""
        return self.parser.parse(positions, numeric=set()) if positions else {}


def read_body(
    source: Source, layout: Layout, numeric: set[int], decimal: str, progress: Progress
) -> Body:
    """`numeric` are the columns whose first rows are plain numbers with the `decimal` mark."""
    every = range(layout.width)
    if layout.separator != "aligned" and not any(_fault(row, layout) for row in layout.head):
        parser = Parser(
            source, SEPARATORS[layout.separator], layout.first_line, layout.width, progress
        )
        with suppress(Irregular):
            columns = list(parser.parse(every, numeric, decimal).values())
            if _is_regular(columns, layout):
                return Body(columns, layout.first_line + np.arange(len(columns[0])), [], parser)

    tidied, lines, left_out = _tidy(source, layout, progress)
    if not lines:
        raise DataError("The file has no rows of data.")
    parser = Parser(tidied, "\t", 1, layout.width, progress)
    return Body(
        list(parser.parse(every, numeric, decimal).values()), np.array(lines), left_out, parser
    )


def _is_regular(cells: list[np.ndarray], layout: Layout) -> bool:
    """Whether no row can be one that tidying would leave out."""
    sparse = np.arange(len(cells[0]))  # rows with nothing after their first cell
    for column in cells[1:] or cells:
        sparse = sparse[is_blank(column[sparse] if len(sparse) < len(column) else column)]
    if len(sparse) or (layout.separator == "space" and is_blank(cells[-1]).any()):
        return False
    if layout.header is None:
        return True
    names = [name for name in layout.header.cells if name]
    named = [column for column, name in zip(cells, layout.header.cells, strict=False) if name]
    return not all(
        c.dtype == object and pd.Series(c).isin(names).any() for c in named[1:4] or named
    )


def _fault(row: Record, layout: Layout) -> Message | None:
    cells = row.cells
    if len(cells) > layout.width and "".join(cells[layout.width :]).strip():
        return TOO_MANY
    if (
        len(cells) == layout.width > 1
        and _DIGIT(cells[0])
        and _DIGIT(cells[-1])
        and cells[0] != layout.first_name
    ):
        return None  # the usual row, settled quickly
    filled = row.filled
    if is_decoration(filled):
        return DECORATION if filled else EMPTY
    if layout.header and _folded(filled) == _folded(layout.header.filled):
        return REPEATED_HEADER
    if layout.header and sorted(_folded(filled)) == sorted(_folded(layout.header.filled)):
        raise DataError(
            "Line {line:,} repeats the header with the columns in another order. Put the rows "
            "below it in the same order as those above.",
            line=row.line,
        )
    is_sentence = len(filled[0].split()) > 2 or filled[0].startswith("#") or ":" in filled[0]
    if layout.width > 2 and len(filled) == 1 and is_sentence and not is_numeric_gap(filled[0]):
        return NOTE
    if layout.separator in ("space", "aligned") and len(cells) < layout.width:
        return TOO_FEW
    return None


def _folded(cells: list[str]) -> list[str]:
    return [cell.strip("\ufeff ").casefold() for cell in cells]


def _tidy(
    source: Source, layout: Layout, progress: Progress
) -> tuple[Source, list[int], list[LeftOut]]:
    """The rows of data alone, one to a line and all of one width, with their line numbers."""
    out, lines, left_out = io.BytesIO(), [], []
    stream, separator, latest = (
        source.from_line(layout.first_line),
        SEPARATORS[layout.separator],
        "",
    )

    def decoded() -> Iterator[str]:
        nonlocal latest
        for count, latest in enumerate(map(bytes.decode, stream)):
            if count % 20_000 == 0:
                progress(stream.tell() / len(source.data))
            yield latest

    with io.TextIOWrapper(out, encoding="utf-8", newline="") as buffer:
        writer = csv.writer(buffer, delimiter="\t", lineterminator="\t\n")
        for row in records.split(decoded(), layout.separator, layout.first_line):
            if len(row.cells) > MOST_COLUMNS + 1:
                raise too_wide()
            if len(row.cells) < layout.width and layout.spans:
                row = _by_position(row, latest, layout.spans)
            if fault := _fault(row, layout):
                is_row = fault in (TOO_MANY, TOO_FEW) or (fault is EMPTY and len(row.cells) > 1)
                left_out.append(LeftOut(row.line, fault, tuple(row.cells) if is_row else ()))
                continue
            cells = (row.cells + [""] * layout.width)[: layout.width]
            if "\n" in "".join(cells):
                if any(_holds_rows(cell, separator, layout.width) for cell in cells):
                    raise records.unclosed_quote(row.line)
                cells = [cell.replace("\n", " ") for cell in cells]
            writer.writerow(cells)
            lines.append(row.line)
        buffer.flush()
        return Source(out.getvalue()), lines, left_out


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Two stray quotes in one column swallow whole rows, separators and all."""
    breaks = cell.count("\n")
    numbers = re.search(rf"{re.escape(separator)}\d|\d{re.escape(separator)}", cell)
    return breaks > 0 and cell.count(separator) == breaks * (width - 1) and bool(numbers)


def _by_position(row: Record, line: str, spans: list[tuple[int, int]]) -> Record:
    """Put each word of an aligned line in the column that it stands under."""
    cells = [""] * len(spans)
    for word in re.finditer(r"\S+", line):
        under = [j for j, (a, b) in enumerate(spans) if a < word.end() and word.start() < b]
        if len(under) != 1:
            return row
        cells[under[0]] = f"{cells[under[0]]} {word[0]}".lstrip()
    return Record(row.line, cells) if row.filled else row
