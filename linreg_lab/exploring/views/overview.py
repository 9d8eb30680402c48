"""The whole file at a glance: a row for each column, and how the numbers go together."""

from collections.abc import Mapping

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.caches import cached
from linreg_lab.exploring import survey
from linreg_lab.exploring.survey import ColumnSummary
from linreg_lab.exploring.views.cells import percent
from linreg_lab.model.columns.helpfulness import correlations
from linreg_lab.model.filters import Filter
from linreg_lab.model.spec import ModelSpec
from linreg_lab.player.scene import Button, Chart, Press, Row, RunTable, Scene, for_plotly
from linreg_lab.reading.table import Table
from linreg_lab.text.formats import amount, are_years, number, short, span
from linreg_lab.text.i18n import Message, _, ngettext
from linreg_lab.text.years import date_of

MOST_CORRELATED = 12
_CLASSES = ["tick", "word name", "bars", *["number"] * 4, "number ends", "word remark"]


def overview_scene(
    table: Table, summaries: list[ColumnSummary], model: ModelSpec, reasons: Mapping[str, Message]
) -> Scene:
    rows = []
    for summary in summaries:
        name, is_target = summary.name, summary.name == model.target
        is_used = name in (*(model.features or ()), *model.words)
        toggle = _("Leave “{name}” out", name=name) if is_used else _("Use “{name}”", name=name)
        links = [
            None if is_target else Button(toggle, Press("use", name)),
            Button(_("Plot “{name}”", name=name), Press("plot", name)),
        ]
        tick = "y" if is_target else "☑" if is_used else "☐"
        why = "" if is_used or is_target else str(reasons.get(name, ""))
        gaps = percent(summary.gap_share) if summary.gap_share else ""
        bars, *figures = _described(table, summary, model.filters)
        rows.append(Row([tick, name, bars, gaps, *figures, why], classes=_CLASSES, links=links))
    header = [_("Use"), _("Column"), _("Distribution"), _("Gaps"), _("Mean"), _("Median"), "σ"]
    header += [_("Range"), _("Why it is not used")]
    caption = _("The columns, with the best predictors of the target first")
    return Scene([], table=RunTable(caption, header, rows, labels=3))


def _described(table: Table, summary: ColumnSummary, filters: tuple[Filter, ...]) -> list[str]:
    """Give a column's small histogram, mean, median, σ and range."""
    if summary.is_free_text:
        return ["", "", "", "", _("text")]
    bars, figures = survey.measured(table, summary.name, filters)
    if summary.kind == "category":
        return [
            _digits(bars[: survey.SMALL_BARS]),
            "",
            "",
            "",
            ngettext("{n:,} level", "{n:,} levels", len(bars)),
        ]
    if not figures:
        return [""] * 5
    if summary.kind == "date":
        mean, median, low, high = (
            date_of(each).isoformat()
            for each in (figures.mean, figures.median, figures.low, figures.high)
        )
        return [_digits(bars), mean, median, "", f"{low} … {high}"]
    write = amount if are_years(figures.low, figures.high) else number
    middles = write(figures.mean, 4), write(figures.median, 4)
    return [
        _digits(bars),
        *middles,
        number(figures.deviation, 3),
        span((figures.low, figures.high), 4),
    ]


def _digits(counts: Floats) -> str:
    """Write each bar's height as a digit. Only an empty bar is 0."""
    return "".join(str(int(each)) for each in np.ceil(9 * counts / counts.max()))


def correlation_chart(
    table: Table, names: list[str], filters: tuple[Filter, ...], of: int
) -> Chart:
    """Draw the correlations of some columns, out `of` all those that hold numbers."""
    r = _correlations(table, tuple(names), filters)
    at = list(range(len(names)))
    cells = {
        "type": "heatmap",
        "z": [[None if np.isnan(each) else round(each, 2) for each in row] for row in r.tolist()],
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#e0702a"], [0.5, "#f1f1f1"], [1, "#2b8fd0"]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "text": [[_short_r(each) for each in row] for row in r],
        "texttemplate": "%{text}",
        "textfont": {"size": 11, "color": "on-colour"},
        "hoverongaps": False,
        "hovertemplate": "r = %{z}<extra></extra>",
    }
    ticks = {"tickvals": at, "ticktext": [for_plotly(short(name, 16)) for name in names]}
    ticks |= {"showgrid": False, "fixedrange": True, "tickfont": {"size": 12}}
    layout = {
        "xaxis": ticks | {"range": [-0.5, len(at) - 0.5], "tickangle": -45},
        "yaxis": ticks | {"range": [len(at) - 0.5, -0.5]},
    }
    title = _("Correlations. Click one to plot it")
    if len(names) < of:
        title = _(
            "Correlations of {n} columns of {of:,}. Click one to plot it", n=len(names), of=of
        )
    return Chart("correlations", title, title, layout, [cells], 470, is_pickable=True)


def _short_r(r: float) -> str:
    return (
        ""
        if np.isnan(r)
        else f"{r:.2f}".replace("0.", ".")
        .replace("1.00", "1")
        .replace("-.00", ".00")
        .replace("-", "−")
    )


@cached(2)
def _correlations(table: Table, names: tuple[str, ...], filters: tuple[Filter, ...]) -> Floats:
    return correlations([table[name] for name in names], survey.filtered_rows(table, filters))
