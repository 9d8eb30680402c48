"""What a user can do to an experiment. Each edit is a pure function that returns a new one.

So an edit that is refused, by raising DataError, leaves nothing behind.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from linreg_core import DataError
from linreg_core.methods import METHODS
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from linreg_lab.model.automatic.selection import SAMPLE_ROWS
from linreg_lab.model.columns import roles
from linreg_lab.model.design import kept_rows
from linreg_lab.model.filters import Filter
from linreg_lab.model.spec import ModelSpec, Pair
from linreg_lab.model.terms import logarithms
from linreg_lab.reading.options import ReadOptions

# A change to any of these fixes the starting model as it stands, so that it shifts no more.
_OF_THE_MODEL = {*vars(ModelSpec()), "types", "gaps"} - {"target", "test_share"}


def change(experiment: Experiment, /, **changes: Any) -> Experiment:
    """Set some fields of the settings, and drop whatever they leave without a meaning."""
    before = experiment.chosen
    is_left_to_the_data = "features" in changes and changes["features"] is None
    if changes.keys() & _OF_THE_MODEL and not (experiment.start.failure or is_left_to_the_data):
        before = experiment.settings
    if "target" in changes and experiment.chosen.model.features is not None:
        changes = _with_target(experiment, changes["target"]) | changes
    after = before.changed(**changes)

    used_before, used_after = set(before.model.features or ()), set(after.model.features or ())
    if gone := used_before - used_after - set(after.model.words):
        after = after.changed(model=after.model.without(gone))
    has_other_terms = after.model.terms != before.model.terms
    if has_other_terms or after.reading.types != before.reading.types:
        after = after.changed(is_automatic=changes.get("is_automatic", False))
    if (after.design, after.reading) != (before.design, before.reading):
        after = after.changed(start=changes.get("start"))  # any other was a θ of the old model
    return experiment.with_settings(after)


def _with_target(experiment: Experiment, target: str) -> dict[str, Any]:
    """A new target is no feature, and may have no logarithm."""
    model = experiment.chosen.model
    features = tuple(name for name in model.features or () if name != target)
    lowest = (experiment.table[target].extent or (0, 0))[0]
    return {"features": features or None, "log_target": model.log_target and lowest > 0}


def go_back(experiment: Experiment, settings: Settings) -> Experiment:
    """Return to earlier settings. Columns keep the names that they have now."""
    return experiment.with_settings(settings.under_names(experiment.chosen.reading.names))


def choose_method(experiment: Experiment, name: str) -> Experiment:
    """Descend by another method, at the same α if that has the same units."""
    how = experiment.chosen.descent
    has_same_units = METHODS[name].alpha_is_a_distance == how.optimiser.alpha_is_a_distance
    return change(experiment, method=name, alpha=how.alpha if has_same_units else None)


# Columns


def choose(experiment: Experiment, names: Sequence[str]) -> Experiment:
    """Choose the features. Free text that joins them enters by its words."""
    model, table = experiment.settings.model, experiment.table
    new_texts = [n for n in names if n not in model.inputs and roles.has_words(table, n)]
    words = tuple(name for name in names if name in (*model.words, *new_texts))
    return change(experiment, features=tuple(n for n in names if n not in words), words=words)


def use(experiment: Experiment, name: str, is_used: bool) -> Experiment:
    """Add or remove one feature. One that joins costs no rows, as its gaps are filled."""
    model = experiment.settings.model
    others = [each for each in (*(model.features or ()), *model.words) if each != name]
    experiment = choose(experiment, [*others, name] if is_used else others)
    return fill(experiment, name, is_used and _has_gaps(experiment, name))


def combine(experiment: Experiment, field: Literal["products", "ratios"], pair: Pair) -> Experiment:
    """Add the product or the ratio of two columns."""
    model = experiment.settings.model
    pairs = tuple(dict.fromkeys([*getattr(model, field), pair]))
    experiment = change(experiment, **{field: pairs})
    for name in pair:
        if name not in model.inputs:
            experiment = fill(experiment, name, _has_gaps(experiment, name))
    return experiment


def _has_gaps(experiment: Experiment, name: str) -> bool:
    return experiment.table.kind(name) != "category" and experiment.table[name].gaps > 0


def fill(experiment: Experiment, name: str, is_filled: bool) -> Experiment:
    """Choose whether a feature's gaps take its median, or cost their rows."""
    model = experiment.settings.model
    others = tuple(each for each in model.inputs if model.fills(each) and each != name)
    return change(experiment, fill_gaps=False, filled=(*others, name) if is_filled else others)


def retype(experiment: Experiment, name: str, told: str) -> Experiment:
    """Read a column as another type. One that is made a category or a date is meant to be used."""
    settings, kind_before = experiment.settings, experiment.table.kind(name)
    experiment = change(experiment, types={**settings.reading.types, name: told})
    if experiment.table.kind(name) in (kind_before, "number") or name == settings.model.target:
        return experiment
    return use(experiment, name, True)


def rename(experiment: Experiment, old: str, typed: str) -> Experiment:
    """Rename a column everywhere. A blank name is the file's own again."""
    settings = experiment.settings
    (in_file,) = settings.as_in_file([old])
    names = {**settings.reading.names, in_file: " ".join(typed.split()) or in_file}
    renamed = settings.under_names({was: now for was, now in names.items() if was != now})
    experiment.file.table(renamed.reading)  # which refuses a name that is taken
    return experiment.with_settings(renamed)


def take_logarithms(experiment: Experiment, is_on: bool) -> Experiment:
    """Take those of the target and of skewed features together. Alone, the first would let a
    price run away."""
    spec, table = experiment.settings.model, experiment.table
    if is_on:
        rows = table.shuffled(most=SAMPLE_ROWS)
        skewed = [name for name in spec.features or () if logarithms.is_skewed(table[name], rows)]
        spec = logarithms.with_logarithms(spec, skewed)
    else:
        spec = logarithms.without_logarithms(spec)
    return change(experiment, log_target=spec.log_target, shapes=spec.shapes)


# Rows


def keep(
    experiment: Experiment, name: str, signs: tuple[str, ...], filters: list[Filter]
) -> Experiment:
    """Replace those of a column's filters that have one of these signs."""
    model = experiment.settings.model
    after = (*(f for f in model.filters if f.column != name or f.sign not in signs), *filters)
    if not kept_rows(experiment.table, replace(model, filters=after)).any():
        raise DataError("The filters leave no rows to fit.")
    return change(experiment, filters=after)


def toggle_line(experiment: Experiment, line: int) -> Experiment:
    """Leave a line of the file out, or put it back."""
    lines = {*experiment.settings.model.dropped_lines} ^ {line}
    return change(experiment, dropped_lines=tuple(sorted(lines)))


def reread(experiment: Experiment, options: ReadOptions) -> Experiment:
    """Read the file another way. Left-out lines are put back if the rows have moved."""
    lines = experiment.parsed.lines
    experiment = experiment.changed(reading=options, start=None)
    if np.array_equal(lines, experiment.parsed.lines):
        return experiment
    return experiment.changed(dropped_lines=())
