"""The Predict page's chart: what makes up a price."""

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.formats import number, short, signed
from linreg_lab.i18n import _
from linreg_lab.model.appraiser import Appraiser
from linreg_lab.model.typical import House
from linreg_lab.player.scene import (
    ACCENT,
    CONTRAST,
    Chart,
    Scene,
    for_plotly,
)
from linreg_lab.valuing.contributions import contributions

MOST_BARS = 12


def contributions_scene(appraiser: Appraiser, house: House) -> Scene:
    average, parts = contributions(appraiser, house)
    labels = sorted(parts, key=lambda name: -abs(parts[name]))
    values = np.array([parts[name] for name in labels])
    if (rest := len(labels) - MOST_BARS) > 1:
        labels[MOST_BARS:] = [_("all {n:,} others", n=rest)]
        values = np.append(values[:MOST_BARS], values[MOST_BARS:].sum())
    title = _("Against the average house, at {price}", price=number(average, 5))
    return Scene([bars("contributions", title, labels, values, list(map(signed, values)))])


def bars(
    name: str,
    title: str,
    labels: list[str],
    values: Floats,
    texts: list[str],
    height: int | None = None,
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
            "range": [max(len(values), 4 if height else 0) - 0.5, -0.5],
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
    }
    alt = "; ".join(f"{label} {text}" for label, text in zip(labels, texts, strict=True))
    return Chart(name, title, f"{title}: {alt}", layout, [trace], height or 30 + 30 * len(values))
