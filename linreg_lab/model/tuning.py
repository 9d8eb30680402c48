"""The one estimator: every plausible term, each with the penalty that the evidence gives it."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core import Model, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.evidence import START, Evidence
from linreg_core.robust import Weighing
from linreg_lab.jobs import waiting
from linreg_lab.model.columns import roles
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms import candidates
from linreg_lab.model.terms.candidates import MOST_COLUMNS, MOST_FOR_PAIRS, Terms
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.reading.table import Table

MOST_ROWS = 25_000  # that penalties are learned on
RANKING_ROWS = 8_000
WARM_ROUNDS = 2  # from penalties that are nearly right


@dataclass(frozen=True, eq=False)
class Tuning:
    """Penalties and weights, with the reduction of the rows that set them."""

    rows: Ints  # of the table, that its terms were made for
    originals: Ints  # of those rows, as `Design.originals` has them
    kinds: np.ndarray  # of each model column
    groups: Ints  # the columns that share a λ have the same number
    least_spans: Floats  # of each model column
    shares: Floats  # for each row of the table, one over the number of its copies
    data: Reduction  # its m counts copies once
    evidence: Evidence
    weighing: Weighing | None = None
    unweighed: "Tuning | None" = None  # as it was before the weighing

    def weights(self, rows: Ints | slice, X: Floats, y: Floats) -> Floats:
        return self.shares[rows] * (self.weighing.weights(X, y) if self.weighing else 1)

    def _warmed(self, data: Reduction, groups: Ints) -> Evidence:
        start = self.evidence.lambdas
        return Evidence.maximise(data, groups, start, WARM_ROUNDS, self.least_spans)

    def weighed(self, X: Floats, y: Floats, shares: Floats) -> "Tuning":
        """Refitted with Huber's weights. X and y hold its rows, and others with a share of 0."""
        weighing = Weighing.learn(self.evidence.model, X, y, shares > 0)
        lost, data = shares * (1 - weighing.weights(X, y)), self.data
        some = np.flatnonzero(lost)
        if len(some):  # a third of the rows, so quicker than a whole pass
            less = Reduction.from_data(X.T[:, some].T, y[some], weights=lost[some], is_rough=True)
            data = replace(data.without(less), m=data.m)
        evidence = self._warmed(data, self.groups)
        return replace(self, data=data, evidence=evidence, weighing=weighing, unweighed=self)

    def held_out(self, X: Floats, y: Floats, rows: Ints, positions: Ints) -> "Tuning":
        """Learned afresh without some of its `rows`, of which X and y hold all."""
        plain, shares = self.unweighed or self, self.shares[rows]
        held = X.T[:, positions].T, y[positions]
        data = plain.data.without(
            Reduction.from_data(*held, weights=shares[positions], is_rough=True)
        )
        data = replace(data, m=round(data.mass))
        evidence = Evidence.maximise(data, self.groups, least_spans=self.least_spans)
        plain = replace(plain, data=data, evidence=evidence)
        shares[positions] = 0
        return plain.weighed(X, y, shares) if self.weighing else plain

    def without(self, kind: str) -> Model:
        """The minimum with one kind of term taken out, and the other penalties learned again."""
        if kind == "weights":
            return (self.unweighed or self).evidence.model
        groups = np.where(self.kinds == kind, -1, self.groups)
        return self._warmed(self.data, groups).model


def tune(
    table: Table, spec: ModelSpec, rows: Ints, originals: Ints, sample: Ints
) -> tuple[Encoder, Tuning]:
    """The terms for these rows, with penalties and weights from a `sample` of them.

    `originals` has, for each row, the position of the first that it is a near-copy of.
    """
    shares, target = np.ones(len(table)), table[spec.target or ""]
    shares[rows] = 1 / np.bincount(originals)[originals]
    distinct = table.shuffled(rows[originals == np.arange(len(rows))])
    every = candidates.main_terms(table, spec, rows, distinct)
    houses = Encoder(tuple(every)).houses(table, table.shuffled(sample))
    y = np.log(target.values[sample]) if spec.log_target else target.values[sample]

    def fitted(terms: Terms, some: Ints | slice) -> tuple[Encoder, Tuning, Floats]:
        encoder, w = Encoder.of(terms), shares[sample[some]]
        X = encoder.encode(encoder.houses(table, sample[some]))
        names, widths = [*encoder.names, target.name], [len(term.names) for term in terms]
        data = Reduction.from_data(X, y[some], names, weights=w, is_rough=True)
        data.check_fittable()
        data, groups = (
            replace(data, m=round(data.mass)),
            np.repeat(candidates.groups(terms), widths),
        )
        kinds = np.repeat(list(terms.values()), widths)
        spans = candidates.least_spans(terms)
        evidence = Evidence.maximise(data, groups, least_spans=spans)
        return encoder, Tuning(rows, originals, kinds, groups, spans, shares, data, evidence), X

    lambdas = np.full(len(every), START)
    terms, kept = candidates.within(MOST_COLUMNS, every, lambdas, houses)
    if "pairs" in spec.evidence or terms != every:  # a first fit says which columns matter
        waiting.report(0.05)
        encoder, first = fitted(terms, np.argsort(table.places[sample])[:RANKING_ROWS])[:2]
        lambdas[kept] = first.evidence.lambdas[candidates.groups(terms)]
        ranked = (
            encoder.ranked(first.evidence.model, first.data) if "pairs" in spec.evidence else []
        )
        ranked = [n for n in ranked if n not in (roles.position(table) or ())]  # that is the map's
        taken = sum(len(term.names) for term in candidates.pairs(terms, ranked, houses))
        terms = candidates.within(MOST_COLUMNS - taken, every, lambdas, houses)[0]
        room = min(MOST_COLUMNS - sum(len(term.names) for term in terms), MOST_FOR_PAIRS)
        terms |= candidates.pairs(terms, ranked, houses, room)  # on the levels that are left
    waiting.report(0.25)
    encoder, tuning, X = fitted(terms, slice(None))
    waiting.report(0.7)
    return encoder, tuning.weighed(X, y, shares[sample]) if "weights" in spec.evidence else tuning
