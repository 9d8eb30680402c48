"""What the player is given. The field names, in camel case, are the ones that its script reads."""

import base64
import json
import re
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

import numpy as np

from linreg_app.charts.markup import for_plotly
from linreg_app.i18n import _
from linreg_core.arrays import Floats, Ints

Json = dict[str, Any]
COLOURS = 7  # in player.css; further series repeat them, dashed
ACCENT, CONTRAST = "series-0", "series-1"


@dataclass(frozen=True, eq=False)
class Curve:
    """J against the iteration."""

    steps: Ints
    costs: Floats
    excess: Floats
    label: str = ""
    colour: str = ACCENT
    dashed: bool = False
    diverges: bool = False
    is_ghost: bool = False  # drawn whole from the start
    turn: int | None = None  # drawn during this turn, when the timeline counts turns
    hover: str = field(init=False)
    exit_label: str = field(init=False)

    def __post_init__(self) -> None:
        leaving = _("{label} ↑ diverges", label=self.label) if self.diverges else ""
        object.__setattr__(self, "hover", for_plotly(self.label))
        object.__setattr__(self, "exit_label", leaving)


@dataclass(frozen=True, eq=False)
class Path:
    """Two of θ's entries as descent moves them."""

    steps: Ints
    x: Floats
    y: Floats
    colour: str = CONTRAST


@dataclass(frozen=True, eq=False)
class Fit:
    """The predictions for `rows`, drawn against `x`, with the θ of each frame."""

    x: Floats
    rows: Floats
    thetas: Floats
    is_cloud: bool
    is_log_target: bool
    colour: str = ACCENT


@dataclass(frozen=True, eq=False)
class Chart:
    name: str  # of its saved picture
    title: str
    alt: str
    layout: Json = field(default_factory=dict)
    data: list[Json] = field(default_factory=list)
    height: int = 300
    cost: Json | None = None  # the axes of a chart of curves, for each way of showing J
    curves: list[Curve] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    fit: Fit | None = None
    is_pickable: bool = False


@dataclass(frozen=True)
class Row:
    cells: list[str]
    colour: str | None = None
    dashed: bool = False
    is_marked: bool = False
    action: Json | None = None  # a button's label, and the value that it sends


@dataclass(frozen=True)
class Listing:
    caption: str
    header: list[str]
    rows: list[Row]
    labels: int = 1


@dataclass(frozen=True)
class Axes:
    cost: Literal["linear", "log", "excess"] = "linear"
    log_time: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    charts: list[Chart]
    arrangement: Literal["single", "lead", "pair", "panels"] = "single"
    steps: Ints | None = None  # the frames; None for a still scene
    axes: Axes = field(default_factory=Axes)
    seconds: float = 5
    is_in_turns: bool = False
    readout: Json | None = None
    table: Listing | None = None

    def to_json(self) -> str:
        counter = _("try") if self.is_in_turns else _("iteration")
        scene = {**_plain(self), "counter": counter, "text": _player_text()}
        return json.dumps(scene, default=_plain, allow_nan=False)


def style(index: int) -> Json:
    """The colour and dash of the index-th series."""
    return {"colour": f"series-{index % COLOURS}", "dashed": index // COLOURS % 2 == 1}


def axis(title: str, **settings: Any) -> Json:
    return {"title": {"text": for_plotly(title)}, **settings}


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = (high - low) * share or abs(high) * share or 1.0
    return [float(low - margin), float(high + margin)]


def dots(x: Floats, y: Floats, colour: str, hover: str, **settings: Any) -> Json:
    many = len(x) > 300
    marker = {"color": colour, "size": 4 if many else 7, "opacity": 0.45 if many else 0.75}
    hovertemplate = hover + "<extra></extra>"
    return {
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": marker,
        "hovertemplate": hovertemplate,
        **settings,
    }


def guide(x: list[float], y: list[float]) -> Json:
    line = {"color": "floor", "dash": "dot", "width": 1.5}
    return {"mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {
            re.sub(r"_(\w)", lambda m: m[1].upper(), part.name): getattr(value, part.name)
            for part in fields(value)
        }
    if isinstance(value, np.ndarray):
        data = np.ascontiguousarray(value, dtype="<f8").tobytes()
        return {"float64": base64.b64encode(data).decode(), "shape": value.shape}
    return value.item()


def _player_text() -> dict[str, str]:
    return {
        "play": _("Play (space)"),
        "pause": _("Pause (space)"),
        "restart": _("Restart (Home)"),
        "back": _("Step back (←)"),
        "forward": _("Step forward (→)"),
        "position": _("Position"),
        "speed": _("Speed"),
        "costAxis": _("Cost axis"),
        "logTime": _("log iterations"),
        "iteration": _("iteration"),
        "logIteration": _("iteration (log scale)"),
        "resetZoom": _("Reset zoom"),
        "savePicture": _("Save as PNG"),
        "step": _("Step"),
        "oldTheta": _("old θ"),
        "newTheta": _("new θ"),
        "gradient": _("gradient"),
    }
