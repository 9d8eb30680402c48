"""The sales that a saved model would give away.

A row with a leverage of 1 is fitted exactly, whatever its price: some direction of θ serves it
alone. The saved θ and support then give back its cells and its price.
"""

import numpy as np

from linreg_core import Problem
from linreg_core.arrays import Ints
from linreg_core.support import Support
from linreg_lab.model.design import Design

EXPOSED = 0.999  # the leverage from which a price comes back to about its fourth digit
MOST_LISTINGS = 5  # of one house
NEAR = 0.05  # of the usual error. Only a row that is fitted so well can have such a leverage


def exposed_rows(design: Design, problem: Problem) -> Ints:
    """Find the rows of the table that the minimum gives away.

    The listings of one house count together, since between them they fix the same direction.
    """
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
