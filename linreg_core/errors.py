"""The one exception that bad data or a bad setting raises, and checks that raise it."""

import math
from numbers import Real

import numpy as np


class DataError(ValueError):
    """Data or a setting that cannot be used. The message names the cause and is fit to show.

    The sentence and the values in it are kept apart, so that a caller can translate it.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values) if values else template)
        self.template = template
        self.values = values


def positive(value: object, name: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise DataError("{name} must be a number above zero, such as 0.01.", name=name)
    return float(value)


def iteration_count(value: object) -> int:
    if isinstance(value, int | float | np.integer) and 0 <= value <= 1e15 and value % 1 == 0:
        return int(value)
    raise DataError("The number of iterations must be a whole number from 0 to 1e15.")
