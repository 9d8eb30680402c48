"""The date of sale, and the test on the latest sales."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from linreg_core import DataError, Model, Problem
from linreg_core.arrays import Floats, Ints
from linreg_core.validation import Scores
from linreg_lab.model.columns.dates import sale_date, sale_date_among
from linreg_lab.model.design import Design, in_money
from linreg_lab.model.terms.variables import Quantity, Variable
from linreg_lab.model.validation import FEWEST_ROWS

LATEST = 0.2

Relearn = Callable[[Design, Ints], Design]  # makes a model again, from only some of its rows


def sold_among(variables: Mapping[str, Variable]) -> str | None:
    dates = (v for v in variables.values() if isinstance(v, Quantity) and v.source.kind == "date")
    return sale_date_among({each.source.name: each.high - each.low for each in dates})


def sold_in(design: Design) -> str | None:
    """The file's date of sale, whether or not the model uses it."""
    return sold_among(design.encoder.variables) or sale_date(design.table)


@dataclass(frozen=True, eq=False)
class Later:
    """The latest fifth of the sales, as a fit to the earlier ones prices them."""

    since: float
    estimates: Floats
    actual: Floats

    @classmethod
    def of(cls, sample: Design, like: Problem, relearn: Relearn) -> "Later | None":
        """Test a model on the latest sales.

        Give none without a date of sale, or with too few sales on either side.
        """
        if not (sold := sold_in(sample)):
            return None
        dates = sample.table[sold].values[sample.rows]
        known = np.sort(dates[~np.isnan(dates)])
        if not len(known):
            return None
        since = float(known[int((1 - LATEST) * len(known))])
        earlier, later = sample.rows[dates < since], sample.rows[dates >= since]
        actual = sample.target.values[later]
        if len(earlier) < max(len(later), 2 * FEWEST_ROWS) or len(later) < FEWEST_ROWS:
            return None
        try:
            design = relearn(sample, earlier)
            ridge, mode = like.ridge * design.m / like.data.m, like.scaling.mode
            problem = Problem.from_reduction(design.reduction, mode, False, design.penalties)
        except DataError:
            return None
        with np.errstate(all="ignore"):
            found = problem.with_ridge(ridge).exact.predict(design.matrix(later)[0])
        return (
            cls(since, in_money(found, design.spec.log_target), actual) if np.ptp(actual) else None
        )

    @classmethod
    def in_test_set(cls, design: Design, model: Model) -> "Later | None":
        """Take those houses of the test set that were sold after all that the model saw."""
        test, sold = design.test, sold_in(design)
        if not (test and sold):
            return None
        dates = design.table[sold].values
        is_later = dates[test.rows] >= np.fmax.reduce(dates[design.rows])
        if not is_later.any():
            return None
        rows = test.rows[is_later]
        estimates = test.estimates(model)[is_later]
        return cls(float(dates[rows].min()), estimates, design.target.values[rows])

    @property
    def scores(self) -> Scores:
        return Scores.of(self.estimates, self.actual)
