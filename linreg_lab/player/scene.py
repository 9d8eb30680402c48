"""What the player is given, and what it sends back.

script/scene.d.ts is generated from these records, and the JavaScript is checked against it.
"""

import base64
import json
import re
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from html import escape
from typing import Any, Literal, get_args

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.caches import cached
from linreg_lab.player.descents import Dial, DrawnRate, Frames, Modes, Projection, Readout
from linreg_lab.text.formats import brief
from linreg_lab.text.i18n import _
from linreg_lab.text.markup import Grid

Json = dict[str, Any]  # handed to plotly as it is
COLOURS = 18  # in player.css: enough for the most rates and pins
SOLID = 7  # later series are dashed too, as so many colours alone are hard to tell apart
WORTH = [[0, "#5a4fcf"], [0.5, "#1fa187"], [1, "#f0c808"]]  # on a map, light or dark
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


@dataclass(frozen=True, eq=False)
class Path:
    """Two of θ's entries as descent moves them."""

    steps: Ints
    x: Floats
    y: Floats
    colour: str


@dataclass(frozen=True, eq=False)
class Predictions:
    """The estimates at the run's current θ, drawn against `x`: a line, or else the houses."""

    x: Floats
    line: Projection | None


@dataclass(frozen=True)
class Cost:
    """It makes a chart one of curves. The player fits the axes to them."""

    floor: float
    floor_label: str
    tolerance: float  # of J − J*, within which a run has converged; 0 for no such line
    follows_blow_up: bool  # or a diverging run leaves by the top


@dataclass(frozen=True, eq=False)
class Chart:
    name: str  # of its saved picture
    title: str
    alt: str
    layout: Json = field(default_factory=dict)
    data: list[Json] = field(default_factory=list)
    height: int = 300
    cost: Cost | None = None
    curves: list[Curve] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    fit: Predictions | None = None
    is_pickable: bool = False


@dataclass(frozen=True)
class Pick:
    """A click on a chart, in its axes' units."""

    chart: int
    x: float
    y: float


@dataclass(frozen=True)
class Press:
    """A click on a button in a table."""

    action: Literal["train", "scale", "method", "unpin", "remove", "plot", "use"]
    value: str


@dataclass(frozen=True)
class Point:
    """A click on a house. A trace of houses has their lines as its `customdata`."""

    line: int


@dataclass(frozen=True)
class Slide:
    """α was dragged or typed. None asks for the α that follows the data."""

    alpha: float | str | None


Event = Pick | Press | Point | Slide


@dataclass(frozen=True)
class Button:
    label: str
    sends: Press


@dataclass(frozen=True)
class Row:
    cells: list[str]
    colour: str | None = None
    dashed: bool = False
    is_marked: bool = False
    buttons: list[Button] = field(default_factory=list)
    # These two have an entry for each cell, or none. A look is a class of page.css; under "bars",
    # a cell's digits are drawn as a histogram.
    classes: list[str] = field(default_factory=list)
    links: list[Button | None] = field(default_factory=list)


@dataclass(frozen=True)
class RunTable:
    caption: str
    header: list[str]
    rows: list[Row]
    labels: int = 1

    def as_grid(self) -> Grid:
        rows = self.rows
        return Grid(self.header, [r.cells for r in rows], self.labels, [r.classes for r in rows])


@dataclass(frozen=True, eq=False)
class Runs:
    """All that changes with α. It travels apart from its scene, which is sent only once."""

    rates: list[DrawnRate]  # which the player evaluates from the scene's modes
    curves: list[Curve] = field(default_factory=list)
    frames: Frames | None = None
    alpha: float | None = None  # on the dial
    is_auto: bool = True  # that α follows the data
    panels: list[str] = field(default_factory=list)  # the titles, if each run has its own chart
    table: RunTable | None = None


@dataclass(frozen=True)
class PlayerText:
    play: str
    pause: str
    restart: str
    back: str
    forward: str
    position: str
    view: str
    speed: str
    cost_axis: str
    log_time: str
    iteration: str
    log_iteration: str
    log_axis: str
    excess_axis: str
    reset_zoom: str
    save_as: str  # with {format}
    path: str
    fit: str
    counter: str  # with {n}
    step: str  # with {from} and {to}
    skip: str  # with {n} and {to}
    diverges: str  # with {label}
    before: str
    converged: str
    takes_one: str
    takes: str  # with {n}
    never: str
    stops: str  # with {n}


@dataclass(frozen=True)
class Axes:
    cost: Literal["linear", "log", "excess"] = "linear"
    log_time: bool | None = None  # None if the curves decide


@dataclass(frozen=True, eq=False)
class Hand:
    """A line for the viewer to move: h = θ₀ + θ₁(x − shift) / scale."""

    x: Floats
    y: Floats
    shift: float
    scale: float
    start: Floats
    alpha: float
    names: list[str]
    best: float
    best_label: str
    shows_theta: bool
    step: str  # empty for no such button, and then no gradient is shown either
    restart: str
    gradient: str


@dataclass(frozen=True, eq=False)
class Scene:
    charts: list[Chart]
    arrangement: Literal["single", "pair", "panels", "screen", "banner", "beside"] = "single"
    steps: Ints | None = None  # the frames; None for a still scene, or one that gets `Runs`
    axes: Axes = field(default_factory=Axes)
    seconds: float = 5
    is_in_turns: bool = False
    modes: Modes | None = None
    readout: Readout | None = None
    table: RunTable | None = None
    dial: Dial | None = None
    fit_chart: Chart | None = None  # the viewer can put it in place of the last chart
    shows_fit: bool = True
    hand: Hand | None = None
    is_table_first: bool = False
    caption: str = ""  # the settings that a saved picture names, besides the file and α
    text: PlayerText = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _words(self.is_in_turns))

    @cached()
    def to_json(self) -> str:
        return to_json(self)


@dataclass(frozen=True)
class Variant:
    label: str
    verdict: str
    meanwhile: str  # in the verdict's place, until the run ends
    tone: str
    scene: str
    runs: str  # empty if it has none


@dataclass(frozen=True)
class Sheet:
    label: str
    note: str
    question: str  # for a class that is to guess first
    variants: list[Variant]


@dataclass(frozen=True)
class Handout:
    """What an offline file holds."""

    sheets: list[Sheet]
    file: str
    hides_answers: bool
    sheet_label: str
    variant_label: str
    reveal: str
    plotly: str  # its source


@dataclass(frozen=True)
class Report:
    """The figures of a report, in the order of its pages."""

    scenes: list[Scene]
    plotly: str  # its source


@dataclass(frozen=True)
class Mount:
    """What the app hands to the component."""

    name: str  # under which the viewer's speed and axes are kept
    file: str
    id: str  # of the scene
    scene: str  # empty if the browser has been sent it before
    runs: str  # empty if it has none
    height: int
    module: str  # the address of the player's script, and of plotly's
    plotly: str
    heard: str  # the mark of the last event, which this answers
    failure: str
    hides_answers: bool


def to_json(value: object) -> str:
    return json.dumps(
        value, default=plain, allow_nan=False, ensure_ascii=False, separators=(",", ":")
    )


def read_event(sent: Json) -> Event:
    kind = next(kind for kind in get_args(Event) if sent.keys() == {f.name for f in fields(kind)})
    event: Event = kind(**sent)
    return event


def for_plotly(text: str) -> str:
    """plotly interprets tags, and %{…} in hover templates."""
    return escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def style(index: int) -> Json:
    """The colour and dash of the index-th series."""
    return {"colour": f"series-{index % COLOURS}", "dashed": index % COLOURS >= SOLID}


def axis(title: str, **settings: Any) -> Json:
    return {"title": {"text": for_plotly(title)}, **settings}


def log_scale(logs: list[float]) -> Json:
    """Give the settings of a logarithmic axis between two logarithms, with a few round ticks."""
    low, high = logs
    decades = range(int(np.floor(low)), int(high) + 1)
    leads = (1, 2, 5) if high - low < 1.5 else (1, 3) if high - low < 2.3 else (1,)
    ticks = [lead * 10.0**power for power in decades[:: 1 + len(decades) // 6] for lead in leads]
    if high - low < 0.7:  # which may hold one of those, or none
        ticks = [float(f"{10**each:.2g}") for each in np.linspace(low, high, 5)[1:-1]]
    return {"type": "log", "range": logs, "tickvals": ticks, "ticktext": list(map(brief, ticks))}


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = (high - low) * share or abs(high) * share or 1.0
    return [float(low - margin), float(high + margin)]


def dots(x: Floats | list[str], y: Floats, colour: str, hover: str, **settings: Any) -> Json:
    many = len(x) > 300
    marker = {"color": colour, "size": 4 if many else 7, "opacity": 0.45 if many else 0.75}
    hovertemplate = f"{hover}<extra></extra>"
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


@cache
def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)


def plain(value: Any) -> Any:
    if is_dataclass(value):
        return {camel_case(part.name): getattr(value, part.name) for part in fields(value)}
    if isinstance(value, np.ndarray):
        size = 4 if value.dtype == np.float32 else 8
        data = np.ascontiguousarray(value, dtype=f"<f{size}").tobytes()
        return {f"float{8 * size}": base64.b64encode(data).decode(), "shape": value.shape}
    return value.item()


def _words(is_in_turns: bool) -> PlayerText:
    return PlayerText(
        play=_("Play (space)"),
        pause=_("Pause (space)"),
        restart=_("Restart (Home)"),
        back=_("Step back (←)"),
        forward=_("Step forward (→)"),
        position=_("Position"),
        view=_("View"),
        speed=_("Speed"),
        cost_axis=_("Cost axis"),
        log_time=_("log iterations"),
        iteration=_("iteration"),
        log_iteration=_("iteration (log scale)"),
        log_axis=_("J(θ) (log scale)"),
        excess_axis=_("J above its minimum (log)"),
        reset_zoom=_("Reset zoom"),
        save_as=_("Save as {format}"),
        path=_("Show the path of θ"),
        fit=_("Show the houses"),
        counter=_("try {n}") if is_in_turns else _("iteration {n}"),
        step=_("Step {from} → {to}"),
        skip=_("This run is long, so → skips {n} steps, to {to}."),
        diverges=_("{label} ↑ diverges"),
        before=_("before"),
        converged=_("converged"),
        takes_one=_("converges in 1 iteration"),
        takes=_("converges in {n} iterations"),
        never=_("practically never converges"),
        stops=_("This run stops at iteration {n}."),
    )
