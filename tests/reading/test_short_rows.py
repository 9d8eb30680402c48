"""A row with too few cells lacks its last ones, unless its cells belong further right."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.tables import ROWS, lstsq, read, text, trial

NAMES = ["price", "size", "bedrooms", "age", "zipcode", "town", "note"]
FEATURES = tuple(NAMES[1:4])
HOUSES = [
    [f"{price:.0f}", f"{size:.0f}", f"{beds:.0f}", f"{age:.0f}", f"{98001 + i % 7}", "Kent", "sold"]
    for i, (size, beds, age, price) in enumerate(ROWS)
]


def without(lost, row, width, separator=",", houses=HOUSES):
    rows = [house[:width] for house in houses]
    rows[row] = [cell for j, cell in enumerate(rows[row]) if j not in lost]
    return text(*(separator.join(cells) for cells in [NAMES[:width], *rows]))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("width", [5, 6, 7])
@pytest.mark.parametrize("lost", [{0}, {1}, {2}, {3}, {1, 2}], ids=str)
@pytest.mark.parametrize("row", [0, 11, 23])
def test_cells_that_slid_left_do_not_reach_the_fit(row, lost, width, separator):
    fitted = trial(without(lost, row, width, separator), features=FEATURES)
    rest = np.delete(ROWS, row, axis=0)
    assert_allclose(fitted.problem.exact.theta, lstsq(rest[:, :3], rest[:, 3]), rtol=1e-9)
    (left_out,) = fitted.design.table.left_out
    assert left_out.line == row + 2
    assert "under the wrong columns" in str(left_out.reason)


def test_the_line_is_found_below_quoted_line_breaks():
    houses = [[*house[:-1], '"sold,\nat last"'] for house in HOUSES]
    assert [row.line for row in read(without({1}, 11, 7, houses=houses)).left_out] == [24]


@pytest.mark.parametrize(("width", "lost"), [(5, {4}), (6, {5}), (7, {6}), (7, {4, 5, 6})], ids=str)
def test_a_row_that_just_ends_early_is_kept_even_if_it_sets_a_record(width, lost):
    for row in range(len(ROWS)):
        fitted = trial(without(lost, row, width), features=FEATURES)
        assert_allclose(fitted.problem.exact.theta, lstsq(ROWS[:, :3], ROWS[:, 3]), rtol=1e-9)


def test_a_blank_that_is_written_out_is_believed():
    lines = [f"{100 + i},{1000 + 10 * i},{4000 + 100 * i}" for i in range(20)]
    assert read(text("price,size,lot", *lines, "110,5000,"))["size"].values[-1] == 5000
    assert [row.line for row in read(text("price,size,lot", *lines, "110,5000")).left_out] == [22]


def test_a_last_column_that_most_rows_omit_costs_none_of_them():
    lines = [f"{100 + i},{1000 + 300 * i}" for i in range(20)]
    lines[:2] = lines[0] + ",1500", lines[1] + ",9000"
    assert len(read(text("price,size,lot", *lines))) == 20


@pytest.mark.parametrize("end", [",", ",,,,,,,,"])
def test_separators_at_the_ends_of_rows_hide_no_hole(end):
    table = read(without({1}, 11, 5).replace("\n", end + "\n"))
    assert [row.line for row in table.left_out] == [13]


def test_a_postcode_read_as_a_category_hides_no_hole():
    table = read(without({3}, 11, 5), types={"zipcode": "category"})
    assert [row.line for row in table.left_out] == [13]


@pytest.mark.parametrize("blank", [[""], []], ids=["written out", "omitted"])
def test_an_optional_last_column_hides_no_hole(blank):
    houses = [house if i % 5 == 0 else house[:-1] + blank for i, house in enumerate(HOUSES)]
    assert [row.line for row in read(without({1}, 11, 7, houses=houses)).left_out] == [13]
