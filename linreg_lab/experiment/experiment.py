"""A file with its settings, and the results that follow from those two alone."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_core import Problem
from linreg_core.caches import cached
from linreg_lab.experiment import sample
from linreg_lab.experiment.settings import Posing, Settings
from linreg_lab.experiment.trial import Trial
from linreg_lab.jobs import waiting
from linreg_lab.model.automatic.screening import FREE_TEXT
from linreg_lab.model.automatic.selection import UNHELPFUL
from linreg_lab.model.automatic.starting import Start, starting_model
from linreg_lab.model.automatic.suspects import Suspects
from linreg_lab.model.design import Design
from linreg_lab.model.fit import Basis, FittedModel
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.categories import level_key
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.reader import read_table
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message


@dataclass(frozen=True, eq=False)
class DataFile:
    """The data of an experiment. It keeps the latest results, so that an edit repeats no work."""

    name: str
    contents: bytes | Table  # a table, if it will never have to be parsed again

    @cached()
    def parsed(self, layout: ReadOptions) -> Table:
        if isinstance(self.contents, Table):
            return self.contents
        return read_table(self.contents, self.name, layout, waiting.report)

    def table(self, reading: ReadOptions) -> Table:
        return _retyped(self.parsed(reading.layout), reading)

    def automatic(self, reading: ReadOptions, spec: ModelSpec) -> Start:
        """Give the starting model for a target and a test set, as if nothing else were chosen."""
        untold = replace(reading, types={}, gaps={})
        return starting_model(
            self.table(untold), ModelSpec(spec.target, test_share=spec.test_share)
        )

    def new_basis(self, reading: ReadOptions, spec: ModelSpec) -> Basis:
        """Read the rows of a model. Raises DataError if they give no fit."""
        design = Design.build(self.table(reading), spec)
        shortlist = self.automatic(reading, spec).shortlist if spec.is_automatic else None
        return Basis(design, relearn=shortlist.relearned if shortlist else Design.relearned)

    @cached(2)
    def basis(self, reading: ReadOptions, spec: ModelSpec) -> Basis:
        return self.new_basis(reading, spec)

    @cached()
    def _posed(self, reading: ReadOptions, spec: ModelSpec, how: Posing) -> tuple[Basis, Problem]:
        """A new α keeps this problem, and so its SVD, whatever else a page has posed meanwhile."""
        basis = self.basis(reading, spec)
        return basis, basis.problem(*how)

    @cached()
    def trial(self, settings: Settings) -> Trial:
        basis, problem = self._posed(settings.reading, settings.design, settings.posing)
        return Trial.of(basis, settings, problem)


@cached(4)
def _retyped(parsed: Table, reading: ReadOptions) -> Table:
    return parsed.retyped(reading)


@cached()
def _checksum(parsed: Table, lines: tuple[int, ...]) -> str:
    is_listed = np.isin(parsed.lines, lines)
    columns = (text.cells.filter(is_listed) for text in parsed.texts.values())
    cells = [level_key(cell) for column in columns for cell in column.to_pylist()]
    return f"{zlib.crc32(repr(cells).encode()):08x}"


@dataclass(frozen=True)
class Experiment:
    """An experiment never changes.

    An edit, from `edits.py`, gives a new one that shares its file.
    """

    file: DataFile
    chosen: Settings  # as the user left them, with None wherever the data decides

    @classmethod
    def open(cls, name: str, contents: bytes | Table, chosen: Settings) -> "Experiment":
        """Read a file now. Raises DataError if that cannot be done."""
        file = DataFile(name, contents)
        file.table(chosen.reading)
        return cls(file, chosen)

    @classmethod
    def sample(cls, chosen: Settings | None = None) -> "Experiment":
        return cls.open(sample.NAME, sample.sample_csv(), chosen or Settings())

    def with_settings(self, chosen: Settings) -> "Experiment":
        return Experiment(self.file, chosen)

    def changed(self, **changes: Any) -> "Experiment":
        """Set some fields, and nothing that depends on them. Users' edits are in `edits.py`."""
        return self.with_settings(self.chosen.changed(**changes))

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def parsed(self) -> Table:
        """The table before any renaming, retyping or cleaning."""
        return self.file.parsed(self.chosen.reading.layout)

    @property
    def start(self) -> Start:
        """The one place where the choices that were left to the data are made."""
        return starting_model(self.file.table(self.chosen.reading), self.chosen.design)

    @property
    def automatic(self) -> Start:
        """The starting model for this target, whatever has been chosen since."""
        return self.file.automatic(self.chosen.reading, self.start.spec)

    @property
    def settings(self) -> Settings:
        """The settings with the target, the features and the cleaning filled in."""
        start = self.start
        model = replace(start.spec, ridge=self.chosen.model.ridge)
        return replace(self.chosen, reading=start.reading, model=model)

    @property
    def table(self) -> Table:
        return self.file.table(self.start.reading)

    @property
    def reasons(self) -> dict[str, Message]:
        """Why the starting model passes over each column that it does not use."""
        is_chosen_now = self.chosen.model.features is None
        return (self.start if is_chosen_now else self.automatic).passed_over

    @property
    def suspects(self) -> Suspects:
        """The cells that look wrong. Automatic features were screened along with all the others."""
        return (self.automatic if self.chosen.model.is_automatic else self.start).suspects

    @property
    def addable(self) -> list[str]:
        """The unused columns that the starting model has nothing against."""
        return [name for name, why in self.reasons.items() if why in (*UNHELPFUL, FREE_TEXT)]

    @property
    def missing_columns(self) -> list[str]:
        """The columns that the settings name and the file lacks."""
        told = self.chosen.reading
        table = self.file.table(told)
        named = dict.fromkeys([*self.chosen.model.columns, *told.types, *told.units, *told.gaps])
        renamed = [name for name in told.names if name not in table.file_names]
        return [*(name for name in named if name not in table), *renamed]

    def checksum_of(self, lines: tuple[int, ...]) -> str | None:
        """Sum up the cells on some lines, so that a link can tell whether its rows have moved."""
        return _checksum(self.parsed, lines) if lines else None

    def basis(self) -> Basis:
        """Read the rows. Like `fit` and `trial`, it raises DataError if they give no fit."""
        settings = self._fittable()
        return self.file.basis(settings.reading, settings.design)

    def fit(self) -> FittedModel:
        return self.basis().fit(self.chosen.descent.scaling, self.chosen.model.ridge)

    def trial(self) -> Trial:
        return self.file.trial(self._fittable())

    def _fittable(self) -> Settings:
        if self.start.failure:
            raise self.start.failure
        return self.settings
