"""Where the table sits in the file: its header, its first row and its width."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from linreg_core import DataError
from linreg_lab.reading.cells import is_gap, written
from linreg_lab.reading.header import column_labels, header_and_body, is_units
from linreg_lab.reading.parser import Record, parse
from linreg_lab.reading.separator import commonest, find_separator
from linreg_lab.reading.table import LeftOut
from linreg_lab.text.i18n import Message

HEAD_LINES = 300
HEAD_BYTES = 2**21
_DECORATION = re.compile(r"```.*|~~~.*|[-=+|:_* ]{3,}|sep=.?", re.IGNORECASE)
_DOCUMENT = re.compile(rb'(?i)\s*(\[\s*)?\{\s*"|\s*<(!doctype|html|\?xml|table)|\{\\rtf')

ABOVE_TABLE = Message("above the table")
BELOW_HEADER = Message("units or a note below the header")
EMPTY = Message("empty")
DECORATION = Message("a rule or a code fence")


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Record | None
    labels: list[str]  # "" for a column with no name
    units: list[str]  # from a row of units, if there is one
    head: list[Record]  # the first rows of data
    left_out: list[LeftOut]

    @property
    def usual(self) -> int:
        """How many cells most rows have."""
        return commonest([len(row.cells) for row in self.head if len(row.filled) > 1], default=1)


def is_decoration(filled: list[str]) -> bool:
    return all(_DECORATION.fullmatch(cell.strip()) for cell in filled)


def find_layout(
    text: bytes,
    separator: str | None,
    header_line: int | None,
    is_known: Callable[[str], bool] | None = None,
) -> Layout:
    """Given `is_known`, the line with most such names is the header, and all below it are rows."""
    head = b"".join(islice(io.BytesIO(text[:HEAD_BYTES]), HEAD_LINES + (header_line or 0)))
    head, is_whole = head.decode(errors="ignore").encode(), len(head) == len(text)
    if not head.strip():
        raise DataError("The file is empty.")
    if _DOCUMENT.match(head):
        raise DataError("This is a web page or a JSON, XML or RTF document. Save the table as CSV.")
    if is_known and is_known(head.partition(b"\n")[0].decode()) and not re.search(b"[;\t]", head):
        separator = separator or "tab"  # one column, so 1,650 is one cell
    separator = separator or find_separator(head, is_whole)
    parsed = parse(head, separator)
    if not is_whole and len(parsed.lines) > 2:  # the last record may be cut short
        parsed = parsed.take(np.arange(len(parsed.lines) - 1))
    parsed.check_quotes()
    everything = parsed.records()
    rows = [row for row in everything if not is_decoration(row.filled)]
    if not rows:
        raise DataError("The file has no rows of data.")

    if is_known and header_line is None:
        best = max(rows, key=lambda row: sum(map(is_known, row.cells)))
        header_line = best.line if any(map(is_known, best.cells)) else None
    header, body = header_and_body(rows, header_line, separator)
    if is_known:
        after = [row for row in everything if not header or row.line > header.line]
        has_units = header and after and is_units(after[0]) and not is_gap(after[0].filled[0])
        body = after[1:] if has_units else after
    if not body:
        raise DataError("The file has a header but no rows of data.")
    above = [row for row in everything if row.line < body[0].line and row is not header]
    below = [row for row in above if header and row.line > header.line and row in rows]
    _check_records(header, [*above, *filter(None, [header]), body[0]], below, body)
    is_quoted = head.split(b"\n")[body[0].line - 1].startswith(b'"')
    numbers = [int(row.cells[0]) for row in body if re.fullmatch(r"\d{1,9}", row.cells[0])]
    is_index = separator != "comma" and numbers == sorted(numbers)
    labels = column_labels(header, rows, body, is_quoted or is_index)
    units = [cell.strip(" ()[]-–") for cell in below[0].cells] if below else []
    left_out = [_left_out(row, below) for row in above]
    return Layout(separator, header, labels, units[: len(labels)], body, left_out)


def _check_records(
    header: Record | None, top: list[Record], below: list[Record], body: list[Record]
) -> None:
    """Refuse lines that are not one record each."""
    counts = [len(row.cells) for row in body if row.filled]
    width = commonest(counts, default=1)
    for row in top:
        has_number = [bool(re.search(r"\d$", cell.strip())) for cell in row.cells]
        names, values = has_number[: width - 1], has_number[-width:]
        is_double = len(row.cells) - 2 * width in (-1, 0) and width > 1
        ends_in_data = any(map(written, row.cells[1 - width :])) and sum(values) > sum(names)
        if is_double and ends_in_data and sum(names) * 2 <= len(names):
            raise DataError(
                "Line {line:,} holds both the header and the first row. Put a line break between "
                "them.",
                line=row.line,
            )
    for period in (2, 3):
        pattern = counts[:period]
        repeats = len(counts) >= 3 * period and counts[period:-1] == counts[: -period - 1]
        names_all = header and len(header.cells) >= sum(pattern) - 1 > max(pattern)
        if repeats and len(set(pattern)) > 1 and (not header or names_all or below):
            raise DataError(
                "Each record seems to run over {count} lines, starting on line {line:,}. Put each "
                "on one line.",
                count=period,
                line=body[0].line,
            )


def _left_out(row: Record, below_header: list[Record]) -> LeftOut:
    if is_decoration(row.filled):
        return LeftOut(row.line, DECORATION if row.filled else EMPTY)
    if row in below_header:
        return LeftOut(row.line, BELOW_HEADER, not is_units(row))
    return LeftOut(row.line, ABOVE_TABLE, written(row.filled[0].strip()) is not None)
