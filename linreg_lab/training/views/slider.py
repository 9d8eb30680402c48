"""The α slider: what each notch draws and says."""

from dataclasses import replace

from linreg_core import Run, ladder
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Axes, Dial, Notch, Track
from linreg_lab.text.formats import count, limit, shortest
from linreg_lab.text.i18n import _
from linreg_lab.text.labels import GRADES
from linreg_lab.training.dial import Option
from linreg_lab.training.views import curves
from linreg_lab.training.views.verdicts import takes


def track_of(
    trial: Trial, options: list[Option], pair: tuple[int, int], is_offline: bool = False
) -> Track:
    """Offline there is no exact run to follow, so a notch holds the θ of every frame if it can."""
    frames = slice(None) if is_offline and trial.problem.data.n < 6 else slice(-1, None)
    notches = [
        Notch(
            run.alpha,
            shortest(run.alpha) if run.alpha < 1e5 else f"{run.alpha:.3g}".replace("e+0", "e"),
            run.alpha == ladder.at_or_below(run.alpha),
            option.grade,
            str(GRADES[option.grade]),
            _outcome(run, trial),
            run.steps,
            run.excess,
            run.thetas[:, pair[0]].copy(),  # a view would keep every θ
            run.thetas[:, pair[1]].copy(),
            trial.problem.scaling.unscale(run.thetas[frames]),
        )
        for option in options
        for run in [option.run]
    ]
    lines = [curves.curve(option.run) for option in options]
    # A run that soars and comes back, as Adam's can, leaves the frame too, or all others look flat.
    lines = [replace(c, diverges=c.diverges or c.costs.max() > 2 * c.costs[0]) for c in lines]
    cost = curves.cost_axes(lines, trial.problem.best_cost)
    is_long = trial.settings.descent.iterations is None or cost.last > 2000
    return Track(notches, cost, Axes(log_time=cost.last > 50 and is_long))


def dial(trial: Trial, offline: Track | None = None) -> Dial:
    return Dial(
        _("Learning rate α"),
        _("Drag α"),
        offline,
        trial.run.alpha,
        shortest(trial.run.alpha),
        "" if offline or trial.settings.descent.alpha is None else _("auto"),
        _("“auto” follows the data and the scaling: the highest rung that does not overshoot."),
    )


def _outcome(run: Run, trial: Trial) -> str:
    if run.status == "diverged":
        if trial.limit is None:
            return _("diverges")
        return _("diverges: the limit is {limit}", limit=limit(trial.limit, run.alpha))
    if trial.forecast:
        return takes(run.iterations_to_converge)
    if run.ending == "converged":
        return takes(run.iterations)
    if run.ending == "work cap" and not run.batch_size:
        return _("over {n} iterations", n=count(run.iterations))
    if run.status == "converged":
        return _("converged by iteration {n}", n=count(run.iterations))
    return _("not converged by iteration {n}", n=count(run.iterations))
