"""What a visitor has just done. It waits in a queue, and the next run carries it out first."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from linreg_core import DataError
from linreg_lab.jobs.waiting import Abandoned, until
from linreg_lab.jobs.worker import Deserted
from linreg_lab.text.i18n import Message

OUT_OF_MEMORY = Message("The server ran out of memory. Try fewer rows or features.")


@dataclass(frozen=True)
class Action:
    do: Callable[[], object]
    is_click: bool = True
    may_be_echo: bool = False  # of a value that the server has since replaced
    label: str | None = None  # of long work, which can be cancelled


@dataclass(eq=False)
class Actions:
    waiting: list[Action] = field(default_factory=list)
    messages: list[Message | DataError] = field(default_factory=list)  # about the last ones
    doing: str | None = None  # the label of the one in hand
    _cancelled: Event = field(default_factory=Event)

    def catch_up(self, is_new_page: bool = False) -> None:
        """Carry them out: values first, so that a button acts on what was just typed."""
        taken = [self.waiting.pop(0) for _ in range(len(self.waiting))]
        if is_new_page or not all(action.may_be_echo for action in taken):
            taken = [action for action in taken if not action.may_be_echo]
        if taken:
            self.messages = []
        taken.sort(key=lambda action: action.is_click)
        for done, action in enumerate(taken):
            try:
                self._carry_out(action)
            except DataError as error:
                self.messages.append(error)
            except MemoryError:
                self.messages.append(DataError(OUT_OF_MEMORY.template))
            except Deserted:  # if the visitor comes back, nothing is lost
                self.waiting[:0] = taken[done:]
                raise
            except Abandoned:
                self.messages.append(Message("Cancelled. Nothing has changed."))

    def _carry_out(self, action: Action) -> None:
        self._cancelled.clear()
        self.doing = action.label
        try:
            with until(self._cancelled):
                action.do()
        finally:
            self.doing = None

    def cancel(self) -> None:
        """Stop the long action that is in hand. Any thread may call this."""
        if self.doing:
            self._cancelled.set()
