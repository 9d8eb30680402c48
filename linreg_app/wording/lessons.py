"""The lecture in seven experiments on the sample, each with what to look at."""

from dataclasses import dataclass

from linreg_app.fitting.settings import Settings
from linreg_app.i18n import Message


@dataclass(frozen=True)
class Lesson:
    title: Message
    look_at: Message
    settings: Settings
    page: str = "train"
    log_cost: bool = False
    shows_path: bool = False  # θ on the contours of J, in place of the fit


LESSONS = (
    Lesson(
        Message("α too small"),
        Message(
            "J falls at every step, but so slowly that after 400 iterations it is nowhere near "
            "the dotted floor. The predictions creep up towards the diagonal."
        ),
        Settings(alpha=0.001, iterations=400),
    ),
    Lesson(
        Message("α about right"),
        Message(
            "J drops to the floor within ten iterations; the rest only polish θ's digits. Pause "
            "and step: as the gradient shrinks, so do the steps, though α never changes."
        ),
        Settings(alpha=0.3),
    ),
    Lesson(
        Message("Zig-zagging"),
        Message(
            "α is just under the limit. J still falls at every step, but on the right θ jumps "
            "across the valley each time, and wastes most of its travel."
        ),
        Settings(features=("size", "bedrooms"), alpha=1.15),
        shows_path=True,
    ),
    Lesson(
        Message("α too large"),
        Message(
            "Each step overshoots by more than it corrects, so J turns and climbs. Whenever J "
            "rises in batch descent, make α smaller."
        ),
        Settings(alpha=1.2),
        log_cost=True,
    ),
    Lesson(
        Message("Unscaled against scaled"),
        Message(
            "Size runs to thousands and age to seventy, so unscaled J is a long, thin valley that "
            "descent crawls along. Scaled, it is a round bowl, and a few steps reach the bottom."
        ),
        Settings(features=("size", "age")),
        page="scaling",
    ),
    Lesson(
        Message("Flat, but not converged"),
        Message(
            "The curve goes flat after a few steps, yet it stays well above the dotted floor. A "
            "flat curve does not prove that descent has converged."
        ),
        Settings(scaling="none", alpha=1e-7, iterations=200),
        log_cost=True,
    ),
    Lesson(
        Message("J going up and down"),
        Message(
            "Each step sees only 4 houses, so some steps make the whole fit worse. Choose a "
            "smaller α and the curve calms down."
        ),
        Settings(alpha=0.3, iterations=150, batch_size=4),
        log_cost=True,
    ),
)
