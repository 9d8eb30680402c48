"""The model that a file starts with: its target, its cleaning and the columns that help."""

from dataclasses import dataclass, field, replace

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Ints, Mask
from linreg_core.caches import cached
from linreg_lab.model.automatic import leaks, targets
from linreg_lab.model.automatic.screening import (
    HOMEWORK_ROWS,
    IDENTIFIER,
    SWAPPABLE,
    codes_among,
    is_homework_table,
    ruled_out,
)
from linreg_lab.model.automatic.selection import NO_HELP, SAMPLE_ROWS, UNHELPFUL, Shortlist, select
from linreg_lab.model.automatic.suspects import Suspects, find_suspects
from linreg_lab.model.columns import roles
from linreg_lab.model.columns.helpfulness import determined, help_alone
from linreg_lab.model.columns.outliers import are_prices
from linreg_lab.model.design import kept_rows
from linreg_lab.model.filters import Filter, passing
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.variables import MOST_LEVELS
from linreg_lab.model.test_set import set_aside
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message

FEW_GAPS = 0.05
MOST_ROWS_LOST = 0.25
FEWEST_PER_LEVEL, FEWEST_TO_POOL, FEW_LEVELS = 5, 200, 30
DETERMINED, ALL_BUT_EXACTLY = 0.985, 0.99999  # of a column's variance


@dataclass(frozen=True)
class Start:
    """Ordinary settings, with the reasons for them."""

    reading: ReadOptions
    spec: ModelSpec  # with the target and the features filled in
    target_is_guess: bool = False
    passed_over: dict[str, Message] = field(default_factory=dict)
    suspects: Suspects = field(default_factory=Suspects)
    shortlist: Shortlist | None = None  # that the features were chosen from
    failure: DataError | None = None  # why no column can be the target


@cached(3)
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
            return replace(_automatic(table, spec), target_is_guess=is_guess)
        written = table.retyped(replace(table.options, gaps={}))
        columns = [written[other] for other in spec.inputs if other != name]
        suspects = find_suspects(written[name], columns, [], table.lines, _sample(table, spec))
        return Start(table.options, spec, is_guess, suspects=suspects)
    except DataError as error:
        return Start(table.options, replace(spec, features=spec.features or ()), failure=error)


@cached(2)
def _automatic(table: Table, asked: ModelSpec) -> Start:
    """Screen the columns, clean the rows, and choose the features among what is left."""
    told, sample = table.options, _sample(table, asked)
    spec, target = _in_one_currency(table, asked)
    out = ruled_out(table, target, sample)
    left = [name for name in table.names if name != target.name and name not in out]
    codes = codes_among(table, left)

    labels = [name for name, why in out.items() if why in (IDENTIFIER, SWAPPABLE)] + codes
    columns = [table[name] for name in left if name not in codes]
    suspects = find_suspects(target, columns, table.columns(labels), table.lines, sample)
    gaps, types = {**suspects.placeholders, **told.gaps}, dict.fromkeys(codes, "category")
    is_homework = is_homework_table(table)
    table = table.retyped(replace(told, gaps=gaps, types={**told.types, **types}))
    spec, target = _cleaned(table, spec, suspects, left, sample), table[target.name]

    kept = kept_rows(table, spec) & ~target.is_gap
    is_free = kept & (target.values <= 0)  # a few such houses must not rule out a logarithm
    may_log = not is_homework and are_prices(np.where(is_free, -1, 1)[kept])
    rows = sample[(kept & ~is_free if may_log else kept)[sample]]
    complete = [table[n] for n in left if table.kind(n) == "number" and _has_few_gaps(table[n])]
    out |= determined(complete, target, rows, ALL_BUT_EXACTLY if is_homework else DETERMINED)
    left = [name for name in left if name not in out]
    required = [name for name in left if name in told.types]  # the user means to use these
    required += [c.name for c in complete if c.name in left and _is_always_used(c, is_homework)]
    fewest = max(spec.fewest_per_level, _fewest_per_level(table, left, len(rows)))
    pooling = replace(spec, fewest_per_level=fewest, log_target=spec.log_target and may_log)
    shortlist = Shortlist(table, pooling, left, required, may_log)

    selected, unhelpful = select(shortlist, rows)
    out |= unhelpful
    features = selected.features or _least_bad(table, target, rows, out)
    spec = replace(
        spec,
        features=features,
        log_target=selected.log_target or spec.log_target,
        shapes=selected.shapes,
        is_automatic=asked.terms == ModelSpec(target.name) and not told.types,
    )
    if selected.log_target and is_free.any():
        spec = _filtered(spec, [Filter.bound(target.name, ">", 0)])
    if any(_has_rare_levels(table[name], kept, fewest) for name in features):
        spec = replace(spec, fewest_per_level=fewest)
    spec = replace(spec, filled=gaps_to_fill(table, spec, is_homework))
    reading = replace(
        told,
        types={**told.types, **{name: types[name] for name in codes if name in features}},
        gaps={name: gaps[name] for name in gaps if name in spec.columns or name in told.gaps},
    )
    others = [name for name in table.names if name not in (target.name, *features)]
    passed_over = {name: out.get(name, NO_HELP) for name in others}
    return Start(reading, spec, False, passed_over, suspects, shortlist)


def _sample(table: Table, spec: ModelSpec) -> Ints:
    """Choose the rows to learn from, in their shuffled order. None is of the test set."""
    unseen = np.append(table.extremes, set_aside(table, spec))
    return table.shuffled(np.delete(np.arange(len(table)), unseen), SAMPLE_ROWS)


def _in_one_currency(table: Table, spec: ModelSpec) -> tuple[ModelSpec, Column]:
    """Filter on the commonest currency, and give the target with gaps for all the others."""
    target = table[spec.target or ""]
    filters = targets.one_currency(table, target)
    if not filters or filters[0].column in spec.columns:
        return spec, target
    values = np.where(passing(filters, table[filters[0].column]), target.values, np.nan)
    return _filtered(spec, filters), replace(target, values=values)


def _cleaned(
    table: Table, spec: ModelSpec, suspects: Suspects, columns: list[str], sample: Ints
) -> ModelSpec:
    """Add the filters and the left-out lines that the suspects call for."""
    if cheap := suspects.nominal:
        spec = _filtered(spec, [cheap, *targets.other_market(table, columns, cheap, sample)])
    dropped = {*spec.dropped_lines, *suspects.wild_lines, *suspects.shared_lines}
    return _filtered(replace(spec, dropped_lines=tuple(sorted(dropped))), [*suspects.bounds])


def _is_always_used(column: Column, is_homework: bool) -> bool:
    """A small table cannot tell a weak effect from none, so it keeps its measurements."""
    is_small = len(column.values) <= HOMEWORK_ROWS
    return is_homework or bool(column.question) or (is_small and not roles.could_be_a_label(column))


def _fewest_per_level(table: Table, columns: list[str], rows: int) -> int:
    levels = sum(len(table[name].levels) for name in columns)
    return FEWEST_PER_LEVEL if rows >= FEWEST_TO_POOL and levels > FEW_LEVELS else 2


def _least_bad(
    table: Table, target: Column, rows: Ints, out: dict[str, Message]
) -> tuple[str, ...]:
    """A model needs a feature, even if none has earned its place."""

    def badness(name: str) -> tuple[bool, bool, float]:
        helps = help_alone(table[name], target.values[rows], rows)
        return out.get(name) not in UNHELPFUL, out.get(name) in leaks.REASONS, -helps

    return tuple(sorted((name for name in table.names if name != target.name), key=badness)[:1])


def _filtered(spec: ModelSpec, by: list[Filter]) -> ModelSpec:
    return replace(spec, filters=tuple(dict.fromkeys([*spec.filters, *by])))


def _has_few_gaps(column: Column) -> bool:
    return column.gaps <= len(column.values) * FEW_GAPS * (3 if column.placeholders else 1)


def _has_rare_levels(column: Column, kept: Mask, fewest: int) -> bool:
    if column.kind != "category":
        return False
    counts = np.bincount(column.values[kept].astype(int))
    return bool(((counts > 0) & (counts < fewest)).any() or len(counts) > MOST_LEVELS)


def gaps_to_fill(table: Table, spec: ModelSpec, is_homework: bool) -> tuple[str, ...]:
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
