"""A column's type, decided on a sample, and its cells as values of that type."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_lab.reading import categories, dates
from linreg_lab.reading.cells import GAP_WORDS, is_currency, is_numeric_gap, normalise
from linreg_lab.reading.numbers import Numbers
from linreg_lab.reading.options import DECIMALS, HowRead, Kind, ReadOptions
from linreg_lab.text.i18n import Message

SAMPLE_ROWS = 2_000
_TYPE_OF_MARK = {mark: name for name, mark in DECIMALS.items()}
_PLAIN = r"^-?[0-9]{1,15}(\.[0-9]+)?$"
_NO_THOUSANDS = r"^-?[0-9]+\.([0-9][0-9]?|[0-9]{4,})$"  # among plain numbers
_GAPS = pa.array(GAP_WORDS)
_OKU_AND_MAN = re.compile(r"(\d{1,6})[亿億억] ?(\d{1,4})([万萬만])")  # 1億2000万


@dataclass(frozen=True)
class Question:
    """A cell that fits two readings, with what it means under each type that would settle it."""

    column: str
    cell: str
    answers: dict[str, str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # numbers, years, or positions in `levels`; NaN is a gap
    cells: pa.ChunkedArray  # as the file had them
    levels: tuple[str, ...] = ()  # the level of the gaps is ""
    unit: str = ""
    is_money: bool = False
    convention: str | None = None  # the type that says which reading the cells had
    question: Question | None = None
    assumption: Message | None = None  # made about cells that fit two readings
    converted: tuple[str, ...] = ()  # the other units that cells were in
    placeholders: tuple[float, ...] = ()  # values that were read as gaps

    def without(self, placeholders: tuple[float, ...]) -> "Column":
        if not placeholders or self.kind != "number":
            return self
        values = np.where(np.isin(self.values, placeholders), np.nan, self.values)
        return replace(self, values=values, placeholders=placeholders)

    def with_answers(self) -> "Column":
        """Read a column of 0 and 1, in which a yes is 1 and a no is 0."""
        cells, _counts, codes = Text(self.cells).distinct
        answers = (categories.yes_or_no(categories.level_key(cell)) for cell in cells)
        numbers = np.array([{"yes": 1, "no": 0}.get(each or "", np.nan) for each in answers])
        return replace(self, values=np.where(self.is_gap, numbers[codes], self.values))

    @once
    def is_unread(self) -> Mask:
        """The cells that say something, and yet gave no value."""
        if self.kind == "category" or not self.gaps:
            return np.zeros(len(self.values), dtype=bool)
        cells, _counts, codes = Text(self.cells).distinct
        is_blank = np.array([is_numeric_gap(cell) for cell in cells])
        return np.asarray(self.is_gap & ~is_blank[codes])

    @once
    def is_gap(self) -> Mask:
        if "" in self.levels:
            return np.asarray(self.values == self.levels.index(""))
        return np.isnan(self.values)

    @once
    def gaps(self) -> int:
        return int(np.count_nonzero(self.is_gap))

    @once
    def extent(self) -> tuple[float, float] | None:
        """The least and greatest value; None for an empty column."""
        low, high = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        return None if np.isnan(low) else (float(low), float(high))

    @once
    def codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    @once
    def labels(self) -> np.ndarray:
        return np.array(self.levels, dtype=object)

    def text(self, row: int) -> str:
        return str(self.cells[int(row)].as_py())


@lru_cache(1)
def _is_in_sample(rows: int) -> pa.BooleanArray:
    """Mark the rows of the sample. Taking them by number would first copy the whole column."""
    is_taken = np.zeros(rows, dtype=bool)
    is_taken[np.random.default_rng(0).choice(rows, min(rows, SAMPLE_ROWS), replace=False)] = True
    return pa.array(is_taken)


@dataclass(frozen=True, eq=False)
class Text:
    """A column's cells."""

    cells: pa.ChunkedArray
    known: Kind | None = None  # from a typed source, whose numbers have a decimal point

    @once
    def distinct(self) -> tuple[np.ndarray, Ints, Ints]:
        """Give each cell once, normalised; how many rows hold it; and which one each row holds."""
        encoded = self.cells.dictionary_encode().combine_chunks()
        joined = normalise("\n".join(pc.replace_substring(encoded.dictionary, "\n", " ").tolist()))
        joined = _OKU_AND_MAN.sub(lambda m: f"{m[1]}{m[2]:0>4}{m[3]}", joined)
        cells = np.array([cell.strip() for cell in joined.split("\n")], dtype=object)
        codes = encoded.indices.to_numpy()
        return cells, np.bincount(codes), codes

    @once
    def numbers(self) -> Numbers:
        return Numbers.find(*self.distinct[:2])

    @once
    def plain(self) -> Column | None:
        """Read numbers as a program writes them, with no doubt about the point.

        Most columns are so.
        """
        cells = self.cells.filter(pc.invert(pc.is_in(self.cells, _GAPS)))
        if not pc.all(pc.match_substring_regex(cells, _PLAIN)).as_py():
            return None
        is_marked = pc.any(pc.match_substring(cells, ".")).as_py()
        if is_marked and not pc.any(pc.match_substring_regex(cells, _NO_THOUSANDS)).as_py():
            return None
        convention = _TYPE_OF_MARK["."] if is_marked or self.known == "number" else None
        return Column(
            "", "number", bare_numbers(self.cells, "."), self.cells, convention=convention
        )

    @once
    def sample(self) -> "Text":
        return Text(self.cells.filter(_is_in_sample(len(self.cells))), self.known)

    @once
    def kind(self) -> Kind:
        if self.known == "category":
            return self.known
        if self.known or self.sample.plain:
            filled = self.sample.cells.filter(pc.invert(pc.is_in(self.sample.cells, _GAPS)))
            return "date" if dates.are_digits_of_dates(filled) else "number"
        for seen in (self.sample, self):
            cells, counts, _ = seen.distinct
            if not all(cell.casefold() != "none" and is_numeric_gap(cell) for cell in cells):
                if seen.numbers.is_numeric:
                    return "number"
                return "date" if dates.readings(cells[:100], counts[:100]) else "category"
        return "number"  # an empty column


@dataclass(frozen=True, eq=False)
class Habits:
    """What the user and the rest of the file say about how to read one column."""

    texts: list[Text]
    how: HowRead
    options: ReadOptions
    units: dict[str, str]

    @once
    def marks(self) -> set[str]:
        """The decimal marks that columns prove. A workbook's own numbers prove nothing."""
        numeric = [text.sample.numbers for text in self.texts if text.kind == "number"]
        proofs = (n for n in numeric if not (self.how.sheet and n.decimal == "." and n.is_bare))
        return {numbers.decimal for numbers in proofs if numbers.decimal}

    def read(self, name: str, text: Text, kind: Kind) -> Column:
        told = self.options.types.get(name)
        if kind == "number":
            return self._numbers(name, text, told)
        if kind == "date":
            return _dates(name, text, told or "date")
        levels, positions = categories.levels(*text.distinct[:2])
        return Column(name, "category", positions[text.distinct[2]], text.cells, levels=levels)

    def _numbers(self, name: str, text: Text, told: str | None) -> Column:
        unit = self.options.units.get(name)
        if unit is None and told not in DECIMALS and not self.how.sheet and text.plain:
            unit = self.units.get(name, "")
            return replace(text.plain, name=name, unit=unit, is_money=is_currency(unit))
        numbers = text.numbers if unit is None else Numbers.find(*text.distinct[:2], unit)
        numbers = numbers.in_workbook() if self.how.sheet else numbers
        decimal = "." if text.known == "number" else DECIMALS.get(told or "") or numbers.decimal
        question = assumption = None
        if decimal is None and numbers.doubtful:
            cell, digits = numbers.doubtful
            decimal = self.options.decimal or (min(self.marks) if len(self.marks) == 1 else None)
            # Commas between cells make a point the decimal mark, but not against 950 beside 1.200.
            by_commas = self.how.separator == "comma" and not numbers.looks_grouped
            is_plain = by_commas and decimal == "." and numbers.is_bare
            if by_commas and not (decimal or self.marks):
                decimal = "."
            if not decimal:
                answers = {kind: _meaning(digits, mark) for kind, mark in DECIMALS.items()}
                question = Question(name, cell, answers)
            elif not (is_plain or self.options.decimal):
                assumption = assumed(name, digits, decimal)
        unit = numbers.unit or self.units.get(name, "")
        values, is_money = numbers.values(decimal or "."), numbers.is_money or is_currency(unit)
        reading = _TYPE_OF_MARK.get(decimal or ""), question, assumption, numbers.converted
        column = Column(
            name, "number", values[text.distinct[2]], text.cells, (), unit, is_money, *reading
        )
        is_flag = column.extent == (0, 1) and not np.nansum(values % 1)
        return column.with_answers() if is_flag else column

    def convert(self, glance: Column, text: Text) -> Column:
        """The whole column, given how its sample was read."""
        if len(glance.values) == len(text.cells):
            return glance
        if glance.kind == "number" and not glance.question:
            with suppress(pa.ArrowInvalid):
                mark = DECIMALS.get(glance.convention or "")
                bare_numbers(glance.cells, mark)  # a long column is slow to fail
                return replace(glance, values=bare_numbers(text.cells, mark), cells=text.cells)
        return self.read(glance.name, Text(text.cells, text.known), glance.kind)


def bare_numbers(cells: pa.ChunkedArray, decimal: str | None) -> Floats:
    """Read the column with Arrow, which raises unless every cell is a gap or a bare number."""
    gaps = pc.is_in(cells, _GAPS)
    if pc.any(gaps).as_py():
        cells = pc.if_else(gaps, None, cells)
    if decimal == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
    if " " in (cells[0].as_py() or ""):
        cells = pc.ascii_trim_whitespace(cells)
    values = cells.cast(pa.float64() if decimal else pa.int64()).to_numpy()
    return np.where(np.isinf(values), np.nan, values)


def _dates(name: str, text: Text, told: str) -> Column:
    cells, counts, codes = text.distinct
    found = dates.readings(cells, counts, told)
    convention, years = next(iter(found.items()))
    column = Column(name, "date", years[codes], text.cells, convention=convention)
    if len(found) == 1:
        return column
    cell = cells[np.argmax(np.abs(np.subtract(*found.values())) > 0)]
    one, two = map(int, (re.findall(r"\d+", cell) * 2)[:2])
    answers = {"day-first": f"{two:02}-{one:02}", "month-first": f"{one:02}-{two:02}"}
    return replace(column, convention=None, question=Question(name, cell, answers))


def _meaning(digits: str, decimal: str) -> str:
    """Written so that it cannot be taken the other way: 191.2000 or 191200."""
    return digits.replace(",", ".") + "0" if decimal in digits else re.sub("[.,]", "", digits)


def assumed(name: str, digits: str, decimal: str) -> Message:
    values = {"name": name, "cell": digits, "value": _meaning(digits, decimal)}
    if decimal in digits:
        return Message("In “{name}”, {cell} is read as {value}, not as thousands.", **values)
    return Message("In “{name}”, {cell} is read as {value}, not as a decimal.", **values)
