"""The sales that a saved model would give away.

A row with a leverage of 1 is fitted exactly, whatever its price: some direction of θ serves it
alone. The saved θ and support then give back its cells and its price.
"""

from dataclasses import replace

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Ints
from linreg_core.caches import cached
from linreg_core.support import Support
from linreg_lab.model.columns.copies import MOST_LISTINGS
from linreg_lab.model.fit import Basis, FittedModel
from linreg_lab.model.pricing.from_fit import predictor_of
from linreg_lab.model.pricing.predictor import Predictor

EXPOSED = 0.999  # the leverage from which a price comes back to about its fourth digit
NEAR = 0.05  # of the usual error. Only a row that is fitted so well can have such a leverage


@cached()
def exposed_rows(fit: FittedModel) -> Ints:
    """Find the rows of the table that the minimum gives away.

    The listings of one house count together, since between them they fix the same direction.
    """
    design, problem = fit.design, fit.problem
    support, model = Support.learn(problem), problem.exact
    near = NEAR * max(problem.rmse_at(problem.best_theta), 1e-6 * problem.data.deviation[-1])
    _firsts, house, listings = np.unique(design.originals, return_inverse=True, return_counts=True)
    errors = design.encoder.predictions(design.houses(design.rows), model.coefficients)
    errors += model.intercept - design.targets(design.rows)
    is_close = (np.abs(np.bincount(house, errors)) <= near * listings) & (listings <= MOST_LISTINGS)
    suspects, leverages = np.flatnonzero(is_close[house]), np.zeros(len(listings))
    for at, X in design.encoder.blocks(design.houses(design.rows[suspects])):
        weights = design.tuning.shares[design.rows[suspects[at]]] if design.tuning else 1
        np.add.at(leverages, house[suspects[at]], weights * support.leverage(X))
    return design.rows[leverages[house] >= EXPOSED]


@cached()
def shareable(fit: FittedModel) -> Predictor:
    """Give the model to save.

    Exposed rows say nothing of any other house, so it is fitted without them, and keeps the ranges
    of the whole fit.
    """
    safe = fit
    while len(exposed_rows(safe)):
        rows = np.setdiff1d(safe.design.rows, exposed_rows(safe))
        if len(rows) < fit.design.m / 2:
            raise DataError(
                "This model fits most of its sales exactly, so a saved file would give them "
                "away. Use fewer features, or more houses."
            )
        safe = Basis(safe.design.relearned(rows)).fit(fit.problem.scaling.mode, fit.problem.ridge)
    whole = predictor_of(fit)
    return replace(predictor_of(safe), range=whole.range, tested=whole.tested)
