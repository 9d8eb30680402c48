"""The numbers in whatever a program or a spreadsheet printed. No layout is parsed, and nothing is
ever run."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_lab.reading.cells import normalise

MOST_CHARACTERS, MOST_NUMBERS = 2_000_000, 20_000
SURE_DIGITS = 4  # closing zeros after so many may be padding

_NUMBER = re.compile(
    r"(?<![a-zθ\d_.])[-+]?(?:\d{1,40}+(?:\.\d{0,40}+)?|\.\d{1,40}+)(?:e[-+]?\d{1,3}+)?(?!\d)"
)
_FACTOR = re.compile(
    r"(?m)^(1\S{0,12}e[-+]?\d{1,2}) ?\*$|common scale factor is ([\d.]{1,12}(?:e[-+]?\d{1,2})?)"
)


@dataclass(frozen=True, eq=False)
class Pasted:
    values: Floats
    tolerances: Floats  # how far the true value may be, given how it is rounded
    digits: Ints  # significant ones
    is_whole: Mask  # so it may be a count
    kinds: Ints  # the same for numbers under the same words, or in the same column of a table

    @once
    def largest(self) -> float:
        return float(np.abs(self.values).max())

    @once
    def is_figure(self) -> Mask:
        """Those that look like results."""
        return ~self.is_whole & (self.digits > 1)


def read(text: str) -> Pasted:
    if len(text) > MOST_CHARACTERS:
        raise DataError("That is too much text. The first thousand values are plenty.")
    lines = (normalise(" ".join(line.split())) for line in text.lower().splitlines())
    text = _with_points("\n".join(filter(None, lines)))
    factor = _FACTOR.search(text)  # Octave's and MATLAB's
    scale = re.sub(r"[^\d.e+-]", "", factor[1] or factor[2]) if factor else "1"
    found = list(_NUMBER.finditer(text := _FACTOR.sub("", text)))[:MOST_NUMBERS]
    found = [each for each in found if abs(float(each[0])) < 1e250]
    values = np.array([float(each[0]) for each in found])
    if not len(values) or (
        re.search(r"\b(nan|inf)\b", text) and not (values % 1).any() and max(abs(values)) < 1e6
    ):
        if re.search(r"\b(nan|inf)\b", text):
            raise DataError(
                "Those values are nan or inf: your run diverged, or your data has a gap. Paste the "
                "first values of J, or try a smaller α."
            )
        raise DataError("No numbers were found. Paste J at each iteration, or the final θ.")
    digits, places = np.transpose([_precision(each[0]) for each in found])
    is_whole = (values % 1 == 0) & (values < 1e7) & ["e" not in each[0] for each in found]
    tolerances = np.where(places == 0, 1, 0.6) * 10.0 ** places.clip(
        -250, 250
    )  # 7.9 may print as 7
    if (
        re.search("float32|tensor", text)
        or (values.clip(-1e38, 1e38).astype(np.float32) == values).all()
    ):
        tolerances = np.maximum(tolerances, 5e-6 * np.abs(values))
    times = np.where(is_whole, 1, float(scale) if _NUMBER.fullmatch(scale) and float(scale) else 1)
    return Pasted(values * times, tolerances * times, digits, is_whole, _kinds(text, found))


def _precision(written: str) -> tuple[int, int]:
    """Its significant digits, and the power of ten of the last."""
    number = Decimal(written)
    shown, bare = (
        len(number.as_tuple().digits),
        len("".join(map(str, number.as_tuple().digits)).rstrip("0")),
    )
    digits = max(bare, min(shown, SURE_DIGITS))
    return (
        (digits, number.adjusted() - digits + 1) if number else (0, int(number.as_tuple().exponent))
    )


def _kinds(text: str, found: list[re.Match[str]]) -> Ints:
    lines, labels, line, label, end = [], [], 0, "", 0
    for each in found:
        between, end = text[end : each.start()], each.end()
        line += between.count("\n")
        label = " ".join(re.findall(r"[^\W\d_]+|\.\.\.|…", between)[-2:]) or label
        lines.append(line)
        labels.append(label)
    widths = Counter(lines)
    tables = {width for width, rows in Counter(widths.values()).items() if rows > 2}
    firsts = {line: position for position, line in reversed(list(enumerate(lines)))}
    keys = [
        f"{widths[line]} {position - firsts[line]}"
        if widths[line] in tables and widths[line] > 1
        else label
        for position, (line, label) in enumerate(zip(lines, labels, strict=True))
    ]
    return np.unique(keys, return_inverse=True)[1]


def _with_points(text: str) -> str:
    """A spreadsheet's column may group its thousands, or have decimal commas."""
    cells = re.findall(r"(?<![\w.,])-?\d[\d.,]*+(?:e[-+]?\d+)?", text)
    cells = [cell.rstrip(",") for cell in cells if "," in cell.rstrip(",")]
    if cells and all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", cell) for cell in cells):
        return re.sub(r"(?<=\d),(?=\d{3})", "", text)
    is_decimal = all(re.fullmatch(r"-?\d+(\.\d{3})*,\d+(e[-+]?\d+)?", cell) for cell in cells)
    firsts = (
        [float(cell.partition(",")[0].replace(".", "")) for cell in cells] if is_decimal else []
    )
    is_counted = (
        len(firsts) > 1
        and firsts[0] <= 1
        and len({*np.diff(firsts)}) == 1
        and firsts[1] > firsts[0]
    )
    if firsts and not is_counted and "[" not in text:
        return re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", text))
    return text
