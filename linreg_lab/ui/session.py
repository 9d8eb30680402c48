"""Everything that one visitor has. It lives in their session, and nothing in it is shared."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event
from typing import Any

from linreg_core import DataError
from linreg_core.methods import METHODS
from linreg_lab.comparing.race import MOST_PINS, Entry
from linreg_lab.experiment import served
from linreg_lab.experiment.exercises import Exercise, exercise_for
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.settings import DescentSpec, Settings, View
from linreg_lab.experiment.trial import BadStart, Trial
from linreg_lab.jobs.waiting import Abandoned, until
from linreg_lab.jobs.worker import Deserted, Worker
from linreg_lab.lessons.catalogue import BY_KEY
from linreg_lab.model.design import Undecided
from linreg_lab.model.filters import Filter, by_column, rule
from linreg_lab.model.pricing import saved
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import FileToPrice, lacks_only_the_price
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.options import ReadOptions
from linreg_lab.text.formats import line, shortest
from linreg_lab.text.i18n import Message, quoted
from linreg_lab.ui.open_file import OpenFile
from linreg_lab.valuing.valuation import typed_from

OUT_OF_MEMORY = Message("The server ran out of memory. Try fewer rows or features.")


@dataclass(frozen=True)
class Action:
    """Something that the visitor did, to be carried out at the top of the next run."""

    do: Callable[[], object]
    is_click: bool = True
    may_be_echo: bool = False
    label: str | None = None  # of long work, which can be cancelled


@dataclass(frozen=True, eq=False)
class Refusal:
    """An upload that gave no curve. It is kept so that it can be read another way."""

    name: str
    data: bytes
    options: ReadOptions
    error: DataError
    readable: Experiment | None  # if only the choice of columns failed


def outdated(dataset: Experiment, checksum: str | None = None) -> list[DataError]:
    """Undo what was said of another file's rows and does not hold for these, and say so."""
    found = _forgotten(dataset.forget_unusable_filters())
    if checksum and checksum != (dataset.digest_of(dataset.chosen.model.dropped_lines) or checksum):
        dataset.chosen = dataset.chosen.changed(dropped_lines=())
        found.append(
            DataError(
                "The link leaves out lines that hold other cells in this file, which may have been "
                "sorted or edited. So none is left out."
            )
        )
    return found


def _forgotten(filters: list[Filter]) -> list[DataError]:
    return [
        DataError(
            "The filter on “{name}” ({rule}) was removed: it keeps no row, or suits another type.",
            name=name,
            rule=rule(own),
        )
        for name, own in by_column(filters).items()
    ]


@dataclass(eq=False)
class Session:
    sample: OpenFile = field(default_factory=lambda: OpenFile(served.dataset()))
    own: OpenFile | None = None
    lesson: tuple[Lesson, OpenFile] | None = None  # the other desks wait untouched
    awaited: tuple[Settings, View] | None = None  # from a link that was made with an upload
    refusal: Refusal | None = None
    saved: tuple[str, Predictor] | None = None  # a model that was opened, and its file's name
    to_price: FileToPrice | None = None
    diverted: FileToPrice | None = None  # if it was dropped on the sidebar, as data to fit
    pins: list[Entry] = field(default_factory=list)
    language: str | None = None  # None follows the browser
    hides_answers: bool = False
    revealed: tuple[str, Settings] | None = None  # the page and the run whose answer was asked for
    pasted: str = ""  # into “Check my run”
    page: str = ""
    next_page: str | None = None
    line: int | None = None  # of the file, shown whole
    lessons_begun: int = 0
    messages: list[Message | DataError] = field(default_factory=list)  # about the last action
    actions: list[Action] = field(default_factory=list)
    doing: str | None = None  # the label of the action in hand
    cancelled: Event = field(default_factory=Event)
    worker: Worker = field(default_factory=Worker)

    @property
    def desk(self) -> OpenFile:
        return self.lesson[1] if self.lesson else self.own or self.sample

    @property
    def dataset(self) -> Experiment:
        return self.desk.dataset

    @property
    def settings(self) -> Settings:
        return self.dataset.settings

    @property
    def waiting_settings(self) -> Settings | None:
        """A link's, while the page waits for the file that it was made with."""
        return self.awaited[0] if self.awaited and self.lesson is None else None

    @property
    def hides_answer(self) -> bool:
        return (
            self.hides_answers
            and self.page != "data"
            and self.revealed != (self.page, self.dataset.chosen)
        )

    def hide_answers(self, hides: bool) -> None:
        self.hides_answers, self.revealed = hides, None

    def reveal(self) -> None:
        self.revealed = self.page, self.dataset.chosen

    def catch_up(self, is_new_page: bool = False) -> None:
        """Carry out the actions: values first, so that a button acts on what was just typed."""
        waiting = [self.actions.pop(0) for _ in range(len(self.actions))]
        if is_new_page or not all(action.may_be_echo for action in waiting):
            waiting = [action for action in waiting if not action.may_be_echo]
        if waiting:
            self.messages = []
        waiting.sort(key=lambda action: action.is_click)
        for done, action in enumerate(waiting):
            try:
                self._carry_out(action)
            except DataError as error:
                self.messages.append(error)
            except MemoryError:
                self.messages.append(DataError(OUT_OF_MEMORY.template))
            except Deserted:  # if the visitor comes back, nothing is lost
                self.actions[:0] = waiting[done:]
                raise
            except Abandoned:
                self.messages.append(Message("Cancelled. Nothing has changed."))

    def _carry_out(self, action: Action) -> None:
        self.cancelled.clear()
        self.doing = action.label
        try:
            with until(self.cancelled):
                action.do()
        finally:
            self.doing = None

    def cancel(self) -> None:
        """At once, from any thread."""
        if self.doing:
            self.cancelled.set()

    def change(self, **changes: Any) -> None:
        self.dataset.change(**changes)

    def show(self, **changes: Any) -> None:
        self.desk.view = replace(self.desk.view, **changes)

    def trial(self) -> Trial:
        """Raises DataError if there is no fit. A start that is to blame is dropped instead."""
        try:
            trial = self.dataset.trial()
        except BadStart as error:
            self.messages.append(error)
            self.change(start=None)
            trial = self.dataset.trial()
        self.desk.history.add(trial.settings)
        self.desk.keep_pair(trial.design.names)
        return trial

    def change_if_fit(self, **changes: Any) -> None:
        self.if_fit(partial(self.change, **changes))

    def take_logarithms(self, is_on: bool) -> None:
        self.if_fit(partial(self.dataset.take_logarithms, is_on))

    def retype(self, name: str, told: str) -> None:
        self.messages += _forgotten(self.dataset.retype(name, told))

    def if_fit(self, change: Callable[[], object]) -> None:
        """A change that gives no fit is refused, with the reason."""
        before = self.dataset.chosen
        try:
            change()
            self.dataset.trial()
        except Exception:
            self.dataset.chosen = before
            raise

    def improve(self) -> None:
        if gain := self.dataset.improve():
            said = Message("Improve lowered the held-out error by {share:.1%}.", share=gain.share)
        else:
            said = Message("Nothing clearly helps, so the model is unchanged.")
        self.messages.append(said)

    def undo_improve(self) -> None:
        if before := self.desk.history.unimproved:
            self.return_to(before.settings)
        else:
            self.dataset.start_afresh()

    def return_to(self, model: Settings) -> None:
        """With the descent that it had, since the current one may not suit it."""
        self.dataset.chosen = model

    def toggle_line(self, number: int) -> None:
        self.look_at(None)
        self.if_fit(partial(self.dataset.toggle_line, number))
        if number in self.settings.model.dropped_lines:
            said = Message("Line {line} is left out. Click it to put it back.", line=line(number))
            self.messages.append(said)

    def reread(self, options: ReadOptions) -> None:
        if gone := self.dataset.reread(options):
            self.messages.append(
                DataError("Read this way, the file has no {names}.", names=quoted(gone))
            )

    def look_at(self, line: int | None) -> None:
        self.line = line

    def value_line(self, number: int) -> None:
        design = self.trial().design
        if (row := design.table.row_at(number)) is None:
            raise DataError("Line {line} holds no house.", line=number)
        self.desk.begin_house(typed_from(design, row), int(design.table.lines[row]))
        self.line, self.saved, self.next_page = None, None, "predict"

    def pin(self) -> None:
        trial = self.trial()
        if any(pin.is_of(trial) for pin in self.pins):
            return
        if len(self.pins) >= MOST_PINS:
            raise DataError(
                "{n} runs are pinned already. Unpin one on the Compare page.", n=MOST_PINS
            )
        free = min({*range(1, MOST_PINS + 1)} - {pin.number for pin in self.pins})
        self.pins.append(replace(Entry.of(trial), number=free))

    # Files

    def open(self, name: str, data: bytes, options: ReadOptions | None = None) -> None:
        """Take a file for what it is: a saved model, houses to price, or data to fit."""
        if saved.is_saved_model(data):
            self.saved, self.next_page, self.refusal = (name, saved.load(data)), "predict", None
        else:
            self.open_as_data(name, data, options, self._model_to_price_with())

    def _model_to_price_with(self) -> ModelSpec | None:
        if self.saved:
            return ModelSpec(self.saved[1].target.name, tuple(self.saved[1].encoder.variables))
        is_fitted = not (self.awaited or self.lesson) and self.settings.model.inputs
        return self.settings.model if is_fitted else None

    def open_as_data(
        self,
        name: str,
        data: bytes,
        options: ReadOptions | None = None,
        unless_for: ModelSpec | None = None,
    ) -> None:
        """Switch to a new file if it gives a curve, or a question. Otherwise nothing changes.

        If it has the columns of the model `unless_for` and no price, it is priced instead.
        """
        # How to descend outlasts a file; what is said of its columns does not.
        before = (self.own or self.sample).dataset.chosen
        descent = replace(before.descent, start=None)
        if (self.own or self.sample).dataset.is_slowed:
            descent = replace(descent, alpha=None)
        if before.model.evidence:  # whose method came with it
            descent = DescentSpec(descent.scaling)
        if descent.optimiser.alpha_is_a_distance:
            descent = replace(descent, alpha=None)
        settings = self.awaited[0] if self.awaited else Settings(descent=descent)
        settings, dataset = settings.changed(reading=options or settings.reading), None
        undone = []
        try:
            dataset = Experiment(name, data, settings)
            if unless_for and lacks_only_the_price(dataset.parsed, unless_for):
                self._price_instead(FileToPrice(name, data, options), unless_for)
                return
            self._carry_over_columns(dataset)
            if missing := dataset.missing_columns:
                # If it is loaded anyway, what was said of another file's rows and price is void.
                model = ModelSpec() if settings.model.target in missing else settings.model
                dataset.chosen = settings.changed(model=replace(model, dropped_lines=()))
                names = quoted(settings.as_in_file(missing), 12)
                raise DataError("The link needs {names}, which this file lacks.", names=names)
            undone = outdated(dataset, self.awaited[1].dropped if self.awaited else None)
            dataset.trial()
            if not self.awaited:
                dataset.slow_down()
        except (Undecided, BadStart):
            pass
        except DataError as error:
            self.refusal = Refusal(name, data, settings.reading, error, dataset)
            return
        self.adopt(dataset)
        self.messages += undone

    def _price_instead(self, file: FileToPrice, model: ModelSpec) -> None:
        self.to_price = self.diverted = file
        self.next_page, self.refusal = "predict", None
        said = Message(
            "“{name}” has this model's columns and no “{target}”, so its houses are priced below.",
            name=file.name,
            target=model.target,
        )
        self.messages.append(said)

    def _carry_over_columns(self, dataset: Experiment) -> None:
        """A new version of the current file keeps what was chosen for its columns."""
        if self.own and not self.awaited and dataset.parsed.how.header:
            before = self.own.dataset
            if before.parsed.file_names == dataset.parsed.file_names:
                told, now = before.chosen.reading, dataset.chosen.reading
                reading = replace(
                    now, types=told.types, units=told.units, gaps=told.gaps, names=told.names
                )
                model = before.chosen.model
                if before.data != dataset.data:  # its lines may have moved
                    model = replace(model, dropped_lines=())
                dataset.chosen = before.chosen.changed(reading=reading, model=model, start=None)

    def adopt(self, dataset: Experiment | None) -> None:
        """Make this the visitor's own file; None forgets it."""
        view = replace((self.own or self.sample).view, across=None, up=None, column=None, map=None)
        view = replace(view, house={}, rest={}, sale=None)
        if dataset:
            dataset.forget_missing_columns()
        view = replace(self.awaited[1], dropped=None) if self.awaited else view
        self.own = OpenFile(dataset, view) if dataset else None
        self.lesson = self.awaited = self.refusal = self.saved = self.diverted = None

    def close_saved(self) -> None:
        self.saved = None

    def dismiss_refusal(self) -> None:
        self.refusal = None

    def open_to_price(self, name: str, data: bytes) -> None:
        self.to_price = FileToPrice(name, data)

    def remove_to_price(self) -> None:
        self.to_price = self.diverted = None

    # Lessons

    def begin_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson, OpenFile(Experiment.sample(lesson.settings), lesson.view)
        self.lessons_begun += 1
        self.next_page = lesson.page

    def travel_to(self, key: str) -> None:
        """Back or Forward has reached an entry with this lesson, or with none."""
        if not (lesson := BY_KEY.get(key)):
            self.end_lesson()
        elif not self.lesson:
            self.begin_lesson(lesson)

    @property
    def exercise(self) -> Exercise | None:
        """The course's, that the visitor's own file could be for."""
        return exercise_for(self.dataset.table) if self.own and not self.lesson else None

    @property
    def is_as_set(self) -> bool:
        return bool(self.exercise and self.exercise.is_met_by(self.settings, self.dataset.table))

    def set_up_exercise(self) -> None:
        if exercise := self.exercise:
            table = self.dataset.table.retyped(
                replace(self.dataset.chosen.reading, gaps={}, types={})
            )
            settings = exercise.settings(table, self.settings.model.target or "")
            self.if_fit(partial(setattr, self.dataset, "chosen", settings))

    def choose_method(self, name: str) -> None:
        how = self.settings.descent
        carries_over = METHODS[name].alpha_is_a_distance == how.optimiser.alpha_is_a_distance
        self.change(method=name, alpha=how.alpha if carries_over else None)
        if how.alpha and not carries_over:
            self.messages.append(
                Message(
                    "Adam measures α in other units, so {alpha} gave way to this method's usual α.",
                    alpha=shortest(how.alpha),
                )
            )

    def rename(self, old: str, typed: str) -> None:
        new, names = self.desk.rename(old, typed), self.dataset.chosen.reading.names
        for j, pin in enumerate(self.pins):
            if pin.file_name == self.dataset.name:
                settings = pin.settings.renamed(lambda name: new if name == old else name)
                self.pins[j] = replace(pin, settings=settings.changed(names=names))

    def end_lesson(self) -> None:
        self.lesson = None
