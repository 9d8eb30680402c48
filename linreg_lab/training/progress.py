"""A run's progress in money, measured on the houses that its picture shows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.caches import cached
from linreg_lab.experiment.trial import Trial
from linreg_lab.model.design import in_money
from linreg_lab.model.fit import Basis

FEWEST_HOUSES, MOST_HOUSES = 100, 1_000
MOST_NUMBERS = 40_000  # in their model columns, all of which go to the browser
NEAR = 0.01  # of the mean error at the minimum
MOST_TESTED = 2_000  # houses, for whether a line passes through them
WIDER = 1.5  # times the model's own errors, that the houses may lie from a line
LOPSIDED = 0.1  # more than half of the houses, lying on one side of a line


@dataclass(frozen=True, eq=False)
class Pictured:
    rows: Ints
    X: Floats
    prices: Floats
    is_log: bool

    def estimates(self, thetas: Floats) -> Floats:
        """Price the houses with a θ in the file's units, or with each row of a history."""
        with np.errstate(all="ignore"):
            return in_money(thetas[..., :1] + thetas[..., 1:] @ self.X.T, self.is_log)

    def mean_errors(self, thetas: Floats) -> Floats:
        return np.asarray(np.abs(self.estimates(thetas) - self.prices).mean(axis=-1))


@cached()
def pictured(basis: Basis) -> Pictured:
    """Choose the houses to show.

    Many houses are grouped by the size of their errors, and the one nearest to each group's mean
    stands for it. So the mean error of those that are shown is near that of all.
    """
    design, rows = basis.design, basis.design.picture_rows
    is_log = design.spec.log_target
    many = Pictured(rows, design.matrix(rows)[0], design.target.values[rows], is_log)
    count = int(np.clip(MOST_NUMBERS // len(design.names), FEWEST_HOUSES, MOST_HOUSES))
    if len(rows) <= count:
        return many
    errors = np.abs(many.estimates(basis.exact.theta) - many.prices)
    order = np.argsort(-errors, kind="stable")
    sizes, ends = errors[order].tolist(), np.arange(count + 1) * len(rows) // count
    positions, owed = [], 0.0
    for first, last in pairwise(ends.tolist()):  # what one house misses by, the next makes up for
        wanted = owed + sum(sizes[first:last]) * count / len(rows)
        misses = [abs(size - wanted) for size in sizes[first:last]]
        positions.append(first + misses.index(min(misses)))
        owed = wanted - sizes[positions[-1]]
    chosen = order[positions]
    return Pictured(rows[chosen], many.X[chosen], many.prices[chosen], is_log)


@cached()
def line_feature(basis: Basis) -> str | None:
    """Give the feature over which to draw the model as a line, if that passes through its houses.

    The line is for a house that is otherwise average. Large houses are often better in other ways
    too, and a good fit would then look like a failure.
    """
    design, name = basis.design, basis.lead
    if not name or len(design.encoder.variables) == 1:
        return name
    rows = design.picture_rows[:MOST_TESTED]
    values, theta = design.table[name].values[rows], basis.exact.theta
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    X, y = design.matrix(rows[order])
    off_line = y - theta[0] - basis.along(name, values[order]) @ theta[1:]
    if np.abs(off_line).sum() > WIDER * np.abs(y - theta[0] - X @ theta[1:]).sum():
        return None
    for is_above in np.array_split(off_line > 0, np.clip(len(y) // 40, 1, 20)):
        chance = 1 / np.sqrt(len(is_above))  # two standard errors
        if abs(is_above.mean() - 0.5) > LOPSIDED + chance:
            return None
    return name


@dataclass(frozen=True)
class Progress:
    error: float  # the mean error at the end of the run
    best_error: float  # and at the minimum
    near_by: int | None  # the iteration from which it stays within 1% of that


@cached()
def progress(trial: Trial) -> Progress:
    houses, problem, run = pictured(trial.basis), trial.problem, trial.run.thinned(600)
    errors = houses.mean_errors(problem.scaling.unscale(run.thetas))
    best = float(houses.mean_errors(problem.exact.theta))
    is_far = ~(np.abs(errors - best) <= NEAR * best)
    if is_far[-1] or run.status == "diverged":
        return Progress(float(errors[-1]), best, None)
    first_near = np.flatnonzero(is_far)[-1] + 1 if is_far.any() else 0
    return Progress(float(errors[-1]), best, int(run.steps[first_near]))
