"""The Predict page's maps, on which a click moves the house."""

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.model.pricing import geography
from linreg_lab.player.scene import ACCENT, CONTRAST, Chart, Json, Scene, axis, dots, padded
from linreg_lab.text.formats import short
from linreg_lab.text.i18n import _
from linreg_lab.valuing.valuation import Valuation

MOST_DOTS = 1_500


def surroundings(valuation: Valuation) -> tuple[list[float], list[float]]:
    """The ends of both axes, for a map of the house with its comparables."""
    assert valuation.design
    rows = valuation.comparables.rows if valuation.comparables else valuation.design.rows[:0]
    ends = []
    for name in valuation.predictor.place[:2]:
        values = np.append(valuation.design.table[name].values[rows], valuation.house[name])
        ends.append(padded(np.nanmin(values) - 5e-4, np.nanmax(values) + 5e-4, 0.25))
    return ends[0], ends[1]


def maps(valuation: Valuation) -> Scene | None:
    design, axes = valuation.design, valuation.predictor.place[:2]
    if not (design and axes):
        return None
    east, north = (design.table[name].values for name in axes)
    rows = valuation.comparables.rows if valuation.comparables else design.rows[:0]
    hover = _("Line") + " %{customdata:d}"
    alike = dots(east[rows], north[rows], ACCENT, hover, customdata=design.table.lines[rows])
    here: list[Floats] = [np.array([valuation.house[name]]) for name in axes]
    house = dots(here[0], here[1], CONTRAST, _("This house"))
    alike["marker"] |= {"size": 10, "opacity": 1}
    house["marker"] |= {"size": 15, "opacity": 1, "symbol": "star"}

    def chart(
        name: str, title: str, ends: tuple[list[float], ...], others: np.ndarray, marks: list[Json]
    ) -> Chart:
        others = others[:: 1 + len(others) // MOST_DOTS]
        rest = dots(east[others], north[others], "floor", "", hoverinfo="skip")
        del rest["hovertemplate"]
        rest["marker"] |= {"size": 4, "opacity": 0.35}
        layout = {
            side: axis(short(column, 40), range=span, nticks=5)
            for side, column, span in zip(("xaxis", "yaxis"), axes, ends, strict=True)
        }
        return Chart(name, title, title, layout, [rest, *marks], 300, is_pickable=True)

    some = design.picture_rows
    whole = tuple(padded(*geography.frame(values[some]), 0.03) for values in (east, north))
    (left, right), (low, high) = near = surroundings(valuation)
    around = np.flatnonzero((left < east) & (east < right) & (low < north) & (north < high))
    return Scene(
        [
            chart("map", _("Click to move the house"), whole, some, [house]),
            chart("nearby", _("This house and its comparables"), near, around, [alike, house]),
        ],
        "pair",
    )
