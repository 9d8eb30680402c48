"""The model that a file starts with: its target, its cleaning and the columns that help."""

from dataclasses import dataclass, field, replace

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Ints, Mask
from linreg_lab.model.automatic import leaks, targets
from linreg_lab.model.automatic.selection import NO_HELP, NO_ROOM, select
from linreg_lab.model.automatic.suspects import Suspects, find_suspects
from linreg_lab.model.columns import names, roles
from linreg_lab.model.columns.copies import has_lone_value, lone_houses
from linreg_lab.model.columns.helpfulness import determined, help_alone
from linreg_lab.model.columns.outliers import are_prices
from linreg_lab.model.design import kept_rows
from linreg_lab.model.filters import Filter, passing
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.encoder import MOST_MODEL_COLUMNS
from linreg_lab.model.terms.variables import MOST_LEVELS
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message

SAMPLE_ROWS = 15_000
LEAST_CODE = 10_000  # in homework, smaller numbers that recur are areas
FEW_GAPS = 0.05
MOST_ROWS_LOST = 0.25
HOMEWORK_ROWS, HOMEWORK_COLUMNS = 120, 25  # the course's largest table has 100 rows
FEWEST_PER_LEVEL, FEWEST_TO_POOL, FEW_LEVELS = 5, 200, 30
DETERMINED = 0.985  # of a column's variance

IDENTIFIER, SWAPPABLE = Message("an identifier"), Message("its day and month could swap")
FREE_TEXT = Message("free text, or a label of each house")


@dataclass(frozen=True)
class Start:
    """Ordinary settings, with the reasons for them."""

    reading: ReadOptions
    spec: ModelSpec  # with the target and the features filled in
    target_is_guess: bool = False
    passed_over: dict[str, Message] = field(default_factory=dict)
    suspects: Suspects = field(default_factory=Suspects)
    failure: DataError | None = None  # why no column can be the target


def is_homework_table(table: Table) -> bool:
    """A small table of numbers is taken as the course takes it: every column is a feature."""
    is_small = len(table) <= HOMEWORK_ROWS and len(table.names) <= HOMEWORK_COLUMNS
    return is_small and all(table.kind(name) == "number" for name in table.names)


def starting_model(table: Table, spec: ModelSpec) -> Start:
    """Features that are named stay as they are: nothing is added, and suspects are only named."""
    name, is_guess = spec.target, False
    try:
        if name is None:
            name, is_guess = targets.choose_target(table, but_not=spec.features or ())
        spec, target = replace(spec, target=name), table[name]
        if target.kind == "category" or not target.extent or target.question:
            any_other = tuple(other for other in table.names if other != name)[:1]
            spec = replace(spec, features=spec.features or any_other)
            return Start(table.options, spec, is_guess)  # `Design` says what is wrong with it
        if spec.features is None:
            return replace(_chosen(table, spec, target), target_is_guess=is_guess)
        written = table.retyped(replace(table.options, gaps={}))
        columns = [written[other] for other in spec.inputs if other != name]
        suspects = find_suspects(
            written[name], columns, [], table.lines, table.shuffled(most=SAMPLE_ROWS)
        )
        return Start(table.options, spec, is_guess, suspects=suspects)
    except DataError as error:
        return Start(table.options, replace(spec, features=spec.features or ()), failure=error)


def _chosen(table: Table, spec: ModelSpec, target: Column) -> Start:
    told, sample = table.options, table.shuffled(most=SAMPLE_ROWS)
    if (currency := targets.one_currency(table, target)) and currency[0].column not in spec.columns:
        spec = _filtered(spec, currency)
        is_in_it = passing(currency, table[currency[0].column])
        target = replace(target, values=np.where(is_in_it, target.values, np.nan))
    others = [name for name in table.names if name != target.name]
    is_homework = is_homework_table(table)

    out = {name: why for name in others if (why := _objection(table, name, target, is_homework))}
    left = [name for name in others if name not in out]
    if len(left) > MOST_MODEL_COLUMNS:
        rows = sample[~target.is_gap[sample]]
        helps = {name: help_alone(table[name], target.values[rows], rows) for name in left}
        out |= dict.fromkeys(sorted(left, key=lambda n: -helps[n])[MOST_MODEL_COLUMNS:], NO_ROOM)
        left = [name for name in left if name not in out]
    prices = [table[name] for name, why in out.items() if why is leaks.OTHER_PRICE]
    out |= leaks.leaks([table[name] for name in left], target, prices, sample, is_homework)
    left = [name for name in left if name not in out]
    codes = [n for n in left if n not in told.types and roles.is_code(table.glance(n))]
    if is_homework:  # where the areas 1200, 1500 and 2400 may well recur
        codes = [n for n in codes if _is_surely_code(table[n])]

    labels = [table[n] for n, why in out.items() if why in (IDENTIFIER, SWAPPABLE)]
    labels += [table[name] for name in codes]
    suspects = find_suspects(
        target, [table[n] for n in left if n not in codes], labels, table.lines, sample
    )
    gaps, types = {**suspects.placeholders, **told.gaps}, dict.fromkeys(codes, "category")
    table = table.retyped(replace(told, gaps=gaps, types={**told.types, **types}))
    if cheap := suspects.nominal:
        spec = _filtered(spec, [cheap, *targets.other_market(table, left, cheap, sample)])
    dropped = {*spec.dropped_lines, *suspects.wild_lines, *suspects.shared_lines}
    spec = _filtered(replace(spec, dropped_lines=tuple(sorted(dropped))), [*suspects.bounds])
    target = table[target.name]
    kept = kept_rows(table, spec) & ~target.is_gap
    is_free = kept & (target.values <= 0)  # a few such houses must not rule out a logarithm
    may_log = not is_homework and are_prices(np.where(is_free, -1, 1)[kept])
    rows = sample[(kept & ~(is_free & may_log))[sample]]

    complete = [table[n] for n in left if table.kind(n) == "number" and _has_few_gaps(table[n])]
    out |= determined(complete, target, rows, 0.99999 if is_homework else DETERMINED)
    left = [name for name in left if name not in out]
    required = [name for name in left if name in told.types]  # the user means to use these
    for column in (column for column in complete if column.name in left):
        # A small table cannot tell a weak effect from none, so it keeps its measurements.
        is_kept = len(table) <= HOMEWORK_ROWS and not roles.could_be_a_label(column)
        if is_homework or is_kept or column.question:
            required.append(column.name)
    levels = sum(len(table[name].levels) for name in left)
    is_crowded = len(rows) >= FEWEST_TO_POOL and levels > FEW_LEVELS
    fewest = max(spec.fewest_per_level, FEWEST_PER_LEVEL if is_crowded else 2)
    pooling = replace(spec, fewest_per_level=fewest, log_target=spec.log_target and may_log)
    selected, unhelpful = select(table, pooling, left, required, rows, may_log)
    out |= unhelpful
    spec = replace(spec, log_target=selected.log_target or spec.log_target, shapes=selected.shapes)
    if selected.log_target and is_free.any():
        spec = _filtered(spec, [Filter.bound(target.name, ">", 0)])
    chosen = set(selected.features or ())
    if not chosen and others:
        y = target.values[rows]
        chosen = {
            min(
                others,
                key=lambda n: (
                    n not in left,
                    out.get(n) in leaks.REASONS,
                    -help_alone(table[n], y, rows),
                ),
            )
        }

    features = tuple(name for name in others if name in chosen)
    for house in (h for h in _lone(table, target, features, kept) if len(h) >= fewest):
        kept[house[1:]] = False  # or its level would escape the pool
        again = {*suspects.relisted_lines, *table.lines[house[1:]].tolist()}
        suspects = replace(suspects, relisted_lines=tuple(sorted(again)))
        spec = replace(spec, dropped_lines=tuple(sorted({*spec.dropped_lines, *again})))
    if any(_has_rare_levels(table[name], kept, fewest) for name in features):
        spec = replace(spec, fewest_per_level=fewest)
    spec = replace(spec, features=features)
    spec = replace(spec, filled=_to_fill(table, spec, is_homework))
    reading = replace(
        told,
        types={**told.types, **{name: types[name] for name in codes if name in chosen}},
        gaps={name: gaps[name] for name in gaps if name in spec.columns or name in told.gaps},
    )
    passed_over = {name: out.get(name, NO_HELP) for name in others if name not in chosen}
    return Start(reading, spec, False, passed_over, suspects)


def _filtered(spec: ModelSpec, by: list[Filter]) -> ModelSpec:
    return replace(spec, filters=tuple(dict.fromkeys([*spec.filters, *by])))


def _is_surely_code(column: Column) -> bool:
    is_long = column.values.min() >= LEAST_CODE
    return is_long or names.is_postcode(column.name) or roles.has_leading_zeros(column)


def _objection(table: Table, name: str, target: Column, is_homework: bool) -> Message | None:
    """What rules a column out before any evidence, which a leak or a sorted index would fake."""
    glance = table.glance(name)
    if leak := leaks.named_leak(glance, table.glance(target.name)):
        return leak
    if name in table.options.types and glance.kind != "number":
        return None
    if roles.is_free_text(table, name):
        return FREE_TEXT
    column = table[name]
    priced = column.values[~target.is_gap] if target.gaps else column.values
    low, high = np.fmin.reduce(priced), np.fmax.reduce(priced)
    if np.isnan(low):
        return Message("empty in every row that has a price") if column.extent else Message("empty")
    if low == high:
        return Message("the same in every row")
    if not is_homework and _has_lone_value(table, name, target):
        return Message("the same in every row but one")
    if roles.is_counter(column, is_unnamed=name == "column_1" and bool(table.how.header)):
        return Message("a row number")
    if roles.is_identifier(glance):
        return IDENTIFIER
    if column.kind == "date" and column.question:
        return SWAPPABLE
    return None


def _has_lone_value(table: Table, name: str, target: Column) -> bool:
    """No other house could test its effect, and a saved model would give that house away."""
    seen = table.glance(name)
    if seen.kind == "category" or len(np.unique(seen.values[~seen.is_gap])) > 2:
        return False
    return has_lone_value(table, target, table[name], np.flatnonzero(~target.is_gap))


def _lone(table: Table, target: Column, features: tuple[str, ...], kept: Mask) -> list[Ints]:
    """The listings of each house that has a level to itself."""
    rows, columns = np.flatnonzero(kept), (table[name] for name in features)
    levels = (column.values[rows] for column in columns if column.kind == "category")
    return [house for values in levels for house in lone_houses(table, target, values, rows)]


def _has_few_gaps(column: Column) -> bool:
    return column.gaps <= len(column.values) * FEW_GAPS * (3 if column.placeholders else 1)


def _has_rare_levels(column: Column, kept: Mask, fewest: int) -> bool:
    if column.kind != "category":
        return False
    counts = np.bincount(column.values[kept].astype(int))
    return bool(((counts > 0) & (counts < fewest)).any() or len(counts) > MOST_LEVELS)


def _to_fill(table: Table, spec: ModelSpec, is_homework: bool) -> tuple[str, ...]:
    """Gaps are filled, except that in homework a few of them cost their rows, as in the course."""
    filled, lost = list(spec.filled), np.zeros(len(table), dtype=bool)
    for column in (
        table[name] for name in spec.inputs if name in table and table.kind(name) != "category"
    ):
        if (
            is_homework
            and _has_few_gaps(column)
            and (lost | column.is_gap).mean() <= MOST_ROWS_LOST
        ):
            lost |= column.is_gap
        elif column.gaps and not spec.fills(column.name):
            filled.append(column.name)
    return tuple(filled)
