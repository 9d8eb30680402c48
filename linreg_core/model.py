"""The course's definitions, on the rows themselves. X has no column of ones: x₀ is implied."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, as_matrix, as_vector


def hypothesis(theta: ArrayLike, X: ArrayLike) -> Floats:
    """h(x) = θ₀ + θ₁x₁ + … + θₙxₙ, for each row."""
    X = as_matrix(X)
    theta = as_vector(theta, X.shape[1] + 1, "θ")
    predictions: Floats = theta[0] + X @ theta[1:]
    return predictions


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """J(θ) = Σ(h − y)² / 2m: half the mean squared error."""
    errors = _errors(theta, X, y)
    return float(errors @ errors) / (2 * len(errors))


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """∂J/∂θⱼ = Σ(h − y)xⱼ / m, for every j at once."""
    errors = _errors(theta, X, y)
    return np.append(errors.sum(), errors @ as_matrix(X)) / len(errors)


def _errors(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    predictions = hypothesis(theta, X)
    return predictions - as_vector(y, len(predictions), "y")


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted formula in the data's own units, so it takes unscaled rows."""

    theta: Floats

    @property
    def intercept(self) -> float:
        return float(self.theta[0])

    @property
    def coefficients(self) -> Floats:
        return self.theta[1:]

    def predict(self, X: ArrayLike) -> Floats:
        return hypothesis(self.theta, X)
