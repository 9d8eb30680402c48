"""Rows that lost a cell, or gained one by an unquoted comma, so that later cells are out of place.

Many programs omit a row's last blanks or add some, so another count of cells is no fault in itself.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.arrays import Floats, Mask
from linreg_lab.reading.cells import GAP_WORDS
from linreg_lab.reading.header import too_many_cells
from linreg_lab.reading.layout import Layout
from linreg_lab.reading.parser import Rows

REFERENCE_ROWS = 20_000


def shifted_rows(rows: Rows, faulty: list[int], layout: Layout) -> list[int]:
    """Find the rows with an unusual count of cells, whose cells suit the other rows better when
    moved.
    """
    shifts, sound = rows.counts - layout.usual, np.delete(np.arange(len(rows.counts)), faulty)
    suspects, usual = sound[shifts[sound] != 0], sound[shifts[sound] == 0]
    if not len(suspects) or not len(usual):
        return []
    reference = rows.cells.take(usual[:: 1 + len(usual) // REFERENCE_ROWS])
    habits = [_rough(column) for column in reference.columns]
    cells = [_rough(column) for column in rows.cells.take(suspects).columns]
    found: list[int] = []
    for shift in np.unique(shifts[suspects]).tolist():
        these = shifts[suspects] == shift
        gain = best = np.zeros(np.count_nonzero(these), dtype=int)
        # Wherever the fault is, every cell after it moves.
        for j in reversed(range(max(shift, 0), len(cells) + min(shift, 0))):
            numbers, words = cells[j][0][these], cells[j][1][these]
            here, there = (_misfits(numbers, words, *habits[k]) for k in (j, j - shift))
            gain = gain + here - there
            best = np.maximum(best, gain)
        found += suspects[these][best > 0].tolist()

    named = len(layout.labels)  # if many rows of that length differ, the usual ones may be shifted
    if layout.usual > named and np.sum(rows.counts[found] == named) > max(len(usual) / 10, 1):
        raise too_many_cells(named, layout.usual, int(rows.lines[usual[0]]))
    return found


def _rough(cells: pa.ChunkedArray) -> tuple[Floats, Mask]:
    """The first number in each cell, whatever its marks mean; and which cells are words."""
    plain = pc.replace_substring_regex(cells, "[,' ]", "")
    digits = pc.struct_field(pc.extract_regex(plain, r"(?P<n>-?\d{1,30}(?:\.\d+)?)"), "n")
    numbers: Floats = digits.cast(pa.float64()).to_numpy()
    return numbers, np.isnan(numbers) & ~pc.is_in(plain, pa.array(GAP_WORDS)).to_numpy()


def _misfits(numbers: Floats, words: Mask, usual_numbers: Floats, usual_words: Mask) -> Mask:
    """Numbers outside a column's range or among words, and words among numbers."""
    known = usual_numbers[~np.isnan(usual_numbers)]
    if len(known) > usual_words.sum():
        return np.asarray(words | (numbers < known.min()) | (numbers > known.max()))
    return np.asarray(~np.isnan(numbers) & usual_words.any())
