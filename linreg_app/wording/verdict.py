"""One sentence on how a run went and why, and the one change that would cure it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _
from linreg_app.wording.numbers import iterations, limit, number
from linreg_core import forecast, ladder
from linreg_core.minibatch import is_noisy
from linreg_core.spectrum import SLACK

Tone = Literal["good", "warning", "error", "info"]
SLOW = 10_000  # iterations, even at the fastest α: the scaling is to blame


@dataclass(frozen=True)
class Cure:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)  # to the settings


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    sentence: str
    cure: Cure | None = None


def verdict(experiment: Experiment) -> Verdict:
    if experiment.in_batches:
        return _in_batches(experiment)
    judge = {"diverged": _diverged, "converged": _converged, "descending": _descending}
    return judge[experiment.run.status](experiment)


def forecast_line(experiment: Experiment) -> str:
    """What the spectrum says of the experiment's run, before any step is taken."""
    if experiment.in_batches:
        return _(
            "Mini-batches have no forecast and no exact limit on α: those belong to batch descent."
        )
    run = experiment.run
    if experiment.problem.is_stable(run.alpha):
        needs = iterations(run.iterations_to_converge)
        outlook = _("Forecast: α = {alpha} needs {count}", alpha=exact(run.alpha), count=needs)
    else:
        outlook = _("Forecast: α = {alpha} diverges", alpha=exact(run.alpha))
    return f"{outlook} · {_spectrum(experiment)}"


def batch_forecast_line(experiment: Experiment) -> str:
    """For pages whose runs take all the rows at each step, whatever the batch size."""
    note = _("Here every step uses all the rows") if experiment.in_batches else _("Forecast")
    return f"{note} · {_spectrum(experiment)}"


def search_result(trials: list[tuple[forecast.Rate, forecast.Outcome]]) -> str:
    best = min(rate for rate, _outcome in trials)
    return _(
        "The best rung is α = {alpha}, which needs {count}.",
        alpha=exact(best.alpha),
        count=iterations(best.iterations),
    )


def _spectrum(experiment: Experiment) -> str:
    problem, fastest = experiment.problem, experiment.fastest
    parts = [
        _("stable below {limit}", limit=limit(problem.alpha_limit, experiment.run.alpha)),
        _(
            "fastest α {alpha} ({count})",
            alpha=exact(fastest.alpha),
            count=iterations(fastest.iterations),
        ),
        _("condition number {value}", value=number(problem.condition_number, 3)),
    ]
    return " · ".join(parts)


def _use(alpha: float) -> Cure:
    return Cure(_("Use {alpha}", alpha=exact(alpha)), {"alpha": alpha})


def _scale() -> Cure:
    return Cure(_("Scale the features"), {"scaling": "zscore", "alpha": None})


def _needs_scaling(experiment: Experiment) -> bool:
    fewest = experiment.fastest.iterations
    if experiment.settings.scaling.startswith("zscore") or (fewest is not None and fewest < SLOW):
        return False
    scaled = experiment.problem.with_scaling("zscore")
    return scaled.condition_number * 10 < experiment.problem.condition_number


def _better_alpha(experiment: Experiment) -> Cure:
    problem, fastest = experiment.problem, experiment.fastest
    (usual,) = problem.iterations_needed([problem.default_alpha], experiment.start)
    is_good = forecast.grade(problem, problem.default_alpha, usual, fastest.iterations) == "good"
    return _use(problem.default_alpha if is_good else fastest.alpha)


def _diverged(experiment: Experiment) -> Verdict:
    run, problem = experiment.run, experiment.problem
    values = {"alpha": exact(run.alpha), "limit": limit(problem.alpha_limit, run.alpha)}
    if run.ending == "overflow":
        sentence = _(
            "Diverged: α = {alpha} is so far above this data's limit of {limit} that the next step "
            "is too large to draw.",
            **values,
        )
    elif run.alpha <= problem.alpha_limit * (1 + SLACK):
        sentence = _(
            "Unstable: α = {alpha} is exactly this data's limit, so θ bounces for ever.", **values
        )
    elif run.has_risen:
        sentence = _("Diverged: α = {alpha} is above this data's limit of {limit}.", **values)
    else:
        sentence = _(
            "Unstable: α = {alpha} is above this data's limit of {limit}. J has yet to rise, "
            "but it will.",
            **values,
        )
    return Verdict("error", sentence, _use(problem.default_alpha))


def _converged(experiment: Experiment) -> Verdict:
    run, grade = experiment.run, experiment.grade
    values = {"count": iterations(run.iterations_to_converge), "alpha": exact(run.alpha)}
    if run.iterations != run.iterations_to_converge:
        values["count"] = _(
            "{needed:,} of its {count}",
            needed=run.iterations_to_converge,
            count=iterations(run.iterations),
        )
    if run.iterations_to_converge == 0:
        return Verdict("good", _("Converged at once: the starting θ is already the best fit."))
    if _needs_scaling(experiment):
        sentence = _(
            "Converged, but only after {count}: the features' ranges make J a long, thin valley.",
            **values,
        )
        return Verdict("warning", sentence, _scale())
    if grade == "good" or experiment.settings.alpha is None:
        return Verdict("good", _("Converged in {count}: J has reached its minimum.", **values))
    if grade == "zig-zagging":
        sentence = _(
            "Converged in {count}, slowly: at α = {alpha} each step overshoots, so θ zig-zags.",
            **values,
        )
    else:
        sentence = _(
            "Converged in {count}, slowly: α = {alpha} is smaller than it need be.", **values
        )
    return Verdict("warning", sentence, _better_alpha(experiment))


def _descending(experiment: Experiment) -> Verdict:
    run = experiment.run
    values = {
        "count": iterations(run.iterations),
        "needed": iterations(run.iterations_to_converge),
        "gap": _gap(experiment),
    }
    if run.ending == "small fall":
        sentence = _(
            "Stopped early: J fell by less than ε after {count}, but {gap}; "
            "converging takes {needed}.",
            **values,
        )
    elif run.ending == "horizon":
        sentence = _("Not converged even after 10¹⁵ iterations: {gap}.", **values)
    else:
        sentence = _("Not converged after {count}: {gap}; converging takes {needed}.", **values)

    if _needs_scaling(experiment):
        return Verdict("warning", sentence, _scale())
    if run.iterations_to_converge is not None:
        cure = Cure(_("Run until converged"), {"iterations": None, "epsilon": None})
        return Verdict("warning", sentence, cure)
    if experiment.fastest.iterations is not None:
        return Verdict("warning", sentence, _better_alpha(experiment))
    cause = _("Some features are almost copies of each other.")
    degree = experiment.settings.degree
    lower = Cure(_("Lower the degree"), {"degree": degree - 1}) if degree > 1 else None
    return Verdict("warning", f"{sentence} {cause}", lower)


def _in_batches(experiment: Experiment) -> Verdict:
    run = experiment.run
    values = {
        "count": iterations(run.iterations),
        "alpha": exact(run.alpha),
        "size": experiment.settings.batch_size,
        "gap": _gap(experiment),
    }
    rung = ladder.index_below(max(run.alpha * 0.99, 1e-300))
    smaller = _use(min(ladder.rung(rung), experiment.problem.default_alpha))
    if run.status == "diverged":
        sentence = _("Diverged: α = {alpha} is too large for batches of {size}.", **values)
        return Verdict("error", sentence, smaller)
    if run.status == "converged":
        return Verdict("good", _("Converged in {count}: J has reached its minimum.", **values))
    capped = " " + _("Mini-batch runs are capped, as they read real rows.")
    note = capped if run.ending == "work cap" and experiment.settings.iterations else ""
    if is_noisy(run):
        sentence = _(
            "J goes up and down, as each step sees only {size} of the rows: after {count}, {gap}.",
            **values,
        )
        return Verdict("warning", sentence + note, smaller)
    sentence = _("Not converged after {count} in batches of {size}: {gap}.", **values)
    return Verdict("warning", sentence + note, Cure(_("Use all rows"), {"batch_size": None}))


def _gap(experiment: Experiment) -> str:
    """How far J is from its minimum."""
    excess, best = float(experiment.run.excess[-1]), experiment.problem.best_cost
    if best <= experiment.problem.tolerance or excess > 1e9 * best:
        return _("J is still {excess} above its minimum", excess=number(excess, 3))
    if excess >= best:
        return _("J is still {times} times its minimum", times=number(1 + excess / best, 2))
    return _("J is still {percent}% above its minimum", percent=number(100 * excess / best, 2))
