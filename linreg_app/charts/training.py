"""The Train page's scene: J falling, with the fit and θ moving in step."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.charts import costs
from linreg_app.charts.scaling import contour_chart
from linreg_app.charts.scene import (
    CONTRAST,
    Axes,
    Chart,
    Curve,
    Fit,
    Json,
    Scene,
    axis,
    dots,
    guide,
    padded,
)
from linreg_app.fitting.experiment import CostUnits, Experiment
from linreg_app.fitting.features import Quantity
from linreg_app.fitting.held_out import held_out_costs
from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _
from linreg_app.wording.lessons import Lesson
from linreg_app.wording.numbers import short
from linreg_app.wording.results import parameter_names, without_dust
from linreg_core import Run
from linreg_core.arrays import Floats
from linreg_core.progress import Progress, unwatched

MOST_FRAMES = 1_600  # so that the course's 1,500 iterations can be stepped through one by one
MOST_POINTS = 1_000
MOST_NUMBERS = 30_000  # in the picture's rows, and in its history of θ
MOST_PARAMETERS = 6  # shown live


@dataclass(frozen=True, eq=False)
class Ghost:
    """An earlier run's curve, which can be redrawn for as long as J measures the same thing."""

    curve: Curve
    alpha: float
    units: CostUnits

    @classmethod
    def of(cls, experiment: Experiment) -> "Ghost":
        run = experiment.run
        return cls(
            costs.curve(run, colour="ghost", is_ghost=True), run.alpha, experiment.cost_units
        )

    def beside(self, experiment: Experiment) -> list[Curve]:
        then, now = self.units, experiment.cost_units
        if (then.table_id, then.target) != (now.table_id, now.target):
            return []
        is_same = self.alpha == experiment.run.alpha
        label = _("before") if is_same else _("before: α = {alpha}", alpha=exact(self.alpha))
        converted = costs.in_units(self.curve, min(then.scale / now.scale, 1e150) ** 2)
        return [replace(converted, label=label, diverges=False)]


def training_scene(
    experiment: Experiment,
    ghost: Ghost | None = None,
    show_held_out: bool = False,
    progress: Progress = unwatched,
) -> Scene:
    problem = experiment.problem
    frames = int(np.clip(MOST_NUMBERS // (problem.data.n + 1), 150, MOST_FRAMES))
    run = experiment.run.thinned(frames)
    diverged = run.status == "diverged"
    curves = [costs.curve(run, len(run.steps), label=f"α = {exact(run.alpha)}")]
    held_out = held_out_costs(experiment, run.steps, progress) if show_held_out else None
    if held_out is not None:
        excess = np.maximum(held_out - problem.best_cost, 0)
        curves = [
            Curve(run.steps, held_out, excess, _("held out"), CONTRAST),
            replace(curves[0], label=_("training")),
        ]
    earlier = ghost.beside(experiment) if ghost else []
    chart = costs.cost_chart(_("Cost J(θ)"), earlier + curves, problem.best_cost, curves, True)
    is_log = diverged or experiment.in_batches or held_out is not None
    is_steep = not experiment.in_batches and costs.starts_steeply(curves[-1], run.iterations)
    return Scene(
        [chart, _fit_chart(experiment, problem.scaling.unscale(run.thetas))],
        "lead",
        run.steps,
        Axes("log" if is_log else "linear", is_steep and not diverged),
        readout=_readout(experiment, run),
    )


def for_lesson(scene: Scene, experiment: Experiment, lesson: Lesson) -> Scene:
    """Lessons share a linear iteration axis, so that their slopes can be compared."""
    cost, picture = scene.charts
    if lesson.shows_path and experiment.problem.data.n > 1 and experiment.run.status != "diverged":
        names, title = parameter_names(experiment), _("The path of θ")
        picture = contour_chart(experiment.problem, experiment.run, (1, 2), names, title)
    return replace(scene, charts=[cost, picture], axes=Axes("log" if lesson.log_cost else "linear"))


def _readout(experiment: Experiment, run: Run) -> Json:
    problem, names = experiment.problem, parameter_names(experiment)
    with np.errstate(all="ignore"):
        gradients = (
            problem.gradient(run.thetas) if run.batch_gradients is None else run.batch_gradients
        )
        gradients = np.where(np.abs(gradients) < 1e-15 * np.abs(gradients[0]).max(), 0.0, gradients)
    hidden = len(names) - MOST_PARAMETERS
    return {
        "names": names[:MOST_PARAMETERS],
        "more": _("and {n:,} more below", n=hidden) if hidden > 0 else "",
        "alpha": exact(run.alpha),
        "costs": run.costs,
        "thetas": without_dust(run.thetas, problem)[:, :MOST_PARAMETERS],
        "gradients": gradients[:, :MOST_PARAMETERS],
    }


def sampled_title(title: str, shown: int, rows: int) -> str:
    if shown == rows:
        return title
    return _("{title} ({shown:,} of {rows:,} rows)", title=title, shown=shown, rows=rows)


def _fit_chart(experiment: Experiment, thetas: Floats) -> Chart:
    design = experiment.design
    count = min(design.m, int(np.clip(MOST_NUMBERS // len(design.terms), 100, MOST_POINTS)))
    rows = design.sample_rows[:count]
    actual, target = design.target.values[rows], short(design.target.name)
    span = padded(actual.min(), actual.max(), 0.1)
    y_range = (
        [min(span[0], -0.04 * span[1]), span[1]] if span[0] < span[1] / 2 and span[1] > 0 else span
    )

    feature, *others = design.features
    if isinstance(feature, Quantity) and not others:
        x = np.linspace(feature.low, feature.high, 120)
        return Chart(
            "fit",
            sampled_title(_("The fitted line"), count, design.m),
            _(
                "The fitted line through {target} against {name}.",
                target=target,
                name=feature.column.name,
            ),
            {
                "xaxis": axis(short(feature.column.name), range=padded(feature.low, feature.high)),
                "yaxis": axis(target, range=y_range),
            },
            [dots(feature.inputs(rows), actual, "floor", "%{x:,.6~g}, %{y:,.8~g}")],
            fit=Fit(x, design.encode([x]), thetas, False, design.log_target),
        )
    return Chart(
        "fit",
        sampled_title(_("Predicted against actual"), count, design.m),
        _(
            "Each house's predicted {target} against its actual one; a perfect fit lies on the "
            "diagonal.",
            target=target,
        ),
        {
            "xaxis": axis(_("actual {target}", target=target), range=span, nticks=4),
            "yaxis": axis(_("predicted"), range=y_range),
        },
        [guide(span, span)],
        fit=Fit(actual, design.matrix(rows)[0], thetas, True, design.log_target),
    )
