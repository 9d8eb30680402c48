"""What drives the price, as bars and as a curve with its band."""

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.explaining.drivers import Driver, Effect, Explained
from linreg_lab.explaining.places import Places
from linreg_lab.explaining.views.effect_table import label
from linreg_lab.model.terms.variables import Category
from linreg_lab.player.scene import (
    ACCENT,
    CONTRAST,
    WORTH,
    Chart,
    Json,
    axis,
    for_plotly,
    padded,
)
from linreg_lab.text.formats import are_years, rounded, short
from linreg_lab.text.i18n import _
from linreg_lab.text.years import date_of

HEIGHT, MOST_BARS = 260, 10


def _size(value: float, is_share: bool) -> str:
    return f"{rounded(100 * value, 2)}%" if is_share else rounded(value, 2)


def importance_chart(drivers: list[Driver], is_share: bool) -> Chart:
    leading = drivers[:MOST_BARS]
    sizes = np.array([each.importance for each in leading])
    texts = [_size(size, is_share) for size in sizes]
    title = _("How far each column moves the price, on average")
    return bars("importance", title, list(map(label, leading)), sizes, texts)


def effect_chart(chosen: Explained, is_share: bool) -> Chart | None:
    if isinstance(chosen, Effect):
        return _curve(chosen, is_share)
    if isinstance(chosen, Places):
        return _map(chosen, is_share)
    if not chosen.words:
        return None
    sizes = np.array([*chosen.words.values()])
    texts = [f"+{_size(size, is_share)}" if size > 0 else _size(size, is_share) for size in sizes]
    title = _("What a word in “{name}” adds", name=chosen.name)
    return bars("words", title, [*chosen.words], sizes, texts)


def _map(found: Places, is_share: bool) -> Chart:
    size = "+.0%" if is_share else "+,.3~r"
    low, high = np.nanquantile(found.middle, [0.02, 0.98])
    cells = {
        "type": "heatmap",
        "x": found.east,
        "y": found.north,
        "z": [[None if np.isnan(v) else round(v, 3) for v in row] for row in found.middle.tolist()],
        "customdata": found.houses.astype(int).tolist(),
        "zmin": low,
        "zmax": high,
        "colorscale": WORTH,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "tickformat": size},
        "hoverongaps": False,
        "hovertemplate": f"%{{z:{size}}}<br>{_('houses')}: %{{customdata:,}}<extra></extra>",
    }
    layout = {
        side: axis(short(name, 40), nticks=6)
        for side, name in zip(("xaxis", "yaxis"), found.columns, strict=False)
    }
    title = _("Price by location, from {n:,} houses", n=int(found.houses.sum()))
    return Chart("places", title, title, layout, [cells], HEIGHT)


def _framed(effect: Effect) -> list[float]:
    """An all but endless band, as for a street that lies within one town, runs off the chart."""
    reach = 2 * float(np.abs(effect.middle).max())
    return padded(max(effect.low.min(), -reach), min(effect.high.max(), reach))


def _curve(effect: Effect, is_share: bool) -> Chart:
    variable, name = effect.variable, effect.variable.source.name
    at: object = effect.at
    across = axis(short(name, 40), anchor="y2", nticks=6)
    line: Json = {
        "y": effect.middle,
        "hovertemplate": "%{y:+.1%}<extra></extra>" if is_share else "%{y:+,.3~r}<extra></extra>",
    }
    if isinstance(variable, Category):
        at, labels = list(range(len(effect.at))), (variable.labels[int(j)] for j in effect.at)
        across = axis(
            "",
            anchor="y2",
            tickvals=at,
            ticktext=[for_plotly(short(each, 14)) for each in labels],
            tickangle=-40,
        )
        margins = {
            "array": effect.high - effect.middle,
            "arrayminus": effect.middle - effect.low,
            "color": ACCENT,
            "width": 0,
        }
        data = [
            line
            | {
                "x": at,
                "mode": "markers",
                "marker": {"color": ACCENT, "size": 8},
                "error_y": margins,
            }
        ]
    else:
        if variable.source.kind == "date":
            at = [date_of(year).isoformat() for year in effect.at]
        across["separatethousands"] = not are_years(variable.low, variable.high)
        edge = {"x": at, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
        data = [
            edge | {"y": effect.low},
            edge | {"y": effect.high, "fill": "tonexty", "fillcolor": "band"},
        ]
        data.append(line | {"x": at, "mode": "lines", "line": {"color": ACCENT}})
    data.append(
        {
            "type": "bar",
            "x": at,
            "y": effect.houses,
            "yaxis": "y2",
            "marker": {"color": "ghost"},
            "hovertemplate": "%{y:,.0f}<extra></extra>",
        }
    )
    layout = {
        "xaxis": across,
        "yaxis": axis(
            _("against the average"),
            domain=[0.24, 1],
            range=_framed(effect),
            tickformat="+.0%" if is_share else None,
            zeroline=True,
            zerolinecolor="edge",
        ),
        "yaxis2": axis(
            _("houses"), domain=[0, 0.18], showticklabels=False, showgrid=False, zeroline=False
        ),
    }
    title = _("The effect of “{name}”", name=name)
    return Chart("effect", title, title, layout, data, HEIGHT)


def bars(
    name: str,
    title: str,
    labels: list[str],
    values: Floats,
    texts: list[str],
) -> Chart:
    positions = list(range(len(values)))
    low, high = min(values.min(), 0), max(values.max(), 0)
    room = (
        max(0.3, 0.045 * max(map(len, texts))) * (high - low) or 1.0
    )  # for the figures beside the bars
    trace = {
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
            "range": [low - room if low < 0 else 0, high + room],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": True,
            "zerolinecolor": "floor",
        },
        "yaxis": {
            "tickvals": positions,
            "ticktext": [for_plotly(short(label, 22)) for label in labels],
            "range": [max(len(values), 4) - 0.5, -0.5],
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
    }
    alt = "; ".join(f"{label} {text}" for label, text in zip(labels, texts, strict=True))
    return Chart(name, title, f"{title}: {alt}", layout, [trace], HEIGHT)
