"""Carrying settings to another file, or to another reading of one. What no longer holds is dropped,
and the user is told."""

from dataclasses import replace

from linreg_core import DataError
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import DescentSpec, View
from linreg_lab.model.design import Undecided, kept_rows
from linreg_lab.model.filters import Filter, by_column, rule
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.table import Table


def without_missing_columns(experiment: Experiment) -> Experiment:
    """Forget all that was said of the columns that the table lacks."""
    if not (missing := experiment.missing_columns):
        return experiment
    chosen = experiment.chosen
    names = {was: now for was, now in chosen.reading.names.items() if was not in missing}
    chosen = chosen.renamed(lambda name: None if name in missing else name)
    return experiment.with_settings(chosen.changed(names=names, start=None))


def without_unusable_filters(experiment: Experiment) -> tuple[Experiment, list[DataError]]:
    """Drop the filters that leave no row or do not suit their column's type, and name them."""
    table, kept, problems = experiment.file.table(experiment.chosen.reading), list[Filter](), []
    for name, filters in by_column(experiment.chosen.model.filters).items():
        if _leave_a_row(table, [*kept, *filters]):
            kept += filters
            continue
        problems.append(
            DataError(
                "The filter on “{name}” ({rule}) was removed, because no row passes it or it "
                "does not suit the column's type.",
                name=name,
                rule=rule(filters),
            )
        )
    if problems:
        experiment = experiment.changed(filters=tuple(kept), start=None)
    return experiment, problems


def _leave_a_row(table: Table, filters: list[Filter]) -> bool:
    try:
        return bool(kept_rows(table, ModelSpec(filters=tuple(filters))).any())
    except Undecided:  # the user is asked, and they may then do so
        return True
    except DataError:
        return False


def for_these_rows(
    experiment: Experiment, checksum: str | None
) -> tuple[Experiment, list[DataError]]:
    """Drop what was said of another file's rows. The `checksum` is of its left-out lines."""
    experiment, problems = without_unusable_filters(experiment)
    own = experiment.checksum_of(experiment.chosen.model.dropped_lines)
    if checksum and own and own != checksum:
        moved = DataError(
            "The link leaves some lines out, but this file has other houses on those "
            "lines. It may have been sorted or edited, so no line is left out."
        )
        return experiment.changed(dropped_lines=()), [*problems, moved]
    return experiment, problems


def following(before: Experiment, new: Experiment) -> Experiment:
    """Give a new file the last one's descent and, if it has the same columns, its model too."""
    chosen, descent = before.chosen, replace(before.chosen.descent, start=None)
    if not new.parsed.how.header or before.parsed.file_names != new.parsed.file_names:
        is_the_models = chosen.model.evidence or descent.optimiser.alpha_is_a_distance
        return new.changed(descent=DescentSpec(descent.scaling) if is_the_models else descent)
    told, model = chosen.reading, chosen.model
    if before.file.contents != new.file.contents:  # its lines may have moved
        model = replace(model, dropped_lines=())
    columns = {"types": told.types, "units": told.units, "gaps": told.gaps, "names": told.names}
    return new.changed(**columns).changed(model=model, descent=descent)


def worth_watching(experiment: Experiment) -> Experiment:
    """Make a new file open on a run that neither diverges nor arrives at once."""
    if experiment.trial().run.status == "diverged":
        experiment = experiment.changed(descent=DescentSpec())
    if experiment.trial().is_over_at_once:
        return experiment.changed(is_slowed=True)
    return experiment


def view_after(view: View, before: Experiment, after: Experiment) -> View:
    """Make the view follow its columns when an edit renames them, or moves them within θ."""
    old_names, new_names = before.chosen.reading.names, after.chosen.reading.names
    if old_names != new_names:

        def renamed(name: str) -> str:
            (in_file,) = before.chosen.as_in_file([name])
            return new_names.get(in_file, in_file)

        return replace(
            view,
            column=view.column and renamed(view.column),
            against=view.against and renamed(view.against),
            house={renamed(name): text for name, text in view.house.items()},
            rest={renamed(name): text for name, text in view.rest.items()},
        )
    if not (view.across or view.up) or before.chosen.model == after.chosen.model:
        return view
    try:
        old, new = before.basis().design.names, after.basis().design.names
    except DataError:
        return view

    def moved(j: int | None) -> int | None:
        if not j or j > len(old):
            return j
        return new.index(old[j - 1]) + 1 if old[j - 1] in new else None

    return replace(view, across=moved(view.across), up=moved(view.up))
