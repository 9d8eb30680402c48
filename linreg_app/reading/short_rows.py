"""Rows that lost a cell from the middle, so that the later cells stand under the wrong names.

Many programs omit a row's last cells when they are blank, so being short is no fault in itself.
"""

import io

import numpy as np

from linreg_app.reading import records
from linreg_app.reading.cells import written
from linreg_app.reading.source import Source
from linreg_app.reading.table import Column
from linreg_core.arrays import Ints, Mask

Extent = tuple[float, float] | None  # of the numbers that suit a column; None if it holds words


def shifted_rows(columns: list[Column], lines: Ints, source: Source, separator: str) -> list[int]:
    """The short rows whose cells suit the other rows better when moved to the right."""
    while columns and columns[-1].gaps * 2 >= len(lines):  # optional, so a gap there shows nothing
        columns = columns[:-1]
    if not columns or not columns[-1].gaps or separator in ("space", "aligned"):
        return []
    ends_early = columns[-1].is_gap
    full = np.flatnonzero(~ends_early)
    extents = [_extent(column.take(full)) for column in columns]
    is_odd = np.zeros(len(lines), dtype=bool)
    for column, extent in zip(columns, extents, strict=True):
        if column.kind != "category":
            is_odd |= _misfits(column, extent)
    suspects = np.flatnonzero(ends_early & is_odd)
    if not len(suspects):
        return []

    counts = _cell_counts(source, separator, lines[np.append(suspects, full[:20])])
    width, theirs = counts[len(suspects) :].min(), counts[: len(suspects)]
    last_gaps = np.cumprod([c.take(suspects).is_gap for c in columns[::-1]], axis=0).sum(axis=0)
    lacking = np.minimum(width - theirs, last_gaps)
    found: list[int] = []
    for shift in np.unique(lacking[lacking > 0]).tolist():
        rows = suspects[lacking == shift]
        cells = [column.take(rows) for column in columns[:-shift]]
        gains = [
            _misfits(cell, here).astype(int) - _misfits(cell, there)
            for cell, here, there in zip(cells, extents, extents[shift:], strict=False)
        ]
        # Wherever the hole is, every cell after it moves.
        found += rows[np.cumsum(gains[::-1], axis=0).max(axis=0) > 0].tolist()
    return sorted(found)


def _extent(column: Column) -> Extent:
    if column.kind != "category":
        return column.extent
    codes = column.values[:100].astype(int).tolist()
    numbers = sum(written(column.levels[code]) is not None for code in codes)
    return (-np.inf, np.inf) if numbers * 2 > len(codes) else None


def _misfits(cells: Column, extent: Extent) -> Mask:
    """Numbers outside a column's range or among words, and words among numbers."""
    if cells.kind == "category":
        texts = (cells.levels[code] for code in cells.values.astype(int).tolist())
        is_word = [bool(text) and not any(map(str.isdigit, text)) for text in texts]
        return np.array(is_word) if extent else np.zeros(len(is_word), dtype=bool)
    low, high = extent or (np.inf, -np.inf)
    return (cells.values < low) | (cells.values > high)


def _cell_counts(source: Source, separator: str, lines: Ints) -> Ints:
    """pandas pads a short row, so only the text tells it from one that ends in blanks."""
    starts = np.append(0, np.flatnonzero(np.frombuffer(source.data, np.uint8) == ord("\n")) + 1)
    stream, counts = io.BytesIO(source.data), []
    for start in starts[lines - 1].tolist():
        stream.seek(start)
        counts.append(len(next(records.split(map(bytes.decode, stream), separator)).cells))
    return np.array(counts)
