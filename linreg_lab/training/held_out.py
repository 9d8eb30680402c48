"""J on rows that descent does not see: the test set, or the folds of cross-validation."""

import numpy as np

from linreg_core import Problem, Run
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import cached
from linreg_core.descent import Stop, descend
from linreg_core.validation import FOLDS
from linreg_lab.experiment.trial import Trial, batches_of
from linreg_lab.jobs import waiting
from linreg_lab.model.validation import Fold


def costs_on_test_set(trial: Trial, run: Run) -> Floats | None:
    """Measure J on the test set at each of a run's states, in the run's units."""
    if not trial.design.test:
        return None
    scaling = trial.problem.scaling
    with np.errstate(all="ignore"):
        costs = trial.design.test.reduction.cost(scaling.unscale(run.thetas))
        return _drawable(costs / scaling.target_scale**2)


def _drawable(costs: Floats) -> Floats:
    return np.asarray(np.minimum(np.nan_to_num(costs, nan=np.inf), 1e300))


@cached(2)
def held_out_costs(trial: Trial, steps: tuple[int, ...]) -> Floats | None:
    """Measure J on the held-out rows at each of `steps`, in the run's units."""
    if not (validator := trial.basis.validator):
        return None
    total, problems = np.zeros(len(steps)), validator.problems(trial.problem)
    with np.errstate(all="ignore"):
        for done, (fold, problem) in enumerate(zip(validator.folds, problems, strict=True)):
            waiting.report(done / FOLDS)
            thetas = problem.scaling.unscale(_history(trial, fold, problem, np.array(steps)))
            total += fold.held_out.cost(thetas) * fold.held_out.m
        costs = total / validator.design.m / trial.problem.scaling.target_scale**2
    return _drawable(costs)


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
