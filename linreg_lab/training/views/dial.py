"""The α slider, and the modes from which the player draws any α on it."""

from linreg_core import rates
from linreg_core.descent import scale_of
from linreg_core.forecast import SLACK, PlainForecast
from linreg_core.run import BLOW_UP, OVERFLOW
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.descents import Dial, Modes, Zone
from linreg_lab.text.formats import shortest
from linreg_lab.text.i18n import Message, _
from linreg_lab.text.labels import GRADES
from linreg_lab.training.diagnosis import attainable
from linreg_lab.training.views.verdicts import why_slow

BELOW, ABOVE = 200, 20  # times the usual α, as far as the slider reaches if there is no limit
_REMARKS = {
    "too small": Message("It is smaller than it need be."),
    "zig-zagging": Message("Each step overshoots, so θ zig-zags."),
}


def has_modes(trial: Trial) -> bool:
    """Say whether the player can compute this run by itself."""
    return isinstance(trial.forecast, PlainForecast)


def modes_of(trial: Trial) -> Modes | None:
    problem, forecast, how = trial.problem, trial.forecast, trial.settings.descent
    if not (forecast and has_modes(trial)):
        return None
    scale = scale_of(problem, trial.start)
    return Modes(
        problem.spectrum.curvatures,
        forecast.errors,
        problem.tolerance,
        BLOW_UP * scale - problem.best_cost,
        OVERFLOW * scale,
        forecast.limit * (1 - SLACK),
        forecast.limit * (1 + SLACK),
        how.iterations,
        how.epsilon,
    )


def dial_of(usual: Trial, adds: bool = False) -> Dial:
    """Make the slider, from the trial whose α follows the data."""
    limit = shortest(float(f"{usual.limit or 0:.6g}"))
    return Dial(
        _("Add a learning rate") if adds else _("Learning rate α"),
        _("Drag α"),
        usual.run.alpha / BELOW,
        _zones(usual),
        _("diverges: the limit is {limit}", limit=limit),
        adds,
        "" if adds else _("auto"),
        _("“auto” chooses α from the data and the scaling, so that no step overshoots."),
    )


def _zones(usual: Trial) -> list[Zone]:
    forecast, best = usual.forecast, usual.fastest
    if not (forecast and best):
        return [Zone(usual.run.alpha * ABOVE, "", "", "", "info")]
    middle = rates.Showing.of(forecast, best.alpha, best.iterations, best).grade(attainable(usual))
    ends: list[tuple[rates.Grade, float]] = [("slow", forecast.limit)]
    if rates.good_within(best.iterations):
        low, high = rates.good_range(forecast, best)
        ends = [("too small", low), (middle, high), ("zig-zagging", forecast.limit)]
    return [
        Zone(
            high,
            grade,
            str(GRADES[grade]),
            why_slow(usual) if grade in ("good", "slow") else str(_REMARKS.get(grade, "")),
            {"good": "good", "too large": "error"}.get(grade, "warning"),
        )
        for grade, high in [*ends, ("too large", 2 * forecast.limit)]
    ]
