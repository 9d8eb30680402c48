"""Pricing houses with the model that descent produced, and saying what to be wary of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.features import OTHER, Category, Feature, Quantity
from linreg_app.fitting.held_out import assess
from linreg_app.i18n import _, quoted
from linreg_core import effects
from linreg_core.arrays import Floats, Mask
from linreg_core.reduction import LARGEST
from linreg_core.validation import ErrorRange


@dataclass(frozen=True, eq=False)
class Prices:
    """One entry a house. Where there is no estimate it is NaN, and the note says why."""

    estimate: Floats
    low: Floats
    high: Floats
    notes: np.ndarray


class _Notes:
    def __init__(self, count: int) -> None:
        self.texts = np.full(count, "", dtype=object)
        self.refused = np.zeros(count, dtype=bool)

    def caution(self, rows: Mask, text: str) -> None:
        self.texts[rows & ~self.refused] += " " + text

    def refuse(self, rows: Mask, text: str) -> None:
        self.texts[rows & ~self.refused] = ""
        self.texts[rows] += " " + text
        self.refused |= rows


def error_range(experiment: Experiment) -> ErrorRange | None:
    assessment = assess(experiment)
    return assessment.range if assessment else None


def price(experiment: Experiment, inputs: Sequence[Floats]) -> Prices:
    """`inputs` has an array for each feature: its values, or positions among its labels."""
    design, count = experiment.design, len(inputs[0])
    notes, estimate = _Notes(count), np.full(count, np.nan)
    if experiment.run.status == "diverged":
        notes.refuse(np.ones(count, dtype=bool), _("Descent diverged, so there is no model."))
        return Prices(estimate, estimate, estimate, np.array([t.strip() for t in notes.texts]))

    inputs = [_checked(*pair, notes) for pair in zip(design.features, inputs, strict=True)]
    dependences, data = experiment.problem.fit.dependences, experiment.problem.data
    broken = np.zeros((len(dependences), count), dtype=bool)
    with np.errstate(all="ignore"):
        for first in range(0, count, design.block_rows):
            rows = slice(first, first + design.block_rows)
            X = design.encode([values[rows] for values in inputs])
            estimate[rows] = design.in_money(experiment.model.predict(X))
            for i, found in enumerate(dependences):
                miss = np.abs(found.offset + X @ found.weights - X[:, found.column])
                broken[i, rows] = miss > 1e-4 * data.deviation[found.column]
    for found, rows_broken in zip(dependences, broken, strict=True):
        if found.sources:
            notes.caution(
                rows_broken,
                _(
                    "In the training rows “{name}” follows exactly from {names}; here it does not, "
                    "so the estimate is arbitrary.",
                    name=design.terms[found.column],
                    names=quoted(design.terms[j] for j in found.sources),
                ),
            )
    notes.refuse(~(np.abs(estimate) <= LARGEST) & ~notes.refused, _("The values are too large."))
    estimate[notes.refused] = np.nan
    if design.target.extent and design.target.extent[0] >= 0:
        notes.caution(estimate < 0, _("The estimate is negative: the model does not hold here."))
    spread = error_range(experiment)
    low, high = spread.around(estimate) if spread else np.full((2, count), np.nan)
    return Prices(
        estimate, low, high, np.array([text.strip() for text in notes.texts], dtype=object)
    )


def _checked(feature: Feature, values: Floats, notes: _Notes) -> Floats:
    name, missing = feature.column.name, np.isnan(values)
    if isinstance(feature, Category):
        unseen = _("“{name}” has a level that the training rows lack.", name=name)
        if not feature.pooled:
            notes.refuse(missing, unseen)
            return values
        notes.caution(missing, unseen + " " + _("It is priced as {other}.", other=OTHER))
        return np.where(missing, len(feature.labels) - 1, values)
    if feature.fill is None:
        notes.refuse(missing, _("“{name}” has no usable value.", name=name))
    else:
        notes.caution(missing, _("“{name}” is filled with the median.", name=name))
    notes.caution(
        (values < feature.low) | (values > feature.high),
        _(
            "“{name}” is outside the training range, {low:,.10g} to {high:,.10g}.",
            name=name,
            low=feature.low,
            high=feature.high,
        ),
    )
    return values


def typical_house(experiment: Experiment) -> list[float]:
    """Medians and commonest levels; or, when features depend on each other, the real house
    nearest to those, since medians need not obey the dependence."""
    design = experiment.design
    inputs = np.array([feature.inputs(design.sample_rows) for feature in design.features])
    typical = []
    for feature, values in zip(design.features, inputs, strict=True):
        if isinstance(feature, Quantity):
            values[np.isnan(values)] = feature.fill
            typical.append(float(np.quantile(values, 0.5, method="lower")))
        else:
            typical.append(float(np.bincount(values.astype(int)).argmax()))
    if any(found.sources for found in experiment.problem.fit.dependences):
        spread = inputs.std(axis=1, keepdims=True)
        distances = np.abs(inputs - np.array(typical)[:, None]) / np.where(spread > 0, spread, 1)
        return [float(value) for value in inputs[:, distances.sum(axis=0).argmin()]]
    return typical


def by_influence(experiment: Experiment) -> list[int]:
    """The features' positions, those that spread the estimates most coming first."""
    sizes = effects.per_deviation(experiment.model, experiment.problem.data)
    r = experiment.problem.data.correlation
    sizes /= np.abs(sizes).max() or 1.0
    variances = [sizes[span] @ r[span, span] @ sizes[span] for span in experiment.design.spans]
    return [int(j) for j in np.argsort(np.negative(variances), kind="stable")]


def contributions(experiment: Experiment, house: Sequence[float]) -> tuple[float, Floats]:
    """The average house's estimate, and what each feature adds to it, in money.

    With a logarithmic target the features multiply, so the difference is shared out in
    proportion to their effects on the logarithm.
    """
    design, model, data = experiment.design, experiment.model, experiment.problem.data
    row = design.encode([np.array([value]) for value in house])[0]
    by_term = effects.contributions(model, data, row)
    parts = np.array([by_term[span].sum() for span in design.spans])
    average, estimate = design.in_money(model.predict([data.mean[:-1], row]))
    if design.log_target:
        parts *= (estimate - average) / parts.sum() if abs(parts.sum()) > 1e-9 else average
    return float(average), parts
