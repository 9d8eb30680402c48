"""Everything that one visitor has. It lives in their session, and nothing in it is shared."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_app.charts.pins import Pin
from linreg_app.charts.training import Ghost
from linreg_app.fitting.dataset import Dataset
from linreg_app.fitting.design import Undecided
from linreg_app.fitting.experiment import BadStart, Experiment
from linreg_app.fitting.settings import Settings
from linreg_app.i18n import Message, quoted
from linreg_app.reading.options import ReadOptions
from linreg_app.wording.lessons import Lesson
from linreg_core import DataError
from linreg_core.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Refusal:
    """An upload that gave no curve. It is kept so that it can be read another way."""

    name: str
    data: bytes
    options: ReadOptions
    error: DataError
    readable: Dataset | None  # if only the choice of columns failed


@dataclass(eq=False)
class Workspace:
    sample: Dataset = field(default_factory=Dataset.sample)
    own: Dataset | None = None
    awaited: Settings | None = None  # from a link that was made with an upload
    refusal: Refusal | None = None
    lesson: Lesson | None = None
    language: str | None = None  # None follows the browser
    pins: list[Pin] = field(default_factory=list)
    messages: list[Message | DataError] = field(default_factory=list)  # about the last action
    view: dict[str, Any] = field(default_factory=dict)  # what pages remember between visits
    actions: list["Action"] = field(default_factory=list)
    lessons_begun: int = 0
    _set_aside: Dataset | None = None  # the sample as it was before the lessons
    _shown: tuple[object, Ghost, Ghost | None] | None = None

    @property
    def dataset(self) -> Dataset:
        return self.sample if self.lesson or self.own is None else self.own

    @property
    def is_waiting(self) -> bool:
        """For the file that a link was made with."""
        return self.awaited is not None and self.lesson is None

    @property
    def settings(self) -> Settings:
        return self.dataset.settings

    def change(self, **changes: Any) -> None:
        self.dataset.change(**changes)

    def experiment(self, progress: Progress = unwatched) -> Experiment:
        """Raises DataError if there is no fit. A start that is to blame is dropped instead."""
        try:
            return self.dataset.experiment(progress)
        except BadStart as error:
            self.messages.append(error)
            self.change(start=None)
            return self.dataset.experiment(progress)

    def open(
        self,
        name: str,
        data: bytes,
        options: ReadOptions | None = None,
        progress: Progress = unwatched,
    ) -> None:
        """Switch to a new file if it gives a curve, or a question. Otherwise nothing changes."""
        settings = self.awaited or self._carried_over()
        settings = replace(settings, reading=options) if options else settings
        dataset = None
        try:
            dataset = self._read(name, data, settings, progress)
            missing = dataset.forget_missing_columns()
            dataset.experiment(progress)
        except Undecided:
            pass
        except DataError as error:
            self.refusal = Refusal(name, data, settings.reading, error, dataset)
            return
        if missing:
            self.messages.append(
                Message("The link chose {names}, which this file lacks.", names=quoted(missing))
            )
        self.adopt(dataset)

    def _carried_over(self) -> Settings:
        """How to descend outlasts a file; what is said of its columns does not."""
        current = (self.own or self._set_aside or self.sample).chosen
        return replace(
            current,
            reading=ReadOptions(),
            target=None,
            features=None,
            start=None,
            degree=1,
            log_target=False,
        )

    def _read(self, name: str, data: bytes, settings: Settings, progress: Progress) -> Dataset:
        """A new version of the current file keeps what was chosen for its columns."""
        dataset = Dataset.read(name, data, settings, progress)
        if self.awaited or not self.own or not dataset.table.how.header:
            return dataset
        if list(self.own.table.columns) != list(dataset.table.columns):
            return dataset
        before = self.own.chosen
        dataset.chosen = replace(before, reading=settings.reading, start=None)
        told = replace(settings.reading, types=before.reading.types, units=before.reading.units)
        return dataset if told == settings.reading else dataset.reread(told, progress)

    def adopt(self, dataset: Dataset | None) -> None:
        """Make this the visitor's own file; None forgets it."""
        self.end_lesson()
        self.own, self.awaited, self.refusal = dataset, None, None

    def reread(self, options: ReadOptions, progress: Progress = unwatched) -> None:
        dataset = self.dataset.reread(options, progress)
        if self.dataset is self.sample:
            self.sample = dataset
        else:
            self.own = dataset

    def begin_lesson(self, lesson: Lesson) -> None:
        """Lessons use a fresh sample. The visitor's own file and settings wait untouched."""
        self._set_aside = self._set_aside or self.sample
        if self.sample is self._set_aside or self.sample.chosen.reading != ReadOptions():
            self.sample = Dataset.sample()
        self.sample.chosen, self.lesson = lesson.settings, lesson
        self._shown = None  # the last lesson leaves no ghost
        self.lessons_begun += 1

    def end_lesson(self) -> None:
        self.sample, self._set_aside, self.lesson = self._set_aside or self.sample, None, None

    def ghost_for(self, experiment: Experiment) -> Ghost | None:
        """The run that the Train page showed before this one."""
        if self._shown is None or self._shown[0] is not experiment.run:
            self._shown = experiment.run, Ghost.of(experiment), self._shown and self._shown[1]
        return self._shown[2]


@dataclass(frozen=True)
class Action:
    """Something that the visitor did, to be carried out at the top of the next run."""

    do: Callable[[], object]
    may_be_stale: bool = False
