"""The Scaling page's scenes: contours with descent's paths, and a race of all the modes."""

from dataclasses import replace

import numpy as np

from linreg_app.charts import costs
from linreg_app.charts.scene import Axes, Chart, Json, Listing, Path, Row, Scene, axis, style
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.modes import Mode
from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _
from linreg_app.wording.labels import SCALINGS
from linreg_app.wording.numbers import count, iterations, limit, number, short
from linreg_app.wording.ranges import shape
from linreg_app.wording.results import parameter_names
from linreg_core import Problem, Run
from linreg_core.contours import Slice


def contour_scene(experiment: Experiment, modes: list[Mode], pair: tuple[int, int]) -> Scene:
    charts = []
    for mode in modes:
        title = f"{SCALINGS[mode.name]}: {iterations(mode.steady.iterations_to_converge)}"
        chart = contour_chart(mode.problem, mode.steady, pair, parameter_names(experiment), title)
        charts.append(replace(chart, height=330, is_pickable=True))
    steps = np.unique(np.concatenate([chart.paths[0].steps for chart in charts]))
    return Scene(charts, "pair", steps, Axes(log_time=bool(steps[-1] > 200)), seconds=7)


def contour_chart(
    problem: Problem, whole_run: Run, pair: tuple[int, int], names: list[str], title: str
) -> Chart:
    plane, run = Slice.through_minimum(problem, pair), whole_run.thinned(costs.CURVE_POINTS)
    names = [short(names[j]) for j in pair]
    points, (x, y) = run.thetas[:, pair], plane.centre
    radius = 1.15 * float(np.abs(points - plane.centre).max()) or 1.0
    data: list[Json] = [
        {
            "mode": "lines",
            "x": ring[:, 0],
            "y": ring[:, 1],
            "line": {"color": "series-0", "width": 1},
            "opacity": 0.55,
            "hovertemplate": f"J = {number(level, 3)}<extra></extra>",
        }
        for level, ring in plane.contours(radius)
    ]
    data.append(
        {
            "mode": "markers",
            "x": [x],
            "y": [y],
            "marker": {
                "color": "ink",
                "symbol": "cross-thin",
                "size": 12,
                "line": {"color": "ink", "width": 2},
            },
            "hovertemplate": _("the minimum") + "<br>%{x:,.6~g}, %{y:,.6~g}<extra></extra>",
        }
    )
    # One unit is as long across as up; anything else would make the valley look round.
    layout = {
        "xaxis": axis(names[0], range=[x - radius, x + radius], showgrid=False, nticks=5),
        "yaxis": axis(
            names[1], range=[y - radius, y + radius], showgrid=False, nticks=6, scaleanchor="x"
        ),
    }
    alt = _("Contours of J, {shape}. {title}.", shape=shape(plane), title=title)
    path = Path(run.steps, points[:, 0], points[:, 1])
    return Chart("contours", title, alt, layout, data, paths=[path])


def modes_scene(experiment: Experiment, modes: list[Mode]) -> Scene:
    """The target is left unscaled in every mode, so that J is in one unit throughout."""
    curves, rows = [], []
    for index, mode in enumerate(modes):
        name, run, problem = str(SCALINGS[mode.name]), mode.run, mode.problem
        curves.append(costs.curve(run, label=name, **style(index)))
        cells = [name, exact(run.alpha), limit(problem.alpha_limit, run.alpha)]
        cells += [number(problem.condition_number, 3), count(run.iterations_to_converge)]
        action = {"label": _("Train"), "value": {"scaling": mode.name, "train": run.alpha}}
        rows.append(
            Row(
                cells,
                **style(index),
                is_marked=mode.name == experiment.settings.scaling,
                action=action,
            )
        )
    header = [
        _("Scaling"),
        _("Best α"),
        _("Limit"),
        _("Condition number"),
        _("Iterations to converge"),
    ]
    chart = costs.cost_chart(
        _("Every mode at its own best α"), curves, modes[0].problem.best_cost, height=340
    )
    return Scene(
        [chart],
        steps=costs.frames(curves),
        axes=Axes("excess", True),
        table=Listing(_("Each mode's best two-digit α"), header, rows),
    )
