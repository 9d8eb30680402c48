"""Learning a `Imputer` from the training rows."""

from itertools import permutations

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats
from linreg_lab.model.design import Design
from linreg_lab.model.pricing.imputer import Guide, Imputer, Nesting, Usual
from linreg_lab.model.terms.single import Pieces
from linreg_lab.model.terms.variables import Category, Houses, Quantity, is_nameless
from linreg_lab.model.timing import sold_among

MOST_ROWS = 25_000
MOST_CATEGORIES, MOST_RELATED, MOST_GUIDES = 10, 24, 2  # the most important of each
MOST_VALUES = 40  # of a code or a count, which is filled only with values that it has
FEWEST = 5  # houses of a level, to say what is usual there or what cannot be
NESTED = 0.97  # of the houses
MEANINGFUL_GAPS = 0.05  # a column that is blank so often has a price for that, as for no garage


def learn_imputer(design: Design, ranked: list[str], place: list[str]) -> Imputer:
    """`ranked` has the columns by their influence, and `place` those of the location."""
    variables, houses = design.encoder.variables, design.houses(design.sample(MOST_ROWS).rows)
    sold = sold_among(variables)
    named = (variables[name] for name in dict.fromkeys([*place, *ranked]))
    categories = [each for each in named if isinstance(each, Category)][:MOST_CATEGORIES]
    marked = {
        t.of.source.name for t in design.encoder.terms if isinstance(t, Pieces) and t.marks_gaps
    }
    related, others = list[Usual](), list[Usual]()
    for name in ranked:
        each, values = variables[name], houses[name]
        if not isinstance(each, Quantity) or name == sold or (gaps := np.isnan(values)).all():
            continue
        if name in place or name not in marked or gaps.mean() < MEANINGFUL_GAPS:
            usual = _usual(each, houses, categories, place)
            varies = np.mean(values == each.median) < 2 / 3  # unlike a year of renovation, or 0
            is_related = varies and name not in place and len(related) < MOST_RELATED
            (related if is_related else others).append(usual)
    nestings = filter(None, (_nesting(*pair, houses) for pair in permutations(categories, 2)))
    return Imputer((*related, *others), _correlation(related, houses), tuple(nestings))


def _usual(of: Quantity, houses: Houses, categories: list[Category], place: list[str]) -> Usual:
    values = houses[name := of.source.name]
    known = ~np.isnan(values)
    is_log = of.varies_by_factors and name not in place
    finest = 10.0 ** np.floor(np.log10((of.high - of.low) or 1) - 4)
    step = next((each for each in (1.0, 0.5, 0.25) if not (values[known] % each).any()), finest)
    scaled = np.log(values[known]) if is_log else values[known]
    centre = float(np.log(of.median) if is_log else of.median)
    spread = _spread(scaled - centre)
    guides = [
        _guide(
            each,
            houses[each.source.name][known],
            scaled,
            centre,
            {name, each.source.name} <= {*place},
        )
        for each in categories
    ]
    telling = sorted((g for g in guides if g.spread < spread), key=lambda g: g.spread)
    ends = np.array([of.low, of.high])
    seen, counts = np.unique(values[known], return_counts=True)
    is_discrete = len(seen) <= MOST_VALUES and counts[counts > 1].sum() > NESTED * counts.sum()
    few = seen[(counts > 1) & is_discrete]
    return Usual(name, is_log, float(step), ends, centre, spread, tuple(telling[:MOST_GUIDES]), few)


def _spread(deviations: Floats) -> float:
    """A normal's standard deviation, from the mean size, which a few slips hardly move."""
    return max(float(np.abs(deviations).mean() * np.sqrt(np.pi / 2)), 1e-100)


def _guide(by: Category, levels: Floats, values: Floats, centre: float, is_place: bool) -> Guide:
    """Two houses that stand apart are enough to place a street. Their mean is neither's own
    position."""
    groups, labels = pd.Series(values).groupby(levels), np.arange(float(len(by.labels)))
    counts = groups.size().reindex(labels, fill_value=0).to_numpy() * ~is_nameless(by)
    medians, means = (each.reindex(labels).to_numpy() for each in (groups.median(), groups.mean()))
    are_apart = (groups.max() > groups.min()).reindex(labels, fill_value=False).to_numpy()
    few = np.where(is_place & are_apart & (counts > 1), means, centre)
    centres = np.where(counts >= FEWEST, medians, few)
    off = values - np.append(centres, centre)[np.nan_to_num(levels, nan=-1).astype(int)]
    spread = _spread(off) / np.sqrt(1 - np.count_nonzero(centres != centre) / (len(values) + 1))
    reaches = np.zeros(len(labels))
    if is_place:
        far = pd.Series(np.abs(off)).groupby(levels).quantile(0.98).reindex(labels).to_numpy()
        reaches = np.where(counts >= FEWEST, 2 * far + 3 * spread, 0)
    return Guide(by.source.name, centres, spread, reaches)


def _correlation(usuals: list[Usual], houses: Houses) -> Floats:
    if not usuals:
        return np.empty((0, 0))
    expected = ((usual, *usual.expected(houses)) for usual in usuals)
    z = [(u.scaled(houses[u.name]) - centres) / spreads for u, centres, spreads in expected]
    clipped = np.nan_to_num(z).clip(-4, 4)
    unit = clipped / np.maximum(np.linalg.norm(clipped, axis=1, keepdims=True), 1e-100)
    return np.asarray(unit @ unit.T)


def _nesting(inner: Category, outer: Category, houses: Houses) -> Nesting | None:
    if len(inner.labels) < len(outer.labels) or max(outer.counts) > 0.8 * sum(outer.counts):
        return None
    pairs = np.array([houses[each.source.name] for each in (inner, outer)])
    inside, outside = pairs[:, ~np.isnan(pairs).any(axis=0)].astype(int)
    counts = np.zeros((len(inner.labels), len(outer.labels)))
    np.add.at(counts, (inside, outside), ~is_nameless(inner)[inside] & ~is_nameless(outer)[outside])
    total, most = counts.sum(axis=1), counts.max(axis=1)
    is_known = total >= FEWEST
    if not is_known.any() or most[is_known].sum() < NESTED * total[is_known].sum():
        return None
    homes = np.where((most == total) & (total > 1), counts.argmax(axis=1), -1)
    return Nesting(inner.source.name, outer.source.name, homes.astype(float))
