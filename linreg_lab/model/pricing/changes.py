"""What a change in some of its columns does to the price of the typical house."""

from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.model.design import in_money
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.from_fit import typical_of
from linreg_lab.model.pricing.typical import as_houses
from linreg_lab.model.terms.variables import Houses


class Change(NamedTuple):
    """A change in money, with its 95% band. The ends are NaN where there is none."""

    change: float
    low: float
    high: float


def typical_with(fit: FittedModel, changed: Houses) -> Floats:
    """Give the model columns of houses that are typical but for the `changed` values."""
    count = len(next(iter(changed.values())))
    typical = as_houses(typical_of(fit))
    houses = {name: np.repeat(values, count) for name, values in typical.items()}
    return fit.design.encoder.encode(houses | changed)


def price_change(fit: FittedModel, pair: Houses) -> Change:
    """Move the typical house from the first of each column's two values to the second.

    A category's values are positions among its labels.
    """
    X = typical_with(fit, pair)
    difference, margin = X[1] - X[0], np.nan
    if fit.bands and not fit.support.is_endless(difference):
        margin = float(fit.bands.margin(difference))
    ends = difference @ fit.model.coefficients + np.array([0, -margin, margin])
    if fit.design.spec.log_target:
        ends = in_money(fit.model.predict(X), True)[0] * (in_money(ends, True) - 1)
    return Change(*ends.tolist())
