"""How a trial's model does on rows that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from linreg_core import Problem, Run
from linreg_core.arrays import Floats, Ints
from linreg_core.descent import Stop, descend
from linreg_core.validation import FOLDS, ErrorRange, Scores
from linreg_lab import waiting
from linreg_lab.caches import Memo, once
from linreg_lab.model.design import in_money
from linreg_lab.model.folds import Fold, Folds
from linreg_lab.training.trial import Basis, Trial, batches_of


@dataclass(frozen=True, eq=False)
class Assessment:
    """Estimates in money, for the rows of the folds."""

    rows: Ints  # of the table
    actual: Floats
    fitted: Floats
    out_of_fold: Floats
    fold_of: Ints
    fold_means: Floats  # the baseline: the mean of the other folds

    @once
    def scores(self) -> tuple[Scores, Scores, Scores]:
        """On the training rows, held out, and guessing the mean."""
        training, held_out, baseline = (
            Scores.of(estimates, self.actual)
            for estimates in (self.fitted, self.out_of_fold, self.fold_means)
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


_assessments: WeakKeyDictionary[Basis, Memo[Problem | Run, Assessment]] = WeakKeyDictionary()
_histories: WeakKeyDictionary[Run, Memo[bytes, list[Floats]]] = WeakKeyDictionary()


def assess(trial: Trial) -> Assessment | None:
    """None if descent diverged, or the rows are too few to hold any out."""
    if trial.run.status == "diverged" or not (folds := trial.basis.folds):
        return None
    # Converged runs all end at the minimum, whatever α and however many steps that took.
    asked = trial.problem if trial.run.status == "converged" else trial.run
    return _assessments.setdefault(trial.basis, Memo(2)).get(asked, lambda: _assess(trial, folds))


def _assess(trial: Trial, folds: Folds) -> Assessment:
    design, is_log = folds.design, trial.design.spec.log_target
    actual = design.target.values[design.rows]
    if trial.run.status == "converged":
        thetas = [problem.exact.theta for problem in trial.basis.fold_problems(trial.problem)]
    else:
        thetas = [history[0] for history in _fold_histories(trial, folds, trial.run.steps[-1:])]
    out_of_fold, fold_means = np.empty((2, design.m))
    fold_of = np.empty(design.m, dtype=np.int64)
    for index, (fold, theta) in enumerate(zip(folds.parts, thetas, strict=True)):
        fold_of[fold.positions] = index
        out_of_fold[fold.positions] = theta[0] + fold.X @ theta[1:]
        fold_means[fold.positions] = (actual.sum() - actual[fold.positions].sum()) / fold.training.m
    fitted = in_money(trial.model.predict(folds.X), is_log)
    return Assessment(
        design.rows, actual, fitted, in_money(out_of_fold, is_log), fold_of, fold_means
    )


def held_out_costs(trial: Trial, steps: Ints) -> Floats | None:
    """J on the held-out rows of all five folds at each of `steps`, in the run's units."""
    if not (folds := trial.basis.folds):
        return None
    with np.errstate(all="ignore"):
        histories = zip(folds.parts, _fold_histories(trial, folds, steps), strict=True)
        total = np.sum([f.held_out.cost(thetas) * f.held_out.m for f, thetas in histories], axis=0)
        costs: Floats = total / folds.design.m / trial.problem.scaling.target_scale**2
    return np.minimum(np.nan_to_num(costs, nan=np.inf), 1e300)


def _fold_histories(trial: Trial, folds: Folds, steps: Ints) -> list[Floats]:
    """Each fold's θ in the file's units, when it takes the trial's steps."""

    def histories() -> Iterator[Floats]:
        problems = trial.basis.fold_problems(trial.problem)
        for done, (fold, problem) in enumerate(zip(folds.parts, problems, strict=True)):
            waiting.report(done / FOLDS)
            yield problem.scaling.unscale(_history(trial, fold, problem, steps))

    return _histories.setdefault(trial.run, Memo(2)).get(steps.tobytes(), lambda: [*histories()])


def _history(trial: Trial, fold: Fold, problem: Problem, steps: Ints) -> Floats:
    method, alpha = trial.run.method, trial.run.alpha
    given = dict(zip(trial.design.names, trial.start[1:], strict=True))
    start = np.array([trial.start[0], *(given.get(name, 0.0) for name in fold.training.names)])
    if (whole := trial.forecast) and (forecast := method.forecast(problem, start)):
        if whole.is_stable(alpha) and not forecast.is_stable(alpha):
            alpha *= forecast.limit / whole.limit  # as near to this fold's own limit
        return forecast.states(alpha, steps)[0]
    batches = batches_of(fold.training, problem, trial.run.batch_size)
    run = descend(problem, method, alpha, Stop(int(steps[-1])), start, batches)
    return run.thetas[np.minimum(run.steps.searchsorted(steps), len(run.steps) - 1)]
