"""Giving each column its type, and settling the cells that fit two readings."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg_app.i18n import Message
from linreg_app.reading import categories, dates
from linreg_app.reading.body import Body
from linreg_app.reading.cells import GAP_WORDS, is_currency, is_numeric_gap, normalise
from linreg_app.reading.layout import Layout
from linreg_app.reading.numbers import Numbers
from linreg_app.reading.options import DATE_TYPES, DECIMALS, ReadOptions
from linreg_app.reading.table import Column, Question
from linreg_core.arrays import Ints

_TYPE_OF_MARK = {mark: name for name, mark in DECIMALS.items()}
_THREE_PLACES = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_OKU_AND_MAN = re.compile(r"(\d{1,6})[亿億](\d{1,4})([万萬])")  # 1億2000万
_TRIAL_CELLS = 3_000


@dataclass(frozen=True)
class Plain:
    """The columns whose first rows are bare numbers, which pandas can parse by itself."""

    decimal: str
    heads: dict[int, list[str]]

    @classmethod
    def find(cls, layout: Layout, options: ReadOptions) -> "Plain":
        rows = [row.cells for row in layout.head if len(row.cells) >= layout.width]
        heads = {
            j: [cell for cells in rows if (cell := cells[j].strip()) not in GAP_WORDS]
            for j, name in enumerate(layout.names)
            if options.types.get(name, "number") == "number"
        }
        candidates = []
        for mark in ".," if layout.separator != "comma" else ".":
            # 00501 and a 20-digit id are not plain: as numbers they would lose their text.
            bare = re.compile(
                rf"(?!0\d|\d{{16}})[-+]?[0-9]+([{mark}][0-9]+)?([eE][-+]?[0-9]+)?"
            ).fullmatch
            plain = {j: cells for j, cells in heads.items() if cells and all(map(bare, cells))}
            candidates.append(cls(mark, plain))
        return max(candidates, key=lambda plain: len(plain.heads))

    def shows_decimal(self, j: int) -> bool:
        return any(self.decimal in c and not _THREE_PLACES.fullmatch(c) for c in self.heads[j])

    def is_uniform(self, j: int, values: np.ndarray) -> bool:
        """All written with decimals, or all whole: nothing hints at grouped thousands."""
        marked = [self.decimal in cell for cell in self.heads[j]]
        with np.errstate(invalid="ignore"):
            return all(marked) or not (any(marked) or (values % 1 > 0).any())


@dataclass(frozen=True, eq=False)
class _Text:
    """A column of text as its distinct cells, so that each is looked at once."""

    raw: pd.Categorical
    cells: np.ndarray
    counts: Ints
    numbers: Numbers | None

    @classmethod
    def of(cls, column: np.ndarray, told: str | None, unit: str | None) -> "_Text":
        codes, distinct = pd.factorize(np.where(pd.isna(column), "", column))
        joined = normalise("\n".join(distinct))
        if "億" in joined or "亿" in joined:
            joined = _OKU_AND_MAN.sub(lambda m: f"{m[1]}{m[2]:0>4}{m[3]}", joined)
        cells = np.array([cell.strip() for cell in joined.split("\n")], dtype=object)
        counts = np.bincount(codes)
        raw = pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object), validate=False)
        if told not in (None, "number", *DECIMALS):
            return cls(raw, cells, counts, None)
        if told is None and len(cells) > _TRIAL_CELLS:  # spare a column of addresses the full work
            trial = slice(None, None, len(cells) // _TRIAL_CELLS)
            found = Numbers.find(cells[trial], counts[trial], unit)
            if sum(group.rows for group in found.groups) * 4 < counts[trial].sum():
                return cls(raw, cells, counts, None)
        numbers = Numbers.find(cells, counts, unit)
        # One value with a unit among words, such as Ames's "1Fam", is a label.
        labels = numbers.unit and sum(len(group.members) for group in numbers.groups) == 1
        is_numeric = told or unit or (numbers.is_numeric and not (labels and len(cells) > 2))
        is_empty = len(cells) < 20 and all(
            cell.casefold() != "none" and is_numeric_gap(cell) for cell in cells
        )
        return cls(raw, cells, counts, numbers if is_numeric or is_empty else None)


def type_columns(
    body: Body, layout: Layout, plain: Plain, options: ReadOptions, is_workbook: bool
) -> list[Column]:
    def as_text(columns: dict[int, np.ndarray]) -> dict[int, _Text]:
        return {
            j: _Text.of(
                column, options.types.get(layout.names[j]), options.units.get(layout.names[j])
            )
            for j, column in columns.items()
        }

    parsed = {j for j in plain.heads if body.columns[j].dtype.kind in "iuf"}
    texts = as_text({j: c for j, c in enumerate(body.columns) if j not in plain.heads})
    texts |= as_text(body.as_text(sorted(set(plain.heads) - parsed)))

    shown = {text.numbers.decimal for text in texts.values() if text.numbers} - {None}
    proven = {j for j in parsed if plain.shows_decimal(j)}
    if proven and not is_workbook:  # a workbook's own numbers say nothing about its text
        shown.add(plain.decimal)
    by_file = options.decimal or (shown.pop() if len(shown) == 1 else None)
    by_separator = layout.separator == "comma" and not is_workbook and not shown

    # pandas reads 191.200 as 191.2 without a doubt, so it is believed only where that is safe.
    unproven = [j for j in sorted(parsed - proven) if body.columns[j].dtype.kind == "f"]
    safe = layout.separator == "comma" and not is_workbook and by_file != ","
    texts |= as_text(
        body.as_text([j for j in unproven if not (safe and plain.is_uniform(j, body.columns[j]))])
    )

    columns = []
    for j, name in enumerate(layout.names):
        told = options.types.get(name)
        if j not in texts:
            column = _from_floats(name, body.columns[j], plain.decimal if j in proven else None)
            if j not in proven and "." in plain.heads[j][0] and not by_file:
                column = replace(column, assumption=_assumed(name, plain.heads[j][0], "."))
        elif numbers := texts[j].numbers:
            column = _from_numbers(name, texts[j], numbers, told, by_file, by_separator)
            if options.decimal:
                column = replace(column, assumption=None)
        else:
            column = _from_words(name, texts[j], told)
        unit = column.unit or options.units.get(name, layout.units[j])
        if unit and column.kind == "number":
            column = replace(column, unit=unit, is_money=column.is_money or is_currency(unit))
        columns.append(column)
    return columns


def _from_floats(name: str, parsed: np.ndarray, decimal: str | None) -> Column:
    values = np.asarray(parsed, dtype=float)
    if (infinite := np.isinf(values)).any():
        values = np.where(infinite, np.nan, values)
    return Column(name, "number", values, convention=_TYPE_OF_MARK.get(decimal or ""))


def _from_numbers(
    name: str,
    text: _Text,
    numbers: Numbers,
    told: str | None,
    by_file: str | None,
    by_separator: bool,
) -> Column:
    decimal = DECIMALS.get(told or "") or numbers.decimal
    question = assumption = None
    if decimal is None and numbers.doubtful:
        cell, digits = numbers.doubtful
        # Commas between the cells make a point the decimal mark, but not against 950 beside 1.200.
        suspect = "." in digits and numbers.looks_grouped
        decimal = by_file or ("." if by_separator and not suspect else None)
        if decimal:
            assumption = _assumed(name, digits, decimal)
        else:
            question = Question(name, cell, {t: _meaning(digits, m) for t, m in DECIMALS.items()})
    return Column(
        name,
        "number",
        numbers.values(decimal or ".")[text.raw.codes],
        text.raw,
        unit=numbers.unit,
        is_money=numbers.is_money,
        convention=_TYPE_OF_MARK.get(decimal or ""),
        question=question,
        assumption=assumption,
    )


def _from_words(name: str, text: _Text, told: str | None) -> Column:
    if told != "category" and (told in DATE_TYPES or len(text.cells) < 10**6):
        trial = slice(None, None, 1 + len(text.cells) // _TRIAL_CELLS)
        if dates.readings(text.cells[trial], text.counts[trial], told) and (
            found := dates.readings(text.cells, text.counts, told)
        ):
            convention, years = next(iter(found.items()))
            column = Column(name, "date", years[text.raw.codes], text.raw, convention=convention)
            if len(found) == 1:
                return column
            differ = np.abs(np.subtract(*found.values())) > 0
            cell = text.cells[np.argmax(differ)]
            one, two = map(int, (re.findall(r"\d+", cell) * 2)[:2])
            answers = {"day-first": f"{two:02}-{one:02}", "month-first": f"{one:02}-{two:02}"}
            return replace(column, convention=None, question=Question(name, cell, answers))
    levels, codes = categories.levels(text.cells, text.counts)
    return Column(name, "category", codes[text.raw.codes], text.raw, levels=levels)


def _meaning(digits: str, decimal: str) -> str:
    """Written so that it cannot be taken the other way: 191.2000 or 191200."""
    return digits.replace(",", ".") + "0" if decimal in digits else re.sub("[.,]", "", digits)


def _assumed(name: str, digits: str, decimal: str) -> Message:
    values = {"name": name, "cell": digits, "value": _meaning(digits, decimal)}
    if decimal in digits:
        return Message("In “{name}”, {cell} is read as {value}, not as thousands.", **values)
    return Message("In “{name}”, {cell} is read as {value}, not as a decimal.", **values)
