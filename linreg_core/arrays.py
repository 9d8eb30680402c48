"""Array types, and the shape checks that keep anything from broadcasting by accident."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linreg_core.errors import DataError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError("{name} must be an array of numbers.", name=name) from error


def as_matrix(X: ArrayLike) -> Floats:
    """X as m rows by n features. A flat array is one feature."""
    matrix = as_floats(X, "X")
    if matrix.ndim not in (1, 2):
        raise DataError("X must have one row per example and one column per feature.")
    return matrix[:, None] if matrix.ndim == 1 else matrix


def as_vector(values: ArrayLike, length: int, name: str) -> Floats:
    """Exactly `length` numbers, given flat or as one column."""
    vector = as_floats(values, name)
    if vector.shape not in ((length,), (length, 1)):
        raise DataError(
            "{name} must hold {length} numbers, but its shape is {shape}.",
            name=name,
            length=length,
            shape=vector.shape,
        )
    return vector.reshape(length)
