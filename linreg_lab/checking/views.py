"""A check of a student's run, in words, lines of numpy and a picture."""

import re
from collections.abc import Iterator

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.run import spread
from linreg_core.slips import Cause, Slip
from linreg_lab.checking.check import Check
from linreg_lab.checking.series import COST
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import ACCENT, CONTRAST, Axes, Curve, Scene
from linreg_lab.text.formats import count, listed, number, rounded, shortest, subscript
from linreg_lab.text.i18n import Message, _, ngettext, sentences
from linreg_lab.text.labels import SCALINGS
from linreg_lab.text.markup import Grid, Tone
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
    "stale-theta": (
        Message("You compute the errors once, before the loop, so every step repeats the first."),
        "errors = X @ theta - y\nfor k in range(iterations): theta = theta - alpha * X.T @ "
        "errors / m",
        "for k in range(iterations): theta = theta - alpha * X.T @ (X @ theta - y) / m",
    ),
    "never-updates": (
        Message("Your θ never changes: the step is not assigned to it, or it holds integers."),
        "theta - alpha * gradient",
        f"theta = np.zeros(n + 1)  # of floats\n{_STEP}",
    ),
    "start-at-ones": (
        Message("Your θ starts at ones."),
        "theta = np.ones(n + 1)",
        "theta = np.zeros(n + 1)",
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
    if slip.cause == "other-alpha":
        theirs, ours = shortest(float(slip.form)), shortest(trial.run.alpha)
        said = _("Your α is {theirs}, and this run's is {ours}.", theirs=theirs, ours=ours)
        return said, f"alpha = {theirs}", f"alpha = {ours}"
    if slip.cause == "other-length":
        said = _(
            "Your numbers match this run at iteration {k}, but you labelled them, or the "
            "run ends, at another iteration.",
            k=count(int(slip.form)),
        )
        return said, f"iterations = {slip.form}", f"iterations = {trial.run.iterations}"
    if slip.cause == "cost-factor":
        m, total = trial.design.m, "np.sum((X @ theta - y) ** 2)"
        usual = {repr(2 * m): total, repr(m): f"{total} / 2", repr(m * m): f"1 / 2 * m * {total}"}
        factor = rounded(float(slip.form), 5)
        said = _("Your J is {factor} times this run's.", factor=factor)
        theirs = usual.get(slip.form, f"{float(slip.form):.5g} * {total} / (2 * m)")
        return said, f"J = {theirs}", f"J = {total} / (2 * m)"
    if slip.form.startswith("flat"):
        line = scaling_line("x", slip.form.removeprefix("flat "))
        said = _("Your scaling lacks axis=0, so all the features share one shift and one scale.")
        return said, re.sub(r"(, )?axis=0(, )?", "", line), scaling_line("x", mode)
    if slip.form == "other σ":
        said = _(
            "You scale the target with one σ and the features with the other: m against m − 1."
        )
        other = scaling_line("y", "zscore-pop" if mode == "zscore" else "zscore")
        return said, other, scaling_line("y", mode) if scales_target else "y = y"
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
    tones: dict[str, Tone] = {"match": "good", "unclear": "info"}
    return tones.get(check.outcome, "warning")


def sentence(check: Check, trial: Trial) -> str:
    return sentences(_finding(check, trial), understood(check))


def _finding(check: Check, trial: Trial) -> str:
    digits = check.digits
    if check.outcome == "unclear":
        return _cannot_tell(check, trial)
    if check.causes == ["other-length"]:
        return _told(check.explanations[0][0], trial)[0]
    if not check.difference:
        matches = _("Your numbers match, to the {n} digits given.", n=digits)
        surer = _(
            "Some mistakes lead to the same final numbers. Paste the first few values of "
            "J to rule them out."
        )
        return sentences(
            matches if digits <= 9 else _("Your numbers match."), surer if check.doubt else ""
        )
    if check.causes == ["other-alpha"] and len(check.explanations) == 1:
        return _(
            "Your numbers are right for α = {theirs}, but this run has α = {ours}.",
            theirs=shortest(float(check.explanations[0][0].form)),
            ours=shortest(trial.run.alpha),
        )
    iteration, parameter, given, expected = check.difference
    differs = _(
        "At iteration {k}, your {name} is {given} and this run's is {expected}.",
        k=count(iteration),
        name="J" if parameter is None else f"θ{subscript(parameter)}",
        given=number(given, min(digits, 12)) if np.isfinite(given) else given,
        expected=number(expected, min(digits + 1, 12)),
    )
    told = (sentences(*(_told(slip, trial)[0] for slip in slips)) for slips in check.explanations)
    if not (causes := list(dict.fromkeys(told))):
        return sentences(
            differs, _("None of the usual slips gives your numbers."), _same_settings()
        )
    if len(causes) == 1:
        return sentences(differs, causes[0])
    each = [f"({n}) {cause}" for n, cause in enumerate(causes[:4], 1)]
    several = _(
        "These digits fit {n} explanations; paste more digits or more values.", n=len(causes)
    )
    return sentences(differs, several, *each)


def _same_settings() -> str:
    return _("Are α, the features, the start and the number of iterations the same as yours?")


def _cannot_tell(check: Check, trial: Trial) -> str:
    if check.doubt == "only the start":
        return _(
            "I can't tell: these are the values before any step. If they come from the end of "
            "your loop, your θ never changes."
        )
    if check.doubt == "a slip too":
        return _(
            "I can't tell: this run gives these numbers, but so does a loop with a slip. Paste the "
            "first few values of J, with more digits."
        )
    if check.doubt == "few digits":
        return _("I can't tell from so few digits. Paste more digits or more values.")
    first = "; ".join(number(cost) for cost in trial.run.costs[trial.run.steps < 3])
    said = _(
        "I can't tell what these numbers are: they line up neither with this run nor with a "
        "usual slip."
    )
    if len(check.lineup.positions):
        said = _("I can't tell: this run gives some of these numbers, but not all.")
    return sentences(said, _("This run's J begins {values}.", values=first), _same_settings())


def understood(check: Check) -> str:
    """What the numbers were taken for."""
    lineup, said = check.lineup, []
    is_cost = lineup.quantities == COST
    for name, is_meant in (
        ("J", is_cost),
        ("θ", ~is_cost & ~lineup.is_unscaled),
        (_("θ in the file's units"), ~is_cost & lineup.is_unscaled),
    ):
        at = np.unique(lineup.iterations[is_meant]).tolist()
        if at:
            shown = [*map(count, at)] if len(at) <= 6 else [*map(count, at[:3]), "…", count(at[-1])]
            said.append(
                ngettext(
                    "{name} at iteration {at}",
                    "{name} at iterations {at}",
                    len(at),
                    name=name,
                    at=", ".join(shown),
                )
            )
    if not said:
        return ""
    ignored = [] if check.outcome == "differs" else check.pasted.values[check.unchecked].tolist()
    ignored = [value for value in ignored if np.isfinite(value)]
    return sentences(
        _("Read as: {parts}.", parts="; ".join(said)),
        _("Not recognised: {values}.", values=listed(map(number, ignored), 4))
        if len(ignored)
        else "",
    )


def lines(check: Check, trial: Trial) -> str:
    slips = dict.fromkeys(slip for each in check.explanations[:4] for slip in each)
    told = [_told(slip, trial) for slip in slips]
    return "\n\n".join(
        f"# {_('yours')}\n{theirs}\n# {_('this run')}\n{ours}" for _said, theirs, ours in told
    )


def theta_table(check: Check, trial: Trial) -> Grid | None:
    """Set the last θ that was pasted beside this run's."""
    lineup, names, digits = check.lineup, parameter_names(trial), min(check.digits, 12)
    is_theta = lineup.quantities != COST
    if not is_theta.any():
        return None
    last = np.flatnonzero(is_theta & (lineup.iterations == lineup.iterations[is_theta].max()))
    cells = {
        int(j): [names[j], number(theirs, digits), number(ours, digits + 1)]
        for j, theirs, ours in zip(
            lineup.quantities[last], check.given[last], check.right[last], strict=True
        )
    }
    return Grid(["", _("yours"), _("this run")], [cells[j] for j in sorted(cells)])


def check_scene(check: Check, trial: Trial) -> Scene | None:
    """Draw the student's values of J beside this run's.

    No line crosses a stretch that was not pasted.
    """
    costs, floor = np.flatnonzero(check.lineup.quantities == COST), trial.problem.best_cost
    steps, firsts = np.unique(check.lineup.iterations[costs], return_index=True)
    if len(steps) < 3:
        return None
    at, strides = costs[firsts], np.diff(steps)
    theirs = check.given[at]
    parts = np.split(np.arange(len(steps)), 1 + np.flatnonzero(strides > 10 * np.median(strides)))

    def lines(values: Floats, label: str, colour: str) -> Iterator[Curve]:
        values = np.nan_to_num(values, nan=1e250).clip(0, 1e250)
        for part in parts:
            kept = part[spread(len(part) - 1, 600)]
            excess, is_last = np.maximum(values[kept] - floor, 0), part is parts[-1]
            diverges = is_last and bool(values[-1] > 100 * values[0])
            yield Curve(
                steps[kept], values[kept], excess, label * is_last, colour, diverges=diverges
            )

    both = [*lines(check.right[at], _("this run"), ACCENT), *lines(theirs, _("yours"), CONTRAST)]
    highs = [
        float(each.costs.max()) for each in (both[0], both[len(parts) * 2 - 1], both[len(parts)])
    ]
    return Scene(
        [curves.cost_chart(_("Your J beside this run's"), both, floor)],
        steps=np.union1d(curves.frames(both), [0]),
        axes=Axes("log" if max(highs) > 20 * min(highs) else "linear", False),
        seconds=1.5,
    )
