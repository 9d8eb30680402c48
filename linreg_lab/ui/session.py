"""Everything that one visitor has. It holds data, and knows no feature."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, ParamSpec, TypeVar

from linreg_core import DataError
from linreg_lab.experiment import carrying, edits, served
from linreg_lab.experiment.exercises import Exercise, exercise_for
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.settings import Settings, View
from linreg_lab.experiment.trial import BadStart, Trial
from linreg_lab.jobs.worker import Worker
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import FileToPrice
from linreg_lab.reading.options import ReadOptions
from linreg_lab.text.i18n import Message, quoted
from linreg_lab.ui.actions import Actions

State = TypeVar("State")
Arguments = ParamSpec("Arguments")
Edit = Callable[Concatenate[Experiment, Arguments], Experiment]


class States:
    """What features remember. Each declares a class for that, and gets one instance of it here."""

    def __init__(self) -> None:
        self._instances: dict[type, Any] = {}

    def __getitem__(self, kind: type[State]) -> State:
        state: State = self._instances.setdefault(kind, kind())
        return state


@dataclass(eq=False)
class OpenFile:
    """An experiment, how it is being looked at, and what the features remember of it."""

    experiment: Experiment
    view: View = field(default_factory=View)
    states: States = field(default_factory=States)
    revealed: tuple[str, Settings] | None = None  # the page and the run whose answer was asked for


@dataclass(frozen=True, eq=False)
class Refusal:
    """An upload that gave no curve. It is kept so that it can be read another way."""

    name: str
    data: bytes
    options: ReadOptions
    error: DataError
    readable: Experiment | None  # if only the choice of columns failed


@dataclass(eq=False)
class Session:
    sample: OpenFile = field(default_factory=lambda: OpenFile(served.experiment()))
    own: OpenFile | None = None
    lesson: tuple[Lesson, OpenFile] | None = None  # the other files wait untouched
    awaited: tuple[Settings, View] | None = None  # from a link that was made with an upload
    refusal: Refusal | None = None
    saved: tuple[str, Predictor] | None = None  # a model that was opened, and its file's name
    to_price: FileToPrice | None = None
    was_meant_to_fit: bool = False  # that file was dropped on the sidebar
    language: str | None = None  # None follows the browser
    hides_answers: bool = False
    page: str = ""
    next_page: str | None = None
    line: int | None = None  # of the file, shown whole
    lessons_begun: int = 0
    visit_states: States = field(default_factory=States)  # these outlast a file
    actions: Actions = field(default_factory=Actions)
    worker: Worker = field(default_factory=Worker)

    @property
    def current(self) -> OpenFile:
        return self.lesson[1] if self.lesson else self.own or self.sample

    @property
    def experiment(self) -> Experiment:
        return self.current.experiment

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def view(self) -> View:
        return self.current.view

    @property
    def file_states(self) -> States:
        return self.current.states

    @property
    def waiting_settings(self) -> Settings | None:
        """A link's settings, while the page waits for the file that it was made with."""
        return self.awaited[0] if self.awaited and self.lesson is None else None

    def tell(self, *messages: Message | DataError) -> None:
        """Show messages at the top of the page, until the visitor's next action."""
        self.actions.messages += messages

    # Edits

    def edit(
        self, edit: Edit[Arguments], /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> None:
        """Apply one of the pure edits to the current experiment."""
        self.adopt(edit(self.experiment, *arguments, **keywords))

    def edit_if_it_fits(
        self, edit: Edit[Arguments], /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> None:
        """Apply an edit, unless it leaves no fit. Then the reason is raised as a DataError."""
        after = edit(self.experiment, *arguments, **keywords)
        after.trial()
        self.adopt(after)

    def editor(self, edit: Callable[..., Experiment], *first: object) -> Callable[[Any], None]:
        """Make a widget's callback. It applies an edit to `first` and the new value."""
        return lambda value: self.edit(edit, *first, value)

    def adopt(self, after: Experiment) -> None:
        """Make an edited experiment the current one."""
        before, problems = self.experiment, []
        if after.chosen.reading != before.chosen.reading:
            if gone := after.missing_columns:
                said = DataError("Read this way, the file has no {names}.", names=quoted(gone))
                problems.append(said)
            after, removed = carrying.without_unusable_filters(
                carrying.without_missing_columns(after)
            )
            problems += removed
        self.current.view = carrying.view_after(self.view, before, after)
        self.current.experiment = after
        self.tell(*problems)

    def change(self, **changes: Any) -> None:
        self.edit(edits.change, **changes)

    def show(self, **changes: Any) -> None:
        self.current.view = replace(self.view, **changes)

    def look_at(self, line: int | None) -> None:
        self.line = line

    def trial(self) -> Trial:
        """Run the experiment, or raise DataError. A starting θ that is to blame is dropped."""
        try:
            return self.experiment.trial()
        except BadStart as error:
            self.tell(error)
            self.change(start=None)
            return self.experiment.trial()

    # A class

    @property
    def hides_answer(self) -> bool:
        is_revealed = self.current.revealed == (self.page, self.experiment.chosen)
        return self.hides_answers and self.page != "data" and not is_revealed

    def hide_answers(self, hides: bool) -> None:
        self.hides_answers, self.current.revealed = hides, None

    def reveal(self) -> None:
        self.current.revealed = self.page, self.experiment.chosen

    def begin_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson, OpenFile(Experiment.sample(lesson.settings), lesson.view)
        self.lessons_begun += 1
        self.next_page = lesson.page

    def end_lesson(self) -> None:
        self.lesson = None

    @property
    def exercise(self) -> Exercise | None:
        """The exercise of the course that the visitor's own file could be for."""
        return exercise_for(self.experiment.table) if self.own and not self.lesson else None

    @property
    def is_as_set(self) -> bool:
        """Whether the settings are those that the exercise asks for."""
        return bool(self.exercise and self.exercise.is_met_by(self.settings, self.experiment.table))

    @property
    def is_the_courses(self) -> bool:
        """Whether this is the sample, a lesson or an exercise, which keep the course's pictures."""
        return bool(self.lesson) or self.is_as_set or (not self.own and served.is_sample())
