"""The starting model's columns and logarithms, chosen by held-out error."""

from dataclasses import replace

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.validation import FOLDS
from linreg_lab.model import logarithms
from linreg_lab.model.copies import near_copies
from linreg_lab.model.encoder import MOST_MODEL_COLUMNS, Encoder
from linreg_lab.model.folds import CHOOSING, fold_positions
from linreg_lab.model.helpfulness import Candidates, correlation, help_alone, is_clear, unit_range
from linreg_lab.model.parts import Part, parts_of
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.variables import MOST_COMMON_LEVELS
from linreg_lab.reading.table import Table

MOST_CELLS = 10_000_000  # of the matrix on which columns are tried
FEW_LEVELS = 30
LEAST_HELP = 0.002  # that a column of more levels must give by itself, to be tried
MOST_BENT = 6  # quantities whose logarithm is tried though they are not skewed
MOST_UNPRICED = 0.002  # the share of houses that a straight line may put at zero or below
DETERMINED = 0.985  # of a column's variance
LEAST_OWN = 0.001  # of its variance, below which no held-out gain can be trusted


def select(
    table: Table, spec: ModelSpec, sure: list[str], tried: list[str], rows: Ints, may_log: bool
) -> ModelSpec:
    """`spec` with the `sure` features, those `tried` that help, and logarithms if they help."""
    spec, y = replace(spec, features=tuple(sure)), table[spec.target or ""].values[rows]
    if not (tried or (may_log and sure)) or len(rows) < 3 * FOLDS or not np.ptp(y):
        return spec
    # The many levels of a column that says nothing by itself would cost the most to try.
    y = np.log(y) if may_log else y
    helps = {name: help_alone(table[name], y, rows) for name in tried}
    tried = [
        name for name in tried if len(table[name].levels) <= FEW_LEVELS or helps[name] > LEAST_HELP
    ]
    tried.sort(key=lambda name: -helps[name])
    if not (names := [*sure, *tried]):
        return spec
    skewed = [n for n in names if may_log and logarithms.is_skewed(table[n], rows)]
    bendable = [
        n for n in sure if may_log and n not in skewed and logarithms.can_take_log(table[n])
    ]
    bendable = sorted(
        bendable, key=lambda name: -correlation(np.nan_to_num(table[name].values[rows]), y)
    )[:MOST_BENT]

    judge = _Judge(table, spec, names, [*skewed, *bendable], rows)
    sure, tried = ([name for name in each if name in judge.names] for each in (sure, tried))

    def chosen(form: ModelSpec) -> list[str]:
        names = [*sure, *judge.helpful(form, sure, tried)]
        own = {name: _own_share(table, form, name, names, rows) for name in sure}
        names = [name for name in names if own.get(name, 1) > 1 - DETERMINED]
        doubtful = [name for name in sure if name not in names and own[name] > LEAST_OWN]
        return [*names, *judge.helpful(form, names, doubtful)]

    if may_log:
        names = chosen(logged := logarithms.with_logarithms(spec, skewed))
        logged = judge.bent(logged, names, bendable)
        if judge.prefers_logarithms(spec, logged, names):
            unused = logged.shapes.keys() - spec.shapes.keys() - set(names)
            return replace(logged.without(unused), features=tuple(names))
    return replace(spec, features=tuple(chosen(spec)))


def _own_share(table: Table, spec: ModelSpec, name: str, others: list[str], rows: Ints) -> float:
    """The least share of a quantity's variance that one category leaves. A block leaves none of its
    number of lifts, whose coefficient would then rest on a few houses, and could be anything."""
    rows, shares = rows[~table[name].is_gap[rows]], [1.0]
    if (
        name in table.options.types
        or not len(rows)
        or not np.ptp(values := table[name].values[rows])
    ):
        return 1.0
    values = np.arcsinh(values) if name in spec.shapes else values / np.abs(values).max()
    for category in (table[other] for other in others if table.kind(other) == "category"):
        counts = np.bincount(levels := category.values[rows].astype(int))
        within = np.square(values - np.bincount(levels, values)[levels] / counts[levels]).sum()
        if freedom := len(rows) - np.count_nonzero(counts):
            shares.append(within / freedom / values.var())
    return min(shares)


class _Judge:
    """It tries any of these columns, straight or `logged`, on the same rows and folds."""

    def __init__(
        self, table: Table, spec: ModelSpec, names: list[str], logged: list[str], rows: Ints
    ) -> None:
        # The fewer the rows, the fewer levels are common enough to need a column.
        width = sum(min(len(table[name].levels), MOST_COMMON_LEVELS) or 1 for name in names)
        rows = rows[:: 1 + len(rows) * width // MOST_CELLS]
        self._table, self.names, room = table, list[str](), MOST_MODEL_COLUMNS
        blocks: dict[Part, Floats] = {}
        for name in names:
            forms = [spec, logarithms.with_logarithms(spec, [name] if name in logged else [])]
            parts = dict.fromkeys(self._parts(form, [name])[0] for form in forms)
            encoders = {part: Encoder((part.learn(table, rows),)) for part in parts}
            if (needed := max(len(each.names) for each in encoders.values())) <= room:
                room, self.names = room - needed, [*self.names, name]
                for part, each in encoders.items():
                    blocks[part] = unit_range(each.encode(each.houses(table, rows)))
        target = table[spec.target or ""]
        folds = fold_positions(table, rows, near_copies(table, [target], rows), CHOOSING)
        self._candidates = Candidates(blocks, target.values[rows], folds)

    def _parts(self, spec: ModelSpec, names: list[str]) -> list[Part]:
        shapes = {name: shape for name, shape in spec.shapes.items() if shape == logarithms.LOG}
        plain = ModelSpec(features=tuple(names), fewest_per_level=spec.fewest_per_level)
        return parts_of(self._table, plain.shaped(shapes))

    def _errors(self, spec: ModelSpec, names: list[str]) -> Floats:
        return self._candidates.errors(self._parts(spec, names), spec.log_target)

    def prefers_logarithms(self, straight: ModelSpec, logged: ModelSpec, names: list[str]) -> bool:
        """They must be clearly better, unless the straight line leaves houses without a price."""
        if straight.log_target:
            return True
        before, after = self._errors(straight, names), self._errors(logged, names)
        if np.mean(self._candidates.estimates(self._parts(straight, names)) <= 0) > MOST_UNPRICED:
            return not is_clear(after, before)
        return is_clear(before, after)

    def bent(self, spec: ModelSpec, names: list[str], bendable: list[str]) -> ModelSpec:
        errors = self._errors(spec, names)
        for name in (name for name in bendable if name in names):
            after = self._errors(other := logarithms.with_logarithms(spec, [name]), names)
            if is_clear(errors, after):
                spec, errors = other, after
        return spec

    def helpful(self, spec: ModelSpec, base: list[str], candidates: list[str]) -> list[str]:
        """The candidates that clearly lower the error, each tried beside the better ones."""
        errors, kept = self._errors(spec, base), list(base)
        alone = {name: self._errors(spec, [*base, name]) for name in candidates}
        for name in sorted(candidates, key=lambda name: alone[name].mean()):
            after = alone[name] if kept == base else self._errors(spec, [*kept, name])
            if is_clear(errors, after, len(candidates)):
                errors, kept = after, [*kept, name]
        for name in kept[len(base) : -1]:  # a town, say, once its streets have joined
            without = self._errors(spec, rest := [other for other in kept if other != name])
            if not is_clear(without, errors):
                errors, kept = without, rest
        return kept[len(base) :]
