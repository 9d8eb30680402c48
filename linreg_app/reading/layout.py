"""Where the table sits in the file: its header, its first row and its width."""

import re
from dataclasses import dataclass

from linreg_app.i18n import Message
from linreg_app.reading import records
from linreg_app.reading.cells import written
from linreg_app.reading.header import column_labels, header_and_body, is_units
from linreg_app.reading.options import MOST_COLUMNS, ReadOptions
from linreg_app.reading.records import Record
from linreg_app.reading.source import Source
from linreg_app.reading.table import LeftOut, unique_names
from linreg_core import DataError

HEAD_LINES = 300
HEAD_BYTES = 2**21
_DECORATION = re.compile(r"```.*|~~~.*|[-=+|:_* ]{3,}|sep=.?", re.IGNORECASE)

ABOVE_TABLE = Message("above the table")
BELOW_HEADER = Message("units or a note below the header")
EMPTY = Message("empty")
DECORATION = Message("a rule or a code fence")


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Record | None
    names: list[str]
    named: list[bool]
    units: list[str]  # from a row of units, if there is one
    first_line: int
    head: list[Record]  # the first rows of data
    left_out: list[LeftOut]
    spans: list[tuple[int, int]]  # of each column, when spaces line them up

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def first_name(self) -> str | None:
        return self.header.cells[0] if self.header else None


def is_decoration(filled: list[str]) -> bool:
    return all(_DECORATION.fullmatch(cell.strip()) for cell in filled)


def find_layout(source: Source, options: ReadOptions) -> Layout:
    lines, whole = _head(source, HEAD_LINES + min(options.header or 0, 10**6))
    if not any(line.strip() for line in lines):
        raise DataError("The file is empty.")
    if re.match(
        r'\s*(\[\s*)?\{\s*"|\s*<(!doctype|html|\?xml|table)|\{\\rtf', "".join(lines[:3]), re.I
    ):
        raise DataError("This is a web page or a JSON, XML or RTF document. Save the table as CSV.")
    separator = "comma" if source.sheet else options.separator or records.find_separator(lines)
    everything = list(records.split(lines, separator, whole=whole))
    rows = [row for row in everything if not is_decoration(row.filled)]
    if not rows:
        if not whole and '"' in "".join(lines):
            raise records.unclosed_quote(len(everything) + 1)
        raise DataError("The file has no rows of data.")
    if max(len(row.cells) for row in rows) > MOST_COLUMNS + 1:
        raise too_wide()

    header, body = header_and_body(rows, options.header, separator)
    if not body:
        if not whole and everything[-1].line < len(lines):
            raise records.unclosed_quote(everything[-1].line + 1)
        raise DataError("The file has a header but no rows of data.")
    labels = column_labels(header, rows, body)
    above = [row for row in everything if row.line < body[0].line and row is not header]
    below = [row for row in above if header and row.line > header.line and row in rows]
    units = [cell.strip(" ()[]-–") for cell in below[0].cells] if below else []
    return Layout(
        separator,
        header,
        unique_names(labels),
        [bool(label) for label in labels],
        (units + [""] * len(labels))[: len(labels)],
        body[0].line,
        body,
        [_left_out(row, below, header) for row in above],
        _spans([lines[row.line - 1] for row in body], len(labels))
        if separator in ("space", "aligned")
        else [],
    )


def too_wide() -> DataError:
    return DataError("The file has more than {limit:,} columns.", limit=MOST_COLUMNS)


def _head(source: Source, count: int) -> tuple[list[str], bool]:
    """The first lines, and whether they are all that there is."""
    lines: list[str] = []
    size = 0
    stream = source.from_line(1)
    while len(lines) < count and size < HEAD_BYTES:
        if not (line := stream.readline(HEAD_BYTES)):
            return lines, True
        lines.append(line.decode(errors="ignore"))  # an enormous line is cut short
        size += len(line)
    return lines, False


def _left_out(row: Record, below_header: list[Record], header: Record | None) -> LeftOut:
    if is_decoration(row.filled):
        return LeftOut(row.line, DECORATION if row.filled else EMPTY)
    if row in below_header:
        return LeftOut(row.line, BELOW_HEADER, () if is_units(row) else tuple(row.cells))
    is_short_row = header is None and written(row.filled[0].strip())
    return LeftOut(row.line, ABOVE_TABLE, tuple(row.cells) if is_short_row else ())


def _spans(lines: list[str], width: int) -> list[tuple[int, int]]:
    inked = bytearray(b" " * max(map(len, lines)))
    for line in lines:
        for word in re.finditer(r"\S+", line):
            inked[word.start() : word.end()] = b"x" * len(word[0])
    for pattern in (rb"x+", rb"x+( x+)*"):
        if len(spans := [run.span() for run in re.finditer(pattern, inked)]) == width:
            return spans
    return []
