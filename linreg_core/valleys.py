"""Why plain descent is slow: the axis of J that it finishes last, and the parameters along it.

That axis is flat beside the steepest one, which limits α, for one of two reasons. Its columns
are small beside others; or they move together, so that a change in one θ cancels another's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core.arrays import Ints
from linreg_core.forecast import Forecast

CANCELS = 2  # a group whose part is this many times the axis's own length is cancelled by others
NOTABLE = 0.4  # of the largest part


@dataclass(frozen=True)
class Valley:
    """The groups of parameters that make the valley, by position, with the most to blame first.

    For "sizes" they are the small group and then the large one. For "within" there is one, whose
    own columns cancel each other.
    """

    cause: Literal["sizes", "together", "within"]
    groups: list[int]


def valley_of(forecast: Forecast, groups: Sequence[Ints]) -> Valley:
    """Explain the last axis to converge. Each of `groups` holds the positions of some θ."""
    A, spectrum = forecast.bowl.A, forecast.bowl.spectrum
    with np.errstate(divide="ignore", invalid="ignore"):
        to_go = np.log(forecast.errors**2 / 2 / forecast.bowl.tolerance)
    last = int(np.nanargmax(to_go / spectrum.curvatures))
    axis, sigma = spectrum.Vt[last], spectrum.sigma[last]

    def largest(weights: np.ndarray) -> int:
        return int(np.argmax([np.linalg.norm(weights[group]) for group in groups]))

    alone = axis * np.linalg.norm(A, axis=0)  # what each θ's share of the move would do by itself
    uncancelled = np.linalg.norm(alone)
    small, large = largest(axis), largest(spectrum.Vt[0])
    if spectrum.sigma[0] / uncancelled > uncancelled / sigma and small != large:
        return Valley("sizes", [small, large])
    parts = np.array([np.linalg.norm(A[:, group] @ axis[group]) for group in groups])
    order = np.argsort(-parts)[:3]
    if parts[order[0]] < CANCELS * sigma and len(groups[largest(alone)]) > 1:
        return Valley("within", [largest(alone)])
    return Valley("together", [*order[:2], *order[2:][parts[order[2:]] > NOTABLE * parts.max()]])
