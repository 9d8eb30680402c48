"""The Scaling page: contours with descent's paths, and a race of all the modes."""

from dataclasses import replace

import numpy as np

from linreg_core.contours import Slice
from linreg_lab.comparing.race import Race
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Axes, Button, Press, Row, RunTable, Scene, style
from linreg_lab.text.formats import limit, needed, number, shortest
from linreg_lab.text.i18n import _, quoted, sentences
from linreg_lab.text.labels import SCALINGS
from linreg_lab.training.views import curves
from linreg_lab.training.views.paths import contour_chart, shape
from linreg_lab.training.views.tables import parameter_names
from linreg_lab.training.views.verdicts import takes


def contour_scene(trials: list[Trial], pair: tuple[int, int], hides_counts: bool = False) -> Scene:
    charts = []
    for trial in trials:
        outcome = "?" if hides_counts else takes(trial.run.iterations_to_converge)
        title = f"{SCALINGS[trial.problem.scaling.mode]}: {outcome}"
        chart = contour_chart(trial.problem, trial.run, pair, parameter_names(trial), title)
        charts.append(replace(chart, height=330, is_pickable=True))
    steps = np.unique(np.concatenate([chart.paths[0].steps for chart in charts]))
    return Scene(charts, "pair", steps, Axes(log_time=bool(steps[-1] > 200)), seconds=7)


def shapes(trials: list[Trial], pair: tuple[int, int]) -> str:
    planes = (Slice.through_minimum(trial.problem, pair) for trial in trials)
    return " · ".join(
        f"{SCALINGS[trial.problem.scaling.mode]}: {shape(plane)}, α = {shortest(trial.run.alpha)}"
        for trial, plane in zip(trials, planes, strict=True)
    )


def held_fixed(names: list[str], pair: tuple[int, int]) -> str:
    others = [name for j, name in enumerate(names) if j not in pair]
    held = _(
        "The contours hold {names} at the minimum's values. The path is descent in all the "
        "parameters, seen from above, so it need not cross them at right angles.",
        names=quoted(others, 4),
    )
    return sentences(
        _("Both axes have the same scale, so the shapes are true."), held if others else ""
    )


def modes_scene(race: Race) -> Scene:
    lines, rows = [], []
    for index, entry in enumerate(race.entries):
        mode, run = entry.settings.descent.scaling, entry.run
        lines.append(curves.curve(run, label=str(SCALINGS[mode]), **style(index)))
        cells = [
            str(SCALINGS[mode]),
            shortest(run.alpha),
            limit(entry.limit, run.alpha) if entry.limit else "–",
        ]
        cells += [number(entry.condition_number, 3), needed(run.iterations_to_converge)]
        button = Button(_("Train"), Press("scale", f"{mode} {run.alpha}"))
        is_current = mode == race.base.descent.scaling
        rows.append(Row(cells, **style(index), is_marked=is_current, buttons=[button]))
    header = [
        _("Scaling"),
        _("Best α"),
        _("Limit"),
        _("Condition number"),
        _("Iterations to converge"),
    ]
    return Scene(
        [
            curves.cost_chart(
                _("Every mode at its own best α"), lines, race.floor, race.tolerance, height=340
            )
        ],
        steps=curves.frames(lines),
        axes=Axes("excess", True),
        table=RunTable(_("Each mode's best two-digit α"), header, rows),
    )
