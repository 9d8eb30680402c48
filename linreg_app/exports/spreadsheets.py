"""CSV files that Excel opens rightly, and in which nobody's text becomes a formula."""

import csv
import io
import re

import numpy as np
import pandas as pd

from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.listings import Listings
from linreg_app.i18n import _

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?")


def as_text(cell: object) -> object:
    """A leading apostrophe is how a spreadsheet is told that a cell is text."""
    is_risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a signature, without which Excel takes the file for the local code page."""
    safe = frame.copy(deep=False)
    for position, (_name, column) in enumerate(frame.items()):
        if not pd.api.types.is_numeric_dtype(column.dtype):
            safe.isetitem(position, column.map(as_text).to_numpy())
        elif (column.fillna(0) % 1 == 0).all() and not column.abs().max() > 1e15:
            safe.isetitem(position, column.astype("Int64").array)  # 2003, not 2003.0
    header = [str(as_text(name)) for name in frame.columns]
    text = safe.to_csv(
        index=False, header=header, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")


def history(experiment: Experiment) -> bytes:
    run = experiment.run
    thetas = {f"theta_{j}": column for j, column in enumerate(run.thetas.T)}
    return to_csv(
        pd.DataFrame({"iteration": run.steps, "J": run.costs, "J_minus_best": run.excess, **thetas})
    )


def coefficients(experiment: Experiment) -> bytes:
    problem = experiment.problem
    columns = {
        "term": [_("intercept"), *experiment.design.terms],
        "coefficient": experiment.model.theta,
        "normal_equation": problem.exact.theta,
        "scaled_theta": experiment.run.theta,
        "shift": np.append(0, problem.scaling.shift),
        "scale": np.append(1, problem.scaling.scale),
    }
    return to_csv(pd.DataFrame(columns))


def predictions(listings: Listings) -> bytes:
    return to_csv(listings.with_inputs())


def prepared_table(experiment: Experiment) -> bytes:
    """The model columns and then the target, unscaled, for the rows that were used."""
    design, out = experiment.design, io.BytesIO()
    out.write(to_csv(pd.DataFrame(columns=[*design.terms, design.target_name])))
    for X, y in design.blocks():
        pd.DataFrame(np.column_stack([X, y])).to_csv(
            out, index=False, header=False, lineterminator="\r\n"
        )
    return out.getvalue()
