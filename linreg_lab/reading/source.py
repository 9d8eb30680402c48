"""A file's bytes as text: decoded, or taken from a workbook's sheet."""

import codecs
import re
from collections.abc import Sequence
from itertools import filterfalse

import chardet

from linreg_core import DataError
from linreg_lab.reading.options import MOST_BYTES, HowRead, ReadOptions
from linreg_lab.reading.workbook import SIGNATURES, sheet_as_text

EXAMINED_BYTES = 2**24  # the one telling byte may come late
HEAD_LINES = 1_000  # beyond these, a line that is all ASCII tells nothing new
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
GUESSED = ("gb18030", "cp1252", "cp949", "cp932", "cp1251")  # with more, Western files are misread
PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"%PDF-")
FIGURES = b'0123456789.,;"\0'  # most of a table, and no clue to its language
LEGACY = (
    *("cp1252", "gb18030", "cp949", "cp932", "cp950", "cp1251", "cp1250", "cp1254"),
    *("cp1253", "cp1255", "cp1256", "cp874", "cp1257", "cp1258", "mac-roman"),
)


class UnknownEncoding(DataError):
    """Another encoding may read the file."""


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise DataError("The file is over the limit of {limit} MB.", limit=MOST_BYTES // 2**20)


def as_text(data: bytes, options: ReadOptions, likely: str | None = None) -> tuple[bytes, HowRead]:
    """UTF-8 whose lines all end in a newline alone. A legacy encoding may be the `likely` one."""
    check_size(len(data))
    if data.startswith(SIGNATURES):
        return sheet_as_text(data, options.sheet)
    encoding = options.encoding or _detect(data, [likely] if likely in LEGACY else GUESSED)
    try:
        encoding = codecs.lookup(encoding).name
        decoded = data.decode(encoding)
        text = data if encoding == "utf-8" else decoded.encode()
    except UnicodeError as error:
        raise UnknownEncoding(
            "The file is not valid {encoding} text. Choose the encoding that it was saved in.",
            encoding=encoding,
        ) from error
    except (LookupError, ValueError) as error:
        raise DataError("There is no encoding “{name}”.", name=encoding) from error
    text = text.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    is_guess = not options.encoding and encoding in LEGACY
    how = HowRead(encoding, readings=legacy_readings(data) if is_guess else {})
    return text.replace(b"\0", b"") if b"\0" in text else text, how


def _detect(data: bytes, legacy: Sequence[str]) -> str:
    """Detection is made for prose, so it is shown each of the table's words once."""
    if data.startswith(PICTURES):
        raise DataError("This is a picture or a PDF. Save the table itself as CSV or Excel.")
    lines = data[:EXAMINED_BYTES].splitlines()
    telling = b" ".join([*lines[:HEAD_LINES], *filterfalse(bytes.isascii, lines[HEAD_LINES:])])
    spaced = telling.translate(bytes.maketrans(FIGURES, b" " * len(FIGURES)))
    words = b" ".join(dict.fromkeys(spaced.split()))
    found = chardet.detect(words, max_bytes=EXAMINED_BYTES, include_encodings=[*UNICODE, *legacy])
    if found["encoding"] is None:
        raise UnknownEncoding(
            "This file is neither text in a usual encoding nor an Excel workbook. Choose its "
            "encoding, or save it as CSV or Excel."
        )
    return found["encoding"].replace("ascii", "utf-8")


def legacy_readings(data: bytes) -> dict[str, str]:
    """The first line that is not ASCII, as a rule the header, under each encoding that fits."""
    if b"\0" in data[:1000] or not (first := re.search(rb"[\x80-\xff]", data)):
        return {}
    start = max(data.rfind(end, 0, first.start()) for end in (b"\n", b"\r")) + 1
    stretch, readings = data[start : start + 20_000], {}
    for encoding in LEGACY:
        try:
            line = codecs.getincrementaldecoder(encoding)().decode(stretch).splitlines()[0]
        except UnicodeError:
            continue
        lead = max(first.start() - start - 30, 0)
        readings[encoding] = line[lead : lead + 60]
    return readings
