"""Every term that could matter, for a model whose penalties are set by the evidence."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Ints
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.interactions import Location, Product, Slopes, TensorProduct
from linreg_lab.model.terms.logarithms import LOG, can_take_log
from linreg_lab.model.terms.parts import AS_IT_IS, Part, parts_of
from linreg_lab.model.terms.single import TAIL, Levels, Pieces, Term, Words
from linreg_lab.model.terms.variables import Category, Houses, Quantity
from linreg_lab.reading.table import Table

MOST_COLUMNS = 950
MOST_FOR_PAIRS = 330  # of them
REGIONS, HOUSES_PER_REGION = 25, 30
MULTIPLIED, GRIDDED, SLOPED = 8, 4, 3  # of the most important quantities
LEAST_SPAN = 0.25
MOST_SLOPES = 40  # levels of a category

Terms = dict[Term, str]  # each with its kind, which is one of the switches or "lines"


def main_terms(table: Table, spec: ModelSpec, rows: Ints, distinct: Ints) -> Terms:
    """Make the terms of one column, and those of the map.

    Levels and words count `distinct` houses.
    """
    terms: Terms = {}
    for part in parts_of(table, spec):
        name = part.columns[0]
        if part.kind == "levels":
            of = Category.learn(table[name], distinct, max(part.n, 2), MOST_COLUMNS)
            terms[Levels(of, has_baseline=len(of.labels) <= 2)] = "lines"
        elif part.kind == "quantity" and part.shapes[0] in (AS_IT_IS, LOG):
            terms |= _curves(table, spec, part, rows, distinct)
        elif part.kind == "location":
            places = part.learn(table, distinct)
            assert isinstance(places, Location)
            terms[places] = "location"
            if 1 < (count := min(REGIONS, len(distinct) // HOUSES_PER_REGION)) < part.n:
                houses = {name: table[name].values[distinct] for name in part.columns}
                regions = Location.learn(places.east, places.north, houses, count)
                terms[replace(regions, is_coarse=True)] = "location"
        elif part.kind == "words":
            terms[part.learn(table, distinct)] = "words"
        else:
            terms[part.learn(table, rows)] = "lines"
    return terms


def _curves(table: Table, spec: ModelSpec, part: Part, rows: Ints, distinct: Ints) -> Terms:
    """A line, and pieces that bend it. Both end short of the outermost house, and mark gaps only if
    there are two, so that no column is one house's."""
    column = table[part.columns[0]]
    of, values = Quantity.learn(column, rows), column.values[distinct]
    known = np.sort(values[~np.isnan(values)])
    ends = of.median, of.median
    if len(known) > 3:
        ends = known[(tail := max(1, int(TAIL * len(known))))], known[-1 - tail]
        ends = (known[1], known[-2]) if ends[0] == ends[1] else ends
    if ends[0] == ends[1]:
        ends = of.high, of.high  # so that the column is zero
    is_log = can_take_log(column) and (spec.log_target or part.shapes[0] == LOG)
    line = Pieces.between(of, known, ends, 1, len(values) - len(known) > 1, is_log)
    bends = Pieces.between(of, known, ends, _pieces(len(known)), False, is_log)
    has_bends = "bends" in spec.evidence and len(bends.knots) > 2
    return {line: "lines", bends: "bends"} if has_bends else {line: "lines"}


def _pieces(houses: int) -> int:
    return int(np.clip(np.sqrt(houses) / 8, 4, 16))


def pairs(terms: Terms, ranked: list[str], houses: Houses, room: int = MOST_FOR_PAIRS) -> Terms:
    """Pair the main columns, which `ranked` lists first, in at most `room` model columns."""
    maps = [term for term in terms if isinstance(term, Location)]
    lines = {t.of.source.name: t for t in terms if isinstance(t, Pieces) and terms[t] == "lines"}
    levels = {t.of.source.name: t for t in terms if isinstance(t, Levels)}

    def cut(name: str, count: int) -> Pieces:
        line, values = lines[name], houses[name]
        ends = line.knots[0], line.knots[-1]
        return Pieces.between(line.of, values[~np.isnan(values)], ends, count, False, line.is_log)

    quantities = [name for name in ranked if name in lines]
    ranks = [cut(name, 16) for name in quantities[:MULTIPLIED]]
    quarters = [cut(name, 4) for name in quantities[:GRIDDED]]
    parts: list[Levels | Location] = [term for term in maps if term.is_coarse]
    parts += [levels[n] for n in ranked if n in levels and len(levels[n].names) <= MOST_SLOPES][:3]
    found: list[Term] = [Product(*pair, False) for pair in combinations(ranks, 2)]
    found += [TensorProduct(*pair) for pair in combinations(quarters, 2)]
    found += [Slopes(part, by) for part in parts for by in ranks[:SLOPED]]
    widths = np.cumsum([len(term.names) for term in found])
    return dict.fromkeys(found[: widths.searchsorted(room, side="right")], "pairs")


def least_spans(terms: Terms) -> Floats:
    """Give, for each model column, the least span that its penalty is reckoned on.

    These terms run over about 1. A column of one that hardly varies in training, as the slope of a
    street whose houses are alike, would otherwise be all but free to take any coefficient.
    """
    is_bounded = [kind in ("pairs", "location") for kind in terms.values()]
    return np.repeat(np.where(is_bounded, LEAST_SPAN, 0.0), [len(term.names) for term in terms])


def groups(terms: Terms) -> Ints:
    """A number for each term. Those that say too little singly share a λ with their sort: bends,
    products, grids, and the columns with two values."""

    def sort(j: int, term: Term, kind: str) -> str:
        if kind == "bends" or (kind == "pairs" and not isinstance(term, Slopes)):
            return term.kind
        is_switch = isinstance(term, Levels) or (isinstance(term, Pieces) and term.knots == (0, 1))
        return "switch" if is_switch and len(term.names) == 1 else str(j)

    return pd.factorize(np.array([sort(j, *each) for j, each in enumerate(terms.items())]))[0]


def within(room: int, terms: Terms, lambdas: Floats, houses: Houses) -> tuple[Terms, Ints]:
    """Cut the terms down to so many model columns, if that can be done, and give the positions of
    those that stay.

    Those with the largest variance over λ stay. Levels, words and places grow fewer. Bends stay
    whole or go, and every feature keeps a column.
    """
    if len(Encoder(tuple(terms)).names) <= room:
        return dict(terms), np.arange(len(terms))
    worths = []
    for (term, kind), penalty in zip(terms.items(), lambdas, strict=True):
        if isinstance(term, Levels | Words):
            shares = term.shares
            worth = shares * (1 - shares) / penalty
            worth[np.argsort(-shares)[: 2 if isinstance(term, Levels) else 1]] = np.inf
        elif isinstance(term, Pieces) and kind == "lines" and term.marks_gaps:
            worth = np.append(np.full(len(term.names) - 1, np.inf), np.finfo(float).max / 2)
        elif kind == "lines" or (isinstance(term, Location) and term.is_coarse):
            worth = np.full(len(term.names), np.inf)
        else:
            X = Encoder((term,)).encode({name: values[:1_000] for name, values in houses.items()})
            worth = X.var(axis=0) / np.maximum(np.ptp(X, axis=0), 1e-300) ** 2 / penalty
            worth = np.full(len(worth), worth.mean()) if kind == "bends" else worth
        worths.append(worth)
    least = min(np.sort(np.concatenate(worths))[::-1][room], np.finfo(float).max)
    counts = (int(np.count_nonzero(worth > least)) for worth in worths)
    found = [_narrowed(term, n, houses) for term, n in zip(terms, counts, strict=True)]
    left = {term: kind for term, kind in zip(found, terms.values(), strict=True) if term}
    return left, np.flatnonzero([term is not None for term in found])


def _narrowed(term: Term, count: int, houses: Houses) -> Term | None:
    if count == len(term.names):
        return term
    if isinstance(term, Levels):
        return replace(term, of=term.of.commonest(count))
    if isinstance(term, Words):
        return Words(term.of.commonest(count))
    if isinstance(term, Location):
        return Location.learn(term.east, term.north, houses, max(count, 2))
    return replace(term, marks_gaps=False) if isinstance(term, Pieces) and count else None
