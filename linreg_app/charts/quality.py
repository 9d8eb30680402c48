"""The Predict page's charts: what makes up a price, and where the model errs."""

import numpy as np

from linreg_app.charts.markup import for_plotly
from linreg_app.charts.scene import ACCENT, CONTRAST, Chart, Scene, axis, dots, guide, padded
from linreg_app.charts.training import MOST_POINTS, sampled_title
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.held_out import Assessment
from linreg_app.fitting.pricing import contributions
from linreg_app.i18n import _
from linreg_app.wording.numbers import number, short
from linreg_core import effects
from linreg_core.arrays import Floats

MOST_BARS = 12


def contributions_scene(experiment: Experiment, house: list[float]) -> Scene:
    average, parts = contributions(experiment, house)
    names = [feature.column.name for feature in experiment.design.features]
    order = np.argsort(-np.abs(parts), kind="stable")
    shown, rest = order[:MOST_BARS], order[MOST_BARS:]
    labels = [names[j] for j in shown] + [_("all {n:,} others", n=len(rest))] * bool(len(rest))
    values = np.append(parts[shown], [parts[rest].sum()] * bool(len(rest)))
    title = _("Against the average house, at {price}", price=number(average, 5))
    return Scene([_bars("contributions", title, labels, values)])


def quality_scene(experiment: Experiment, assessment: Assessment) -> Scene:
    design = experiment.design
    rows = design.sample_rows[:MOST_POINTS]
    shown = np.union1d(np.searchsorted(design.rows, rows), assessment.worst(8))
    predicted = assessment.fitted[shown]
    across = padded(predicted.min(), predicted.max())
    hover = _("Line") + " %{text}<br>%{x:,.6~g}, %{y:+,.6~g}"
    lines = design.table.lines[design.rows[shown]].astype(str).tolist()
    residuals = Chart(
        "residuals",
        sampled_title(_("Residuals against predictions"), len(shown), design.m),
        _("Each house's actual price less its prediction. A good model leaves no pattern."),
        {
            "xaxis": axis(_("predicted"), range=across, nticks=5),
            "yaxis": axis(_("actual − predicted")),
        },
        [
            guide(across, [0, 0]),
            dots(predicted, assessment.actual[shown] - predicted, ACCENT, hover, text=lines),
        ],
        height=320,
    )
    sizes = effects.per_deviation(experiment.model, experiment.problem.data)
    largest = np.argsort(-np.abs(sizes), kind="stable")[:MOST_BARS]
    unit = "%" * design.log_target
    sizes = 100 * np.expm1(np.minimum(sizes, 600)) if design.log_target else sizes
    title = _("Effect of one standard deviation")
    if len(largest) < len(sizes):
        title = _("Effect of one standard deviation: the largest {n}", n=len(largest))
    return Scene(
        [
            residuals,
            _bars("effects", title, [design.terms[j] for j in largest], sizes[largest], 320, unit),
        ],
        "pair",
    )


def _bars(
    name: str,
    title: str,
    labels: list[str],
    values: Floats,
    height: int | None = None,
    unit: str = "",
) -> Chart:
    texts = ["+" * bool(value > 0) + number(value, 3) + unit for value in values]
    positions = list(range(len(values)))
    low, high = min(values.min(), 0), max(values.max(), 0)
    room = 0.3 * (high - low) or 1.0  # for the figures beside the bars
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": positions,
        "text": texts,
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "width": 0.65,
        "marker": {"color": [ACCENT if value >= 0 else CONTRAST for value in values]},
    }
    layout = {
        "xaxis": {
            "range": [low - room * (low < 0), high + room],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": True,
            "zerolinecolor": "floor",
        },
        "yaxis": {
            "tickvals": positions,
            "ticktext": [for_plotly(short(label, 22)) for label in labels],
            "range": [max(len(values), 4 * bool(height)) - 0.5, -0.5],
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
    }
    alt = "; ".join(f"{label} {text}" for label, text in zip(labels, texts, strict=True))
    return Chart(name, title, f"{title}: {alt}", layout, [bars], height or 30 + 30 * len(values))
