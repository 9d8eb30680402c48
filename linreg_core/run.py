"""The record of one descent: its history, its verdict and why it ended."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.methods import Method

Status = Literal["converged", "descending", "diverged"]
Ending = Literal[
    "converged", "iterations", "small fall", "blow-up", "overflow", "horizon", "work cap"
]

BLOW_UP = 1e6  # a diverging run ends when J passes this many times its start
OVERFLOW = 1e50  # a step to beyond this many times the start is not recorded at all


@dataclass(frozen=True, eq=False)
class Run:
    """Row i of `thetas`, `excess` and `costs` is the state after `steps[i]` updates.

    Iteration 0 is the start. Every iteration is kept unless the run is very long. θ and J are on
    the scale that descent saw.
    """

    method: Method
    alpha: float
    status: Status
    ending: Ending
    iterations_to_converge: int | None
    best_cost: float
    steps: Ints
    thetas: Floats
    moves: Floats  # what the next step subtracts from each θ
    excess: Floats  # J − J*, computed directly, so that it keeps its digits near the minimum
    batch_size: int | None = None  # None if each step saw all the rows
    batch_gradients: Floats | None = None  # of each next step

    @property
    def costs(self) -> Floats:
        return self.best_cost + self.excess

    @property
    def iterations(self) -> int:
        return int(self.steps[-1])

    @property
    def theta(self) -> Floats:
        theta: Floats = self.thetas[-1]
        return theta

    @property
    def cost(self) -> float:
        return self.best_cost + float(self.excess[-1])

    @property
    def has_risen(self) -> bool:
        """False for a diverging run whose J has so far only fallen."""
        return self.ending == "overflow" or bool(self.excess[-1] > self.excess.min() * (1 + 1e-9))

    def thinned(self, points: int) -> "Run":
        """Keep at most `points` states: the first few, the last, the lowest, and some between."""
        points = max(points, 7)
        if len(self.steps) <= points:
            return self
        rows = np.searchsorted(self.steps, spread(self.iterations, points - 1))
        rows = np.union1d(rows, [self.excess.argmin()])
        spare = np.setdiff1d(np.arange(points), rows)[: points - len(rows)]
        return self.at(np.union1d(rows, spare))

    def curve(self) -> "Run":
        """Keep J alone. The θ of a wide model is nearly all of a run's memory."""
        none = np.empty((len(self.steps), 0))
        return replace(self, thetas=none, moves=none, batch_gradients=None)

    def at(self, rows: Ints | slice) -> "Run":
        return replace(
            self,
            steps=self.steps[rows],
            thetas=self.thetas[rows],
            moves=self.moves[rows],
            excess=self.excess[rows],
            batch_gradients=None if self.batch_gradients is None else self.batch_gradients[rows],
        )

    def cut_at_blow_up(self, scale: float) -> "Run":
        """End the run where J first passes a million times `scale`, if it does."""
        within = self.excess <= BLOW_UP * scale - self.best_cost
        if within.all():
            return self
        last = int(within.argmin())
        recordable = bool(self.excess[last] <= OVERFLOW * scale)
        return replace(
            self.at(slice(last + recordable)),
            status="diverged",
            ending="blow-up" if recordable else "overflow",
        )


def spread(last: int, points: int) -> Ints:
    """Choose at most `points` iterations from 0 to `last`, dense on a linear and a logarithmic
    axis.
    """
    if last < points:
        return np.arange(last + 1)
    third = max(points // 3, 2)
    between = np.append(np.geomspace(third, last, third), np.linspace(0, last, third))
    return np.union1d(np.arange(third), between.round().astype(np.int64))
