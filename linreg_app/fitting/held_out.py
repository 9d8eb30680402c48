"""Five-fold cross-validation of an experiment. Each fold learns its own scaling and medians."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from linreg_app.fitting.design import Design
from linreg_app.fitting.experiment import Experiment, descend
from linreg_app.fitting.features import Quantity
from linreg_core import DataError, Model, Problem, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.progress import Progress, unwatched
from linreg_core.validation import FOLDS, ErrorRange, Scores, folds

FEWEST_ROWS = 2 * FOLDS


@dataclass(frozen=True, eq=False)
class Fold:
    positions: Ints  # of the held-out rows, among the design's
    training: Design
    held_out: Design
    problem: Problem
    held_out_data: Reduction


@dataclass(frozen=True, eq=False)
class Assessment:
    """Estimates for every row used, in money."""

    actual: Floats
    fitted: Floats
    out_of_fold: Floats
    fold_means: Floats  # the baseline: the mean of the other folds

    @cached_property
    def scores(self) -> tuple[Scores, Scores, Scores]:
        """On the training rows, held out, and guessing the mean."""
        training, held_out, baseline = (
            Scores.of(estimates, self.actual)
            for estimates in (self.fitted, self.out_of_fold, self.fold_means)
        )
        return training, held_out, baseline

    @cached_property
    def range(self) -> ErrorRange | None:
        return ErrorRange.learn(self.out_of_fold, self.actual)

    def worst(self, count: int) -> Ints:
        """Positions of the worst-fitted rows, the worst first."""
        errors = -np.abs(self.fitted - self.actual)
        some = np.argpartition(errors, min(count, len(errors)) - 1)[:count]
        return some[np.argsort(errors[some])]


def assess(experiment: Experiment, progress: Progress = unwatched) -> Assessment | None:
    """None if descent diverged, or the rows are too few to hold any out."""
    if experiment.run.status == "diverged" or not _folds(experiment, progress):
        return None
    return experiment.derive("assessment", experiment.run, lambda: _assess(experiment, progress))


def _assess(experiment: Experiment, progress: Progress) -> Assessment:
    design, run = experiment.design, experiment.run
    actual = design.target.values[design.rows]
    out_of_fold, fold_means = np.empty(design.m), np.empty(design.m)
    for done, (fold, problem) in enumerate(_fold_problems(experiment)):
        progress(done / FOLDS)
        # Converged runs all end at the minimum, whatever α and however many steps that took.
        theta = (
            problem.best_theta
            if run.status == "converged"
            else _history(experiment, fold, problem, run.steps[-1:])[0]
        )
        out_of_fold[fold.positions] = _estimates(fold.held_out, problem.model(theta))
        fold_means[fold.positions] = (actual.sum() - actual[fold.positions].sum()) / fold.training.m
    return Assessment(actual, _estimates(design, experiment.model), out_of_fold, fold_means)


def held_out_costs(
    experiment: Experiment, steps: Ints, progress: Progress = unwatched
) -> Floats | None:
    """J on the held-out rows of all five folds at each of `steps`, in the run's units."""
    if not _folds(experiment, progress):
        return None
    total = np.zeros(len(steps))
    with np.errstate(all="ignore"):
        for fold, problem in _fold_problems(experiment):
            thetas = problem.scaling.unscale(_history(experiment, fold, problem, steps))
            total += fold.held_out_data.cost(thetas) * (fold.held_out.m / experiment.design.m)
        costs = total / experiment.problem.scaling.target_scale**2
    return np.minimum(np.nan_to_num(costs, nan=np.inf), 1e300)


def _estimates(design: Design, model: Model) -> Floats:
    return design.in_money(np.concatenate([model.predict(X) for X, _y in design.blocks()]))


def _history(experiment: Experiment, fold: Fold, problem: Problem, steps: Ints) -> Floats:
    alpha, whole = experiment.run.alpha, experiment.problem
    if experiment.in_batches:
        settings = replace(
            experiment.settings, alpha=alpha, iterations=int(steps[-1]), epsilon=None
        )
        run = descend(fold.training, problem, settings, experiment.start)
        return run.thetas[np.minimum(steps, len(run.thetas) - 1)]
    if whole.is_stable(alpha) and not problem.is_stable(alpha):
        alpha *= problem.alpha_limit / whole.alpha_limit  # as near to this fold's own limit
    return problem.trajectory(experiment.start).thetas(alpha, steps)


def _fold_problems(experiment: Experiment) -> Iterator[tuple[Fold, Problem]]:
    settings = experiment.settings
    for fold in _folds(experiment):
        yield fold, fold.problem.with_scaling(settings.scaling, settings.scale_target)


def _folds(experiment: Experiment, progress: Progress = unwatched) -> list[Fold]:
    return experiment.derive("folds", None, lambda: _make_folds(experiment.design, progress))


def _make_folds(design: Design, progress: Progress) -> list[Fold]:
    if design.m < FEWEST_ROWS:
        return []
    filled = [
        feature
        for feature in design.features
        if isinstance(feature, Quantity) and feature.fill is not None and feature.column.gaps
    ]
    views = []
    for positions in folds(design.m):
        rest = np.delete(design.rows, positions)
        relearned = {id(feature): feature.filled_from(rest) for feature in filled}
        features = tuple(relearned.get(id(feature), feature) for feature in design.features)
        training = replace(design, features=features, rows=rest)
        views.append((positions, training, replace(training, rows=design.rows[positions])))

    parts = [held_out.reduce(progress) for _positions, _training, held_out in views]
    made = []
    for view, part in zip(views, parts, strict=True):
        others = [other for other in parts if other is not part]
        data = view[1].reduce(progress) if filled else reduce(Reduction.merge, others)
        try:
            made.append(Fold(*view, Problem.from_reduction(data), part))
        except DataError:  # without these rows, the target does not vary
            return []
    return made
