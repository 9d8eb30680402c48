"""A prepared experiment on the sample, with what to look at in it."""

from dataclasses import dataclass, field

from linreg_lab.experiment.settings import Settings, View
from linreg_lab.text.i18n import Message


@dataclass(frozen=True)
class Lesson:
    key: str  # which links hold, so it never changes
    title: Message
    look_at: Message
    settings: Settings
    page: str = "train"
    log_cost: bool = False
    shows_fit: bool = False  # in place of the path on the contours
    shows_jump: bool = False  # from the start to the minimum
    view: View = field(default_factory=View)
    by_hand: int = 0  # how much of a line to drag there is, in place of a run
    question: Message | None = None  # while the answer is hidden, if the picture does not ask it
