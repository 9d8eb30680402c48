"""What the coefficients mean: their sizes on one scale, and why a sign can be surprising."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.model import Model
from linreg_core.reduction import Reduction

NOTICEABLE = 0.1  # a weaker correlation raises no expectation about the sign
RELATED = 0.3  # a weaker correlation with another feature does not explain a sign


@dataclass(frozen=True)
class Reversal:
    """`column` goes one way with the target alone, and the other way beside `partner`."""

    column: int
    partner: int


def per_deviation(model: Model, data: Reduction) -> Floats:
    """The change in the prediction for one standard deviation more of each feature."""
    return model.coefficients * data.deviation[:-1]


def reversals(model: Model, data: Reduction) -> list[Reversal]:
    """The features whose coefficient and whose correlation with the target differ in sign.

    At the minimum, a feature's correlation with the target is the sum of every feature's effect
    times its correlation with that feature. The partner is the largest term in that sum,
    and counts only if the two features are related.
    """
    effects, r = per_deviation(model, data), data.correlation
    found = []
    for j in np.flatnonzero((r[:-1, -1] * effects < 0) & (np.abs(r[:-1, -1]) >= NOTICEABLE)):
        partner = int(np.argmax(r[j, :-1] * effects * np.sign(r[j, -1])))
        if abs(r[j, partner]) >= RELATED:
            found.append(Reversal(int(j), partner))
    return found
