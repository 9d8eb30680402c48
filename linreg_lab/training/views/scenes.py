"""The Train page's scene: J falling, with the fit and θ moving in step."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core import Run
from linreg_core.arrays import Floats
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.trial import CostUnits, Trial
from linreg_lab.model.design import Design
from linreg_lab.player.scene import (
    CONTRAST,
    Axes,
    Chart,
    Curve,
    Predictions,
    Readout,
    Scene,
    axis,
    dots,
    guide,
    padded,
)
from linreg_lab.text.formats import short, shortest
from linreg_lab.text.i18n import _
from linreg_lab.training.held_out import held_out_costs
from linreg_lab.training.views import curves
from linreg_lab.training.views.methods import WORDINGS
from linreg_lab.training.views.paths import contour_chart, with_jump
from linreg_lab.training.views.tables import parameter_names, without_dust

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
    def of(cls, trial: Trial) -> "Ghost":
        run = trial.run
        return cls(curves.curve(run, colour="ghost", is_ghost=True), run.alpha, trial.units)

    def beside(self, trial: Trial) -> list[Curve]:
        then, now = self.units, trial.units
        if then._replace(scale=now.scale) != now:
            return []
        is_same = self.alpha == trial.run.alpha
        label = _("before") if is_same else _("before: α = {alpha}", alpha=shortest(self.alpha))
        converted = curves.in_units(self.curve, min(then.scale / now.scale, 1e150) ** 2)
        return [replace(converted, label=label, diverges=False)]


def training_scene(
    trial: Trial,
    ghost: Ghost | None = None,
    show_held_out: bool = False,
    pair: tuple[int, int] = (0, 1),
    frames: int | None = None,
) -> Scene:
    """With `frames` it is a lighter scene, of at most so many, and with no figures."""
    problem = trial.problem
    most = int(np.clip(MOST_NUMBERS // (problem.data.n + 1), 30 if frames else 150, MOST_FRAMES))
    run = trial.run.thinned(min(frames or most, most))
    diverged = run.status == "diverged"
    lines = [curves.curve(run, len(run.steps), label=f"α = {shortest(run.alpha)}")]
    held_out = held_out_costs(trial, tuple(run.steps)) if show_held_out else None
    if held_out is not None:
        excess = np.maximum(held_out - problem.best_cost, 0)
        lines = [
            Curve(run.steps, held_out, excess, _("held out"), CONTRAST),
            replace(lines[0], label=_("training")),
        ]
    earlier = ghost.beside(trial) if ghost else []
    if len(earlier + lines) == 1 and not diverged:  # its α stands just above
        lines = [replace(lines[0], label="")]
    chart = curves.cost_chart(_("Cost J(θ)"), earlier + lines, problem.best_cost, lines, True)
    is_log = diverged or bool(run.batch_size) or held_out is not None
    is_steep = not run.batch_size and curves.starts_steeply(lines[-1], run.iterations)
    return Scene(
        [chart, contour_chart(problem, run, pair, parameter_names(trial), _("The path of θ"))],
        "screen",
        run.steps,
        Axes("log" if is_log else "linear", is_steep and not diverged),
        readout=None if frames else _readout(trial, run),
        fit_chart=_fit_chart(trial, problem.scaling.unscale(run.thetas)),
    )


def for_lesson(scene: Scene, lesson: Lesson | None) -> Scene:
    """Lessons share a linear iteration axis, so that their slopes can be compared."""
    if not lesson:
        return scene
    axes = Axes(
        "log" if lesson.log_cost else "linear", lesson.page != "train" and scene.axes.log_time
    )
    cost, contours = scene.charts
    charts = [cost, with_jump(contours) if lesson.shows_jump else contours]
    return replace(scene, charts=charts, axes=axes, shows_fit=lesson.shows_fit)


def _readout(trial: Trial, run: Run) -> Readout:
    problem, names, wording = trial.problem, parameter_names(trial), WORDINGS[run.method.name]
    steered = [wording.direction] if wording.direction else []
    with np.errstate(all="ignore"):
        gradients = (
            problem.gradient(run.thetas) if run.batch_gradients is None else run.batch_gradients
        )
        is_dust = np.abs(gradients) < 1e-15 * np.abs(gradients[0]).max()
        thetas, after = (
            without_dust(each, problem) for each in (run.thetas, run.thetas - run.moves)
        )
        terms = [gradients, *(run.moves / run.alpha for _name in steered), run.moves]
        is_still = is_dust & (not steered)
        parts = np.dstack([*(np.where(is_still, 0.0, each) for each in terms), after])
    figures = np.column_stack([run.costs, thetas[:, :MOST_PARAMETERS]])
    hidden = len(names) - MOST_PARAMETERS
    return Readout(
        names[:MOST_PARAMETERS],
        _("and {n:,} more", n=hidden) if hidden > 0 else "",
        figures,
        str(wording.rule),
        [
            "",
            _("old θ"),
            _("gradient"),
            *steered,
            f"{shortest(run.alpha)} × {wording.direction or _('gradient')}",
            _("new θ"),
        ],
        parts[:, :MOST_PARAMETERS].reshape(len(parts), -1),
    )


def sampled_title(title: str, shown: int, rows: int) -> str:
    if shown == rows:
        return title
    return _("{title} ({shown:,} of {rows:,} rows)", title=title, shown=shown, rows=rows)


def pictured_rows(design: Design) -> int:
    return min(design.m, int(np.clip(MOST_NUMBERS // len(design.names), 30, MOST_POINTS)))


def _fit_chart(trial: Trial, thetas: Floats) -> Chart:
    design = trial.design
    count = pictured_rows(design)
    rows = design.picture_rows[:count]
    actual, target = design.target.values[rows], short(design.target.name)
    span = padded(actual.min(), actual.max(), 0.1)
    y_range = (
        [min(span[0], -0.04 * span[1]), span[1]] if span[0] < span[1] / 2 and span[1] > 0 else span
    )

    if name := trial.basis.lead:
        values, others = design.table[name].values[rows], len(design.encoder.variables) > 1
        is_known = ~np.isnan(values)
        ends = (values[is_known].min(), values[is_known].max()) if is_known.any() else (0, 1)
        x = np.linspace(ends[0], ends[1], int(np.clip(MOST_NUMBERS // len(design.names), 12, 60)))
        title = _("The line, for a house otherwise average") if others else _("The fitted line")
        houses = dots(
            values[is_known],
            actual[is_known],
            "floor",
            "%{x:,.6~g}, %{y:,.8~g}",
            customdata=design.table.lines[rows][is_known],
        )
        return Chart(
            "fit",
            sampled_title(title, count, design.m),
            _("The fitted line through {target} against {name}.", target=target, name=name),
            {
                "xaxis": axis(short(name), range=padded(*ends), nticks=5),
                "yaxis": axis(target, range=y_range),
            },
            [houses],
            fit=Predictions(x, trial.basis.along(name, x), thetas, None, design.spec.log_target),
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
        fit=Predictions(
            actual, design.matrix(rows)[0], thetas, design.table.lines[rows], design.spec.log_target
        ),
    )
