"""What a program or a spreadsheet printed, as groups of numbers under their labels.

The text is only ever read, never run.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Floats, Ints
from linreg_lab.checking.labels import ITERATION, Count, Label, read_count, read_label
from linreg_lab.reading.cells import normalise

MOST_CHARACTERS, MOST_NUMBERS, MOST_LABELS = 2_000_000, 100_000, 500
SURE_DIGITS = 4  # closing zeros after so many may be padding
LONGEST_LABEL = 300  # characters

_NUMBER = re.compile(
    r"(?<![a-zθ\d_.])[-+]?"
    r"(?:(?:\d{1,40}+(?:\.(?!\.)\d{0,40}+)?|\.\d{1,40}+)(?:e[-+]?\d{1,3}+)?(?!\d)|(?:nan|inf)\b)"
)
_FACTOR = re.compile(
    r"(?m)^(1\S{0,12}e[-+]?\d{1,2}) ?\*$|common scale factor is ([\d.]{1,12}(?:e[-+]?\d{1,2})?)"
)
# What a console or a library prints around the numbers, each with what is left of it.
_FURNITURE = {
    r"(?m)^.{0,300}warning: .*(\n.*[a-z]{3}.*[=(].*[a-z].*[-+*/@].*)?": "",
    r"(?m)^(in|out) ?\[\d*\]:|^\d{1,4}\.(?= [a-z])": "",
    r"(?m)^\[\d+ rows x \d+ columns\]$|^(name|length): .*|^columns? \d+.{0,20}$": "",
    r"\b(dtype|grad_fn|device|requires_grad)[=:] ?[\w.<>':]+|\bshape=\([\d, ]*\)": "",
    r"\b(np\.)?float\d\d\(([^()]{0,40})\)": r"\2",
    r"\b(array|tensor|matrix)(?=\()": "",
    r"(?<=\w)(\[-1\]|\(end\)|\[-\d+:\])": " last ",
    r"(?<=\w)[\[(]\d*:\d*[\])]": "",
    # The course's script tries its cost function at two θ before it descends.
    r"with theta = \[0 ?[;,] ?0\]\s*cost computed": "initial cost",
    r"with theta = \[[-\d ;,]{1,20}\]\s*cost computed": "test cost",
}


@dataclass(eq=False)
class Group:
    """The numbers that were printed under one label, by their positions in the paste."""

    label: Label
    header: list[str]  # the cells of the line above them, which may name their columns
    rows: list[list[int]] = field(default_factory=list)  # a row is a line, or a pair of brackets
    lines: dict[int, list[int]] = field(default_factory=dict)  # the positions on each


@dataclass(frozen=True, eq=False)
class Pasted:
    values: Floats
    tolerances: Floats  # how far the true value may be, given how it is rounded
    digits: Ints  # significant ones
    counts: list[Count | None]  # the iteration that is stated for each value
    after_ellipsis: set[int]  # the positions that follow a "..."
    groups: list[Group]


def read(text: str) -> Pasted:
    """Find the numbers in a printout. Raises DataError if there are none to check."""
    if len(text) > MOST_CHARACTERS:
        raise _too_much()
    lines = (normalise(" ".join(line.split())) for line in text.lower().splitlines())
    text = "\n".join(filter(None, lines))
    is_single_precision = bool(re.search("float32|tensor", text))
    factor = _FACTOR.search(text)  # Octave's and MATLAB's
    text = _FACTOR.sub("", text)
    for pattern, rest in _FURNITURE.items():
        text = re.sub(pattern, rest, text)
    reader = _Reader()
    for number, line in enumerate(_with_points(text).splitlines()):
        reader.read_line(number, line)
    values = np.array([float(each) for each in reader.written])
    if not len(values):
        raise DataError("No numbers were found. Paste J at each iteration, or the final θ.")
    digits, places = np.transpose([_precision(each) for each in reader.written])
    tolerances = np.where(places == 0, 1, 0.6)  # 7.9 may print as 7
    tolerances *= 10.0 ** places.clip(-250, 250)
    sizes = np.abs(np.where(np.isfinite(values), values, 0))
    if is_single_precision or (sizes.clip(0, 1e38).astype(np.float32) == sizes).all():
        tolerances = np.maximum(tolerances, 5e-6 * sizes)
    scale = re.sub(r"[^\d.e+-]", "", factor[1] or factor[2]) if factor else "1"
    if _NUMBER.fullmatch(scale) and 0 < float(scale) < 1e100:
        times = np.where([each.isdigit() for each in reader.written], 1, float(scale))
        with np.errstate(over="ignore"):
            values, tolerances = values * times, tolerances * times
    groups = list(reader.groups.values())
    return Pasted(values, tolerances, digits, reader.counts, reader.after_ellipsis, groups)


def _too_much() -> DataError:
    return DataError("That is too much text. The first thousand values are plenty.")


class _Reader:
    """Goes through a printout line by line, and puts each number in the group of its label."""

    def __init__(self) -> None:
        self.written: list[str] = []
        self.counts: list[Count | None] = []
        self.after_ellipsis: set[int] = set()
        self.groups: dict[Label, Group] = {}
        self._heading = ""  # the last line, if it had words and no numbers
        self._standing: Count | None = None  # stated on a line of its own, for those below
        self._group: Group | None = None  # of the last number
        self._is_under_heading = False  # so that the group goes on from line to line
        self._depth = 0  # of the brackets that are open

    def read_line(self, number: int, line: str) -> None:
        texts, numbers = _split(line)
        counts = [read_count(text[-LONGEST_LABEL:]) for text in texts]
        count = next(filter(None, counts), None)  # it may follow, as in "J = 4.5 at step 9"
        is_result = False
        for j, written in enumerate(numbers):
            is_amount = texts[j].endswith(("$", "€", "£")) or re.match(
                r" ?(%|(m?s|sec[a-z]*)\b)", texts[j + 1]
            )
            group = self._place(texts[j], j == 0, bool(is_amount))
            group.lines.setdefault(number, []).append(len(self.written))
            count = counts[j] or count
            is_result |= group.label.role != "other"
            self.counts.append(count or (None if group.label.when else self._standing))
            self.written.append(written)
        self._pass(texts[-1])
        if count and not is_result and count.kind != "bare":
            self._standing = count
        elif count:
            self._standing = None
        if not numbers and re.search(r"[^\W\d_]", line):
            self._heading, self._depth = line[-LONGEST_LABEL * 10 :], 0
        if len(self.written) > MOST_NUMBERS or len(self.groups) > MOST_LABELS:
            raise _too_much()

    def _place(self, before: str, starts_line: bool, is_amount: bool) -> Group:
        """Add the next number to its group, given the text between it and the last."""
        starts_row = (starts_line and not self._depth) or bool(re.search(r"[\[(\])]", before))
        label, header = read_label(before[-LONGEST_LABEL:]), list[str]()
        if is_amount:
            label = Label("other", (), None, None)
        elif label.words:
            self._is_under_heading = False
        elif self._heading:
            label = read_label(self._heading[-LONGEST_LABEL:])
            header = re.findall(r"[^\s,;|]+", self._heading)
            self._is_under_heading = label.role != "other" or len(header) > 1
        elif self._group and (self._depth or not starts_line or self._is_under_heading):
            label = self._group.label
        group = self.groups.setdefault(label, Group(label, header))
        if starts_row or group is not self._group:
            group.rows.append([])
        self._pass(before)
        group.rows[-1].append(len(self.written))
        self._group, self._heading = group, ""
        return group

    def _pass(self, text: str) -> None:
        opened = sum(map(text.count, "[(")) - sum(map(text.count, "])"))
        self._depth = max(self._depth + opened, 0)
        if "..." in text and not re.search(r"[a-z]\.\.\.", text):
            self.after_ellipsis.add(len(self.written))


def _split(line: str) -> tuple[list[str], list[str]]:
    """Split a line into its numbers, and the texts before, between and after them."""
    texts, numbers, end = [], [], 0
    for found in _NUMBER.finditer(line):
        before = line[max(end, found.start() - 30) : found.start()]
        if not _is_in_label(before, found[0], line[found.end() : found.end() + 8]):
            texts.append(line[end : found.start()])
            numbers.append(found[0])
            end = found.end()
    return [*texts, line[end:]], numbers


def _is_in_label(before: str, written: str, after: str) -> bool:
    """Whether a number is part of the words, as in "step 3:", "theta[1] =" or "1650 sq ft"."""
    if not written.isdigit() or len(written) > 9:
        return False
    if re.search(rf"((?<![a-z])({ITERATION})[ :=#]*|/ ?|[a-zθ][\[(])$", before):
        return True
    is_assigned = before.rstrip().endswith((":", "="))
    return not is_assigned and bool(re.match(r"[\])]? ?[:=/]|[ -]?(?!nan|inf)[^\W\d]", after))


def _precision(written: str) -> tuple[int, int]:
    """Count a number's significant digits, and find the power of ten of the last."""
    number = Decimal(written)
    if not number.is_finite():
        return 0, 0
    if written.lstrip("-") == "0.":  # numpy's way of writing zero to eight places
        return 0, -8
    shown, bare = (
        len(number.as_tuple().digits),
        len("".join(map(str, number.as_tuple().digits)).rstrip("0")),
    )
    digits = max(bare, min(shown, SURE_DIGITS))
    return (
        (digits, number.adjusted() - digits + 1) if number else (0, int(number.as_tuple().exponent))
    )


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
