"""The one choice of model: the columns as they are, automatic, or improved.

These are edits. Each sets the model's terms, and leaves its filters and left-out lines alone.
"""

from dataclasses import replace
from typing import Literal

from linreg_lab.experiment import edits
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import DescentSpec
from linreg_lab.experiment.trial import brisk_descent
from linreg_lab.jobs import waiting
from linreg_lab.model.automatic import improving
from linreg_lab.model.automatic.improving import Gain
from linreg_lab.model.automatic.screening import is_homework_table
from linreg_lab.model.automatic.starting import gaps_to_fill
from linreg_lab.model.filters import Filter
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.validation import Validation

Preset = Literal["plain", "automatic", "improved"]


def preset_of(model: ModelSpec) -> Preset | None:
    """Say which of the three a model is. One that was shaped by hand is none of them."""
    if model.evidence:
        return "improved"
    if model.is_automatic:
        return "automatic"
    plain = ModelSpec(model.target, model.features, fewest_per_level=model.fewest_per_level)
    return "plain" if model.terms == plain else None


def plain(experiment: Experiment) -> Experiment:
    """Fit straight lines: in the user's own features, or else in every usable column of numbers."""
    model, start = experiment.settings.model, experiment.automatic
    features = model.features
    if (model.is_automatic or model.evidence) and (shortlist := start.shortlist):
        numbers = tuple(name for name in shortlist.names if shortlist.table.kind(name) == "number")
        features = numbers or start.spec.features
    has_levels = any(experiment.table.kind(name) == "category" for name in features or ())
    fewest = max(model.fewest_per_level, start.spec.fewest_per_level) if has_levels else 1
    return _with_terms(experiment, ModelSpec(model.target, features, fewest_per_level=fewest))


def automatic(experiment: Experiment) -> Experiment:
    """Take the features and the logarithms of the starting model."""
    start = experiment.automatic
    if start.failure:
        raise start.failure
    after = _with_terms(experiment, replace(start.spec.terms, is_automatic=True))
    positive = Filter.bound(start.spec.target or "", ">", 0)
    if positive in start.spec.filters and positive not in after.chosen.model.filters:
        return after.changed(filters=(*after.chosen.model.filters, positive))
    return after


def set_test_share(experiment: Experiment, share: float) -> Experiment:
    """Set rows aside, or take them back. Automatic features are chosen again from the rest."""
    after = edits.change(experiment, test_share=share)
    if not after.chosen.model.is_automatic:
        return after
    return automatic(after).changed(ridge=after.chosen.model.ridge)


def _with_terms(experiment: Experiment, terms: ModelSpec) -> Experiment:
    """Columns that join are read and cleaned as the starting model would have them."""
    before, start = experiment.settings, experiment.automatic
    joining = [name for name in terms.inputs if name not in before.model.inputs]
    types = {name: told for name, told in start.reading.types.items() if name in joining}
    gaps = {name: found for name, found in start.suspects.placeholders.items() if name in joining}
    reading = replace(
        before.reading,
        types={**types, **before.reading.types},
        gaps={**gaps, **before.reading.gaps},
    )
    table = experiment.file.table(reading)
    filled = gaps_to_fill(table, ModelSpec(features=tuple(joining)), is_homework_table(table))
    model = replace(
        terms,
        filters=before.model.filters,
        dropped_lines=before.model.dropped_lines,
        test_share=before.model.test_share,
        fill_gaps=before.model.fill_gaps,
        filled=tuple(name for name in terms.inputs if name in (*before.model.filled, *filled)),
    )
    descent = replace(before.descent, start=None)
    if before.model.evidence:  # its method came with it
        descent = DescentSpec(descent.scaling)
    return experiment.changed(reading=reading, model=model, descent=descent)


def start_afresh(experiment: Experiment) -> Experiment:
    """Return to the starting model for the same target, with its own cleaning and no other."""
    before = experiment.chosen
    descent = DescentSpec(before.descent.scaling) if before.model.evidence else before.descent
    reading = replace(before.reading, types={}, gaps={})
    model = ModelSpec(experiment.start.spec.target, test_share=before.model.test_share)
    return experiment.changed(reading=reading, model=model, descent=replace(descent, start=None))


def improved(
    experiment: Experiment, may_add_columns: bool = True
) -> tuple[Experiment, Gain | None]:
    """Add every candidate term, with a descent that suits them, and say what that gains.

    If the held-out error is not clearly lower, the experiment stays as it is and the gain is None.
    """
    with waiting.part(0, 0.1):
        fit, settings = experiment.fit(), experiment.settings
        before = fit.validation
    if not before:
        return experiment, None
    addable = experiment.addable if may_add_columns else []
    spec = improving.improved(experiment.table, settings.model, addable)
    specs = [spec]
    if not spec.log_target and fit.design.target.values[fit.design.rows].min() > 0:
        specs.append(replace(spec, log_target=True))
    tried = []
    for done, each in enumerate(specs):
        with waiting.part(0.1 + 0.9 * done / len(specs), 0.9 / len(specs)):
            candidate = experiment.with_settings(replace(settings, model=each))
            tried.append((candidate, _gain(candidate, before)))
    best, gain = max(tried, key=lambda pair: pair[1].share)
    if not gain.is_clear:
        return experiment, None
    descent = brisk_descent(best.basis(), settings.descent.scaling)
    waiting.report(1)  # the last chance to cancel
    return best.changed(descent=descent), gain


def _gain(candidate: Experiment, before: Validation) -> Gain:
    with waiting.part(0, 0.5):
        fit = candidate.fit()
    with waiting.part(0.5, 0.5):
        after = fit.validation
    return Gain.of(before, after) if after else Gain(0, 0, 1)


def switch(experiment: Experiment, kind: str, is_on: bool) -> Experiment:
    """Turn one kind of term in an improved model on or off."""
    model = experiment.settings.model
    after = improving.switched(experiment.table, model, kind, is_on, experiment.addable)
    return edits.change(experiment, **vars(after))
