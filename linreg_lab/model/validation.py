"""The validator: every held-out figure that is shown comes from these five folds."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from linreg_core import DataError, Problem, Reduction, Scaling
from linreg_core.arrays import Floats, Ints
from linreg_core.inference import ridge_path
from linreg_core.validation import FOLDS, ErrorRange, Scores
from linreg_lab import waiting
from linreg_lab.caches import Memo, once
from linreg_lab.model.design import Design, in_money
from linreg_lab.model.folds import FEWEST_ROWS, JUDGING, fold_positions, shared_sample

MOST_ROWS = 50_000
MOST_CELLS = 12_000_000


@dataclass(frozen=True, eq=False)
class Validation:
    """Estimates in money, for the rows of the folds."""

    rows: Ints  # of the table
    actual: Floats
    fitted: Floats
    out_of_fold: Floats
    fold_of: Ints

    @once
    def scores(self) -> tuple[Scores, Scores, Scores]:
        """On the training rows, held out, and guessing the mean of the other folds."""
        sums, counts = np.bincount(self.fold_of, self.actual), np.bincount(self.fold_of)
        means = ((sums.sum() - sums) / (counts.sum() - counts))[self.fold_of]
        training, held_out, baseline = (
            Scores.of(estimates, self.actual)
            for estimates in (self.fitted, self.out_of_fold, means)
        )
        return training, held_out, baseline

    @once
    def range(self) -> ErrorRange | None:
        return ErrorRange.learn(self.out_of_fold, self.actual)

    def worst(self, count: int) -> Ints:
        """Positions of the largest held-out errors, the worst first."""
        return np.argsort(-np.abs(self.out_of_fold - self.actual), kind="stable")[:count]

    @property
    def worst_share(self) -> float:
        """How much of the held-out squared error the worst row makes."""
        errors = np.abs(self.out_of_fold - self.actual)
        return float(1 / np.square(errors / errors.max()).sum()) if errors.max() else 0.0


@dataclass(frozen=True, eq=False)
class Fold:
    """It learns its own medians, levels and knots, and is reduced once."""

    positions: Ints  # of the held-out rows, among those of the folds
    training: Design
    problem: Problem
    X: Floats  # the held-out rows, as this fold encodes them
    y: Floats

    @once
    def held_out(self) -> Reduction:
        return Reduction.from_data(self.X, self.y)


class Validator:
    def __init__(self, design: Design, folds: list[Fold], whole: int) -> None:
        self.design = design  # of a large table, a sample, so that no question depends on its size
        self.folds = folds
        self.actual = design.target.values[design.rows]
        self._whole = whole
        self._problems: Memo[tuple[str, bool, float], list[Problem]] = Memo(2)

    @classmethod
    def of(cls, design: Design, whole: int) -> "Validator | None":
        """For a fit to `whole` rows. None if they are too few, or too alike, to hold any out."""
        design = shared_sample(design, min(MOST_ROWS, MOST_CELLS // len(design.names)))
        if design.m - design.copies < FEWEST_ROWS:
            return None
        folds = []
        for positions in fold_positions(design.table, design.rows, design.originals, JUDGING):
            training = design.relearned(np.delete(design.rows, positions))
            try:
                problem = Problem.from_reduction(training.reduction)
            except DataError:  # without these rows, the target does not vary
                return None
            folds.append(
                Fold(positions, training, problem, *training.matrix(design.rows[positions]))
            )
            waiting.report(len(folds) / FOLDS)
        return cls(design, folds, whole) if folds else None

    @once
    def X(self) -> Floats:
        """The rows as the whole model encodes them."""
        return self.design.matrix(self.design.rows)[0]

    def _share(self, data: Reduction) -> float:
        """Of λ. It weighs against a sum over the rows, so fewer rows take less of it."""
        return data.m / self._whole

    def problems(self, like: Problem) -> list[Problem]:
        """Each fold's, with a scaling of its own."""
        asked = mode, scales_target, ridge = (
            like.scaling.mode,
            like.scaling.scales_target,
            like.ridge,
        )
        return self._problems.get(
            asked,
            lambda: [
                fold.problem.with_scaling(mode, scales_target).with_ridge(
                    ridge * self._share(fold.problem.data)
                )
                for fold in self.folds
            ],
        )

    def validate(self, problem: Problem) -> Validation:
        """Its minimum."""
        fold_of = np.empty(self.design.m, dtype=np.int64)
        for index, fold in enumerate(self.folds):
            fold_of[fold.positions] = index
        held_out = self._held_out([each.exact.theta[None] for each in self.problems(problem)])[0]
        fitted = self._in_money(problem.exact.theta[None], self.X)[0]
        return Validation(self.design.rows, self.actual, fitted, held_out, fold_of)

    def errors(self, scaling: str, ridges: Floats, unused: Collection[str] = ()) -> Floats:
        """Mean errors without some model columns: a row each for training and held out, by λ."""

        def thetas(data: Reduction, names: list[str]) -> Floats:
            used = np.flatnonzero([name not in unused for name in names])
            return ridge_path(
                data, Scaling.learn(data, scaling).scale, ridges * self._share(data), used
            )

        fitted = self._in_money(thetas(self.design.reduction, self.design.names), self.X)
        held_out = self._held_out([thetas(f.problem.data, f.training.names) for f in self.folds])
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(
                np.fmin(np.abs([fitted, held_out] - self.actual).mean(axis=-1), 1e300)
            )

    def _held_out(self, thetas: list[Floats]) -> Floats:
        estimates = np.empty((len(thetas[0]), self.design.m))
        for fold, own in zip(self.folds, thetas, strict=True):
            estimates[:, fold.positions] = self._in_money(own, fold.X)
        return estimates

    def _in_money(self, thetas: Floats, X: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return in_money(thetas[:, :1] + thetas[:, 1:] @ X.T, self.design.spec.log_target)
