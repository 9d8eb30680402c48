"""A diagnosis in words: how a run went and why, and the name of its cure."""

import numpy as np

from linreg_core.rates import PRACTICALLY_NEVER
from linreg_core.valleys import valley_of
from linreg_lab.experiment.exercises import Exercise
from linreg_lab.experiment.settings import Changes
from linreg_lab.experiment.trial import Trial
from linreg_lab.text.formats import count, limit, number, rounded, short, shortest
from linreg_lab.text.i18n import Message, _, ngettext, sentences
from linreg_lab.training.diagnosis import SCALE, Finding, converged_at, finding, is_slow
from linreg_lab.training.progress import progress
from linreg_lab.training.views.methods import method_name

_FINDINGS: dict[Finding, Message] = {
    "at once": Message("Converged at once: the starting θ is already the best fit."),
    "thin valley": Message("Converged, but only after {n} iterations: J is a long, thin valley."),
    "too small": Message(
        "Converged slowly, in {n} iterations: α = {alpha} is smaller than it need be."
    ),
    "zig-zagging": Message(
        "Converged slowly, in {n} iterations: at α = {alpha} each step overshoots, so θ zig-zags."
    ),
    "stopped early": Message("Stopped early, at iteration {last}, where J fell by less than ε."),
    "out of iterations": Message("Not converged by iteration {last}."),
    "capped": Message(
        "Not converged: with Adam or mini-batches, a run is stopped after {last} iterations."
    ),
    "left": Message("J touched its minimum, but these steps do not stay there."),
    "never": Message("Not converged even after 10¹⁵ iterations."),
    "noisy": Message("J goes up and down, as each step sees only {size} of the rows."),
    "overflow": Message(
        "Diverged: α = {alpha} is so far above this data's limit of {limit} that the next step "
        "is too large to draw."
    ),
    "at the limit": Message(
        "Unstable: α = {alpha} is exactly this data's limit, so θ bounces for ever."
    ),
    "diverged": Message("Diverged: α = {alpha} is above this data's limit of {limit}."),
    "will diverge": Message(
        "Unstable: α = {alpha} is above this data's limit of {limit}. J has yet to rise, but it "
        "will."
    ),
    "blew up": Message("Diverged: α = {alpha} is too large for these steps."),
}
_ROSE = Message("Stopped early, at iteration {last}: J rose, so it did not fall by ε.")


def verdict(trial: Trial, in_money: bool = False) -> str:
    """Say how the run went, and why if it was slow. `in_money` adds its progress in the price."""
    is_down_to_alpha = finding(trial) in ("too small", "zig-zagging")
    why = "" if is_down_to_alpha else why_slow(trial)
    return sentences(_outcome(trial), _progress(trial) if in_money else "", why)


def _progress(trial: Trial) -> str:
    found = progress(trial)
    if trial.run.status == "diverged" or not converged_at(trial):
        return ""
    if found.near_by is not None:
        return _(
            "The best mean error is about {error}, and it came within 1% of that by iteration {n}.",
            n=count(found.near_by),
            error=rounded(found.best_error, 3),
        )
    if trial.run.status == "converged":  # on an exact fit, whose error is rounding
        return ""
    return _(
        "The mean error is about {error}, against {best} at the minimum.",
        error=rounded(found.error, 3),
        best=rounded(found.best_error, 3),
    )


def why_slow(trial: Trial) -> str:
    return _("It is slow because {cause}.", cause=valley_cause(trial)) if is_slow(trial) else ""


def valley_cause(trial: Trial) -> str:
    """Name the features that make the valley, in a clause that can follow "because"."""
    if not trial.forecast:
        return ""
    encoder = trial.design.encoder
    groups = [np.array([0]), *(columns + 1 for columns in encoder.groups.values())]
    valley = valley_of(trial.forecast, groups)
    names = [short([*encoder.groups][j - 1]) for j in valley.groups if j]
    if valley.cause == "sizes":
        if len(names) == 2:
            return _(
                "“{large}” is on a far larger scale than “{small}”",
                small=names[0],
                large=names[1],
            )
        if valley.groups[0]:
            return _("“{name}” varies so little on this scale", name=names[0])
        return _("the values of “{name}” are so large", name=names[0])
    if valley.cause == "within":
        return _("the terms made from “{name}” move together", name=names[0])
    if 0 in valley.groups[:2]:
        return _("“{name}” is not centred on zero", name=names[0])
    if len(names) == 2:
        return _("“{a}” and “{b}” move together", a=names[0], b=names[1])
    return _(
        "“{a}”, “{b}” and “{c}” move together",
        a=names[0],
        b=names[1],
        c=names[2],
    )


def _outcome(trial: Trial) -> str:
    run, found = trial.run, finding(trial)
    needed = converged_at(trial)
    if found == "converged":
        return _converged(needed, run.iterations)
    has_risen = found == "stopped early" and run.excess[-1] > run.excess[-2]
    said = str(_ROSE if has_risen else _FINDINGS[found]).format(
        n=count(needed),
        last=count(run.iterations),
        alpha=shortest(run.alpha),
        limit=trial.forecast and limit(trial.forecast.limit, run.alpha),
        size=run.batch_size,
    )
    if run.status != "descending":
        return said
    ended = ""
    if found == "noisy" and run.ending == "work cap":
        ended = _(
            "It would never settle, so it was stopped after {n} iterations.",
            n=count(run.iterations),
        )
    return sentences(said, ended, _gap(trial), _outlook(trial))


def as_set(trial: Trial, exercise: Exercise) -> str:
    run = trial.run
    said = _(
        "This is {exercise}, as set. After {n} iterations, J = {cost} and θ = ({theta}).",
        exercise=exercise.name,
        n=count(run.iterations),
        cost=number(run.cost, 5),
        theta="; ".join(number(each, 5) for each in run.theta),
    )
    skips = _("The lab skips the file's first line, so this does too.")
    check = _("Check your own numbers below.")
    return sentences(said, skips if trial.settings.model.dropped_lines else "", check)


def meanwhile(trial: Trial) -> str:
    """What stands in the verdict's place while the run plays."""
    run, forecast = trial.run, trial.forecast
    if not forecast:
        if run.batch_size or not run.method.alpha_is_a_distance:
            return _("Running…")
        return _("Running… {method}'s α is in the units of θ.", method=method_name(run.method))
    if not forecast.is_stable(run.alpha):
        return _("Running… The forecast is that it will diverge.")
    return _("Running… Forecast: {outlook}.", outlook=takes(run.iterations_to_converge))


def speedup_label(changes: Changes, iterations: int) -> str:
    if changes.keys() >= SCALE.keys():
        return _("Use the z-score: {count}", count=takes(iterations))
    return _("Use momentum: {count}", count=takes(iterations))


def _converged(needed: int, taken: int) -> str:
    if needed != taken:
        return _(
            "Converged at iteration {n} of {last}.",
            n=count(needed),
            last=count(taken),
        )
    return ngettext(
        "Converged in {shown} iteration.",
        "Converged in {shown} iterations.",
        needed,
        shown=count(needed),
    )


def _gap(trial: Trial) -> str:
    """How far J is from its minimum."""
    excess, best = float(trial.run.excess[-1]), trial.problem.best_cost
    if best <= trial.problem.tolerance or excess > 1e9 * best:
        return _("J is still {excess} above its minimum.", excess=number(excess, 3))
    if excess >= best:
        return _("J is still {times} times its minimum.", times=number(1 + excess / best, 2))
    if excess < best / 1000:
        return _("J is all but at its minimum, yet θ is still moving.")
    return _("J is still {percent}% above its minimum.", percent=rounded(100 * excess / best, 2))


def _outlook(trial: Trial) -> str:
    if (needed := trial.run.iterations_to_converge) is None:
        return ""
    if needed >= PRACTICALLY_NEVER:
        return _("It would practically never converge.")
    return _("It would converge at iteration {n}.", n=count(needed))


def cure_label(cure: Changes) -> str:
    parts = []
    if "batch_size" in cure:
        parts.append(_("Use all rows"))
    if "degree" in cure:
        parts.append(_("Lower the degree to {n}", n=cure["degree"]))
    elif "scaling" in cure:
        parts.append(_("Scale the features"))
    elif "alpha" in cure:
        parts.append(_("Use {alpha}", alpha=shortest(cure["alpha"])))
    if "iterations" in cure:
        parts.append(_("Run until converged"))
    return " · ".join(parts)


def takes(iterations: int | None) -> str:
    if iterations is None or iterations >= PRACTICALLY_NEVER:
        return _("practically never converges")
    return ngettext("{n:,} iteration", "{n:,} iterations", iterations)


def forecast_line(trial: Trial) -> str:
    """What the spectrum says of the run, before any step is taken."""
    run, forecast = trial.run, trial.forecast
    if not forecast and not run.batch_size:
        said = _(
            "With {method}, neither the iterations nor the limit on α can be known in advance.",
            method=method_name(run.method),
        )
        distance = _("Each step moves θ by about α, so large prices need a large α.")
        return sentences(said, distance if run.method.alpha_is_a_distance else "")
    if not forecast:
        return _(
            "With mini-batches, neither the iterations nor the limit on α can be known in advance."
        )
    outlook = takes(run.iterations_to_converge) if forecast.is_stable(run.alpha) else _("diverges")
    said = _("Forecast for α = {alpha}: {outlook}", alpha=shortest(run.alpha), outlook=outlook)
    return f"{said} · {spectrum_line(trial)}"


def spectrum_line(trial: Trial) -> str:
    parts = [_("condition number {value}", value=number(trial.problem.condition_number, 3))]
    if trial.forecast and (fastest := trial.fastest):
        nearest = min(trial.run.alpha, fastest.alpha, key=lambda a: abs(a - (trial.limit or 0)))
        parts[:0] = [
            _("stable below {limit}", limit=limit(trial.forecast.limit, nearest)),
            _(
                "fastest α {alpha} ({count})",
                alpha=shortest(fastest.alpha),
                count=takes(fastest.iterations),
            ),
        ]
    return " · ".join(parts)
