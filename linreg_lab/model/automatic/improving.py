"""Improve: the settings under which the evidence sets every penalty, and what each kind buys."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.caches import cached
from linreg_core.validation import gain
from linreg_lab.model.columns import roles
from linreg_lab.model.columns.helpfulness import help_alone
from linreg_lab.model.design import kept_rows
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.spec import EVIDENCE, ModelSpec, Place
from linreg_lab.model.terms.logarithms import without_logarithms
from linreg_lab.model.validation import Validation
from linreg_lab.reading.table import Table

KINDS = ("bends", "location", "pairs", "words", "weights")  # each can be switched off
MOST_FEATURES, MOST_TEXTS = 250, 3
PLACES, HOUSES_PER_PLACE = 400, 6
LEAST_HOUSES = 5  # whose errors a gain must be worth, since a small file gains by luck
LEAST_GAIN, LEAST_CERTAINTY = 0.01, 0.5  # a share of the error, and standard errors


class Gain(NamedTuple):
    """The share of the held-out error that something takes off. Below zero, it adds."""

    share: float
    certainty: float  # in standard errors
    houses: int

    @classmethod
    def of(cls, before: Validation, after: Validation) -> "Gain":
        """Compare two models on the rows that both have."""
        _rows, theirs, ours = np.intersect1d(before.rows, after.rows, return_indices=True)
        return cls(*gain(before.errors[theirs], after.errors[ours]), len(ours))

    @property
    def is_clear(self) -> bool:
        return (
            self.share > max(LEAST_GAIN, LEAST_HOUSES / self.houses)
            and self.certainty > LEAST_CERTAINTY
        )


def improved(table: Table, spec: ModelSpec, addable: list[str]) -> ModelSpec:
    """Give a model with every kind of term, and with those `addable` columns for which there is
    room.
    """
    texts = _texts(table, addable)
    added = [
        n for n in addable if n not in (*spec.inputs, *texts) and not roles.is_free_text(table, n)
    ]
    if len(added) > (room := max(MOST_FEATURES - len(spec.inputs), 0)):
        target = table[spec.target or ""]
        rows = table.shuffled(np.flatnonzero(kept_rows(table, spec) & ~target.is_gap), 5_000)
        y = np.arcsinh(target.values[rows])
        added = sorted(added, key=lambda name: -help_alone(table[name], y, rows))[:room]
    gappy = [name for name in added if table.kind(name) != "category" and table[name].gaps]
    spec = replace(
        without_logarithms(spec),
        log_target=spec.log_target,
        features=(*(spec.features or ()), *added),
        filled=() if spec.fill_gaps else (*spec.filled, *gappy),
        evidence=EVIDENCE,
        fewest_per_level=1,
        degree=1,
        ridge=0.0,
        is_automatic=False,
    )
    return switched(table, switched(table, spec, "words", True, addable), "location", True, [])


def switched(
    table: Table, spec: ModelSpec, kind: str, is_on: bool, addable: list[str]
) -> ModelSpec:
    """Turn a kind of term on or off.

    The model stays the same if the file has nothing for that kind.
    """
    if kind == "words":
        texts = [name for name in _texts(table, addable) if name not in spec.inputs]
        return replace(spec, words=(*spec.words, *texts) if is_on else ())
    if kind == "location":
        position, count = roles.position(table), min(PLACES, len(table) // HOUSES_PER_PLACE)
        has_map = is_on and position and set(position) <= set(spec.inputs) and count > 1
        return replace(spec, location=Place(*position, count) if position and has_map else None)
    kinds = tuple(k for k in EVIDENCE if (is_on if k == kind else k in spec.evidence))
    return replace(spec, evidence=kinds)


def is_on(spec: ModelSpec, kind: str) -> bool:
    return bool({"words": spec.words, "location": spec.location}.get(kind, kind in spec.evidence))


def on_offer(table: Table, spec: ModelSpec, addable: list[str]) -> list[str]:
    """The kinds that the file has something for."""
    return [k for k in KINDS if is_on(spec, k) or switched(table, spec, k, True, addable) != spec]


def _texts(table: Table, names: list[str]) -> list[str]:
    return [name for name in names if roles.has_words(table, name)][:MOST_TEXTS]


@cached()
def gains(fit: FittedModel) -> dict[str, Gain]:
    """Measure the gain of each kind that the model has, against the same model with that kind alone
    taken out.
    """
    tuning, validator, now = fit.design.tuning, fit.basis.validator, fit.validation
    if not (tuning and validator and now) or fit.problem.ridge:
        return {}
    kinds = [k for k in KINDS if k in tuning.kinds or (k == "weights" and tuning.weighing)]
    estimates: Floats = validator.without(kinds) if kinds else np.empty(0)
    without = (replace(now, out_of_fold=each) for each in estimates)
    return {kind: Gain.of(other, now) for kind, other in zip(kinds, without, strict=True)}
