"""Training and held-out error as λ grows, and as a column gains powers."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core import Reduction, Scaling, ladder
from linreg_core.arrays import Floats, Ints
from linreg_core.inference import ridge_path
from linreg_lab import waiting
from linreg_lab.model.design import in_money
from linreg_lab.model.folds import Folds, shared_sample
from linreg_lab.model.spec import MOST_DEGREE, Shape
from linreg_lab.training.trial import Trial

RIDGES = np.array([0, *map(ladder.rung, range(-8, 9))])  # up to 10,000
MOST_ROWS = 4_000  # for the degrees, which need folds of their own


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Mean absolute errors in money, at each model's minimum."""

    at: Floats
    training: Floats
    held_out: Floats

    @property
    def best(self) -> float:
        """Of those that are all but equal, the first."""
        return float(self.at[np.argmax(self.held_out <= self.held_out.min() * 1.0005)])


def against_ridge(trial: Trial) -> ErrorCurve | None:
    if not (folds := trial.basis.folds):
        return None
    return ErrorCurve(RIDGES, *_errors(trial, folds, RIDGES, set()))


def against_degree(trial: Trial, name: str) -> ErrorCurve | None:
    spec = trial.design.spec.shaped({name: Shape("powers", MOST_DEGREE)})
    sample = shared_sample(trial.design, MOST_ROWS)
    if not (folds := Folds.of(replace(sample, spec=spec).relearned(sample.rows))):
        return None
    powers = next(t.names for t in folds.design.encoder.terms if t.names[0] == name)
    errors = []
    for degree in range(1, len(powers) + 1):
        waiting.report(degree / len(powers))
        errors.append(_errors(trial, folds, np.array([trial.problem.ridge]), set(powers[degree:])))
    return ErrorCurve(np.arange(1.0, len(powers) + 1), *np.hstack(errors))


def _errors(trial: Trial, folds: Folds, ridges: Floats, unused: set[str]) -> Floats:
    """Two rows, training and held out, with a column for each λ."""
    design, mode = folds.design, trial.problem.scaling.mode
    actual = design.target.values[design.rows]

    def total(data: Reduction, names: list[str], X: Floats, rows: Ints | slice) -> Floats:
        columns = np.flatnonzero([name not in unused for name in names])
        thetas = ridge_path(data, Scaling.learn(data, mode).scale, ridges, columns)
        with np.errstate(over="ignore", invalid="ignore"):
            estimates = in_money(thetas[:, :1] + thetas[:, 1:] @ X.T, design.spec.log_target)
            return np.asarray(np.fmin(np.abs(estimates - actual[rows]).sum(axis=1), 1e300))

    held_out = [total(f.problem.data, f.training.names, f.X, f.positions) for f in folds.parts]
    training = total(design.reduction, design.names, folds.X, slice(None))
    return np.array([training, np.sum(held_out, axis=0)]) / design.m
