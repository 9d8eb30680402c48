"""Text to rows of cells. Arrow parses; this keeps its ragged rows and their line numbers."""

import atexit
import io
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from linreg_core import DataError
from linreg_core.arrays import Ints, Mask
from linreg_core.caches import once
from linreg_core.progress import Progress, unwatched
from linreg_lab.reading.options import MOST_COLUMNS, SEPARATORS

BLOCK_BYTES = 2**22  # and so the longest record
# Arrow reserves a block for every column. The system's allocator, which the server uses, would run
# out of addresses on a wide file. So that is parsed with Arrow's own, and then copied.
WIDE, _ARROWS_POOL = 64, pa.default_memory_pool()
_lent_to_arrow = WeakValueDictionary[int, object]()


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]

    @once
    def filled(self) -> list[str]:
        return list(filter(str.strip, self.cells))


@dataclass(frozen=True, eq=False)
class Rows:
    """A short row is padded with blanks, and a long one has its surplus in the last column."""

    cells: pa.Table
    lines: Ints
    counts: Ints  # of the cells that each row had
    spills: Mask  # the surplus is more than blanks
    runs_on: Mask  # a quote is not closed, and has swallowed the next lines

    def take(self, rows: Ints) -> "Rows":
        rest = self.lines[rows], self.counts[rows], self.spills[rows], self.runs_on[rows]
        return Rows(self.cells.take(rows), *rest)

    def records(self) -> list[Record]:
        rows = zip(*(column.to_pylist() for column in self.cells.columns), strict=True)
        found = zip(self.lines.tolist(), rows, self.counts.tolist(), strict=True)
        return [Record(line, list(cells[:count])) for line, cells, count in found]

    def check_quotes(self) -> None:
        if self.runs_on.any():
            raise DataError(
                "A quotation mark on line {line:,} is not closed, so the lines after it run "
                "together. Close it or remove it.",
                line=self.lines[self.runs_on.argmax()],
            )


def parse(
    data: bytes,
    separator: str,
    first_line: int = 1,
    width: int | None = None,
    usual: int = 1,
    progress: Progress = unwatched,
) -> Rows:
    """`width` is by default that of the longest row. Rows of the `usual` count are quickest."""
    data, mark = _unpadded(data, separator), SEPARATORS[separator].replace("  ", "\t")
    text = memoryview(data)[sum(map(len, islice(io.BytesIO(data), first_line - 1))) :]
    odd: list[csv.InvalidRow] = []
    batches, is_cut = [], False
    try:
        for batch in _batches(text, mark, usual, odd):
            batches.append(batch)
            progress(len(batches) * BLOCK_BYTES / len(text))
    except pa.ArrowInvalid:
        is_cut = True

    groups: dict[int, list[csv.InvalidRow]] = defaultdict(list)
    for row in odd:
        groups[row.actual_columns].append(row)
    if (longest := max([usual, *groups])) > MOST_COLUMNS:
        raise DataError("The file has more than {limit:,} columns.", limit=MOST_COLUMNS)
    counts = np.full(sum(map(len, batches)) + len(odd), usual)
    parts = {usual: batches}
    for count, rows in groups.items():
        counts[[row.number - 1 for row in rows]] = count
        joined = "\n".join(row.text for row in rows).encode()
        parts[count] = list(_batches(memoryview(joined), mark, count, []))
    fitted = [_fit(batch, width or longest, mark) for n in sorted(parts) for batch in parts[n]]
    table = pa.Table.from_batches(fitted, None if fitted else pa.schema([("spills", pa.bool_())]))
    if odd:
        table = table.take(np.argsort(np.argsort(counts, kind="stable")))
    cells = table.drop_columns("spills")

    breaks, marks = np.zeros((2, len(counts)), dtype=np.int64)
    for column in cells.columns:
        if any(b"\n" in chunk.buffers()[2].to_pybytes() for chunk in column.chunks):
            breaks += pc.count_substring(column, "\n").to_numpy()
            marks += pc.count_substring(column, mark).to_numpy()
    lines = np.cumsum(np.append(first_line, breaks + 1))
    if is_cut:
        raise DataError(
            "Line {line:,} is too long to be data: look for a quotation mark that never closes.",
            line=lines[-1],
        )
    runs_on = (breaks > 0) & ((marks >= usual - 1) | (counts != usual) | (lines[1:] == lines[-1]))
    spans = np.column_stack([lines[:-1], lines[1:]])[runs_on]  # of cells that may hold whole rows
    runs_on[runs_on] = _runs_on(data, mark, spans.tolist())
    return Rows(cells, lines[:-1], counts, table["spills"].to_numpy(), runs_on)


def _unpadded(data: bytes, separator: str) -> bytes:
    """Arrow takes one character between cells, and a quote only at the start of a cell."""
    if separator == "aligned":
        return re.sub(rb"[ \t]{2,}", b"\t", re.sub(rb"(?m)^[ \t]+|[ \t]+$", b"", data))
    if separator == "space":
        data = data.replace(b"\t", b" ")
        while b"  " in data:
            data = data.replace(b"  ", b" ")
        return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ") or b"\n"
    mark = SEPARATORS[separator].encode()
    if data.find(mark + b' "', 0, BLOCK_BYTES) < 0:
        return data
    return re.sub(rb'(?m)(^|[%b]) *("[^"]*(?:""[^"]*)*")' % mark, rb"\1\2", data)


def _batches(
    text: memoryview, mark: str, count: int, odd: list[csv.InvalidRow]
) -> Iterator[pa.RecordBatch]:
    """The rows that have `count` cells. The others go into `odd`."""
    names, as_text = list(map(str, range(count))), pa.string()
    is_wide = count > WIDE

    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    _lent_to_arrow.update({id(text): text, id(set_aside): set_aside})
    batches = csv.open_csv(
        pa.BufferReader(pa.py_buffer(text)),
        # With threads, Arrow would not number the odd rows.
        csv.ReadOptions(use_threads=False, block_size=BLOCK_BYTES, column_names=names),
        csv.ParseOptions(
            delimiter=mark,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, as_text)),
        memory_pool=_ARROWS_POOL if is_wide else None,
    )
    return (batch.take(np.arange(len(batch))) if is_wide else batch for batch in batches)


@atexit.register
def _wait_for_arrow() -> None:
    """Let Arrow's reading thread give back what it was lent. It aborts a Python that has ended."""
    deadline = time.monotonic() + 1
    while _lent_to_arrow and time.monotonic() < deadline:
        time.sleep(0.001)


def _fit(batch: pa.RecordBatch, width: int, mark: str) -> pa.RecordBatch:
    columns, spills = batch.columns[:width], pa.repeat(False, len(batch))
    if surplus := batch.columns[width:]:
        joined = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*surplus, ""))
        spills = pc.not_equal(joined, "")
        whole = pc.binary_join_element_wise(columns[-1], *surplus, mark)
        columns[-1] = pc.if_else(spills, whole, columns[-1])
    columns += [pa.repeat("", len(batch))] * (width - len(columns))
    return pa.record_batch([*columns, spills], [*map(str, range(width)), "spills"])


def _runs_on(data: bytes, mark: str, spans: list[list[int]]) -> list[bool]:
    """Whether the quotes on each span of lines fail to close at the end of a cell."""
    cell = f'(?:"(?:[^"]|"")*+" *|[^"{mark}\n][^{mark}\n]*+)?'
    is_closed = re.compile(f"{cell}(?:[{mark}]{cell})*\n?".encode()).fullmatch
    lines, before, found = io.BytesIO(data), 1, []
    for first, stop in spans:
        found.append(not is_closed(b"".join(islice(lines, first - before, stop - before))))
        before = stop
    return found
