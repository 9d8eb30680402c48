"""The lines below the header that are no rows of data, or are broken ones."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core import DataError
from linreg_core.progress import Progress
from linreg_lab.reading.cells import is_numeric_gap
from linreg_lab.reading.layout import DECORATION, EMPTY, Layout, is_decoration
from linreg_lab.reading.parser import Record, Rows, parse
from linreg_lab.reading.shifted import shifted_rows
from linreg_lab.text.i18n import Message

REPEATED_HEADER = Message("repeats the header")
NO_VALUES = Message("has no values")
NOTE = Message("a note, not a row of data")
TOO_MANY = Message("has more cells than the table has columns")
TOO_FEW = Message("has too few cells, and it is unclear which are missing")
SHIFTED = Message("has cells that seem to stand under the wrong columns")
BROKEN = (TOO_MANY, TOO_FEW, SHIFTED)

_DIGIT = re.compile(r"\d").search


def read_body(text: bytes, layout: Layout, progress: Progress) -> tuple[Rows, dict[int, Message]]:
    """Every record, and what is wrong with some."""
    width, is_spaced = len(layout.labels), layout.separator in ("space", "aligned")
    rows = parse(text, layout.separator, layout.head[0].line, width, layout.usual, progress)
    rows.check_quotes()
    faults = dict.fromkeys(np.flatnonzero(rows.spills).tolist(), TOO_MANY)

    # Only a row with no digit where most have one, or with a column's name there, needs a look.
    head = [row.cells for row in layout.head[-40:]]
    digits = [sum(j < len(c) and bool(_DIGIT(c[j])) for c in head) for j in range(width)]
    anchor = rows.cells.column(width - 1 - int(np.argmax(digits[::-1])))
    names = pa.array(layout.header.cells if layout.header else [], pa.string())
    is_usual = pc.and_not(pc.match_substring_regex(anchor, r"\pN"), pc.is_in(anchor, names))
    odd = np.flatnonzero(~is_usual.to_numpy() & ~rows.spills)
    lines = text.split(b"\n") if len(odd) or is_spaced else []
    for row, record in zip(odd.tolist(), rows.take(odd).records() if len(odd) else [], strict=True):
        if fault := _fault(record, layout, lines[record.line - 1]):
            faults[row] = fault

    if is_spaced:
        short = [row for row in np.flatnonzero(rows.counts < width).tolist() if row not in faults]
        return _by_position(rows, short, lines, layout, faults) if short else rows, faults
    return rows, faults | dict.fromkeys(shifted_rows(rows, list(faults), layout), SHIFTED)


def _fault(row: Record, layout: Layout, line: bytes) -> Message | None:
    filled = row.filled
    if not filled:
        return NO_VALUES if line.strip(b" ") else EMPTY
    if is_decoration(filled):
        return DECORATION
    own, names = (
        [cell.strip("\ufeff ").casefold() for cell in cells]
        for cells in (filled, layout.header.filled if layout.header else [])
    )
    if own == names:
        return REPEATED_HEADER
    if sorted(own) == sorted(names):
        raise DataError(
            "Line {line:,} repeats the header with the columns in another order. Put the rows "
            "below it in the same order as those above.",
            line=row.line,
        )
    is_sentence = len(filled[0].split()) > 2 or filled[0].startswith("#") or ":" in filled[0]
    is_alone = len(layout.labels) > 2 and len(filled) == 1
    return NOTE if is_alone and is_sentence and not is_numeric_gap(filled[0]) else None


def _by_position(
    rows: Rows, short: list[int], lines: list[bytes], layout: Layout, faults: dict[int, Message]
) -> Rows:
    """Put each word of the `short` lines in the column that it stands under, or add a fault."""
    spans = _spans([lines[row.line - 1].decode() for row in layout.head], len(layout.labels))
    columns = [column.to_pylist() for column in rows.cells.columns]
    for row in short:
        cells: list[list[str]] = [[] for _ in columns]
        for word in re.finditer(r"\S+", lines[rows.lines[row] - 1].decode()):
            under = [j for j, (a, b) in enumerate(spans) if a < word.end() and word.start() < b]
            if len(under) != 1:
                faults[row] = TOO_FEW
                break
            cells[under[0]].append(word[0])
        else:
            for column, words in zip(columns, cells, strict=True):
                column[row] = " ".join(words)
    return replace(rows, cells=pa.table(columns, rows.cells.column_names))


def _spans(lines: list[str], width: int) -> list[tuple[int, int]]:
    inked = bytearray(b" " * max(map(len, lines)))
    for line in lines:
        for word in re.finditer(r"\S+", line):
            inked[word.start() : word.end()] = b"x" * len(word[0])
    for pattern in (rb"x+", rb"x+( x+)*"):
        spans = [run.span() for run in re.finditer(pattern, inked)]
        if len(spans) == width:
            return spans
    return []
