"""The validator: every held-out figure that is shown comes from these five folds."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from linreg_core import DataError, Problem, Reduction, Scaling
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import cached, once
from linreg_core.exact import ExactFit
from linreg_core.inference import ridge_path
from linreg_core.validation import FOLDS, ErrorRange, Scores
from linreg_lab.jobs import waiting
from linreg_lab.model import tuning
from linreg_lab.model.design import Design, in_money
from linreg_lab.reading.table import Table

FEWEST_ROWS = 2 * FOLDS

MOST_ROWS = 50_000
MOST_CELLS = 12_000_000
SPOILED = 1.05  # times the folds' error, beyond which the whole fit is not like theirs
MOST_EXACT = 2e9  # rows × columns², beyond which a fold's QR would be felt, and XᵀX may serve


@dataclass(frozen=True, eq=False)
class Validation:
    """Estimates in money, for the rows of the folds."""

    rows: Ints  # of the table
    actual: Floats
    fitted: Floats
    out_of_fold: Floats
    fold_of: Ints
    is_spoiled: bool = False  # by rows outside the folds, so that its own errors stand in

    @once
    def scores(self) -> tuple[Scores, Scores, Scores]:
        """The scores on the training rows, held out, and guessing the mean of the other folds."""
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

    @property
    def errors(self) -> Floats:
        return np.asarray(np.abs(self.out_of_fold - self.actual))

    def worst(self, count: int) -> Ints:
        """Positions of the largest held-out errors, the worst first."""
        return np.argsort(-self.errors, kind="stable")[:count]

    @property
    def worst_share(self) -> float:
        """How much of the held-out squared error the worst row makes."""
        errors = self.errors
        return float(1 / np.square(errors / errors.max()).sum()) if errors.max() else 0.0


@dataclass(frozen=True, eq=False)
class Fold:
    """A fold learns its own medians, levels and knots; or under the evidence, its own penalties."""

    positions: Ints  # of the held-out rows, among those of the folds
    rows: Ints  # those rows, in the table
    training: Design
    data: Reduction
    exact: ExactFit

    @classmethod
    def each(cls, design: Design, is_rough: bool) -> list["Fold"]:
        whole = design.matrix(design.rows) if design.tuning else None

        def without(positions: Ints) -> Fold:
            rows, others = design.rows[positions], np.delete(design.rows, positions)
            if design.tuning and whole:
                own = design.tuning.held_out(*whole, design.rows, positions)
                training = replace(design, rows=others, tuning=own)
                data = replace(own.data, m=len(others))
                return cls(
                    positions, rows, training, data, ExactFit.at(data, own.evidence.model.theta)
                )
            training = design.relearned(others)
            data = training.reduced(is_rough)
            data = training.reduction if is_rough and not data.is_tame else data
            data.check_fittable()
            return cls(positions, rows, training, data, ExactFit.solve(data))

        folds = fold_positions(design.table, design.rows, design.originals)
        return waiting.side_by_side(without, folds)

    def problem(self, scaling: Scaling, ridge: float) -> Problem:
        """Scaled in the same way; and by the same numbers, if it has the whole model's columns."""
        if not self.training.tuning:
            scaling = Scaling.learn(self.data, scaling.mode, scaling.scales_target)
        return Problem.of(self.data, self.exact, scaling, ridge, self.training.penalties)

    @once
    def held_out(self) -> Reduction:
        return replace(self.training, rows=self.rows).reduction


class Validator:
    def __init__(self, design: Design, folds: list[Fold], whole: int) -> None:
        self.design = design  # of a large table, a sample, so that no question depends on its size
        self.folds = folds
        self.actual = design.target.values[design.rows]
        self._whole = whole

    @classmethod
    def of(cls, design: Design, whole: Reduction) -> "Validator | None":
        """Cross-validate a fit to the `whole` rows.

        Give None if they are too few, or too alike, to hold any out.
        """
        most = min(MOST_ROWS, MOST_CELLS // len(design.names))
        design = design.sample(tuning.MOST_ROWS if design.tuning else most)
        if design.m - design.copies < FEWEST_ROWS:
            return None
        try:
            is_long = design.m * len(design.names) ** 2 > MOST_EXACT
            folds = Fold.each(design, is_long and whole.is_tame)
        except DataError:  # without some rows, the target does not vary
            return None
        return cls(design, folds, whole.m) if folds else None

    def _share(self, data: Reduction) -> float:
        """Give a fold's share of λ.

        It weighs against a sum over the rows, so fewer rows take less of it.
        """
        return data.m / self._whole

    @cached()
    def problems(self, like: Problem) -> list[Problem]:
        """Pose each fold's problem with the scaling and the λ of the whole one."""
        return [f.problem(like.scaling, like.ridge * self._share(f.data)) for f in self.folds]

    def validate(self, problem: Problem) -> Validation:
        """Measure the errors of a problem's minimum, on its own rows and held out."""
        fold_of = np.empty(self.design.m, dtype=np.int64)
        for index, fold in enumerate(self.folds):
            fold_of[fold.positions] = index
        thetas = [fold.exact.theta for fold in self.folds]
        if problem.ridge or any(fold.exact.dependences for fold in self.folds):
            thetas = [each.exact.theta for each in self.problems(problem)]
        fitted, held_out = self._estimates(problem.exact.theta[None], [t[None] for t in thetas])
        own, folds = np.abs(fitted[0] - self.actual), np.abs(held_out[0] - self.actual)
        # A row outside the sample can spoil the fit, and the sample's folds would never know.
        is_spoiled = self.design.m < self._whole and own.mean() > SPOILED * folds.mean()
        estimates = fitted[0] if is_spoiled else held_out[0]
        return Validation(self.design.rows, self.actual, fitted[0], estimates, fold_of, is_spoiled)

    def without(self, kinds: list[str]) -> Floats:
        """A row of held-out estimates for each kind of term, with that kind alone taken out."""
        thetas: list[Floats] = []
        for own in filter(None, (fold.training.tuning for fold in self.folds)):
            waiting.report(len(thetas) / FOLDS)
            thetas.append(np.array([own.without(kind).theta for kind in kinds]))
        return np.asarray(self._estimates(thetas[0], thetas)[1])

    def errors(self, scaling: str, ridges: Floats, unused: Collection[str] = ()) -> Floats:
        """Mean errors without some model columns: a row each for training and held out, by λ."""

        def thetas(data: Reduction, names: list[str]) -> Floats:
            used = np.flatnonzero([name not in unused for name in names])
            return ridge_path(
                data, Scaling.learn(data, scaling).scale, ridges * self._share(data), used
            )

        whole = thetas(self.design.reduction, self.design.names)
        estimates = self._estimates(whole, [thetas(f.data, f.training.names) for f in self.folds])
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(np.fmin(np.abs(estimates - self.actual).mean(axis=-1), 1e300))

    def _estimates(self, whole: Floats, by_fold: list[Floats]) -> Floats:
        """Give the estimates in money, for each row of θ: from the whole fit, and held out."""
        found = np.empty((2, len(whole), self.design.m))
        with np.errstate(over="ignore", invalid="ignore"):
            for fold, own in zip(self.folds, by_fold, strict=True):
                X = self.design.matrix(fold.rows)[0]
                found[0][:, fold.positions] = whole[:, :1] + whole[:, 1:] @ X.T
                if fold.training.encoder is not self.design.encoder:
                    X = fold.training.matrix(fold.rows)[0]
                found[1][:, fold.positions] = own[:, :1] + own[:, 1:] @ X.T
            return in_money(found, self.design.spec.log_target)


def fold_positions(table: Table, rows: Ints, originals: Ints) -> list[Ints]:
    """Deal the table's shuffled rows into folds, so that all its models are judged alike.

    A near-copy goes with its original. The result has positions among `rows`.
    """
    if len(np.unique(originals)) < FEWEST_ROWS:  # as when the target has two values
        originals = np.arange(len(rows))
    fold_of = table.places[rows[originals]] % FOLDS
    found = (np.flatnonzero(fold_of == fold) for fold in range(FOLDS))
    return [positions for positions in found if 0 < len(positions) < len(rows)]
