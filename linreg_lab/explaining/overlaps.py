"""Columns that say much the same thing, so that their effects are hard to tell apart."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from linreg_core import effects
from linreg_core.arrays import Ints
from linreg_core.caches import cached
from linreg_core.reduction import triangle
from linreg_lab.explaining.drivers import MOST_LISTED, Input, drivers
from linreg_lab.model.columns.helpfulness import correlations
from linreg_lab.model.design import Design
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.terms.variables import Quantity

OVERLAP = 0.2  # of a column's effect is its own, at most


@dataclass(frozen=True)
class Overlap:
    """The column that most clouds another's effect."""

    partner: str
    correlation: float | None  # None unless both are quantities
    turns_sign: bool  # by itself, the column goes with the price the other way


@cached()
def overlaps(fit: FittedModel) -> dict[str, Overlap]:
    """Find the columns whose effect others could mostly stand in for, or whose sign they turn."""
    design, data = fit.design, fit.problem.data
    groups, sizes = design.encoder.groups, effects.per_deviation(fit.model, data)
    sizes /= np.abs(sizes).max() or 1.0
    owners = {int(j): name for name, at in groups.items() for j in at}
    turned = {each.column: owners[each.partner] for each in effects.reversals(fit.model, data)}

    def alike(one: str, other: str) -> float:
        """Give the size of the correlation between what two columns add to the estimates."""
        a, b, r = groups[one], groups[other], data.correlation
        spreads = [sizes[at] @ r[np.ix_(at, at)] @ sizes[at] for at in (a, b)]
        return float(abs(sizes[a] @ r[np.ix_(a, b)] @ sizes[b]) / (np.sqrt(np.prod(spreads)) or 1))

    found = {}
    for name in (each.name for each in drivers(fit)[:MOST_LISTED] if isinstance(each, Input)):
        at, others = groups[name], [other for other in groups if other != name]
        partner = turned.get(int(at[0])) if len(at) == 1 else None
        turns_sign = partner not in (None, name)
        if not turns_sign and others and _own_share(fit, at) < OVERLAP:
            partner = max(others, key=partial(alike, name))
        if partner and partner != name:
            found[name] = Overlap(partner, _correlation(design, name, partner), turns_sign)
    return found


def _own_share(fit: FittedModel, at: Ints) -> float:
    """Measure how much of some model columns' effect no others could stand in for."""
    if fit.problem.is_penalised:
        return 1.0
    theta = fit.model.coefficients[at] / (np.abs(fit.model.coefficients[at]).max() or 1)
    alone = np.square(fit.problem.data.factor[1:, 1 + at] @ theta).sum()
    own = np.square(np.linalg.solve(triangle(fit.support.whitening[at].T).T, theta)).sum()
    return float(own / alone) if alone else 1.0


def _correlation(design: Design, *names: str) -> float | None:
    if not all(isinstance(design.encoder.variables[name], Quantity) for name in names):
        return None
    r = correlations([design.table[name] for name in names], design.rows)[0, 1]
    return None if np.isnan(r) else float(r)
