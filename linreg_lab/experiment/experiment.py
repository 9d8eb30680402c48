"""A file that has been read, the settings chosen for it, and the trial that they give."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from linreg_core import DataError, ladder
from linreg_core.arrays import Ints
from linreg_core.caches import Memo
from linreg_lab.experiment import sample
from linreg_lab.experiment.settings import DescentSpec, Settings
from linreg_lab.experiment.trial import Trial, brisk_descent
from linreg_lab.exploring.survey import ColumnSummary, survey
from linreg_lab.jobs import waiting
from linreg_lab.model.automatic.improving import Gain, improved, switched
from linreg_lab.model.automatic.selection import UNHELPFUL
from linreg_lab.model.automatic.starting import FREE_TEXT, SAMPLE_ROWS, Start, starting_model
from linreg_lab.model.columns import roles
from linreg_lab.model.design import Design, Undecided, kept_rows
from linreg_lab.model.filters import Filter, by_column
from linreg_lab.model.fit import Basis, FittedModel
from linreg_lab.model.spec import ModelSpec, Pair
from linreg_lab.model.terms import logarithms
from linreg_lab.model.validation import Validation
from linreg_lab.reading.categories import level_key
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.reader import read_table
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message

FEWEST_STEPS = 8
_EDITS = {*vars(ModelSpec()), "types", "gaps"} - {"target"}


class Experiment:
    def __init__(self, name: str, data: bytes | Table, chosen: Settings) -> None:
        self.name, self.data = name, b"" if isinstance(data, Table) else data
        self.chosen = chosen  # as the user left them: None where the data decides
        if isinstance(data, Table):
            self.parsed = data.with_all_parts()
        else:
            self.parsed = read_table(data, name, chosen.reading, waiting.report)
        self._slowed: float | None = None
        self._tables: Memo[ReadOptions, Table] = Memo(3)
        self._starts: Memo[tuple[Table, ModelSpec], Start] = Memo(3)
        self._bases: Memo[tuple[Table, ModelSpec], Basis] = Memo(2)
        self._surveys: Memo[tuple[object, ...], list[ColumnSummary]] = Memo()
        self._reasons: Memo[tuple[ReadOptions, str | None], dict[str, Message]] = Memo()
        self._digests: Memo[tuple[object, ...], str] = Memo()
        self._trials: Memo[tuple[Basis, Settings], Trial] = Memo()

    @classmethod
    def sample(cls, chosen: Settings | None = None) -> "Experiment":
        return cls(sample.NAME, sample.sample_csv(), chosen or Settings())

    def _typed(self, options: ReadOptions) -> Table:
        self.parsed = self._tables.get(options, lambda: self.parsed.retyped(options))
        return self.parsed

    @property
    def start(self) -> Start:
        """The one place where choices left to the data are made, for pages and the command."""
        asked = self._typed(self.chosen.reading), self.chosen.design
        return self._starts.get(asked, lambda: starting_model(*asked))

    @property
    def settings(self) -> Settings:
        return replace(
            self.chosen,
            reading=self.start.reading,
            model=replace(self.start.spec, ridge=self.chosen.model.ridge),
        )

    @property
    def table(self) -> Table:
        return self._typed(self.start.reading)

    @property
    def reasons(self) -> dict[str, Message]:
        """Why the starting model passes columns over, whatever has been chosen since."""
        if self.chosen.model.features is None:
            return self.start.passed_over
        told, target = replace(self.chosen.reading, types={}, gaps={}), self.start.spec.target
        return self._reasons.get(
            (told, target),
            lambda: starting_model(self.table.retyped(told), ModelSpec(target)).passed_over,
        )

    def survey(self) -> list[ColumnSummary]:
        asked = self.table, self.start.spec.target, self.start.spec.filters
        return self._surveys.get(asked, lambda: survey(self.table, asked[1], self.filtered_rows()))

    def filtered_rows(self) -> Ints:
        """Those that pass the filters; all of them, if the filters cannot be applied."""
        with suppress(DataError):
            kept = kept_rows(self.table, ModelSpec(filters=self.start.spec.filters))
            return np.flatnonzero(kept | ~kept.any())
        return np.arange(len(self.table))

    def _basis(self) -> Basis:
        """Raises DataError if the settings give no fit."""
        if self.start.failure:
            raise self.start.failure
        asked = self.table, self.settings.design
        return self._bases.get(asked, lambda: Basis(Design.build(*asked)))

    def fit(self) -> FittedModel:
        return self._basis().fit(self.chosen.descent.scaling, self.chosen.model.ridge)

    def trial(self) -> Trial:
        basis, settings = self._basis(), self.settings
        before = next(iter(self._trials.values()), None)
        return self._trials.get((basis, settings), lambda: Trial.of(basis, settings, before))

    @property
    def latest_trial(self) -> Trial | None:
        """The trial of today's settings, if it has been computed."""
        return next((t for t in self._trials.values() if t.settings == self.settings), None)

    def slow_down(self) -> None:
        """With one scaled feature the usual α arrives in a step or two, which leaves nothing
        to see."""
        if (
            self.chosen.descent == DescentSpec(self.chosen.descent.scaling)
            and (run := self.trial().run).iterations < FEWEST_STEPS
        ):
            self._slowed = ladder.at_or_below(run.alpha / 2)
            self.chosen = self.chosen.changed(alpha=self._slowed)

    @property
    def is_slowed(self) -> bool:
        return self._slowed is not None and self.chosen.descent.alpha == self._slowed

    def change(self, **changes: Any) -> None:
        """Editing the model makes the starting model the user's own, so that it shifts no more."""
        if self.is_slowed:  # the visitor did not choose that α, so it follows again
            changes, self._slowed = {"alpha": None, **changes}, None
        chosen, features = self.chosen, self.chosen.model.features
        if (
            changes.keys() & _EDITS
            and not self.start.failure
            and changes.get("features", ()) is not None
        ):
            chosen = self.settings
        if "target" in changes and features is not None:
            kept = tuple(name for name in features if name != changes["target"])
            changes = {"features": kept or None, **changes}
            if (self.table[changes["target"]].extent or (0, 0))[0] <= 0:
                changes = {"log_target": False, **changes}
        changed = chosen.changed(**changes)
        if gone := {*(chosen.model.features or ())} - {
            *(changed.model.features or ()),
            *changed.model.words,
        }:
            changed = replace(changed, model=changed.model.without(gone))
        if (changed.design, changed.reading) != (
            chosen.design,
            chosen.reading,
        ) and "start" not in changes:
            changed = changed.changed(start=None)  # it was a θ of the other model
        self.chosen = changed

    @property
    def addable(self) -> list[str]:
        """The columns that the starting model had nothing against."""
        return [name for name, why in self.reasons.items() if why in (*UNHELPFUL, FREE_TEXT)]

    def improve(self, may_add_columns: bool = True) -> Gain | None:
        """Apply the improved model if it is clearly better, with a descent that suits it."""
        with waiting.part(0, 0.1):
            before, settings = self.fit(), self.settings
        if not before.validation:
            return None
        spec = improved(self.table, settings.model, self.addable if may_add_columns else [])
        can_log = before.design.target.values[before.design.rows].min() > 0
        logs = dict.fromkeys([spec.log_target, spec.log_target or bool(can_log)])
        found = []
        for j, is_log in enumerate(logs):
            with waiting.part(0.1 + 0.9 * j / len(logs), 0.9 / len(logs)):
                found.append(self._tried(replace(spec, log_target=is_log), before.validation))
        gain, basis = max(found, key=lambda pair: pair[0].share)
        if not gain.is_clear:
            return None
        scaling = settings.descent.scaling
        chosen = replace(settings, model=basis.design.spec, descent=brisk_descent(basis, scaling))
        waiting.report(1)  # the last chance to cancel
        self.chosen = chosen
        self._bases.get((self.table, self.settings.design), lambda: basis)
        return gain

    def _tried(self, spec: ModelSpec, before: Validation) -> tuple[Gain, Basis]:
        with waiting.part(0, 0.5):
            basis = Basis(Design.build(self.table, spec))
        with waiting.part(0.5, 0.5):
            after = basis.fit(self.chosen.descent.scaling, 0).validation
        return Gain.of(before, after) if after else Gain(0, 0, 1), basis

    def switch(self, kind: str, is_on: bool) -> None:
        """One kind of term in an improved model."""
        self.change(**vars(switched(self.table, self.settings.model, kind, is_on, self.addable)))

    def take_logarithms(self, is_on: bool) -> None:
        """Of the target and of skewed features together: alone, the first lets a price run away."""
        spec, table = self.settings.model, self.table
        skewed = [
            n
            for n in spec.features or ()
            if logarithms.is_skewed(table[n], table.shuffled(most=SAMPLE_ROWS))
        ]
        spec = (
            logarithms.with_logarithms(spec, skewed)
            if is_on
            else logarithms.without_logarithms(spec)
        )
        self.change(log_target=spec.log_target, shapes=spec.shapes)

    def start_afresh(self) -> None:
        """Back to the starting model, for the same target."""
        reading = replace(self.chosen.reading, types={}, gaps={})
        had_evidence = self.chosen.model.evidence
        self.chosen = replace(self.chosen, reading=reading, model=ModelSpec(self.start.spec.target))
        self.chosen = self.chosen.changed(start=None)
        if had_evidence:  # whose method came with it
            self.chosen = replace(self.chosen, descent=DescentSpec(self.chosen.descent.scaling))

    def retype(self, name: str, told: str) -> list[Filter]:
        """A column that is made a category or a date is one that the user means to use.

        Returns the filters that its new type cannot keep.
        """
        model, before = self.settings.model, self.table.kind(name)
        self.change(types={**self.settings.reading.types, name: told})
        gone = self.forget_unusable_filters()
        if before != self.table.kind(name) != "number" and name != model.target:
            self.use(name, True)
        return gone

    def choose(self, names: Sequence[str]) -> None:
        """The features. Free text that joins them enters by its words."""
        model = self.settings.model
        new = (n for n in names if n not in model.inputs and self.table.kind(n) == "category")
        texts = {*model.words, *(n for n in new if roles.has_words(self.table, n))}
        features, words = (
            tuple(n for n in names if (n in texts) is side) for side in (False, True)
        )
        self.change(features=features, words=words)

    def use(self, name: str, is_used: bool) -> None:
        """A column that joins costs no rows: its gaps are filled."""
        model = self.settings.model
        others = [each for each in (*(model.features or ()), *model.words) if each != name]
        self.choose([*others, name] if is_used else others)
        self.fill(name, is_used and self._has_gaps(name))

    def combine(self, field: Literal["products", "ratios"], pair: Pair) -> None:
        model = self.settings.model
        self.change(**{field: tuple(dict.fromkeys([*getattr(model, field), pair]))})
        for name in (name for name in pair if name not in model.inputs):
            self.fill(name, self._has_gaps(name))

    def _has_gaps(self, name: str) -> bool:
        return self.table.kind(name) != "category" and self.table[name].gaps > 0

    def fill(self, name: str, is_filled: bool) -> None:
        model = self.settings.model
        others = tuple(each for each in model.inputs if model.fills(each) and each != name)
        self.change(fill_gaps=False, filled=(*others, name) if is_filled else others)

    def keep(self, name: str, signs: tuple[str, ...], filters: list[Filter]) -> None:
        """Replace a column's filters that have one of these signs."""
        before = self.settings.model.filters
        after = (*(f for f in before if f.column != name or f.sign not in signs), *filters)
        if not kept_rows(self.table, replace(self.settings.model, filters=after)).any():
            raise DataError("The filters leave no rows to fit.")
        self.change(filters=after)

    def toggle_line(self, line: int) -> None:
        self.change(dropped_lines=tuple(sorted({*self.settings.model.dropped_lines} ^ {line})))

    def rename(self, old: str, new: str) -> str:
        """A blank name is the file's own again."""
        table, new = self.table, " ".join(new.split())
        in_file = table.file_names[table.names.index(old)]
        names = {**self.chosen.reading.names, in_file: (new := new or in_file)}
        names = {was: now for was, now in names.items() if was != now}
        settings = self.settings.renamed(lambda n: new if n == old else n).changed(names=names)
        self._typed(settings.reading)  # which refuses a name that is taken
        self.chosen = settings
        return new

    def reread(self, options: ReadOptions) -> list[str]:
        """What was said of a column is kept while it exists. Returns the chosen ones now gone."""
        if options.layout != self.chosen.reading.layout:
            lines = self.parsed.lines
            self.parsed = read_table(self.data, self.name, options, waiting.report)
            self._tables.clear()
            if not np.array_equal(lines, self.parsed.lines):
                self.chosen = self.chosen.changed(dropped_lines=())
        self.chosen = self.chosen.changed(reading=options, start=None)
        return self.forget_missing_columns()

    @property
    def missing_columns(self) -> list[str]:
        table, told = self._typed(self.chosen.reading), self.chosen.reading
        named = dict.fromkeys([*self.chosen.model.columns, *told.types, *told.units, *told.gaps])
        renamed = [name for name in told.names if name not in table.file_names]
        return [*(name for name in named if name not in table), *renamed]

    def forget_unusable_filters(self) -> list[Filter]:
        """Drop those that leave no row or do not suit their column's type, and return them."""
        table, model = self._typed(self.chosen.reading), self.chosen.model
        kept, gone = list[Filter](), list[Filter]()
        for filters in by_column(model.filters).values():
            try:
                trying = ModelSpec(filters=(*kept, *filters))
                is_usable = bool(kept_rows(table, trying).any())
            except Undecided:
                is_usable = True
            except DataError:
                is_usable = False
            (kept if is_usable else gone).extend(filters)
        if gone:
            self.chosen = self.chosen.changed(filters=tuple(kept), start=None)
        return gone

    def digest_of(self, lines: tuple[int, ...]) -> str | None:
        """Of the cells on these lines, so that a link can tell whether its rows have moved."""

        def digest() -> str:
            is_dropped = np.isin(self.parsed.lines, lines)
            columns = (text.cells.filter(is_dropped) for text in self.parsed.texts.values())
            cells = [level_key(cell) for column in columns for cell in column.to_pylist()]
            return f"{zlib.crc32(repr(cells).encode()):08x}"

        return self._digests.get((self.chosen.reading.layout, lines), digest) if lines else None

    def forget_missing_columns(self) -> list[str]:
        """Leave to the starting model any chosen column that the table lacks, and name those."""
        if missing := self.missing_columns:
            names = {
                was: now for was, now in self.chosen.reading.names.items() if was not in missing
            }
            self.chosen = self.chosen.renamed(lambda name: None if name in missing else name)
            self.chosen = self.chosen.changed(names=names, start=None)
        return missing
