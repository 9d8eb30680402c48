"""The Data page's pictures: one column against the target, and the houses by position."""

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_lab.exploring import survey
from linreg_lab.model.pricing import geography
from linreg_lab.model.validation import Validation
from linreg_lab.player.scene import (
    ACCENT,
    CONTRAST,
    WORTH,
    Chart,
    Json,
    Scene,
    axis,
    dots,
    for_plotly,
    padded,
)
from linreg_lab.reading.categories import BLANK
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table
from linreg_lab.text.formats import are_years, short
from linreg_lab.text.i18n import _
from linreg_lab.text.years import date_of
from linreg_lab.training.views.scenes import sampled_title

HEIGHT = 290


def _shown(column: Column, values: Floats) -> Floats | list[str]:
    return [date_of(year).isoformat() for year in values] if column.kind == "date" else values


def _axis(column: Column) -> Json:
    is_years = column.extent is not None and are_years(*column.extent)
    return axis(short(column.name, 40), nticks=6, separatethousands=not is_years)


def column_scene(
    table: Table, name: str, target: str | None, kept: Ints, used: Ints | None
) -> Scene | None:
    """Plot one column in the rows that the filters have `kept`, of which `used` are fitted.

    Give None if there is nothing to draw.
    """
    column, y = table[name], table[target] if target and table.kind(target) != "category" else None
    if column.kind == "category":
        return Scene(_levels(column, y, kept), "lead") if y and not y.is_gap[kept].all() else None
    if column.is_gap[kept].all():
        return None
    if y is None or y is column:
        return Scene([_histogram(column, kept)])
    rows = survey.plotted_rows(kept, column, y)
    is_used = np.ones(len(rows), dtype=bool) if used is None else np.isin(rows, used)
    hover = _("Line") + " %{customdata:d}<br>%{x}, %{y:,.8~g}"
    data = [
        dots(
            _shown(column, column.values[part]),
            y.values[part],
            colour,
            hover,
            customdata=table.lines[part],
        )
        for part, colour in ((rows[is_used], ACCENT), (rows[~is_used], CONTRAST))
    ]
    data[1]["marker"] |= {"symbol": "x", "size": 7}
    title = _("“{target}” against “{name}”", target=y.name, name=name)
    shown = sampled_title(title, len(rows), len(kept)) if len(rows) > survey.PLOTTED_ROWS else title
    scatter = Chart(
        "scatter", shown, title, {"xaxis": _axis(column), "yaxis": _axis(y)}, data, HEIGHT
    )
    return Scene([scatter, _histogram(column, kept)], "lead")


def _histogram(column: Column, kept: Ints) -> Chart:
    middles, counts = survey.histogram(column.values[kept[~column.is_gap[kept]]])
    bars = {"type": "bar", "x": _shown(column, middles), "y": counts, "marker": {"color": ACCENT}}
    layout = {"xaxis": _axis(column) | {"nticks": 4}, "yaxis": axis(_("houses")), "bargap": 0.08}
    title = _("How “{name}” is spread", name=column.name)
    return Chart("histogram", title, title, layout, [bars | {"hoverinfo": "y"}], HEIGHT)


def _levels(column: Column, target: Column, kept: Ints) -> list[Chart]:
    levels = survey.commonest_levels(column, target, kept)
    at, height = list(range(len(levels))), max(HEIGHT, 50 + 17 * len(levels))
    names = {
        "tickvals": at,
        "ticktext": [for_plotly(short(each.label or BLANK, 20)) for each in levels],
    }
    rows = {"range": [-0.6, len(at) - 0.4], "showgrid": False, **names}
    points = zip(
        ("lowerfence", "q1", "median", "q3", "upperfence"),
        np.transpose([each.spread for each in levels]),
        strict=True,
    )
    boxes = {
        "type": "box",
        "orientation": "h",
        "y": at,
        "line": {"color": ACCENT, "width": 1.5},
        "hoverinfo": "skip",
        **dict(points),
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": at,
        "x": [each.rows for each in levels],
        "marker": {"color": ACCENT},
        "hoverinfo": "x",
    }
    title = _("“{target}” for each level of “{name}”", target=target.name, name=column.name)
    counted = _("Houses of each level")
    if len(levels) == survey.MOST_LEVELS < (present := len(np.unique(column.values[kept]))):
        counted = _("The {n} commonest of {levels:,} levels", n=len(levels), levels=present)
    return [
        Chart("levels", title, title, {"xaxis": _axis(target), "yaxis": rows}, [boxes], height),
        Chart(
            "histogram",
            counted,
            counted,
            {"xaxis": axis(_("houses"), nticks=4), "yaxis": rows},
            [bars],
            height,
        ),
    ]


def map_scene(
    table: Table, position: tuple[str, str], target: Column, kept: Ints, errors: Validation | None
) -> Scene:
    """Coloured by price, or by held-out error if that is given."""
    east, north = (table[name] for name in position)
    rows = survey.plotted_rows(kept, east, north, target)
    values, title = (
        target.values[rows],
        _("Houses by position, coloured by “{name}”", name=target.name),
    )
    ends, scale = np.quantile(values, [0.02, 0.98]) if len(rows) else (0, 1), WORTH
    colours: Json = {"colorscale": scale, "cmin": ends[0], "cmax": ends[1]}
    if errors:
        rows = (
            np.intersect1d(rows, errors.rows)
            if len(errors.rows) > len(kept) / 2
            else errors.rows[:: 1 + len(errors.rows) // survey.PLOTTED_ROWS]
        )
        values = (errors.actual - errors.out_of_fold)[errors.rows.searchsorted(rows)]
        reach, title = (
            np.quantile(np.abs(values), 0.9),
            _("Houses by position: red sold for more than predicted, blue for less"),
        )
        colours = {"colorscale": "RdBu", "cmin": -reach, "cmax": reach}
    points = dots(
        east.values[rows],
        north.values[rows],
        ACCENT,
        _("Line") + " %{customdata:d}<br>%{marker.color:,.6~g}",
        customdata=table.lines[rows],
    )
    points["marker"] |= {
        "color": values,
        "opacity": 0.85,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        **colours,
    }
    layout = {
        side: _axis(column) | {"range": padded(*geography.frame(column.values[rows]))}
        for side, column in (("xaxis", east), ("yaxis", north))
    }
    return Scene(
        [Chart("map", sampled_title(title, len(rows), len(kept)), title, layout, [points], 420)]
    )
