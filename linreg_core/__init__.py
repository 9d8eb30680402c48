"""Multivariate linear regression by gradient descent, on numpy alone."""

from linreg_core.errors import DataError
from linreg_core.methods import Adam, Momentum
from linreg_core.model import Model, cost, gradient, hypothesis
from linreg_core.problem import Problem
from linreg_core.reduction import Reduction
from linreg_core.run import Run
from linreg_core.scaling import MODES, Scaling

__all__ = [
    "MODES",
    "Adam",
    "DataError",
    "Model",
    "Momentum",
    "Problem",
    "Reduction",
    "Run",
    "Scaling",
    "cost",
    "gradient",
    "hypothesis",
]
