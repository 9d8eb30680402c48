"""A check of a student's run, in words, lines of numpy and a picture."""

import numpy as np

from linreg_core.run import spread
from linreg_core.slips import Cause, Slip
from linreg_lab.checking.check import Check
from linreg_lab.formats import count, number, shortest, subscript
from linreg_lab.i18n import Message, _, sentences
from linreg_lab.labels import SCALINGS
from linreg_lab.markup import Grid
from linreg_lab.player.scene import ACCENT, CONTRAST, Axes, Curve, Scene
from linreg_lab.training.diagnosis import Tone
from linreg_lab.training.trial import Trial
from linreg_lab.training.views import curves
from linreg_lab.training.views.numpy_lines import scaling_line
from linreg_lab.training.views.tables import parameter_names

_GRADIENT = "gradient = X.T @ (X @ theta - y) / m"
_STEP = "theta = theta - alpha * gradient"
_SLIPS: dict[Cause, tuple[Message, str, str]] = {
    "sequential-update": (
        Message("You update θ one entry at a time, so later entries see the new values."),
        "for j in range(n + 1): theta[j] -= alpha * X[:, j] @ (X @ theta - y) / m",
        "theta = theta - alpha * X.T @ (X @ theta - y) / m",
    ),
    "no-half": (
        Message("Your J lacks its ½."),
        "J = np.sum((X @ theta - y) ** 2) / m",
        "J = np.sum((X @ theta - y) ** 2) / (2 * m)",
    ),
    "sum-not-mean": (
        Message("Your gradient is summed over the rows, not averaged."),
        "gradient = X.T @ (X @ theta - y)",
        _GRADIENT,
    ),
    "double-gradient": (
        Message("Your gradient is doubled, or your α is."),
        "gradient = 2 * X.T @ (X @ theta - y) / m",
        _GRADIENT,
    ),
    "wrong-sign": (
        Message("Your step has the wrong sign, so it goes uphill."),
        "theta = theta + alpha * gradient",
        _STEP,
    ),
    "no-intercept": (
        Message("Your X has no column of ones, so there is no θ₀."),
        "X = features",
        "X = np.column_stack([np.ones(m), features])",
    ),
    "first-row-lost": (
        Message("Your first row of data was lost, as a header."),
        "data = pd.read_csv(path)",
        "data = pd.read_csv(path, header=None)",
    ),
    "broadcast": (
        Message("Your errors form an m × m matrix: one of h and y is a column, and one is flat."),
        "errors = X @ theta - y",
        "errors = (X @ theta).ravel() - y.ravel()",
    ),
}


def _told(slip: Slip, trial: Trial) -> tuple[str, str, str]:
    """The sentence, their line and this run's."""
    mode, scales_target = trial.problem.scaling.mode, trial.problem.scaling.scales_target
    if slip.cause == "scaling":
        names = {"theirs": SCALINGS[slip.form], "ours": SCALINGS[mode]}
        said = _("Your scaling is “{theirs}”, and this run's is “{ours}”.", **names)
        return said, scaling_line("x", slip.form), scaling_line("x", mode)
    if slip.cause == "scaled-target":
        scaled = scaling_line("y", mode)
        if scales_target:
            return _("This run scales the target too, and yours does not."), "y = y", scaled
        return _("You scale the target too, and this run does not."), scaled, "y = y"
    message, wrong, right = _SLIPS[slip.cause]
    return str(message), wrong, right


def tone(check: Check) -> Tone:
    return "warning" if check.difference else "good"


def sentence(check: Check, trial: Trial) -> str:
    digits = check.pasted.digits
    if not check.difference:
        matches = _("Your numbers match, to the {n} digits given.", n=min(digits, 9))
        return sentences(matches if digits <= 9 else _("Your numbers match."), _aligned(check))
    if check.alpha:
        return _(
            "Your numbers are right for α = {theirs}, but this run has α = {ours}.",
            theirs=shortest(check.alpha),
            ours=shortest(trial.run.alpha),
        )
    iteration, parameter, given, expected = check.difference
    differs = _(
        "At iteration {k}, your {name} is {given} and this run's is {expected}.",
        k=count(iteration),
        name="J" if parameter is None else f"θ{subscript(parameter)}",
        given=number(given, min(digits, 12)),
        expected=number(expected, min(digits + 1, 12)),
    )
    causes = [sentences(*(_told(slip, trial)[0] for slip in slips)) for slips in check.explanations]
    if not causes:
        unknown = _(
            "None of the usual slips gives your numbers. Are α, the features, the start and "
            "the number of iterations the same as yours?"
        )
        return sentences(differs, unknown)
    if len(causes) == 1:
        return sentences(differs, causes[0], _aligned(check))
    listed = [f"({n}) {cause}" for n, cause in enumerate(causes[:4], 1)]
    several = _(
        "These digits fit {n} explanations; paste more digits or more values.", n=len(causes)
    )
    return sentences(differs, several, *listed)


def _aligned(check: Check) -> str:
    first, *later = check.alignment.iterations
    if check.alignment.is_theta:
        if check.alignment.is_unscaled:
            return _("They are θ at iteration {k}, in the file's units.", k=count(first))
        return _("They are θ at iteration {k}.", k=count(first))
    if later and later[0] - first > 1:
        return _(
            "They are J every {stride} iterations, from iteration {k}.",
            stride=count(later[0] - first),
            k=count(first),
        )
    return _("(Your list starts at iteration {k}, which is fine.)", k=count(first))


def lines(check: Check, trial: Trial) -> str:
    slips = dict.fromkeys(slip for each in check.explanations[:4] for slip in each)
    told = [_told(slip, trial) for slip in slips]
    return "\n\n".join(
        f"# {_('yours')}\n{theirs}\n# {_('this run')}\n{ours}" for _said, theirs, ours in told
    )


def theta_table(check: Check, trial: Trial) -> Grid:
    names, digits = parameter_names(trial)[-len(check.right) :], min(check.pasted.digits, 12)
    rows = zip(names, check.pasted.values, check.right, strict=True)
    cells = [
        [name, number(theirs, digits), number(ours, digits + 1)] for name, theirs, ours in rows
    ]
    return Grid(["", _("yours"), _("this run")], cells)


def check_scene(check: Check, trial: Trial) -> Scene:
    kept, floor = spread(len(check.right) - 1, 600), trial.problem.best_cost
    steps = np.array(check.alignment.iterations)[kept]

    def line(values: list[float], label: str, colour: str) -> Curve:
        costs = np.nan_to_num(np.array(values)[kept], nan=1e250).clip(0, 1e250)
        excess, diverges = np.maximum(costs - floor, 0), bool(costs[-1] > 100 * costs[0])
        return Curve(steps, costs, excess, label, colour, diverges=diverges)

    both = [
        line(check.right, _("this run"), ACCENT),
        line(check.pasted.values, _("yours"), CONTRAST),
    ]
    highs = [float(each.costs.max()) for each in both]
    return Scene(
        [curves.cost_chart(_("Your J beside this run's"), both, floor)],
        steps=np.union1d(steps, [0]),
        axes=Axes("log" if max(highs) > 20 * min(highs) else "linear"),
        seconds=1.5,
    )
