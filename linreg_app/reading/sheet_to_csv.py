"""A child process that writes one sheet of a workbook as CSV, a line per row.

In: the sheet's name (or null) as a line of JSON, then the workbook. Out: [that sheet, all sheets]
as a line of JSON, then the CSV. It imports nothing of the package, so that it starts quickly.
"""

import csv
import io
import json
import re
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MOST_MEMORY = 3 * 2**30
MOST_CELLS = 30_000_000


def as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return " ".join(str(cell).split())
    text = repr(cell).removesuffix(".0")
    # A stored 191.234 is certain, so keep it from looking like grouped thousands.
    return text + "0" if re.fullmatch(r"-?\d{1,3}\.\d{3}", text) else text


def main() -> None:
    if sys.platform == "linux":
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        if not 0 <= inherited <= MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    name = json.loads(sys.stdin.buffer.readline())
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    out = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    if name is not None and name not in names:
        print(json.dumps([None, names]), file=out, flush=True)
        return

    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    candidates = map(book.get_sheet_by_name, [name] if name else visible or names)
    sheet = max(candidates, key=lambda sheet: sheet.height * sheet.width)
    if sheet.height * sheet.width > MOST_CELLS:
        raise MemoryError
    print(json.dumps([sheet.name, names]), file=out)
    out.write("\n" * (sheet.start or (0, 0))[0])  # so that line numbers are the sheet's own
    csv.writer(out, lineterminator="\n").writerows(map(as_text, row) for row in sheet.to_python())
    out.flush()


if __name__ == "__main__":
    main()
