"""What lets the player draw a descent by itself.

A state of the run is a vector of *amounts*: how far θ has come from its start, along each of some
directions. Everything that is drawn is linear in them. In plain descent the directions are the axes
of J, and the player computes the amounts for any α. For other methods they are sent as frames.
"""

from dataclasses import dataclass
from typing import Annotated

from linreg_core.arrays import Floats, Ints

Matrix = Annotated[Floats, "matrix"]


@dataclass(frozen=True, eq=False)
class Modes:
    """Plain descent at every α: J − J* = ½ Σ errors² (1 − α · curvatures)²ᵏ."""

    curvatures: Floats
    errors: Floats
    tolerance: float  # of J − J*, as are the next two
    blow_up: float  # beyond which a run ends
    overflow: float  # beyond which a step is not drawn
    stable_below: float  # an α, as is the next
    blows_up_above: float
    iterations: int | None  # the stop rule
    epsilon: float | None


@dataclass(frozen=True, eq=False)
class Projection:
    """Some values that are linear in the amounts: start + scale × (ways · amounts)."""

    start: Floats
    ways: Matrix
    scale: float = 1


@dataclass(frozen=True)
class DrawnRate:
    alpha: float
    colour: str
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Frames:
    """A run that has no closed form in the player. Its last curve in `Runs` gives the steps."""

    amounts: Matrix
    gradients: Matrix  # these two are of the parameters that are shown
    moves: Matrix


@dataclass(frozen=True, eq=False)
class Readout:
    """The figures of a single run, and the arithmetic of its next step."""

    names: list[str]
    more: str
    thetas: Projection  # those that are named, and then the two of the contours
    sizes: Floats  # of their columns, by which rounding error is told from a value
    estimates: Projection  # of some houses, on the scale that is fitted
    prices: Floats
    lines: Ints
    is_log_target: bool
    error_label: str
    rule: str
    header: list[str]  # with {alpha}; a sixth heading is for the move over α
    units: str  # an earlier run is drawn in grey if its J measured the same
    target_scale: float


@dataclass(frozen=True)
class Zone:
    """A stretch of the α slider, from the one before up to `high`."""

    high: float
    grade: str
    label: str
    remark: str  # for a verdict where there is no server
    tone: str


@dataclass(frozen=True)
class Dial:
    name: str  # of its field
    label: str  # of its slider
    low: float
    zones: list[Zone]
    unstable: str  # what it says above the limit
    adds: bool  # a run to a race, rather than replacing the one run
    auto: str  # empty for no such button
    auto_help: str
