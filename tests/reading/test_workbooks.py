import datetime
import io
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from linreg_core import DataError
from linreg_lab.reading import workbook as books
from tests.tables import NAMES, ROWS, numbers, read


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_the_fullest_sheet_is_read_unless_another_is_chosen():
    data = workbook(
        About=[["a", "b"], [1, 2]],
        Sales=[[], [None, "Title"], [None, *NAMES], *([None, *r] for r in ROWS.tolist())],
    )
    table = read(data)
    assert table.how.sheet == "Sales"
    assert table.how.header == 3
    assert table.lines[0] == 4
    assert_array_equal(numbers(table), ROWS)
    assert read(data, sheet="About").names == ["a", "b"]
    with pytest.raises(DataError, match="has “About”, “Sales”"):
        read(data, sheet="Other")


def test_stored_numbers_and_dates_are_certain_but_text_is_not():
    day = datetime.date(2014, 2, 1)
    table = read(workbook(S=[["n", "d", "t"], [191.234, day, "191.200"], [5, day, "172.500"]]))
    assert (table["n"].values.tolist(), table["n"].question) == ([191.234, 5], None)
    assert table["d"].values[0] == pytest.approx(2014 + 31 / 365)
    assert table["t"].question


def test_a_far_off_cell_is_refused_without_exhausting_memory():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(saved)
    with pytest.raises(DataError, match="far outside"):
        read(saved.getvalue())


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("stray", ["Z900", "XFD1048576"])
def test_a_stray_cell_on_another_sheet_neither_wins_nor_refuses(stray):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Notes=[["a"]], Sales=[NAMES, *ROWS.tolist()]))
    )
    book["Notes"][stray] = "x"
    assert_array_equal(numbers(read(saved(book))), ROWS)


def test_a_merged_cell_fills_its_rows_but_a_merged_title_stays_a_title():
    rows = [["Sales"], ["town", "size", "price"], ["Kent", 1, 5], [None, 2, 7], [None, 3, 8]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=rows)))
    book["S"].merge_cells("A1:C1")
    book["S"].merge_cells("A3:A4")
    assert read(saved(book))["town"].cells.to_pylist() == ["Kent", "Kent", ""]


def test_formulas_without_values_are_named_whether_blank_or_zero(refusal, fit, save):
    rows = [["size", "twice", "price"], *([i, f"=2*A{i}", 100 + i * i] for i in range(2, 9))]
    assert "no stored value: 7" in " ".join(fit(save(workbook(S=rows)))["notes"])
    with xlsxwriter.Workbook(zeros := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            sheet.write_row(i, 0, row)
    assert "formulas with no stored" in refusal(save(zeros.getvalue()), "--target=twice")


def test_the_unpacked_size_is_capped(monkeypatch):
    monkeypatch.setattr(books, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks to more than"):
        read(workbook(S=ROWS.tolist()))


def test_other_archives_and_damaged_workbooks_are_refused():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    for data in (saved.getvalue(), workbook(S=[[1]])[:500], books.OLD_EXCEL + bytes(600)):
        with pytest.raises(DataError, match="not a workbook"):
            read(data)


def test_an_empty_sheet_is_an_empty_file():
    with pytest.raises(DataError, match="is empty"):
        read(workbook(S=[]))


def test_a_formula_is_a_gap_until_it_is_calculated_and_a_true_zero_stays():
    def sheet(value):
        with xlsxwriter.Workbook(out := io.BytesIO()) as book:
            page = book.add_worksheet()
            for i, row in enumerate([["a", "b"], [1, 5], [2, "=A3-2"], [3, 7]]):
                page.write_row(i + 1, 26, row)
            page.write_formula("AB6", "=AA6", None, value)
            page.write("AA6", 4)
        return read(out.getvalue())["b"].cells.to_pylist()

    assert (sheet(0), sheet(4)) == (["5", "", "7", ""], ["5", "0", "7", "4"])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["53,5", "1.112,5", 86.5, 90], [53.5, 1112.5, 86.5, 90]),
        (["1.200", "1.450", 1300.5], [1200, 1450, 1300.5]),
        (["1.200", "1.450", 1.25], [1.2, 1.45, 1.25]),
    ],
)
def test_a_stored_number_is_a_number_beside_any_text(cells, values):
    table = read(workbook(S=[["a", "b"], *([cell, 1] for cell in cells)]))
    assert table["a"].values.tolist() == values


def test_a_merged_cell_fills_its_rows_in_opendocument_too():
    def cell(text, more=""):
        return f'<t:table-cell o:value-type="string" {more}><x:p>{text}</x:p></t:table-cell>'

    rows = [
        cell("size") + cell("town"),
        cell(1) + cell("Kent", 't:number-rows-spanned="2"'),
        cell(2) + "<t:covered-table-cell/>",
        cell(3) + "<t:table-cell/>",
    ]
    spaces = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f'<o:document-content{spaces}><o:body><o:spreadsheet><t:table t:name="S">'
        + "".join(f"<t:table-row>{row}</t:table-row>" for row in rows)
        + "</t:table></o:spreadsheet></o:body></o:document-content>"
    )
    for short, name in {"o": "office", "t": "table", "x": "text"}.items():
        content = re.sub(rf"(?<=[</ ]){short}:", f"{name}:", content)
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    assert read(out.getvalue())["town"].cells.to_pylist() == ["Kent", "Kent", ""]


def test_too_many_cells_are_refused_before_any_is_loaded(monkeypatch):
    monkeypatch.setattr(books, "MOST_CELLS", 90)
    monkeypatch.setattr(books.subprocess, "run", lambda *_, **__: pytest.fail("it was loaded"))
    with pytest.raises(DataError, match="4 columns of about 24 rows, and the limit is 90 cells"):
        read(workbook(S=ROWS.tolist()))
