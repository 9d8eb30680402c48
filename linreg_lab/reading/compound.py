"""Cells that hold two things: a position, or a postcode that begins with its district.

Each part becomes a column of its own, named after the whole: `lat-lon (latitude)`.
"""

import re
from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_lab.reading.cells import GAP_WORDS
from linreg_lab.reading.columns import Text

Part = Literal["latitude", "longitude", "district"]

SHARE_MATCHED = 0.9
FEWEST_ENDINGS = 6  # or they may be units, as in 1200 SF
_DEGREES = r"[-+]?\d{1,3}\.\d{2,}"
_POSITION = rf"^\s*(?i:point)?\s*[(\[]?\s*(?P<a>{_DEGREES})[,; ]\s*(?P<b>{_DEGREES})\s*[)\]]?\s*$"
_POSTCODE = re.compile(
    r"""(\d{4}) [ ]? ([A-Z]{2})                     # the Netherlands
      | ([A-Z]{1,2}\d[A-Z\d]?) [ ]? (\d[A-Z]{2})    # the United Kingdom
      | ([A-Z]\d[A-Z]) [ ]? (\d[A-Z]\d)             # Canada
      | ([A-Z]\d[\dW]) [ ] ([A-Z\d]{4})             # Ireland
      | (\d{5}) - (\d{3,4})                         # Brazil and the United States""",
    re.IGNORECASE | re.VERBOSE,
)


def part_name(whole: str, part: Part) -> str:
    return f"{whole} ({part})"


def whole_and_part(name: str, names: list[str]) -> tuple[str, Part] | None:
    """Split a name into a column and a part, if it names a part of one of these columns."""
    for part in get_args(Part):
        if (whole := name.removesuffix(part_name("", part))) != name and whole in names:
            return whole, part
    return None


def parts_in(text: Text) -> tuple[Part, ...]:
    if text.kind != "category":
        return ()
    cells = [cell for cell in text.sample.distinct[0][:200] if cell not in GAP_WORDS]
    if sum(bool(re.match(_POSITION, cell)) for cell in cells) > SHARE_MATCHED * len(cells):
        return "latitude", "longitude"
    endings = [_split_postcode(cell)[1] for cell in cells]
    is_postcode = sum(map(bool, endings)) > SHARE_MATCHED * len(cells)
    return ("district",) if is_postcode and len(set(endings)) >= FEWEST_ENDINGS else ()


def extract(name: str, text: Text, part: Part) -> Text:
    if part == "district":
        cells, _, codes = text.distinct
        districts = pa.array([_split_postcode(cell)[0] for cell in cells], pa.string())
        return Text(pa.chunked_array([districts.take(codes)]), "category")
    found = pc.extract_regex(text.cells, _POSITION)
    first, second = (pc.struct_field(found, field) for field in "ab")
    is_east_first = (
        re.search(r"(?i)lo?ng?.*lat", name)
        or pc.any(pc.match_substring(text.sample.cells, "point", ignore_case=True)).as_py()
        or np.mean(np.abs(first[:200].cast(pa.float64()).to_numpy()) > 90) > 0.5
    )
    digits = first if bool(is_east_first) == (part == "longitude") else second
    return Text(pc.binary_join_element_wise(digits, "00", "").fill_null(""))  # never thousands


def _split_postcode(cell: str) -> tuple[str, str]:
    """Any other cell is taken for a district already."""
    if found := _POSTCODE.fullmatch(cell):
        district, ending = filter(None, found.groups())
        return district, ending
    return cell, ""
