"""Prices multiply, so a model of their logarithm is often better, and it never goes below zero."""

from dataclasses import replace

import numpy as np

from linreg_core.arrays import Ints
from linreg_lab.model.columns.outliers import is_count
from linreg_lab.model.spec import ModelSpec, Shape
from linreg_lab.reading.columns import Column

LOG = Shape("log")
SKEW = 1.0


def can_take_log(column: Column) -> bool:
    """A logarithm would hardly bend a year, and a small count reads better as it is."""
    low, high = column.extent or (0, 0)
    return column.kind == "number" and 0 <= low < high / 3 and not is_count(low, high)


def is_skewed(column: Column, rows: Ints) -> bool:
    """Left straight under a logarithmic target, its long tail would be priced exponentially."""
    known = column.values[rows][~column.is_gap[rows]]
    if not can_take_log(column) or not len(known) or not np.ptp(known):
        return False
    centred = (known := known / known.max()) - known.mean()
    return bool(np.mean(centred**2 * centred) > SKEW * centred.std() ** 3)


def with_logarithms(spec: ModelSpec, names: list[str]) -> ModelSpec:
    """Take the logarithm of the target, and of these features unless they have a shape already."""
    shapes = dict.fromkeys(names if spec.degree == 1 else (), LOG)
    return replace(spec, log_target=True, shapes={**shapes, **spec.shapes})


def without_logarithms(spec: ModelSpec) -> ModelSpec:
    shapes = {name: shape for name, shape in spec.shapes.items() if shape != LOG}
    return replace(spec, log_target=False, shapes=shapes)
