"""A child process that writes one sheet of a workbook as CSV, a line per row.

In: [the sheet's name or null, sheets to skip, the most cells, the most memory] as a line of JSON,
then the workbook. Out: [that sheet, all sheets, its formulas with no value] as a line of JSON, then
the CSV. It imports nothing of the package, so that it starts quickly.
"""

import csv
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from xml.etree import ElementTree

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

Rows = list[list[object]]
Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, as row and column
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return " ".join(str(cell).replace("\0", "").split())
    text = repr(cell).removesuffix(".0")
    # A stored 191.234 is certain, so keep it from looking like grouped thousands.
    return text + "0" if re.fullmatch(r"-?\d{1,3}\.\d{3}", text) else text


def load(
    book: CalamineWorkbook, data: bytes, name: str, most: int
) -> tuple[int, CalamineSheet, Rows, Iterable[Merge]]:
    """How many cells are filled, the sheet, its rows from the first filled one, and its merges."""
    print("loading", json.dumps(name), file=sys.stderr, flush=True)  # in case this is the end
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges: Iterable[Merge] = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merges = ods_merges(data, name)
    if sheet.height * sheet.width > most:
        raise MemoryError
    rows: Rows = list(map(list, sheet.to_python()))
    return sum(len(row) - row.count("") for row in rows), sheet, rows, merges


def ods_merges(data: bytes, name: str) -> Iterator[Merge]:
    """Calamine reports only Excel's."""
    with suppress(zipfile.BadZipFile, KeyError, ValueError, ElementTree.ParseError):
        content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
        if not re.search(rb'rows-spanned="(?!1")', content):
            return
        row, sheet = 0, None
        for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
            if (event, element.tag) == ("start", f"{_ODS}table"):
                row, sheet = 0, element.get(f"{_ODS}name")
            elif (event, element.tag) == ("end", f"{_ODS}table-row"):
                column = 0
                for cell in element if sheet == name else ():
                    if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                        yield (row, column), (row + height - 1, column)
                    column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                row += int(element.get(f"{_ODS}number-rows-repeated", 1))
                element.clear()


def bare_formulas(data: bytes, name: str) -> list[tuple[int, int]]:
    """The row and column of each formula that was never worked out.

    Programs that write such formulas store nothing, or 0 for them all, and ask for a calculation.
    """
    with suppress(zipfile.BadZipFile, KeyError, StopIteration, ElementTree.ParseError):
        read = zipfile.ZipFile(io.BytesIO(data)).read
        book = read("xl/workbook.xml")
        sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
        ids = next(sheet.attrib.values() for sheet in sheets if sheet.get("name") == name)
        links = ElementTree.fromstring(read("xl/_rels/workbook.xml.rels"))
        part = next(link.attrib["Target"] for link in links if link.get("Id") in ids)
        cell = rb'<c (?![^>]*t="str")[^>]*?r="([A-Z]+)(\d+)"[^>]*>'
        formula = rb"<f[^>]*?(?:/>|>[^<]*</f>)(?:<v>([^<]*))?"
        found = re.findall(cell + formula, read("xl/" + part.removeprefix("/xl/")))
        are_zeros = {value for *_, value in found} <= {b"0", b""}
        is_pending = are_zeros and b'fullCalcOnLoad="1"' in book
        return [
            (int(row) - 1, sum((c - 64) * 26**k for k, c in enumerate(letters[::-1])) - 1)
            for letters, row, value in found
            if is_pending or not value
        ]
    return []


def mend(rows: Rows, sheet: CalamineSheet, merges: Iterable[Merge], data: bytes) -> int:
    """Blank the formulas that have no value, and count them; fill the merged cells."""
    top, left = sheet.start or (0, 0)

    def is_inside(row: int, column: int) -> bool:
        return 0 <= row - top < len(rows) and 0 <= column - left < sheet.width

    for row, column in (formulas := bare_formulas(data, sheet.name)):
        if is_inside(row, column):
            rows[row - top][column - left] = ""
    # Down only: filled across, a merged title would look like a header.
    for (first, column), (last, _) in merges:
        for cells in rows[first - top : last - top + 1] if is_inside(first, column) else ():
            cells[column - left] = rows[first - top][column - left]
    return len(formulas)


def main() -> None:
    asked, skipped, most_cells, most_memory = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":
        import resource

        if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] <= most_memory:
            resource.setrlimit(resource.RLIMIT_AS, (most_memory, most_memory))
    data = sys.stdin.buffer.read()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    wanted = {asked} & set(names) if asked else set(visible or names) - set(skipped)
    loaded = (load(book, data, name, most_cells) for name in names if name in wanted)
    with io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="") as out:
        if not (fullest := max(loaded, key=lambda each: each[0], default=None)):
            print(json.dumps([None, names, 0]), file=out)
            return
        _, sheet, rows, merges = fullest
        print(json.dumps([sheet.name, names, mend(rows, sheet, merges, data)]), file=out)
        out.write("\n" * (sheet.start or (0, 0))[0])  # so that line numbers are the sheet's own
        csv.writer(out, lineterminator="\n").writerows(map(as_text, row) for row in rows)


if __name__ == "__main__":
    main()
