"""However the clean table is laid out, the same numbers come back."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from linreg_core import DataError
from linreg_lab.reading import parser
from tests.tables import HEADER, LINES, NAMES, ROWS, numbers, read, text

CLEAN = text(HEADER, *LINES)
SUMS = ",".join(f"{total:.0f}" for total in ROWS.sum(axis=0))
LAYOUTS = {
    "semicolons": (CLEAN.replace(",", ";"), []),
    "tabs": (CLEAN.replace(",", "\t"), []),
    "pipes": (CLEAN.replace(",", "|"), []),
    "spaces": (CLEAN.replace(",", " "), []),
    "padded": (CLEAN.replace(",", " , "), []),
    "crlf": (CLEAN.replace("\n", "\r\n"), []),
    "cr": (CLEAN.replace("\n", "\r"), []),
    "no last newline": (CLEAN.strip(), []),
    "blank end": (CLEAN + "\n\n", []),
    "nul padding": (CLEAN + "\0\0", []),
    "quoted": (text(*('"' + line.replace(",", '","') + '"' for line in [HEADER, *LINES])), []),
    "end separators": (text(HEADER + ",", *(line + "," for line in LINES)), []),
    "end separators below": (text(HEADER, *(line + ",,," for line in LINES)), []),
    "empty first column": (text(*("," + line for line in [HEADER, *LINES])), []),
    "sep line": (text("sep=;") + CLEAN.replace(",", ";"), [1]),
    "title": (text("Sales, 2024", "") + CLEAN, [1, 2]),
    "padded title": (text("Sales,,,", ",,,") + CLEAN, [1, 2]),
    "details": (text("Exported:,2024-01-05", "Rows,24", "") + CLEAN, [1, 2, 3]),
    "groups": (text("House,House,House,Sale") + CLEAN, [1]),
    "sparse groups": (text("House,,,Sale") + CLEAN, [1]),
    "units": (text(HEADER, "sq ft,rooms,years,USD", *LINES), [2]),
    "fence": (text("```csv", HEADER, *LINES, "```"), [1, 27]),
    "markdown": (
        text(*(f"| {line.replace(',', ' | ')} |" for line in [HEADER, "---,---,---,---", *LINES])),
        [2],
    ),
    "numpy comment": ("# " + CLEAN, []),
    "empty rows": (text(HEADER, "", *LINES[:5], ",,,", "  ", *LINES[5:]), [2, 8, 9]),
    "repeated header": (text(HEADER, *LINES[:9], HEADER, *LINES[9:]), [11]),
    "totals": (CLEAN + text("Total,,,8151700"), [26]),
    "chinese totals": (CLEAN + text("合计,,,8151700"), [26]),
    "unlabelled totals": (CLEAN + text(SUMS), [26]),
    "totals and averages": (CLEAN + text("", SUMS, "Average,3,36,339654"), [26, 27, 28]),
    "totals on top": (text(HEADER, SUMS, *LINES), [2]),
    "totals beside means": (CLEAN + text(f"{ROWS[:, 0].sum()},2.8,36,{ROWS[:, 3].sum()}"), [26]),
    "subtotals": (
        text(
            HEADER,
            *LINES[:2],
            "North total,3,107,363700",
            *LINES[2:4],
            "Subtotal,7,20,849300",
            *LINES[4:],
        ),
        [4, 7],
    ),
    "a title with a year": (text("Year,2024,2025") + CLEAN, [1]),
    "spaces and a title": (text("House prices in town") + CLEAN.replace(",", " "), [1]),
    "footnote": (CLEAN + text("Source: the county's records"), [26]),
    "extra cells": (text(HEADER, *LINES[:3], "1,200,3,10,250000", *LINES[3:]), [5]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    content, left_out = LAYOUTS[name]
    table = read(content)
    assert table.names == NAMES
    assert_array_equal(numbers(table), ROWS)
    assert [row.line for row in table.left_out] == left_out


def test_totals_are_found_above_a_footer_which_is_a_row_of_gaps():
    table = read(CLEAN + text("Total,,,8151700", "Max,5,69,519500", "Confidential"))
    assert table.names == NAMES
    assert_array_equal(numbers(table), [*ROWS, [np.nan] * 4])
    assert [row.line for row in table.left_out] == [26, 27]


@pytest.mark.parametrize(
    "fault", [HEADER, "", ",,,", "1,2,3,4,5", "1,2,3,4,5,6,7", "```", "See the notes below"]
)
@pytest.mark.parametrize("piece", [len("\n".join(LINES * 50)), 5000, 10**6])
def test_a_fault_far_down_a_long_file_is_left_out_with_its_line(fault, piece, monkeypatch):
    monkeypatch.setattr(parser, "BLOCK_BYTES", piece)
    table = read(text(HEADER, *LINES * 50, fault, *LINES))
    assert_array_equal(numbers(table), np.tile(ROWS, (51, 1)))
    assert [row.line for row in table.left_out] == [1202]
    assert table.lines[-1] == 1226


@pytest.mark.parametrize("first", ["1130,2,60,191200", "?,2,60,191200", "unknown,2,60,191200"])
def test_without_a_header_the_first_row_stays(first):
    table = read(text("North," + first, *(f"South,{line}" for line in LINES)))
    assert (len(table), table.how.header) == (25, 0)
    assert table.names == [f"column_{j}" for j in range(1, 6)]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (",area,area, price ", ["column_1", "area", "area_2", "price"]),
        ("a,a,a_2,a", ["a", "a_3", "a_2", "a_4"]),
        ("0,1,2,3", ["0", "1", "2", "3"]),
        ("size,2019,2020,2021", ["size", "2019", "2020", "2021"]),
        ("1stFlr,2ndFlr,3Ssn,price", ["1stFlr", "2ndFlr", "3Ssn", "price"]),
        ('"living\narea",beds,age,price', ["living area", "beds", "age", "price"]),
        ("# of rooms,b,c,d", ["# of rooms", "b", "c", "d"]),
    ],
)
def test_odd_names_shift_no_column(header, names):
    table = read(text(header, *LINES))
    assert table.names == names
    assert_array_equal(numbers(table), ROWS)


@pytest.mark.parametrize("first", ["ask,x", "150 m2,x", ",x"])
def test_an_odd_first_house_is_not_taken_for_a_row_of_units(first):
    assert read(text("area,note", first, "1500 sqft,y", "1600 sqft,z")).lines.tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    ("lines", "names", "rows"),
    [
        (["House prices,2024", "size,price", "10,100", "20,250"], ["size", "price"], 2),
        (["Listings,40", "town,size,price", "a,10,100", "b,20,250"], ["town", "size", "price"], 2),
        (
            [",size,beds,price", "0,1150,Studio,POA", "1,900,2,200", "2,800,1,150"],
            ["column_1", "size", "beds", "price"],
            3,
        ),
        (
            ["#100,1150,205", "#101,900,180", "#102,800,150"],
            ["column_1", "column_2", "column_3"],
            3,
        ),
        (["1,,,,5", "1,2,3,4,5", "2,3,4,5,7"], [f"column_{j}" for j in range(1, 6)], 3),
        (
            ["id,a,b,price", "1,x,y,10", "2,x,y,30", "3,x,y,5", "4,x,Total,45"],
            ["id", "a", "b", "price"],
            3,
        ),
        (["living area", "1650", "2100"], ["living area"], 2),
    ],
)
def test_the_header_is_told_from_titles_and_odd_houses(lines, names, rows):
    table = read(text(*lines))
    assert (table.names, len(table)) == (names, rows)


def test_a_level_called_total_is_no_total():
    assert (
        len(
            read(
                text(
                    "refit," + HEADER,
                    *(f"{('Total', 'Partial')[i % 2]},{x}" for i, x in enumerate(LINES)),
                )
            )
        )
        == 24
    )


def test_r_writes_no_name_above_its_row_numbers():
    table = read(text(HEADER, *(f"{i},{line}" for i, line in enumerate(LINES, 1))))
    assert_array_equal(table["price"].values, ROWS[:, 3])


def test_quoted_line_breaks_keep_line_numbers_true():
    table = read('note,size,price\n"one\ntwo, three",10,100\nplain,20,250\n')
    assert table.lines.tolist() == [2, 4]
    assert table["price"].values.tolist() == [100, 250]


def test_aligned_columns_with_spaces_in_names_and_a_missing_cell():
    table = read(
        text(
            "district    living area   beds    price",
            "Old Town           1130      2   191200",
            "Harbour            1116          172500",
            "Old Town           2868      4   486800",
            "Harbour            2088      3   362500",
        )
    )
    assert table["district"].levels == ("Old Town", "Harbour")
    assert_array_equal(table["beds"].values, [2, np.nan, 4, 3])
    assert table["price"].values.tolist() == [191200, 172500, 486800, 362500]


def test_a_short_row_among_single_spaces_is_not_guessed_at():
    table = read(text(HEADER, *LINES, "900 3 150000").replace(",", " "))
    assert [row.line for row in table.left_out] == [26]


def test_headerless_semicolons_with_decimal_commas():
    assert numbers(read("1,5;2,5;3,5\n4,5;5,5;6,25\n")).tolist() == [
        [1.5, 2.5, 3.5],
        [4.5, 5.5, 6.25],
    ]


def test_a_house_in_average_condition_is_not_a_totals_row():
    assert (
        len(read("condition,size,price\nGood,10,100\nPoor,20,250\nFair,9,90\nAverage,35,310\n"))
        == 4
    )


def test_overrides():
    assert len(read(CLEAN, header=0)) == 25
    assert read(CLEAN, header=3).names == LINES[1].split(",")
    assert read(CLEAN, separator="tab").names == [HEADER]
    russian = CLEAN.replace("price", "цена").encode("cp1251")
    assert "цена" in read(russian, encoding="cp1251").names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_encodings(encoding):
    table = read(text("面积,卧室数,房龄,价格", *LINES).encode(encoding))
    assert table.names == ["面积", "卧室数", "房龄", "价格"]


@pytest.mark.parametrize(("word", "encoding"), [("Zürich", "cp1252"), ("浦东新区", "utf-8")])
def test_the_only_telling_bytes_may_come_last(word, encoding):
    table = read(text("a,b,town", *["1,2,x"] * 50_000, f"3,4,{word}").encode(encoding))
    assert table["town"].levels == ("x", word)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "is empty"),
        (b"\xef\xbb\xbf\r\n", {}, "is empty"),
        (HEADER, {}, "no rows of data"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF" + bytes(range(256)), {}, "a picture"),
        (b"%PDF-1.7\n1 0 obj\n<<>>\n", {}, "a PDF"),
        (bytes(range(32)) * 50, {}, "neither text"),
        ('[{"size": 1, "price": 2}]', {}, "JSON"),
        (text(HEADER, *LINES[:4], '"12,3,4,5', *LINES[4:]), {}, "line 6 is not closed"),
        (text(HEADER, *LINES * 20, '"12,3,4,5', *LINES), {}, "line 482 is not closed"),
        (text(HEADER, '"1,3,4,5', *LINES[:4], '"12,3,4,5', *LINES), {}, "line 2 is not closed"),
        (text("size,price", "10,5,100", "20,5,250"), {}, "2 names but the rows have 3"),
        (text(*[",".join(["1"] * 5001)] * 2), {}, "more than 5,000 columns"),
        (
            text(HEADER, *LINES * 20, "price,bedrooms,age_years,size_sqft", *LINES),
            {},
            "another order",
        ),
        (CLEAN, {"encoding": "klingon"}, "no encoding"),
        (CLEAN, {"encoding": "base64"}, "no encoding"),
        ("é,b\n1,2".encode("cp1252"), {"encoding": "utf-8"}, "not valid utf-8"),
        (CLEAN, {"header": 99}, "cannot be the header"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 32 else "",
)
def test_unreadable_files_get_their_cause(content, options, cause):
    with pytest.raises(DataError, match=cause):
        read(content, **options)
