"""A well-formed file has one reading; a broken one is never fitted as it stands."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from linreg_core import DataError
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.reader import read_table
from tests.tables import HEADER, LINES, NAMES, ROWS, numbers, read, text

PIECES = [*',;|\t"\n ', "2 rooms", "84 m2", "7", "1,2,3,4,5", "south"]
REMARKS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@given(
    st.lists(REMARKS, min_size=1, max_size=3),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(0, 4),
)
def test_whatever_a_text_cell_holds_the_table_comes_back(remarks, mark, quoting, position):
    written = ["x" + remarks[i % len(remarks)] for i in range(len(LINES))]
    rows = [line.split(",") for line in [HEADER, *LINES]]
    for row, remark in zip(rows, ["remark", *written], strict=True):
        row.insert(position, remark)
    out = io.StringIO()
    csv.writer(out, delimiter=mark, quoting=quoting, lineterminator="\n").writerows(rows)
    table = read(out.getvalue())
    assert_array_equal(np.transpose([table[name].values for name in NAMES]), ROWS)
    assert table["remark"].cells.to_pylist() == written
    assert table.lines[-1] == 25 + "".join(written[:-1]).count("\n")


def test_pipes_in_the_last_column_are_text_below_a_title_too():
    rows = [f"{line},{i} rooms | {80 + i} m2 | {i} | 7 | south" for i, line in enumerate(LINES)]
    assert read(text("Listings", HEADER + ",details", *rows)).names == [*NAMES, "details"]


def test_a_space_before_a_quote_is_padding():
    table = read(text("a, b, c", '1, "2, 3", 4', '5, "say ""x, ""y", 6'))
    assert table["b"].cells.to_pylist() == ["2, 3", 'say "x, "y']


@pytest.mark.parametrize("every", [2, 5, 24])
@pytest.mark.parametrize("kind", ["House, detached", "House,2"])
def test_rows_shifted_by_an_unquoted_comma_are_left_out(every, kind):
    rows = [f"{kind if i % every == 1 else 'House'},{line}," for i, line in enumerate(LINES)]
    rows[0] += "sold"
    shifted = [i + 2 for i in range(24) if i % every == 1]
    content = text(f"class,{HEADER},remark", *rows)
    if every == 2:  # neither half is the exception
        with pytest.raises(DataError, match="line 3"):
            read(content)
    else:
        assert [row.line for row in read(content).left_out] == shifted


def halves(line, mark):
    cells = f"{line},7".split(",")
    return f"{mark.join(cells[:3])}\n{mark.join(cells[3:])}"


@pytest.mark.parametrize("mark", [",", " "])
@pytest.mark.parametrize("header", ["", "a,b,c,d,e\n", "a,b,c\nd,e\n"])
def test_records_over_two_lines_are_refused_by_line(header, mark):
    with pytest.raises(DataError, match=r"over 2 lines, starting on line \d"):
        read(header.replace(",", mark) + text(*(halves(line, mark) for line in LINES)))


@pytest.mark.parametrize("joint", ["", ",", " "])
def test_a_header_joined_to_the_first_row_is_refused_by_line(joint):
    with pytest.raises(DataError, match="Line 1 holds both"):
        read(HEADER + joint + text(*LINES))


def test_a_blank_line_costs_nothing():
    assert_array_equal(numbers(read(text(HEADER, *LINES[:3], "", *LINES[3:]))), ROWS)


@pytest.mark.parametrize("label", ["Average", "Max Weber", "Minimum"])
def test_a_house_is_no_summary_for_having_the_mean_number_of_rooms(label):
    rows = [f"Good,{2 + 2 * (i % 2)},{1000 + i * i}" for i in range(10)]
    assert len(read(text("condition,rooms,price", *rows, f"{label},3,1500"))) == 11


def test_subtotals_are_found_among_many_houses_that_say_total():
    rows, subtotals = [], []
    for _ in range(30):
        rows += [f"{'Total remodel' if i % 2 else 'Quiet'},{line}" for i, line in enumerate(LINES)]
        rows.append("Town total," + ",".join(f"{total:.0f}" for total in ROWS.sum(axis=0)))
        subtotals.append(len(rows) + 1)
    assert [row.line for row in read(text("title," + HEADER, *rows)).left_out] == subtotals


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("Größe,Zimmer,Alter,Preis", "cp1252"), ("면적,방수,연식,매매금액", "cp949")],
)
def test_a_legacy_encoding_is_offered_by_how_the_header_looks(header, encoding):
    data = text(header, *LINES).encode(encoding)
    assert read(data).how.readings[encoding] == header
    assert read(data, encoding=encoding).how.readings == {}
    assert read(text(header, *LINES)).how.readings == {}


def test_only_the_columns_in_use_are_converted():
    rows = (f"Flat {i},{line}" for i, line in enumerate(LINES * 100))
    table = read_table(text("address," + HEADER, *rows).encode(), "big.csv")
    price = table["price"]
    assert_array_equal(price.values, np.tile(ROWS[:, 3], 100))
    assert table.kind("address") == "category"
    assert "address" not in [name for name, *_how in table._shared.columns]
    assert table.retyped(ReadOptions(types={"bedrooms": "category"}))["price"] is price
