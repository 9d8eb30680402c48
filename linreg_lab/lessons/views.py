"""The lecture in ten experiments on the sample, each with what to look at."""

from dataclasses import dataclass, field

from linreg_lab.i18n import Message
from linreg_lab.model.settings import Settings, View


@dataclass(frozen=True)
class Lesson:
    title: Message
    look_at: Message
    settings: Settings
    page: str = "train"
    log_cost: bool = False
    shows_fit: bool = False  # in place of the path on the contours
    shows_jump: bool = False  # from the start to the minimum
    view: View = field(default_factory=View)


LESSONS = (
    Lesson(
        Message("α too small"),
        Message(
            "J falls at every step, but so slowly that after 400 iterations it is nowhere near "
            "the dotted floor. The predictions creep up towards the diagonal."
        ),
        Settings().changed(alpha=0.001, iterations=400),
        shows_fit=True,
    ),
    Lesson(
        Message("α about right"),
        Message(
            "J drops to the floor within ten iterations; the rest only polish θ's digits. Pause "
            "and step: as the gradient shrinks, so do the steps, though α never changes."
        ),
        Settings().changed(alpha=0.3),
    ),
    Lesson(
        Message("Zig-zagging"),
        Message(
            "With size and bedrooms alone, this α is just under the limit. J still falls at every "
            "step, but on the right θ jumps across the valley each time, and wastes its travel."
        ),
        Settings().changed(features=("size", "bedrooms"), alpha=1.15),
    ),
    Lesson(
        Message("α too large"),
        Message(
            "Each step overshoots by more than it corrects, so J turns and climbs. Whenever J "
            "rises in batch descent, make α smaller."
        ),
        Settings().changed(alpha=1.2),
        log_cost=True,
    ),
    Lesson(
        Message("Unscaled against scaled"),
        Message(
            "Size runs to thousands and age to seventy, so unscaled J is a long, thin valley that "
            "descent crawls along. Scaled, it is a round bowl, and a few steps reach the bottom."
        ),
        Settings().changed(features=("size", "age")),
        page="scaling",
    ),
    Lesson(
        Message("Flat, but not converged"),
        Message(
            "The curve goes flat after a few steps, yet it stays well above the dotted floor. A "
            "flat curve does not prove that descent has converged."
        ),
        Settings().changed(scaling="none", alpha=1e-7, iterations=200),
        log_cost=True,
    ),
    Lesson(
        Message("J going up and down"),
        Message(
            "Each step sees only 4 houses, so some steps make the whole fit worse. Choose a "
            "smaller α and the curve calms down."
        ),
        Settings().changed(alpha=0.3, iterations=150, batch_size=4),
        log_cost=True,
    ),
    Lesson(
        Message("Momentum in a long valley"),
        Message(
            "Size and its square overlap, so J is a long valley. Plain descent bounces between "
            "its walls. Momentum adds up its past steps: the bounces cancel, and speed builds "
            "along the floor. Adam sizes each step by itself, and wanders at first."
        ),
        Settings().changed(features=("size",), degree=2, method="momentum"),
        page="compare",
        view=View(race="methods"),
    ),
    Lesson(
        Message("Overfitting and λ"),
        Message(
            "With powers up to 5, the model fits its own houses well and new ones badly. As λ "
            "grows, the held-out error falls, until the model is too stiff to fit anything."
        ),
        Settings().changed(features=("size", "bedrooms", "age"), degree=5),
        page="model",
        view=View(section="overfitting"),
    ),
    Lesson(
        Message("The normal equation"),
        Message(
            "θ = (XᵀX)⁻¹Xᵀy jumps to the minimum at once, with no α and no "
            "steps. Its work grows as n³, so with very many features descent wins. Drag α up, and "
            "descent arrives at the same θ."
        ),
        Settings().changed(alpha=0.01, iterations=150),
        shows_jump=True,
    ),
)
