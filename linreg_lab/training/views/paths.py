"""Contours of J over two parameters, with descent's path on them."""

from dataclasses import replace

import numpy as np

from linreg_core import Problem, Run
from linreg_core.contours import Slice
from linreg_lab.experiment.trial import CURVE_POINTS
from linreg_lab.player.scene import CONTRAST, Chart, Json, Path, axis
from linreg_lab.text.formats import number, rounded, short
from linreg_lab.text.i18n import _


def shape(plane: Slice) -> str:
    if plane.elongation is None:
        return _("a valley with no end")
    if plane.elongation < 1.1:
        return _("a round bowl")
    return _("{times}× longer than wide", times=rounded(plane.elongation, 2))


def contour_chart(
    problem: Problem,
    whole_run: Run,
    pair: tuple[int, int],
    names: list[str],
    title: str,
    colour: str = CONTRAST,
) -> Chart:
    plane = Slice.through_minimum(problem, pair)
    run, names = whole_run.thinned(CURVE_POINTS), [short(names[j]) for j in pair]
    (x, y), away = plane.centre, np.abs(run.thetas[:, pair] - plane.centre).max(axis=1)
    # A diverging run soon leaves the picture.
    reach = min(away.max(), 3 * away[:4].max()) if run.status == "diverged" else away.max()
    radius = 1.15 * float(reach) or 1.0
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
    path = Path(run.steps, run.thetas[:, pair[0]], run.thetas[:, pair[1]], colour)
    return Chart("contours", title, alt, layout, data, paths=[path])


def with_jump(chart: Chart) -> Chart:
    """A chart of contours, with the normal equation's arrow from the start to the minimum."""
    (path,), minimum = chart.paths, chart.data[-1]
    (x,), (y,), start = minimum["x"], minimum["y"], (path.x[0], path.y[0])
    arrow = {"x": x, "y": y, "ax": start[0], "ay": start[1], "axref": "x", "ayref": "y"}
    arrow |= {"text": "", "arrowcolor": "ink", "arrowhead": 2, "arrowwidth": 1.5, "standoff": 8}
    label = {"x": (x + start[0]) / 2, "y": (y + start[1]) / 2, "yshift": -22, "showarrow": False}
    label |= {"text": _("normal equation"), "bgcolor": "paper"}
    return replace(chart, layout=chart.layout | {"annotations": [arrow, label]})
