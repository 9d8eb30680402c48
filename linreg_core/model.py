"""The course's definitions, on the rows themselves. X has no column of ones: x₀ is implied."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, as_matrix, as_vector


def hypothesis(theta: ArrayLike, X: ArrayLike) -> Floats:
    """Compute h(x) = θ₀ + θ₁x₁ + … + θₙxₙ for each row.

    Parameters
    ----------
    theta : array of shape (n + 1,)
        The parameters, θ₀ first.
    X : array of shape (m, n)
        The features, with no column of ones.

    Returns
    -------
    array of shape (m,)
        The predictions.
    """
    X = as_matrix(X)
    theta = as_vector(theta, X.shape[1] + 1, "θ")
    predictions: Floats = theta[0] + X @ theta[1:]
    return predictions


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Compute the course's cost, J(θ) = Σ(h(x) − y)² / 2m.

    Parameters
    ----------
    theta : array of shape (n + 1,)
        The parameters, θ₀ first.
    X : array of shape (m, n)
        The features, with no column of ones.
    y : array of shape (m,)
        The target.

    Returns
    -------
    float
        Half the mean squared error.
    """
    errors = _errors(theta, X, y)
    return float(errors @ errors) / (2 * len(errors))


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """Compute ∂J/∂θⱼ = Σ(h(x) − y)xⱼ / m, where x₀ = 1.

    Parameters
    ----------
    theta : array of shape (n + 1,)
        The parameters, θ₀ first.
    X : array of shape (m, n)
        The features, with no column of ones.
    y : array of shape (m,)
        The target.

    Returns
    -------
    array of shape (n + 1,)
        The gradient of `cost`.
    """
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
