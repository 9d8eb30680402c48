"""A workbook's sheet as text, by a child process: one far-off cell can exhaust the memory."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from functools import partial
from pathlib import Path

from linreg_core import DataError
from linreg_lab.reading.options import MOST_UNPACKED_BYTES, HowRead
from linreg_lab.text.i18n import quoted

SIGNATURES = ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_CELLS = 30_000_000
MOST_MEMORY = 3 * 2**30
MOST_SECONDS = 120
MOST_SKIPPED = 5


def sheet_as_text(data: bytes, sheet: str | None) -> tuple[bytes, HowRead]:
    unreadable = DataError(
        "This is not a workbook that can be read: it may be damaged, password-protected or "
        "another kind of document. Save it as CSV or Excel."
    )
    too_large = DataError(
        "The sheet spans over {cells:,} cells, or needs over {memory} GB to open. Delete any cells "
        "far outside its table, or save it as CSV.",
        cells=MOST_CELLS,
        memory=MOST_MEMORY // 2**30,
    )
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py"))]
    skipped: list[str] = []
    try:
        if data.startswith(ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        while True:
            asked = json.dumps([sheet, skipped, MOST_CELLS, MOST_MEMORY]).encode() + b"\n" + data
            child = subprocess.run(command, input=asked, capture_output=True, timeout=MOST_SECONDS)
            if not child.returncode:
                break
            if not re.search(rb"(?i)memory|limit exceeded", child.stderr):
                raise unreadable
            loading = re.findall(rb"(?m)^loading (.*)", child.stderr)
            if sheet or not loading or len(skipped) == MOST_SKIPPED:
                raise too_large
            skipped.append(json.loads(loading[-1]))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, UnicodeError) as error:
        raise unreadable from error
    except subprocess.TimeoutExpired as error:
        raise DataError(
            "The workbook takes over {limit} seconds to read. Save the sheet as CSV.",
            limit=MOST_SECONDS,
        ) from error
    first_line, _, text = child.stdout.partition(b"\n")
    chosen, sheets, formulas = json.loads(first_line)
    if skipped and not text.strip():
        raise too_large
    if chosen is None:
        raise DataError(
            "There is no sheet “{name}”. The workbook has {names}.",
            name=sheet,
            names=quoted(sheets),
        )
    return text, HowRead(None, None, 0, chosen, tuple(sheets), tuple(skipped), formulas)


def _check_size(archive: zipfile.ZipFile) -> None:
    """Refuse a sheet that is too large, before any cell is loaded.

    A sheet's own statement of its size cannot be trusted.
    """
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise DataError(
            "The workbook unpacks to more than {limit} MB. Save the sheet as CSV.",
            limit=MOST_UNPACKED_BYTES // 2**20,
        )
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.file_size > MOST_CELLS:
            with archive.open(member) as sheet:
                first = sheet.read(2**20).split(b"</row>")
                width = max(row.count(b"</c>") for row in first)
                blocks = iter(partial(sheet.read, 2**22), b"")
                height = len(first) - 1 + sum(block.count(b"</row>") for block in blocks)
            if height * width > MOST_CELLS:
                raise DataError(
                    "A sheet has {width:,} columns of about {height:,} rows, and the limit is "
                    "{limit:,} cells. Save it as CSV.",
                    width=width,
                    height=int(float(f"{height:.3g}")),
                    limit=MOST_CELLS,
                )
