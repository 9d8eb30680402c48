"""A workbook's sheet as text, by a child process: one far-off cell can exhaust the memory."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from linreg_app.i18n import quoted
from linreg_app.reading.options import MOST_UNPACKED_BYTES, HowRead
from linreg_core import DataError

SIGNATURES = ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_SECONDS = 120
MOST_SKIPPED = 5


def sheet_as_text(data: bytes, sheet: str | None) -> tuple[bytes, HowRead]:
    unreadable = DataError(
        "This is not a workbook that can be read: it may be damaged, password-protected or "
        "another kind of document. Save it as CSV or Excel."
    )
    too_large = DataError(
        "The workbook unpacks to more than {limit} MB, or has cells far outside its table. "
        "Save the sheet as CSV.",
        limit=MOST_UNPACKED_BYTES // 2**20,
    )
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py"))]
    skipped: list[str] = []
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(ZIP) else []
        if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
            raise too_large
        while True:
            asked = json.dumps([sheet, skipped]).encode() + b"\n" + data
            child = subprocess.run(command, input=asked, capture_output=True, timeout=MOST_SECONDS)
            if not child.returncode:
                break
            if not re.search(rb"(?i)memory|limit exceeded", child.stderr):
                raise unreadable
            loading = re.findall(rb"(?m)^loading (.*)", child.stderr)
            if sheet or not loading or len(skipped) == MOST_SKIPPED:
                raise too_large
            skipped.append(json.loads(loading[-1]))
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise unreadable from error
    except subprocess.TimeoutExpired as error:
        raise too_large from error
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
