"""Five folds of a design. Each learns its own medians and levels, and is reduced once."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core import DataError, Problem, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.validation import FOLDS, folds
from linreg_lab import waiting
from linreg_lab.caches import once
from linreg_lab.model.design import Design

FEWEST_ROWS = 2 * FOLDS
MOST_ROWS = 50_000
MOST_CELLS = 12_000_000


def shared_sample(design: Design, most: int) -> Design:
    """At most so many of its rows. Any two models of one table prefer the same ones."""
    if design.m <= most:
        return design
    priorities = np.random.default_rng(1).random(len(design.table))[design.rows]
    return replace(design, rows=np.sort(design.rows[np.argpartition(priorities, most)[:most]]))


def fold_positions(table_rows: int, rows: Ints, originals: Ints) -> list[Ints]:
    """A row's fold is fixed by its place in the table, so that all models are judged alike.

    But a copy goes with its original, or each would give the other away.
    """
    fold_of = np.empty(table_rows, dtype=np.int8)
    for fold, members in enumerate(folds(table_rows)):
        fold_of[members] = fold
    found = (np.flatnonzero(fold_of[rows[originals]] == fold) for fold in range(FOLDS))
    return [positions for positions in found if 0 < len(positions) < len(rows)]


def shared_folds(design: Design) -> list[Ints]:
    return fold_positions(len(design.table), design.rows, design.originals)


@dataclass(frozen=True, eq=False)
class Fold:
    positions: Ints  # of the held-out rows, among those of the folds
    training: Design
    problem: Problem
    X: Floats  # the held-out rows, as this fold encodes them
    y: Floats

    @once
    def held_out(self) -> Reduction:
        return Reduction.from_data(self.X, self.y)


@dataclass(frozen=True, eq=False)
class Folds:
    design: Design  # of a large table, a sample, so that no later question depends on its size
    parts: list[Fold]

    @classmethod
    def of(cls, design: Design) -> "Folds | None":
        """None if the rows are too few, or too alike, to hold any out."""
        design = shared_sample(design, min(MOST_ROWS, MOST_CELLS // len(design.names)))
        if design.m - design.copies < FEWEST_ROWS:
            return None
        parts = []
        for positions in shared_folds(design):
            training = design.relearned(np.delete(design.rows, positions))
            try:
                problem = Problem.from_reduction(
                    Reduction.from_data(*training.matrix(training.rows))
                )
            except DataError:  # without these rows, the target does not vary
                return None
            parts.append(
                Fold(positions, training, problem, *training.matrix(design.rows[positions]))
            )
            waiting.report(len(parts) / FOLDS)
        return cls(design, parts) if parts else None

    @once
    def X(self) -> Floats:
        """The rows as the whole model encodes them."""
        return self.design.matrix(self.design.rows)[0]
