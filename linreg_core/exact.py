"""The exact least-squares fit, which is the normal equation's answer, from the reduced rows."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.reduction import Reduction, inverse_of, triangle

# A column is dependent when what earlier columns leave of it is this small beside the terms that
# cancelled. That is rounding error, even in a file saved with 15 digits; NIST's Filip, the
# worst-conditioned certified problem, leaves a thousand times more.
RANK_CUT = 1e-13


@dataclass(frozen=True, eq=False)
class Dependence:
    """Feature `column` equals offset + Σ weights·x in every row. No weights: it is constant."""

    column: int
    offset: float
    weights: Floats

    @property
    def sources(self) -> list[int]:
        return [int(j) for j in np.flatnonzero(self.weights)]

    @property
    def direction(self) -> Floats:
        """A change of θ, in the data's units, that changes no prediction."""
        direction = np.append(self.offset, self.weights)
        direction[1 + self.column] = -1.0
        return direction


@dataclass(frozen=True, eq=False)
class ExactFit:
    """The minimum of J, in the data's own units.

    `factor` is the reduction's, cut to one row per direction that θ can move the predictions in;
    `cost` is the part of J that no θ removes. `theta` gives dependent columns a zero.
    """

    theta: Floats
    cost: float
    factor: Floats
    dependences: tuple[Dependence, ...]

    @classmethod
    def solve(cls, data: Reduction) -> "ExactFit":
        dependences = find_dependences(data)
        dependent = [1 + dependence.column for dependence in dependences]
        kept = sorted(set(range(data.n + 1)) - set(dependent))
        rank, order = len(kept), [*kept, data.n + 1, *dependent]
        factor = triangle(data.factor[:, order]) if dependent else data.factor

        theta = np.zeros(data.n + 1)
        theta[kept] = np.linalg.solve(factor[:rank, :rank], factor[:rank, rank])
        theta[0] += data.origin[-1] - theta[1:] @ data.origin[:-1]
        cost = float(factor[rank, rank] ** 2 / (2 * data.m))
        factor = factor[:rank, np.argsort(order)] if dependent else factor[:rank]
        return cls(theta, cost, factor, dependences)

    @classmethod
    def under(cls, data: Reduction, penalties: Floats | None) -> "ExactFit":
        """Any penalties. With ΣΛⱼθⱼ² added, θ is unique, so no direction is cut."""
        if penalties is None:
            return cls.solve(data)
        X, y = data.factor[1:, 1:-1], data.factor[1:, -1]
        slopes = np.linalg.solve(X.T @ X + np.diag(penalties), y @ X)
        return cls.at(data, np.append(data.mean[-1] - slopes @ data.mean[:-1], slopes))

    @classmethod
    def at(cls, data: Reduction, theta: Floats) -> "ExactFit":
        """A penalised fit whose θ is known."""
        return cls(theta, float(data.factor[-1, -1] ** 2 / (2 * data.m)), data.factor[:-1], ())


def find_dependences(data: Reduction) -> tuple[Dependence, ...]:
    """The features that a constant and earlier features determine, by Gram–Schmidt in order."""
    n = data.n
    size = np.maximum(np.hypot(data.mean, data.deviation)[:n], np.finfo(float).tiny)
    columns = data.factor[1:, 1:-1].T / size[:, None] / np.sqrt(data.m)
    if n < data.m and _are_independent(columns[:, :n]):
        return ()
    basis = np.zeros((n, n + 1))  # orthonormal rows that span the independent columns so far
    recipes = np.zeros((n, n))  # each of those rows as a combination of the columns
    rank, found = 0, []
    for j, column in enumerate(columns):
        along = basis[:rank] @ column
        rest = column - along @ basis[:rank]
        rest -= (basis[:rank] @ rest) @ basis[:rank]  # a second pass removes the first's rounding
        weights = along @ recipes[:rank]
        noise = RANK_CUT * (1 + np.abs(weights).sum())
        if (length := np.linalg.norm(rest)) > noise and rank < data.m - 1:
            weights[j] = -1.0
            basis[rank], recipes[rank] = rest / length, -weights / length
            rank += 1
        else:
            matters = np.abs(weights) * data.deviation[:n] / size > noise
            weights = np.where(matters, weights, 0.0) * size[j] / size
            found.append(Dependence(j, float(data.mean[j] - weights @ data.mean[:n]), weights))
    return tuple(found)


def _are_independent(columns: Floats) -> bool:
    """The usual case, settled at once: the inverse of the triangle holds every recipe."""
    if not (np.abs(columns.diagonal()) > RANK_CUT).all():
        return False
    with np.errstate(all="ignore"):
        return bool((RANK_CUT * np.abs(inverse_of(columns.T)).sum(axis=0) < 1).all())
