"""The table described: its columns, the lines left out, and the course's notation on it."""

import numpy as np

from linreg_app.fitting.dataset import Dataset
from linreg_app.fitting.design import Design
from linreg_app.i18n import _, ngettext
from linreg_app.reading.table import Column, Table
from linreg_app.wording.labels import TYPES
from linreg_app.wording.numbers import number, short, span, subscript
from linreg_app.wording.results import Grid

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def overview(dataset: Dataset) -> Grid:
    settings, passed_over = dataset.settings, dataset.defaults.passed_over
    roles = {name: _("not preselected: {reason}", reason=why) for name, why in passed_over.items()}
    roles |= dict.fromkeys(settings.features or (), _("feature")) | {
        settings.target or "": _("target")
    }
    rows = [
        [
            name,
            _("unclear") if column.question else str(TYPES[column.kind]),
            column.unit,
            _range(column),
            f"{column.gaps:,}",
            roles.get(name, ""),
        ]
        for name, column in dataset.table.columns.items()
    ]
    return Grid([_("Column"), _("Type"), _("Unit"), _("Range"), _("Gaps"), _("Use")], rows)


def _range(column: Column) -> str:
    if column.kind == "date" and column.extent:
        first, last = (
            column.text(int(pick(column.values))) for pick in (np.nanargmin, np.nanargmax)
        )
        return f"{first} … {last}"
    if column.kind != "category":
        return span(column.extent) if column.extent else ""
    counts = np.bincount(column.values.astype(int))
    commonest = column.levels[int(counts.argmax())] or _("blank")
    return ngettext(
        "{n:,} level: {level}",
        "{n:,} levels, most often {level}",
        int(np.count_nonzero(counts)),
        level=short(commonest, 16),
    )


def left_out(table: Table, design: Design | None, most: int) -> Grid:
    found = [(row.line, str(row.reason)) for row in table.left_out[:most]]
    if design:
        for row in design.rows_with_gaps[:most].tolist():
            column = design.gap_in(row)
            reason = _("a gap in “{name}”", name=column.name)
            cell = column.text(row).strip()
            found.append(
                (int(table.lines[row]), f"{reason}: {short(cell, 40)}" if cell else reason)
            )
    return Grid(
        [_("Line"), _("Why it was left out")],
        [[str(line), why] for line, why in sorted(found)[:most]],
    )


def notation(design: Design, i: int, j: int) -> Grid:
    """i and j count from 1, as in the course."""
    X, y = design.matrix(design.rows[i - 1 : i])
    above, line = f"⁽{i}⁾".translate(_SUPERSCRIPTS), design.table.lines[design.rows[i - 1]]
    vector = "; ".join([*map(number, X[0, :8]), *["…"] * (X.shape[1] > 8)])
    rows = [
        ["m", f"{design.m:,}", _("the number of training examples: the rows used")],
        ["n", f"{len(design.terms):,}", _("the number of features")],
        [
            f"x{above}",
            f"[{vector}]",
            _("the features of example {i}, on line {line} of the file", i=i, line=line),
        ],
        [
            f"x{subscript(j)}{above}",
            number(X[0, j - 1]),
            _("feature {j}, “{name}”, of example {i}", i=i, j=j, name=design.terms[j - 1]),
        ],
        [
            f"y{above}",
            number(y[0]),
            _("the target, “{name}”, of example {i}", i=i, name=design.target_name),
        ],
        [f"x₀{above}", "1", _("always 1, so that θ₀ is the intercept")],
    ]
    return Grid([_("Symbol"), _("Value"), _("Meaning")], rows, labels=3)
