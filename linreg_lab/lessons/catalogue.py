"""The lecture in experiments on the sample, each with what to look at."""

from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.settings import Settings, View
from linreg_lab.text.i18n import Message

_ONE_FEATURE = Settings().changed(features=("size",), alpha=0.3)

LESSONS = (
    Lesson(
        "A",
        Message("A line and its cost"),
        Message(
            "Each dot is a house, and the line is a guess at its price. The orange errors are "
            "squared, averaged and halved to give the cost, J. Drag the line to make J small."
        ),
        _ONE_FEATURE,
        by_hand=1,
    ),
    Lesson(
        "B",
        Message("Every line is a point"),
        Message(
            "Two numbers fix the line. θ₀ is its height at the average size. θ₁ is its "
            "rise over one standard deviation of size, about 520. So each line is one "
            "point on the second chart. A ring there, called a contour, joins the lines "
            "that have equal J. Drag the line or the point."
        ),
        _ONE_FEATURE,
        by_hand=2,
    ),
    Lesson(
        "C",
        Message("One step downhill"),
        Message(
            "The gradient says how steeply J rises with each θ. Descent steps the "
            "opposite way: it subtracts the gradient times α, the learning rate. Here α "
            "is 0.3, and the dashed line is the next step. Take some steps."
        ),
        _ONE_FEATURE,
        by_hand=3,
    ),
    Lesson(
        "1",
        Message("α too small"),
        Message(
            "J falls at every step, but so slowly that after 400 iterations it is nowhere near "
            "the dotted floor. The line creeps up towards the houses."
        ),
        Settings().changed(alpha=0.001, iterations=400),
        shows_fit=True,
    ),
    Lesson(
        "2",
        Message("α about right"),
        Message(
            "J reaches the floor within ten iterations, and the rest only refine θ. Go "
            "back to the start and step through the run. The steps shrink because the "
            "gradient does, though α never changes."
        ),
        Settings().changed(alpha=0.3),
    ),
    Lesson(
        "3",
        Message("Zig-zagging"),
        Message(
            "This α is just under the limit. J still falls at every step, but θ jumps "
            "from one side of the valley to the other, so it makes little progress."
        ),
        Settings().changed(features=("size", "bedrooms"), alpha=1.15),
    ),
    Lesson(
        "4",
        Message("α too large"),
        Message(
            "Each step overshoots by more than it corrects, so J turns and climbs. Whenever J "
            "rises in batch descent, make α smaller."
        ),
        Settings().changed(alpha=1.2),
        log_cost=True,
    ),
    Lesson(
        "5",
        Message("Unscaled against scaled"),
        Message(
            "Size runs to thousands and age to seventy, so unscaled J is a long, thin valley that "
            "descent crawls along. Scaled, it is a round bowl, and a few steps reach the bottom."
        ),
        Settings().changed(features=("size", "age")),
        page="scaling",
    ),
    Lesson(
        "5b",
        Message("Why scaling works"),
        Message(
            "One α must serve every θ. Sizes are in the thousands, so their gradient is "
            "huge and α must be tiny. That α barely moves the θ for age. Scaling gives "
            "both features the same spread, so one α suits both. Choose “No scaling” in "
            "the sidebar to compare."
        ),
        Settings().changed(features=("size", "age")),
    ),
    Lesson(
        "6",
        Message("Flat, but not converged"),
        Message(
            "The curve goes flat after a few steps, yet it stays well above the dotted floor. A "
            "flat curve does not prove that descent has converged."
        ),
        Settings().changed(scaling="none", alpha=1e-7, iterations=200),
        log_cost=True,
    ),
    Lesson(
        "7",
        Message("J going up and down"),
        Message(
            "Each step sees only 4 houses, so some steps make the whole fit worse. Choose a "
            "smaller α and the curve calms down."
        ),
        Settings().changed(alpha=0.3, iterations=150, batch_size=4),
        log_cost=True,
    ),
    Lesson(
        "8",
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
        "9",
        Message("Overfitting and λ"),
        Message(
            "With powers up to 5, the model fits its own houses well and new ones badly. As λ "
            "grows, the held-out error falls, until the model is too stiff to fit anything."
        ),
        Settings().changed(features=("size", "bedrooms", "age"), degree=5),
        page="model",
        view=View(section="overfitting"),
        question=Message(
            "The penalty λ makes the model stiffer, so its error on its own houses rises. What "
            "happens to its error on new houses?"
        ),
    ),
    Lesson(
        "10",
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
BY_KEY = {lesson.key: lesson for lesson in LESSONS}
