"""A column of text as numbers: its shared unit, its magnitudes and its decimal mark."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Ints
from linreg_lab.reading import units
from linreg_lab.reading.cells import (
    MAGNITUDES,
    WEAK_MAGNITUDES,
    Written,
    is_currency,
    is_numeric_gap,
    joined,
    split_magnitude,
    unit_key,
    written,
)

SHARE_PARSED = 0.95
MOST_COUNTS = 15  # distinct values of a count, such as rooms
_CODE = re.compile(r"[A-Za-z]?\d+[A-Za-z]{0,2}")  # block 557A
_STORED = re.compile(r"-?\d+\.\d+(e[-+]\d+)?").fullmatch
_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_MYRIADS = {1e4, 1e8}


@dataclass(frozen=True, eq=False)
class _Group:
    """Distinct cells that are written alike, so one of them speaks for all."""

    members: Ints
    rows: int
    form: Written
    unit: str = ""
    magnitude: str = ""
    factor: float = 1.0
    conversion: float = 1.0  # into the column's unit
    is_stored: bool = False  # by a workbook, as a number


@dataclass(frozen=True, eq=False)
class Numbers:
    """The readable cells of a column, before it is settled which mark is the decimal one."""

    cells: np.ndarray  # distinct and normalised
    counts: Ints  # of the rows that hold each
    groups: list[_Group]
    unit: str
    per: float  # values are given in this many of the base unit: 10,000 for a column in 万

    @classmethod
    def find(cls, cells: np.ndarray, counts: Ints, unit: str | None = None) -> "Numbers":
        """`unit` overrides the commonest one."""
        groups, unit, per = _share_unit(_split_units(_group(cells, counts)), unit)
        return cls(cells, counts, _without_doubtful(groups, cells), unit, per)

    def in_workbook(self) -> "Numbers":
        """Read a workbook's column.

        Its own numbers have a decimal point, however the text beside them is spelt.
        """
        groups = [
            replace(g, is_stored=g.form.decimals == "." and bool(_STORED(self.cells[g.members[0]])))
            for g in self.groups
        ]
        return replace(self, groups=groups)

    @property
    def converted(self) -> tuple[str, ...]:
        """The other units that cells are in."""
        return tuple(dict.fromkeys(group.unit for group in self.groups if group.conversion != 1))

    @property
    def is_numeric(self) -> bool:
        """Most cells are numbers, and the rest are failures to give one, not labels."""
        values = self.values(self.decimal or ".")
        is_read = ~np.isnan(values)
        unread = zip(self.cells[~is_read], self.counts[~is_read].tolist(), strict=True)
        others = {cell: rows for cell, rows in unread if not is_numeric_gap(cell)}
        read, known = int(self.counts[is_read].sum()), values[is_read]
        if read <= sum(others.values()):
            return False
        if self.is_money:
            return True
        is_count = len(known) <= MOST_COUNTS and bool(np.isin(known, np.arange(100)).all())
        words = [rows for cell, rows in others.items() if not re.search(r"\d", cell)]
        if is_count and words and (self.unit or max(words) > 1):  # PENTHOUSE among 3 ROOMs
            return False
        codes = sum(rows for cell, rows in others.items() if _CODE.fullmatch(cell))
        labels = sum(others.values()) - sum(words) if is_count or len(known) < 2 else codes
        return read >= SHARE_PARSED * (read + labels) or bool(np.median(known) > 10_000)

    @property
    def is_bare(self) -> bool:
        return not any(g.form.unit or "," in self.cells[g.members[0]] for g in self.groups)

    @property
    def is_money(self) -> bool:
        return is_currency(self.unit) or any(g.factor in _MYRIADS for g in self.groups)

    @property
    def decimal(self) -> str | None:
        """The mark that the column's own cells show to be the decimal one."""
        votes: Counter[str] = Counter()
        for group in (group for group in self.groups if not group.is_stored):
            form = group.form
            if len(form.decimals) == 1:
                votes[form.decimals] += group.rows
            elif form.ambiguous:
                zeros = sum(cell[form.start] == "0" for cell in self.cells[group.members])
                votes[self.cells[group.members[0]][form.stop - 4]] += zeros  # 0.125
        if +votes:
            return votes.most_common(1)[0][0]
        doubtful = [g for g in self.groups if g.form.ambiguous]
        if doubtful and is_currency(self.unit) and not any(g.magnitude for g in doubtful):
            mark = self.cells[doubtful[0].members[0]][doubtful[0].form.stop - 4]
            return "." if mark == "," else ","  # money has no thousandths
        if stored := [group.members for group in self.groups if group.is_stored]:
            usual = np.median(self.values(".")[np.concatenate(stored)])
            return min(".,", key=lambda mark: _distance(self.values(mark), usual))
        return None

    @property
    def doubtful(self) -> tuple[str, str] | None:
        """A cell that fits both readings, and its digits."""
        for group in self.groups:
            if group.form.ambiguous:
                cell = self.cells[group.members[0]]
                return cell, cell[group.form.start : group.form.stop]
        return None

    @property
    def looks_grouped(self) -> bool:
        """950 beside 1.200: no way of writing decimals pads one and not the other."""
        dotted = (g for g in self.groups if g.form.ambiguous and "." in self.cells[g.members[0]])
        padded = (cell[g.form.stop - 1] == "0" for g in dotted for cell in self.cells[g.members])
        return any(not g.form.marked for g in self.groups) and any(padded)

    def values(self, decimal: str) -> Floats:
        """Give one value for each distinct cell, and NaN where it is unreadable."""
        values = np.full(len(self.cells), np.nan)
        with np.errstate(over="ignore"):
            for group in self.groups:
                if (mark := "." if group.is_stored else decimal) in group.form.decimals:
                    factor = (-1 if group.form.negative else 1) * group.factor / self.per
                    digits = _digits(self.cells, group, mark)
                    values[group.members] = digits * factor * group.conversion
        return np.where(np.isfinite(values), values, np.nan)


def _distance(values: Floats, usual: float) -> float:
    """Measure a reading's distance from the usual size.

    Two readings differ a thousandfold, so the nearer is the one meant.
    """
    return float(np.nansum(np.abs(np.arcsinh(values) - np.arcsinh(usual))))


def _digits(cells: np.ndarray, group: _Group, decimal: str) -> Floats:
    start, stop = group.form.start, group.form.stop
    text = "\n".join([cell[start:stop] for cell in cells[group.members]])
    for separator in ".,'’ ".replace(decimal, ""):
        text = text.replace(separator, "")
    return np.array(text.replace(",", ".").split("\n"), dtype=float)


def _group(cells: np.ndarray, counts: Ints) -> list[_Group]:
    shapes = "\n".join(cells).encode().translate(_NINES).split(b"\n")
    codes, _ = pd.factorize(np.array(shapes, dtype=object))
    order = np.argsort(codes, kind="stable")
    alike = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    forms = ((members, written(cells[members[0]])) for members in alike)
    return [_Group(members, int(counts[members].sum()), form) for members, form in forms if form]


def _split_units(groups: list[_Group]) -> list[_Group]:
    parts = [split_magnitude(group.form.suffix) for group in groups]
    words = {magnitude for magnitude, _ in parts} - {""}
    if not (words - WEAK_MAGNITUDES or any(is_currency(group.form.unit) for group in groups)):
        return [replace(group, unit=group.form.unit) for group in groups]
    factors = {word.casefold(): MAGNITUDES[word.casefold()] for word in words}
    if factors.keys() & {"juta", "jt"}:
        factors["m"] = 1e9  # miliar
    if max(factors.values(), default=0) < 1e6 and any(g.form.prefix in ("$", "£") for g in groups):
        factors["mil"] = 1e6  # a thousand only in Spanish and Portuguese
    return [
        _Group(
            g.members,
            g.rows,
            g.form,
            joined(g.form.prefix, rest),
            word,
            factors.get(word.lower(), 1),
        )
        for g, (word, rest) in zip(groups, parts, strict=True)
    ]


def _share_unit(groups: list[_Group], chosen: str | None) -> tuple[list[_Group], str, float]:
    """Keep bare cells and those that convert to the column's unit. With the unit, and its size."""
    rows: Counter[str] = Counter()
    for group in groups:
        rows[unit_key(group.unit)] += group.rows
    has_magnitudes = any(group.magnitude for group in groups)
    magnitude = ""
    if chosen is not None:
        magnitude, unit = split_magnitude(chosen) if has_magnitudes else ("", chosen)
    else:
        bare = rows.pop("", 0)
        key, count = rows.most_common(1)[0] if rows else ("", 0)
        shared = count > bare or (len(rows) == 1 and is_currency(key))
        unit = next((g.unit for g in groups if shared and unit_key(g.unit) == key), "")
    written_in = {group.unit for group in groups}
    factors = {u: units.factor(u, unit) if unit_key(u) else 1.0 for u in written_in}
    kept = [replace(g, conversion=factor) for g in groups if (factor := factors[g.unit])]
    if chosen is None:
        myriads = [group for group in kept if group.factor in _MYRIADS]
        if sum(g.rows for g in myriads) >= SHARE_PARSED * sum(g.rows for g in kept) > 0:
            magnitude = min(myriads, key=lambda g: g.factor).magnitude  # a unit to its users
    return kept, magnitude + unit, MAGNITUDES.get(magnitude.casefold(), 1.0)


def _without_doubtful(groups: list[_Group], cells: np.ndarray) -> list[_Group]:
    """Beside "335万" or "450k", a bare 420 may or may not lack its magnitude; 4200000 does not.

    Whichever way of writing is the rarer becomes a gap, rather than be read a thousandfold wrong.
    """
    scaled = [group for group in groups if group.magnitude]
    if not scaled:
        return groups
    size = {g: np.median(_digits(cells, g, g.form.decimals[0])) for g in groups}
    usual = max(scaled, key=lambda group: group.rows)
    halfway = size[usual] * usual.factor**0.5
    bare = [g for g in groups if not (g.magnitude or g.form.ambiguous) and 0 < size[g] < halfway]
    full = [group for group in groups if not group.magnitude and group not in bare]
    rows = [sum(group.rows for group in kind) for kind in (scaled, bare, full)]
    if rows[2] > rows[1] + rows[0]:
        return groups  # mostly written in full, so small bare numbers are just small
    return full + (scaled if rows[0] >= rows[1] else bare)
