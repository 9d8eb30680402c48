import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from linreg_app.reading import workbook as books
from linreg_core import DataError
from tests.app.tables import NAMES, ROWS, numbers, read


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
    assert (table.how.sheet, table.how.header, table.lines[0]) == ("Sales", 3, 4)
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
