"""Each way in which the data is cleaned, or could be, as a change of ordinary settings."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_lab.experiment.settings import Changes, Settings
from linreg_lab.model.automatic.suspects import Suspects
from linreg_lab.model.filters import Filter, by_column, passing
from linreg_lab.reading.table import Table

Kind = Literal["placeholders", "nominal", "filter", "wild lines", "shared", "lines"]


@dataclass(frozen=True)
class Step:
    kind: Kind
    is_applied: bool
    toggle: Changes  # which undoes it, or applies it
    column: str = ""
    values: tuple[float, ...] = ()
    filters: tuple[Filter, ...] = ()
    lines: tuple[int, ...] = ()
    rows: int = 0  # that a filter leaves out


def steps(table: Table, settings: Settings, suspects: Suspects) -> list[Step]:
    """List the cleaning steps that are applied, and those that the suspects call for."""
    model, gaps, found = settings.model, settings.reading.gaps, []
    for name, values in gaps.items():
        rest = {other: kept for other, kept in gaps.items() if other != name}
        found.append(Step("placeholders", True, {"gaps": rest}, name, values))
    for name, values in suspects.placeholders.items():
        if name in model.columns and (
            new := tuple(v for v in values if v not in gaps.get(name, ()))
        ):
            more = {**gaps, name: tuple(sorted([*gaps.get(name, ()), *new]))}
            found.append(Step("placeholders", False, {"gaps": more}, name, new))

    def filtering(kind: Kind, is_applied: bool, filters: list[Filter], after: list[Filter]) -> Step:
        column = table[filters[0].column]
        rows = np.count_nonzero(
            ~passing(filters, column) & ~np.isnan(table[model.target or ""].values)
        )
        return Step(
            kind,
            is_applied,
            {"filters": tuple(after)},
            column.name,
            (),
            tuple(filters),
            (),
            int(rows),
        )

    for name, filters in by_column(model.filters).items():
        others = [each for each in model.filters if each.column != name]
        found.append(
            filtering(
                "nominal" if filters == [suspects.nominal] else "filter", True, filters, others
            )
        )
    if (nominal := suspects.nominal) and nominal.column not in by_column(model.filters):
        found.append(filtering("nominal", False, [nominal], [*model.filters, nominal]))

    dropped, wild = set(model.dropped_lines), set(suspects.wild_lines)
    shared = set(suspects.shared_lines)
    groups: list[tuple[Kind, bool, set[int]]] = [
        ("wild lines", True, dropped & wild),
        ("shared", True, dropped & shared),
        ("lines", True, dropped - wild - shared),
        ("shared", False, shared - dropped),
        ("wild lines", False, wild - dropped),
    ]
    for kind, is_applied, lines in groups:
        if lines:
            toggle = {"dropped_lines": tuple(sorted(dropped ^ lines))}
            found.append(
                Step(kind, is_applied, toggle, model.target or "", lines=tuple(sorted(lines)))
            )
    return found
