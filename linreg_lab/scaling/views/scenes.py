"""The Scaling page: contours with descent's paths."""

from dataclasses import replace

import numpy as np

from linreg_core.contours import Slice
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Axes, Scene
from linreg_lab.text.formats import shortest
from linreg_lab.text.i18n import _, quoted, sentences
from linreg_lab.text.labels import SCALINGS
from linreg_lab.training.views.paths import contour_chart, shape
from linreg_lab.training.views.tables import parameter_names
from linreg_lab.training.views.verdicts import takes


def contour_scene(trials: list[Trial], pair: tuple[int, int], hides_counts: bool = False) -> Scene:
    charts = []
    for trial in trials:
        outcome = "?" if hides_counts else takes(trial.run.iterations_to_converge)
        title = (
            f"{SCALINGS[trial.problem.scaling.mode]}, α = {shortest(trial.run.alpha)}: {outcome}"
        )
        chart = contour_chart(trial.problem, trial.run, pair, parameter_names(trial), title)
        charts.append(replace(chart, height=330, is_pickable=True))
    steps = np.unique(np.concatenate([chart.paths[0].steps for chart in charts]))
    return Scene(charts, "pair", steps, Axes(log_time=bool(steps[-1] > 200)), seconds=7)


def shapes(trials: list[Trial], pair: tuple[int, int]) -> str:
    planes = (Slice.through_minimum(trial.problem, pair) for trial in trials)
    return " · ".join(
        f"{SCALINGS[trial.problem.scaling.mode]}: {shape(plane)}"
        for trial, plane in zip(trials, planes, strict=True)
    )


def held_fixed(names: list[str], pair: tuple[int, int]) -> str:
    others = [name for j, name in enumerate(names) if j not in pair]
    held = _(
        "For the contours, the other parameters ({names}) are held at the minimum. "
        "Descent moves those too, so its path can cut across the contours at any "
        "angle.",
        names=quoted(others, 4),
    )
    return sentences(
        _("Both axes have the same scale, so the shapes are true."), held if others else ""
    )
