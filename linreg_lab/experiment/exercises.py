"""The course's exercises, as settings. No answer is stored."""

from dataclasses import dataclass, replace

from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import DescentSpec, Settings
from linreg_lab.model.automatic.screening import is_homework_table
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message


@dataclass(frozen=True)
class Exercise:
    name: Message
    descent: DescentSpec
    skips_first_line: bool = False  # as the lab's loader does, though the file has no header

    def settings(self, table: Table, target: str) -> Settings:
        skipped = (int(table.lines[0]),) if self.skips_first_line and not table.how.header else ()
        features = tuple(name for name in table.names if name != target)
        return Settings(table.options, ModelSpec(target, features, (), skipped), self.descent)

    def is_met_by(self, settings: Settings, table: Table) -> bool:
        """Say whether these are the exercise's settings.

        Either σ will do, since Octave's std divides by m − 1 and numpy's by m.
        """
        asked = self.settings(table, settings.model.target or "")
        if all(each.descent.scaling.startswith("zscore") for each in (asked, settings)):
            asked = asked.changed(scaling=settings.descent.scaling)
        return settings.changed(is_automatic=False, is_slowed=False) == asked


ONE = Exercise(
    Message("exercise 1, one feature"), DescentSpec("none", alpha=0.01, iterations=1_500)
)
TWO = Exercise(
    Message("exercise 1, two features"), DescentSpec("zscore", alpha=0.01, iterations=400)
)
LAB = Exercise(
    Message("the week 2 lab"), DescentSpec("zscore-pop", alpha=0.1, iterations=1_000), True
)


def exercise_for(table: Table) -> Exercise | None:
    """Find the exercise that has as many columns as this table."""
    return {2: ONE, 3: TWO, 5: LAB}.get(len(table.names)) if is_homework_table(table) else None


def set_up(experiment: Experiment, exercise: Exercise) -> Experiment:
    """Give the experiment an exercise's settings, on the table as it was written."""
    table = experiment.file.table(replace(experiment.chosen.reading, gaps={}, types={}))
    return experiment.with_settings(exercise.settings(table, experiment.start.spec.target or ""))
