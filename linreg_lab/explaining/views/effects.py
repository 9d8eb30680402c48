"""What drives the price, as bars, a curve with its band, and a sentence."""

import numpy as np

from linreg_lab.explaining.drivers import Effect
from linreg_lab.formats import amount, are_years, number, rounded, short
from linreg_lab.i18n import _, quoted, sentences
from linreg_lab.model.variables import Category, Variable
from linreg_lab.player.scene import ACCENT, Chart, Json, Scene, axis, for_plotly, padded
from linreg_lab.valuing.views.chart import MOST_BARS, bars
from linreg_lab.years import date_of


def _size(value: float, is_share: bool) -> str:
    return f"{rounded(100 * value, 2)}%" if is_share else rounded(value, 2)


def sentence(effect: Effect) -> str:
    variable, found, name = effect.variable, effect.headline, effect.variable.source.name
    if found is None:
        return _("Beside the other columns, “{name}” has no clear effect.", name=name)
    if found.is_confounded:
        return _(
            "Other columns determine “{name}”, so its own effect cannot be told apart.", name=name
        )
    start, end = (_value(variable, at, found.end) for at in (found.start, found.end))
    (change, *ends), words = found.money, {"name": name, "start": start, "end": end}
    if ends[0] < 0 < ends[1] or not change:
        return _(
            "At the typical house, “{name}” going from {start} to {end} has no clear effect.",
            **words,
        )
    digits = 3 if abs(ends[1] - ends[0]) < abs(change) / 5 else 2  # so that the ends differ
    low, high = (rounded(each, digits) for each in sorted(map(abs, ends)))
    band = (
        _("too few rows for a band")
        if np.isnan(ends[0])
        else _("{low} to {high}", low=low, high=high)
    )
    words |= {"size": rounded(abs(change), digits), "band": band}
    if change > 0:
        return _(
            "At the typical house, “{name}” going from {start} to {end} adds about {size} "
            "({band}).",
            **words,
        )
    return _(
        "At the typical house, “{name}” going from {start} to {end} takes off about {size} "
        "({band}).",
        **words,
    )


def _value(variable: Variable, value: float, end: float) -> str:
    if isinstance(variable, Category):
        return quoted([variable.labels[int(value)]])
    if variable.source.kind == "date":
        return date_of(value).isoformat()
    return amount(value) if are_years(variable.low or end, variable.high) else number(value)


def caveat(overlapping: list[str]) -> str:
    overlap = _(
        "Other columns overlap with {names}, so the credit is uncertain and a sign can surprise.",
        names=quoted(overlapping, 8),
    )
    said = _("These are associations in this file, with 95% bands: they need not be causes.")
    return sentences(said, overlap if overlapping else "")


def drivers_scene(effects: list[Effect], chosen: Effect, is_share: bool) -> Scene:
    leading = effects[:MOST_BARS]
    sizes = np.array([each.importance for each in leading])
    texts = [_size(size, is_share) for size in sizes]
    names = [each.variable.source.name for each in leading]
    ranking = bars(
        "importance", _("How far each column moves the price, on average"), names, sizes, texts, 340
    )
    return Scene([ranking, _effect_chart(chosen, is_share)], "pair")


def _framed(effect: Effect) -> list[float]:
    """An all but endless band, as for a street that lies within one town, runs off the chart."""
    reach = 2 * float(np.abs(effect.middle).max())
    return padded(max(effect.low.min(), -reach), min(effect.high.max(), reach))


def _effect_chart(effect: Effect, is_share: bool) -> Chart:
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
    return Chart("effect", title, sentence(effect), layout, data, 340)
