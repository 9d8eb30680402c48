"""The one estimator: every plausible term, each with the penalty that the evidence gives it."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core import Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.evidence import START, Evidence
from linreg_core.robust import Weighing
from linreg_lab import waiting
from linreg_lab.model import plausible
from linreg_lab.model.encoder import Encoder
from linreg_lab.model.plausible import MOST_COLUMNS, Terms
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.variables import Houses
from linreg_lab.reading.table import Table

MOST_ROWS = 25_000  # that penalties are learned on
RANKING_ROWS = 8_000
REFITS, WARM_ROUNDS = 2, 2


@dataclass(frozen=True, eq=False)
class Tuning:
    kinds: tuple[str, ...]  # of each term
    groups: Ints  # each model column's term
    evidence: Evidence
    weighing: Weighing | None
    shares: Floats  # for each row of the table, one over the number of its copies

    def weights(self, rows: Ints | slice, X: Floats, y: Floats) -> Floats:
        return self.shares[rows] * (self.weighing.weights(X, y) if self.weighing else 1)

    def maximised(self, data: Reduction, rows: Ints, without: str = "") -> "Tuning":
        """With penalties learned from `data` alone, which is of these rows."""
        groups = np.where((np.array(self.kinds) == without)[self.groups], -1, self.groups)
        start = (self.evidence.lambdas, WARM_ROUNDS) if without else ()
        houses = replace(data, m=round(self.shares[rows].sum()))
        return replace(self, evidence=Evidence.maximise(houses, groups, *start))


def tune(
    table: Table, spec: ModelSpec, rows: Ints, originals: Ints, sample: Ints
) -> tuple[Encoder, Tuning, Reduction]:
    """The terms for these rows, their penalties, and the reduction of the `sample` that set those.

    `originals` has, for each row, the position of the first that it is a near-copy of.
    """
    shares = np.ones(len(table))
    shares[rows] = 1 / np.bincount(originals)[originals]
    every = plausible.main_terms(table, spec, rows, rows[originals == np.arange(len(rows))])
    names = [spec.target or ""]

    def houses(terms: Terms, some: Ints) -> Houses:
        return Encoder(tuple(terms)).houses(table, some)

    def narrowed(room: int, lambdas: Floats) -> tuple[Terms, Ints]:
        found = plausible.within(room, every, lambdas, houses(every, sample))
        kinds, kept = list(every.values()), [j for j, term in enumerate(found) if term]
        return {term: kinds[j] for j, term in enumerate(found) if term}, np.array(kept)

    def fitted(terms: Terms, some: Ints) -> tuple[Encoder, Tuning, Reduction, Floats, Floats]:
        encoder = Encoder.of(terms)
        X, y = encoder.encode(houses(terms, some)), table[names[0]].values[some]
        y, w = np.log(y) if spec.log_target else y, shares[some]
        data = Reduction.from_data(X, y, [*encoder.names, *names], weights=w, is_rough=True)
        data.check_fittable()
        groups = np.repeat(np.arange(len(terms)), [len(term.names) for term in terms])
        evidence = Evidence.maximise(replace(data, m=round(w.sum())), groups)
        return encoder, Tuning(tuple(terms.values()), groups, evidence, None, shares), data, X, y

    lambdas = np.full(len(every), START)
    terms, kept = narrowed(MOST_COLUMNS, lambdas)
    if "pairs" in spec.evidence or terms != every:
        waiting.report(0.05)
        encoder, first, data, *_ = fitted(terms, sample[:: 1 + len(sample) // RANKING_ROWS])
        lambdas[kept], ranked = first.evidence.lambdas, encoder.ranked(first.evidence.model, data)
        ranked = ranked if "pairs" in spec.evidence else []
        pairs = plausible.pairs(terms, ranked, houses(terms, sample))
        terms = narrowed(MOST_COLUMNS - sum(len(term.names) for term in pairs), lambdas)[0]
        terms |= plausible.pairs(terms, ranked, houses(terms, sample))  # on the levels now left
    waiting.report(0.25)
    encoder, tuning, whole, X, y = fitted(terms, sample)
    data, w = whole, shares[sample]
    for refit in range(REFITS if "weights" in spec.evidence else 0):
        waiting.report(0.6 + 0.2 * refit)
        weighing = Weighing.learn(tuning.evidence.model, X, y)
        if not (lost := w * (1 - weighing.weights(X, y))).any():
            break
        some = np.flatnonzero(lost)  # a third of the rows, so this is quicker than a whole pass
        less = Reduction.from_data(X.T[:, some].T, y[some], weights=lost[some], is_rough=True)
        data = replace(whole.without(less), m=whole.m)
        start = tuning.evidence.lambdas, WARM_ROUNDS
        evidence = Evidence.maximise(replace(data, m=round(w.sum())), tuning.groups, *start)
        tuning = replace(tuning, evidence=evidence, weighing=weighing)
    return encoder, tuning, data
