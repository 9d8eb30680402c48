"""What the factor says beyond the minimum: standard errors, and the minimum for every λ."""

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.problem import Problem
from linreg_core.reduction import Reduction, inverse_of


def _noise(problem: Problem) -> float | None:
    """The standard deviation of one row about the fit; None if no row is to spare."""
    spare = problem.data.m - len(problem.errors.b)
    if spare <= 0:
        return None
    return problem.rmse_at(problem.best_theta) * float(np.sqrt(problem.data.mass / spare))


def standard_errors(problem: Problem) -> Floats | None:
    """Give the standard errors of the exact fit's θ in the data's units.

    Penalised or dependent columns have none.
    """
    data, deviation = problem.data, _noise(problem)
    if problem.is_penalised or problem.fit.dependences or deviation is None:
        return None
    inverse = inverse_of(data.factor[:-1, :-1])
    inverse[0] -= data.origin[:-1] @ inverse[1:]
    with np.errstate(over="ignore"):
        errors: Floats = deviation * np.hypot.reduce(inverse, axis=1)
    return errors


def ridge_path(
    data: Reduction, scale: Floats, ridges: Floats, columns: Ints | None = None
) -> Floats:
    """The minimum in the data's units, a row for each λ, of features divided by `scale`.

    Only `columns` are used, if given; the others get zeros.
    """
    used = np.arange(data.n) if columns is None else columns
    U, sigma, Vt = np.linalg.svd(data.factor[1:, 1 + used] / scale[used], full_matrices=False)
    sigma = np.where(sigma > 1e-13 * sigma[0], sigma, np.inf)
    shrunk = (data.factor[1:, -1] @ U) / (sigma + ridges[:, None] / sigma)
    thetas = np.zeros((len(ridges), data.n + 1))
    thetas[:, 1 + used] = shrunk @ Vt / scale[used]
    thetas[:, 0] = data.mean[-1] - thetas[:, 1:] @ data.mean[:-1]
    return thetas
