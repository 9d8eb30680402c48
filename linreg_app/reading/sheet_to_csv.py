"""A child process that writes one sheet of a workbook as CSV, a line per row.

In: [the sheet's name or null, sheets to skip] as a line of JSON, then the workbook. Out: [that
sheet, all sheets, its formulas with no value] as a line of JSON, then the CSV. It imports nothing
of the package, so that it starts quickly.
"""

import csv
import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MOST_MEMORY = 3 * 2**30
MOST_CELLS = 30_000_000


def as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return " ".join(str(cell).replace("\0", "").split())
    text = repr(cell).removesuffix(".0")
    # A stored 191.234 is certain, so keep it from looking like grouped thousands.
    return text + "0" if re.fullmatch(r"-?\d{1,3}\.\d{3}", text) else text


def load(book: CalamineWorkbook, name: str) -> tuple[int, str, int, list[list[object]]]:
    """How many cells are filled, the name, how many rows are blank at the top, and the rest."""
    print("loading", json.dumps(name), file=sys.stderr, flush=True)  # in case this is the end
    sheet = book.get_sheet_by_name(name)
    if sheet.height * sheet.width > MOST_CELLS:
        raise MemoryError
    rows: list[list[object]] = list(map(list, sheet.to_python()))
    top, left = sheet.start or (0, 0)
    filled = sum(len(row) - row.count("") for row in rows)
    # Down only: filled across, a merged title would look like a header.
    for (first, column), (last, _) in sheet.merged_cell_ranges or []:
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return filled, name, top, rows


def bare_formulas(data: bytes, name: str) -> int:
    """Programs that write formulas without working them out store nothing, or 0 for them all."""
    with suppress(zipfile.BadZipFile, KeyError, StopIteration, ElementTree.ParseError):
        read = zipfile.ZipFile(io.BytesIO(data)).read
        sheets = ElementTree.fromstring(read("xl/workbook.xml")).iterfind(".//{*}sheet")
        ids = next(sheet.attrib.values() for sheet in sheets if sheet.get("name") == name)
        links = ElementTree.fromstring(read("xl/_rels/workbook.xml.rels"))
        part = next(link.attrib["Target"] for link in links if link.get("Id") in ids)
        cells = read("xl/" + part.removeprefix("/xl/"))
        formula = rb'<c (?![^>]*t="str")[^>]*><f[^>]*?(?:/>|>[^<]*</f>)(?:<v>([^<]*))?'
        values = re.findall(formula, cells)
        return len(values) if len(values) > 2 and set(values) == {b"0"} else values.count(b"")
    return 0


def main() -> None:
    if sys.platform == "linux":
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        if not 0 <= inherited <= MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    (asked, skipped), data = json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    wanted = {asked} & set(names) if asked else set(visible or names) - set(skipped)
    loaded = (load(book, name) for name in names if name in wanted)
    _, name, top, rows = max(loaded, key=lambda sheet: sheet[0], default=(0, None, 0, []))
    with io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="") as out:
        print(json.dumps([name, names, bare_formulas(data, name or "")]), file=out)
        out.write("\n" * top)  # so that line numbers are the sheet's own
        csv.writer(out, lineterminator="\n").writerows(map(as_text, row) for row in rows)


if __name__ == "__main__":
    main()
