"""A file that has been read, with its settings and whatever has been computed from them."""

from dataclasses import dataclass, field, replace
from typing import Any

from linreg_app.fitting import sample
from linreg_app.fitting.defaults import Defaults, fill_in
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.settings import Settings
from linreg_app.reading.options import ReadOptions
from linreg_app.reading.reader import read_table
from linreg_app.reading.table import Table
from linreg_core import DataError
from linreg_core.progress import Progress, unwatched


@dataclass(eq=False)
class Dataset:
    name: str
    data: bytes
    table: Table
    chosen: Settings  # as the user left them: None where the data decides
    _defaults: dict[tuple[object, ...], Defaults] = field(default_factory=dict)
    _latest: Experiment | None = None

    @classmethod
    def read(
        cls, name: str, data: bytes, chosen: Settings, progress: Progress = unwatched
    ) -> "Dataset":
        return cls(name, data, read_table(data, name, chosen.reading, progress), chosen)

    @classmethod
    def sample(cls) -> "Dataset":
        dataset = cls.read(sample.NAME, sample.sample_csv(), Settings())
        dataset.table = replace(dataset.table, id="sample")  # every copy is the same file
        return dataset

    @property
    def defaults(self) -> Defaults:
        """For the chosen target. They say why columns were passed over, whatever is chosen now."""
        key = self.chosen.target, self.chosen.fill_gaps
        if key not in self._defaults:
            asked = replace(self.chosen, features=None)
            try:
                self._defaults[key] = fill_in(self.table, asked)
            except DataError:  # no column can be the target; `Design.build` says so
                self._defaults[key] = Defaults(replace(asked, features=()), False, {})
        return self._defaults[key]

    @property
    def settings(self) -> Settings:
        usual, features = self.defaults.settings, self.chosen.features
        if features is None:
            features = usual.features or ()
        return replace(
            self.chosen,
            target=usual.target,
            features=tuple(f for f in features if f != usual.target),
        )

    def experiment(self, progress: Progress = unwatched) -> Experiment:
        """Raises DataError if the settings give no fit."""
        self._latest = Experiment.prepare(self.table, self.settings, self._latest, progress)
        return self._latest

    def change(self, **changes: Any) -> None:
        if "target" in changes and self.chosen.features is not None:
            kept = tuple(name for name in self.chosen.features if name != changes["target"])
            changes = {"features": kept or None, **changes}
        changed = replace(self.chosen, **changes)
        if changed.model_columns != self.chosen.model_columns and "start" not in changes:
            changed = replace(changed, start=None)  # it was a θ of the other model
        self.chosen = changed

    def reread(self, options: ReadOptions, progress: Progress = unwatched) -> "Dataset":
        reread = Dataset.read(
            self.name, self.data, replace(self.chosen, reading=options, start=None), progress
        )
        reread.forget_missing_columns()
        return reread

    def forget_missing_columns(self) -> list[str]:
        """Leave to the defaults any chosen column that the table lacks, and name those."""
        target, features = self.chosen.target, self.chosen.features or ()
        missing = [n for n in (target, *features) if n is not None and n not in self.table.columns]
        if missing:
            self.chosen = replace(
                self.chosen,
                target=None if target in missing else target,
                features=tuple(name for name in features if name not in missing) or None,
                start=None,
            )
        return missing
