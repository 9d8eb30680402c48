"""A fit that a few wrong rows cannot move."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Mask
from linreg_core.model import Model

ROUNDS = 12
DEVIATIONS_PER_MEDIAN = 1.4826  # of a normal error's size


def least_absolute(X: Floats, y: Floats) -> Model:
    """Minimise the absolute errors by reweighting, from a start that ignores extreme targets."""
    mean, deviation, unit = X.mean(axis=0), X.std(axis=0) + 1e-300, np.abs(y).max() or 1.0
    rows, targets = (
        np.nan_to_num(np.column_stack([np.ones(len(y)), (X - mean) / deviation])),
        y / unit,
    )
    errors = targets - np.median(targets)
    for _ in range(ROUNDS):
        weighted = rows.T / np.maximum(np.abs(errors), np.median(np.abs(errors)) + 1e-12)
        theta = np.linalg.lstsq(weighted @ rows, weighted @ targets)[0]  # few digits are needed
        errors = targets - rows @ theta
    slopes = np.where(np.ptp(X, axis=0) > 0, theta[1:] / deviation, 0.0)
    return Model(np.append(theta[0] - mean @ slopes, slopes) * unit)


def deviation(errors: Floats) -> float:
    return DEVIATIONS_PER_MEDIAN * float(np.median(np.abs(errors)))


@dataclass(frozen=True, eq=False)
class Weighing:
    """Huber's weights: a row that a `pilot` fit misses by more than `reach` counts for less.

    They are held fixed, so J stays a quadratic.
    """

    pilot: Model
    reach: float

    @classmethod
    def learn(cls, pilot: Model, X: Floats, y: Floats, rows: Mask) -> "Weighing":
        errors = (y - pilot.predict(X))[rows]
        return cls(pilot, max(deviation(errors), 1e-3 * float(np.abs(errors).mean()), 1e-300))

    def weights(self, X: Floats, y: Floats) -> Floats:
        return self.reach / np.maximum(np.abs(y - self.pilot.predict(X)), self.reach)
