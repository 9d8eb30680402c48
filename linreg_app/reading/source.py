"""A file's bytes as text: decoded, or taken from a workbook's sheet."""

import codecs
import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import chardet

from linreg_app.i18n import quoted
from linreg_app.reading.options import MOST_BYTES, MOST_UNPACKED_BYTES, ReadOptions
from linreg_core import DataError

# Left unrestricted, detection misreads many files that are mostly digits.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_SECONDS = 120


@dataclass(frozen=True, eq=False)
class Source:
    """`data` is UTF-8 whose lines all end in a newline alone; `encoding` is what the file had."""

    data: bytes
    encoding: str = "utf-8"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @classmethod
    def decode(cls, data: bytes, encoding: str) -> "Source":
        try:
            name = codecs.lookup(encoding).name
            if name not in ("ascii", "utf-8") or not data.isascii():
                data = data.decode(name).removeprefix("\ufeff").encode()
        except UnicodeError as error:
            raise DataError(
                "The file is not valid {encoding} text. Choose the encoding that it was saved in.",
                encoding=encoding,
            ) from error
        except (LookupError, ValueError) as error:
            raise DataError("There is no encoding “{name}”.", name=encoding) from error
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return cls(data.replace(b"\0", b"") if b"\0" in data else data, name)

    def from_line(self, line: int) -> io.BytesIO:
        stream = io.BytesIO(self.data)
        for _ in range(line - 1):
            stream.readline()
        return stream


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise DataError("The file is over the limit of {limit} MB.", limit=MOST_BYTES // 2**20)


def open_source(data: bytes, options: ReadOptions) -> Source:
    check_size(len(data))
    if not data or data.isspace():
        raise DataError("The file is empty.")
    if data.startswith((ZIP, OLD_EXCEL)):
        return _sheet_as_text(data, options.sheet)
    if options.encoding:
        return Source.decode(data, options.encoding)

    # The one telling byte may be the last.
    found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
    kind = found["mime_type"] or ""
    if kind.startswith("image/"):
        raise DataError("This is a picture, not a table. Save the table itself as CSV or Excel.")
    if kind == "application/pdf":
        raise DataError("This is a PDF, not a table. Save the table itself as CSV or Excel.")
    if found["encoding"] is None:
        raise DataError("This file is neither text nor an Excel workbook. Save it as CSV or Excel.")
    return Source.decode(data, found["encoding"])


def _sheet_as_text(data: bytes, sheet: str | None) -> Source:
    """Convert in a child process: one far-off cell can make the library run out of memory."""
    unreadable = DataError(
        "This is not a workbook that can be read: it may be damaged, password-protected or "
        "another kind of document. Save it as CSV or Excel."
    )
    too_large = DataError(
        "The workbook unpacks to more than {limit} MB, or has cells far outside its table. "
        "Save the sheet as CSV.",
        limit=MOST_UNPACKED_BYTES // 2**20,
    )
    try:
        if data.startswith(ZIP):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
                raise too_large
        child = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py"))],
            input=json.dumps(sheet).encode() + b"\n" + data,
            capture_output=True,
            timeout=WORKBOOK_SECONDS,
        )
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise unreadable from error
    except subprocess.TimeoutExpired as error:
        raise too_large from error
    if child.returncode:
        raise too_large if re.search(rb"(?i)memory|limit exceeded", child.stderr) else unreadable
    first_line, _, text = child.stdout.partition(b"\n")
    chosen, sheets = json.loads(first_line)
    if chosen is None:
        raise DataError(
            "There is no sheet “{name}”. The workbook has {names}.",
            name=sheet,
            names=quoted(sheets),
        )
    return replace(Source.decode(text, "utf-8"), sheet=chosen, sheets=tuple(sheets))
