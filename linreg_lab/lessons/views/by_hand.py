"""The first lessons' scene: a line to drag through the houses, before there is any descent."""

from dataclasses import replace

import numpy as np

from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.player.scene import Chart, Hand, Scene, axis, dots, padded
from linreg_lab.text.i18n import _
from linreg_lab.training.views.paths import contour_chart


def hand_scene(lesson: Lesson) -> Scene:
    """Draw a line for the student to move.

    At level 2 the contours join it, and at 3 a button that steps. No setting changes it.
    """
    trial, level = Experiment.sample(lesson.settings).trial(), lesson.by_hand
    design, problem = trial.design, trial.problem
    X, y = design.matrix(design.rows)
    layout = {
        "xaxis": axis(design.names[0], range=padded(X.min(), X.max()), fixedrange=True),
        "yaxis": axis(design.target_name, range=padded(0, y.max(), 0.08), fixedrange=True),
    }
    title = _("Drag either end of the line")
    charts = [
        Chart("line", title, title, layout, [dots(X[:, 0], y, "floor", "%{x:,}, %{y:,}")], 380)
    ]
    names = [_("θ₀, the line's height"), _("θ₁, its slope")]
    if level == 1:  # θ has yet to be introduced
        names = [_("height"), _("slope")]
    else:
        contours = contour_chart(
            problem, trial.run, (0, 1), names, _("Each line is one point here")
        )
        fixed = {side: each | {"fixedrange": True} for side, each in contours.layout.items()}
        charts.append(replace(contours, layout=fixed, paths=[], height=380))
    shift, scale = problem.scaling.shift[0], problem.scaling.scale[0]
    start = np.array([0.4 * y.mean(), -0.3 * y.std()])
    step = _("Take one step downhill") if level > 2 else ""
    best = _("the best line has")
    line = X[:, 0], y, shift, scale, start, trial.run.alpha
    hand = Hand(
        *line, names, problem.best_cost, best, level > 1, step, _("Start again"), _("gradient")
    )
    return Scene(charts, "pair" if level > 1 else "single", hand=hand)
