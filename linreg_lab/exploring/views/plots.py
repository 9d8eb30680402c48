"""The Data page's pictures: one column against the target, and the houses by position."""

from dataclasses import replace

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
    log_scale,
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


def _scale(column: Column, kept: Ints) -> Json:
    """Give a column's axis, which is logarithmic if the column is skewed."""
    if not survey.is_drawn_in_logarithms(column, kept):
        return _axis(column)
    low, high = np.log10([np.nanmin(column.values[kept]), np.nanmax(column.values[kept])])
    title = _("{name} (log scale)", name=short(column.name, 30))
    return axis(title, **log_scale(padded(low, high, 0.04)))


def column_charts(
    table: Table, name: str, target: str | None, kept: Ints, used: Ints | None
) -> list[Chart]:
    """Plot one column against `target`, in the `kept` rows, of which `used` are fitted.

    Give no chart if there is nothing to draw.
    """
    column, y = table[name], table[target] if target and table.kind(target) != "category" else None
    if column.kind == "category":
        return _levels(column, y, kept) if y and not y.is_gap[kept].all() else []
    if column.is_gap[kept].all():
        return []
    if y is None or y is column:
        return [_histogram(column, kept)]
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
    layout = {"xaxis": _scale(column, kept), "yaxis": _scale(y, kept)}
    scatter = Chart("scatter", shown, title, layout, data, HEIGHT)
    return [scatter, replace(_histogram(column, kept), height=150)]


def _histogram(column: Column, kept: Ints) -> Chart:
    known, across = column.values[kept[~column.is_gap[kept]]], _scale(column, kept)
    is_log = across.get("type") == "log"
    middles, counts = survey.histogram(np.log10(known) if is_log else known)
    bars = {"type": "bar", "x": _shown(column, middles), "y": counts, "marker": {"color": ACCENT}}
    if is_log:  # bars of equal width need a linear axis, so it is one of the logarithms
        across |= {"type": "linear", "tickvals": np.log10(across["tickvals"])}
    layout = {"xaxis": across, "yaxis": axis(_("houses"), nticks=4), "bargap": 0.08}
    title = _("The distribution of “{name}”", name=column.name)
    return Chart("histogram", title, title, layout, [bars | {"hoverinfo": "y"}], HEIGHT)


def _levels(column: Column, target: Column, kept: Ints) -> list[Chart]:
    levels = survey.commonest_levels(column, target, kept)
    at, height = list(range(len(levels))), max(HEIGHT, 60 + 20 * len(levels))
    names = {
        "tickvals": at,
        "ticktext": [
            for_plotly(f"{short(each.label or BLANK, 20)} ({each.rows:,})") for each in levels
        ],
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
    title = _("“{target}” for each level of “{name}”", target=target.name, name=column.name)
    present = len(np.unique(column.values[kept]))
    if len(levels) == survey.MOST_LEVELS < present:
        title = _(
            "{title}: the {n} commonest of {levels:,}", title=title, n=len(levels), levels=present
        )
    layout = {"xaxis": _scale(target, kept), "yaxis": rows}
    return [Chart("levels", title, title, layout, [boxes], height)]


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
