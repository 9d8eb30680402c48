"""Feature scaling, x′ = (x − shift) / scale: learned once, then replayed on any rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, as_matrix
from linreg_core.errors import DataError
from linreg_core.reduction import Reduction

MODES = ("none", "max", "minmax", "mean", "zscore", "zscore-pop")


@dataclass(frozen=True, eq=False)
class Scaling:
    """A shift and a scale for each feature, and for the target (0 and 1 unless it is scaled)."""

    mode: str
    shift: Floats
    scale: Floats
    target_shift: float
    target_scale: float
    scales_target: bool

    @classmethod
    def learn(cls, data: Reduction, mode: str, scale_target: bool = False) -> "Scaling":
        shift, scale = _shift_and_scale(data, mode)
        scale = np.where(scale > 0, scale, 1.0)  # a constant column has no spread to divide by
        target = (float(shift[-1]), float(scale[-1])) if scale_target else (0.0, 1.0)
        return cls(mode, shift[:-1], scale[:-1], *target, scale_target)

    def apply(self, X: ArrayLike) -> Floats:
        X = as_matrix(X)
        if X.shape[1] != len(self.shift):
            raise DataError("X must have {n} columns, one per feature.", n=len(self.shift))
        return (X - self.shift) / self.scale

    def apply_to_target(self, y: Floats) -> Floats:
        return (y - self.target_shift) / self.target_scale

    def unscale(self, theta: Floats) -> Floats:
        """θ as descent saw it, or each row of a history, in the data's own units."""
        slopes = theta[..., 1:] / self.scale * self.target_scale
        intercept = self.target_shift + theta[..., 0] * self.target_scale - slopes @ self.shift
        return np.concatenate([intercept[..., None], slopes], axis=-1)

    def rescale(self, theta: Floats) -> Floats:
        """The inverse of `unscale`."""
        intercept = theta[..., 0] + theta[..., 1:] @ self.shift - self.target_shift
        scaled = np.concatenate([intercept[..., None], theta[..., 1:] * self.scale], axis=-1)
        return scaled / self.target_scale


def _shift_and_scale(data: Reduction, mode: str) -> tuple[Floats, Floats]:
    zeros = np.zeros(data.n + 1)
    match mode:
        case "none":
            return zeros, zeros + 1
        case "max":
            return zeros, np.maximum(-data.minimum, data.maximum)
        case "minmax":
            return data.minimum, data.maximum - data.minimum
        case "mean":
            return data.mean, data.maximum - data.minimum
        case "zscore":
            return data.mean, data.deviation * np.sqrt(data.m / max(data.m - 1, 1))
        case "zscore-pop":
            return data.mean, data.deviation
    raise DataError(
        "Unknown scaling “{mode}”. Choose one of {modes}.", mode=mode, modes=", ".join(MODES)
    )


def judge_range(low: float, high: float) -> Literal["fine", "too wide", "too narrow"]:
    """The course's rule of thumb: within about ±3, and not far inside ±1/3.

    "About" allows a fifth more, and "far inside" is a reach under 0.1.
    """
    reach = max(abs(low), abs(high))
    return "too wide" if reach > 3.6 else "too narrow" if reach < 0.1 else "fine"
