"""Which sales are of one and the same house."""

from collections.abc import Mapping

import numpy as np

from linreg_core.arrays import Ints
from linreg_core.caches import cached
from linreg_core.validation import first_copies
from linreg_lab.model import timing
from linreg_lab.model.columns import names, roles
from linreg_lab.model.columns.copies import MOST_LISTINGS
from linreg_lab.model.design import Design
from linreg_lab.model.pricing import geography
from linreg_lab.model.pricing.typical import House
from linreg_lab.model.terms.variables import Vocabulary, is_unknown
from linreg_lab.reading.columns import Column
from linreg_lab.reading.entries import float_or_nan


@cached()
def _labels(design: Design) -> list[str]:
    """Find the columns that name a house: an identifier, or an address."""
    table = design.table
    return [
        name
        for name in table.names
        if name != design.target.name
        and (
            roles.is_identifier(table.glance(name))
            or (names.is_address(name) and roles.is_free_text(table, name))
        )
    ]


def parcels(design: Design, rows: Ints) -> Ints:
    """Give each of some rows a number, which is the same for the sales of one house.

    They share an identifier or an address, or are near-copies, or have one position and differ in
    no feature but the date.
    """
    table, groups = design.table, np.arange(len(rows))
    keys = [design.copies_among(rows)]
    for column in (table[name] for name in _labels(design)):
        keys.append(np.where(column.is_gap[rows], groups, first_copies([column.values[rows]])))
    if geography.position(design):
        sold = timing.sold_in(design)
        features = (name for name in design.encoder.variables if name != sold)
        keys.append(first_copies(table[name].values[rows] for name in features))
    while True:  # until each row has the lowest number of all that it is linked to
        before = groups
        for key in keys:
            lowest = np.full(len(rows), len(rows))
            np.minimum.at(lowest, key, groups)
            groups = lowest[key]
        if (groups == before).all():
            return groups


def own_sales(design: Design, house: House, cells: Mapping[str, str], line: int | None) -> Ints:
    """Find the fitted rows that are this very house.

    It began as their `line`, or its `cells` in a file to price name it as they do, or it agrees
    with them in every field. Where many sales agree, they are only its twins.
    """
    table, rows, sold = design.table, design.rows, timing.sold_in(design)
    own = [rows[table.lines[rows] == line]]
    agreeing = rows
    for name, each in design.encoder.variables.items():
        if name != sold and not isinstance(each, Vocabulary):
            theirs = design.encoder.values(table, name, agreeing)
            is_blank = is_unknown(np.array([house[name]]))
            agreeing = agreeing[np.isnan(theirs) if is_blank else theirs == house[name]]
    for name in (name for name in _labels(design) if name in cells):
        if not roles.is_counter(table[name], is_unnamed=False):  # each file counts its own rows
            own.append(_with_cell(table[name], rows, cells[name]))
    for name in (name for name in cells if name in table and len(agreeing) > 1):
        narrower = _with_cell(table[name], agreeing, cells[name])
        if len(narrower):
            agreeing = narrower
    if len(agreeing) <= MOST_LISTINGS or len(np.unique(design.target.values[agreeing])) == 1:
        own.append(agreeing)
    return np.concatenate(own)


def _with_cell(column: Column, rows: Ints, cell: str) -> Ints:
    is_text = column.kind == "category"
    value = column.codes.get(" ".join(cell.split()) or "?") if is_text else float_or_nan(cell)
    return np.asarray(rows[column.values[rows] == value])
