"""The ways in which pasted numbers can be read, before any of them is compared with a run.

A series is a list of states of one run, such as J at every tenth iteration. A passage is a part of
the paste that must be accounted for, with each way of cutting it into series.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Ints
from linreg_lab.checking.labels import (
    ITERATION,
    THETA_ROLES,
    Count,
    CountKind,
    Label,
    Role,
    read_label,
)
from linreg_lab.checking.pasted import Group, Pasted

COST = -1  # among the quantities, which are otherwise the j of θⱼ
MOST_LISTS = 6  # printed one after another under one label
Layout = tuple[int, ...]  # the quantities of one state, in their printed order


@dataclass(frozen=True, eq=False)
class Series:
    positions: Ints  # in the paste, a state after a state
    layouts: list[Layout]  # what each state may consist of
    counts: list[Count | None]  # for each position
    label: Label
    may_be_start: bool = False  # if it is one state, with no word on when


class Reading(NamedTuple):
    """In a table whose columns have no names, a column of J vouches for any that is unknown."""

    series: list[Series]
    is_unnamed_table: bool = False


Passage = list[Reading]


def passages(pasted: Pasted, n: int) -> list[Passage]:
    """Find what must be accounted for, in a run with n features."""
    groups = [part for group in pasted.groups for part in _by_header(pasted, group)]
    named = [part for part in groups if part.label.role in ("J", *THETA_ROLES)]
    named_lines = set[int]().union(*(part.lines for part in named))

    def is_a_result(part: _Part) -> bool:
        if part.label.role == "other" or part.lines <= named_lines:
            return False
        return part.label.role == "unlabelled" or len(part.positions) > n + 1

    wanted = [part for part in groups if part in named or is_a_result(part)]
    wanted = wanted or [part for part in groups if part.label.role == "unknown"]
    entries = [part for part in wanted if _is_entry(part, n)]
    found = [_readings(part, n) for part in wanted if part not in entries]
    found += [[Reading([series])] for series in _joined(entries, n)]
    found.sort(key=lambda passage: passage[0].series[0].positions[0])
    return _with_starts(found)


@dataclass(frozen=True, eq=False)
class _Part:
    """A group, or one named column of it, less any column that counts the rows."""

    label: Label
    rows: list[list[int]]
    counts: dict[int, Count | None]
    lines: set[int]

    @property
    def positions(self) -> Ints:
        return np.array([position for row in self.rows for position in row])

    def series(self, positions: Ints, layouts: list[Layout]) -> Series:
        """Bare numbers that go 0, 1, 2 or 1, 2, 3 only number the rows, so they are dropped."""
        counts = [self.counts[position] for position in positions.tolist()]
        bare = sorted({count.value for count in counts if count and count.kind == "bare"})
        if len(bare) > 1 and bare[0] <= 1 and bare[-1] - bare[0] == len(bare) - 1:
            counts = [None] * len(counts)
        return Series(positions, layouts, counts, self.label)


def _by_header(pasted: Pasted, group: Group) -> list[_Part]:
    rows, lines = group.rows, set(group.lines)
    if _is_table([*group.lines.values()]):
        rows = [*group.lines.values()]  # as when a line holds J and then θ in brackets
    if len(rows) > 2 and len(rows[0]) == 1 < len(rows[1]) and not pasted.values[rows[0][0]]:
        rows = rows[1:]  # pandas calls an unnamed column 0
    counts = {position: pasted.counts[position] for row in rows for position in row}
    is_table = _is_table(rows)
    while is_table and len(rows[0]) > 1 and _counts_up(pasted, [row[0] for row in rows]):
        name = group.header[-len(rows[0])] if len(group.header) >= len(rows[0]) else ""
        kind: CountKind = "iteration" if re.fullmatch(f'"?({ITERATION})"?', name) else "bare"
        for first, *rest in rows:
            counts |= dict.fromkeys(rest, Count(int(pasted.values[first]), kind))
        rows = [row[1:] for row in rows]
    header = [read_label(cell) for cell in group.header[-len(rows[0]) :]]
    is_named = any(label.role in ("J", *THETA_ROLES) for label in header)
    has_all_names = len(rows[0]) == len(header) == len(set(header)) >= len(group.header) - 2
    if not (is_table and is_named and has_all_names and len(header) > 1):
        return [_Part(group.label, rows, counts, lines)]
    return [
        _Part(label, [[row[j]] for row in rows], counts, lines) for j, label in enumerate(header)
    ]


def _is_table(rows: list[list[int]]) -> bool:
    return len(rows) > 1 and len(set(map(len, rows))) == 1


def _counts_up(pasted: Pasted, positions: list[int]) -> bool:
    values = pasted.values[positions]
    is_whole = (values >= 0) & (values <= 1e9) & (values == np.round(values))
    return bool(is_whole.all() and (np.diff(values) > 0).all())


def _layouts(role: Role, n: int) -> list[Layout]:
    """The column of ones may be first or last, unless the label says which is which."""
    w = tuple(range(1, n + 1))
    b_first, b_last = (0, *w), (*w, 0)
    named: dict[Role, list[Layout]] = {
        "J": [(COST,)],
        "θ": [b_first, b_last, w],
        "w": [w, b_first, b_last],
        "b, w": [b_first],
        "w, b": [b_last],
    }
    with_cost = [(*b_first, COST), (COST, *b_first), (*b_last, COST), (COST, *b_last)]
    return named.get(role, [(COST,), b_first, b_last, w, *with_cost])


def _readings(part: _Part, n: int) -> Passage:
    """Read the numbers as one list, as the columns of a table, or as a few lists in turn."""
    layouts = _layouts(part.label.role, n)
    if part.label.role == "θ" and len(part.positions) % (n + 1) == 0:
        layouts = layouts[:2]  # it lacks no θ₀
    found = [Reading([part.series(part.positions, layouts)])]
    if part.label.role in THETA_ROLES or len(part.rows) == 1:
        return found
    if _is_table(part.rows) and len(part.rows[0]) > 1:
        each: list[Layout] = [(quantity,) for quantity in range(COST, n + 1)]
        found.append(Reading([part.series(at, each) for at in np.transpose(part.rows)], True))
    lists = [list(part.rows[0])]
    for before, row in zip(part.rows, part.rows[1:], strict=False):
        if len(before) == len(row) == 1:
            lists[-1] += row
        else:
            lists.append(list(row))
    if 1 < len(lists) <= MOST_LISTS:
        found.append(Reading([part.series(np.array(each), layouts) for each in lists]))
    return found


def _is_entry(part: _Part, n: int) -> bool:
    """Whether it is a named piece of θ: b, θⱼ, or w without b."""
    is_w = part.label.role == "w" and all(len(row) % n == 0 for row in part.rows)
    return part.label.role == "b" or part.label.entry is not None or is_w


def _joined(entries: list[_Part], n: int) -> list[Series]:
    """Pieces of θ that were printed equally often are one series, so they share its iterations."""
    together = defaultdict[tuple[int, str | None], list[tuple[_Part, Layout]]](list)
    for part in entries:
        layout = _named_quantities(part, entries, n)
        together[len(part.positions) // len(layout), part.label.when].append((part, layout))
    found = []
    for (states, _when), pieces in together.items():
        positions = np.hstack([part.positions.reshape(states, -1) for part, _layout in pieces])
        counts = {position: n for part, _layout in pieces for position, n in part.counts.items()}
        layout = tuple(quantity for _part, own in pieces for quantity in own)
        whole = replace(pieces[0][0], counts=counts)
        found.append(whole.series(positions.ravel(), [layout] if max(layout) <= n else []))
    return found


def _named_quantities(part: _Part, entries: list[_Part], n: int) -> Layout:
    """Octave counts θ from 1, and numpy counts w from 0."""
    role, index = part.label.role, part.label.entry
    if index is None:
        return (0,) if role == "b" else tuple(range(1, n + 1))
    indices = {other.label.entry or 0 for other in entries if other.label.role == role}
    if role == "w" and min(indices) == 0 and max(indices) < n:
        return (index + 1,)
    return (index - 1,) if min(indices) == 1 and max(indices) == n + 1 else (index,)


def _with_starts(found: list[Passage]) -> list[Passage]:
    """Only the first J may be the start's, and the first θ only if a later one follows."""
    is_theta = [passage[0].series[0].label.role in THETA_ROLES for passage in found]
    marked = []
    for j, passage in enumerate(found):
        is_first = is_theta[j] not in is_theta[:j]
        may_be_start = is_first and (not is_theta[j] or any(is_theta[j + 1 :]))
        readings = []
        for reading in passage:
            first, *rest = reading.series
            series = [replace(first, may_be_start=may_be_start), *rest]
            readings.append(reading._replace(series=series))
        marked.append(readings)
    return marked
