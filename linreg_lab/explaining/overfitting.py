"""Training and held-out error as λ grows, and as a column gains powers."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core import ladder
from linreg_core.arrays import Floats
from linreg_core.caches import cached
from linreg_lab.jobs import waiting
from linreg_lab.model.fit import Basis, FittedModel
from linreg_lab.model.spec import MOST_DEGREE, Shape
from linreg_lab.model.validation import Validator

RIDGES = np.array([0, *map(ladder.rung, range(-8, 9))])  # up to 10,000
TIE = 0.0005
MOST_ROWS = 4_000  # for the degrees, which need folds of their own


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Mean absolute errors in money, at each model's minimum."""

    at: Floats
    training: Floats
    held_out: Floats

    @property
    def best(self) -> float:
        """The best setting is the first of those that are all but equal."""
        return float(self.at[np.argmax(self.held_out <= self.held_out.min() * (1 + TIE))])


@cached()
def against_ridge(basis: Basis, scaling: str) -> ErrorCurve | None:
    if basis.design.tuning or not basis.validator:
        return None
    return ErrorCurve(RIDGES, *basis.validator.errors(scaling, RIDGES))


@cached()
def against_degree(fit: FittedModel, scaling: str, name: str) -> ErrorCurve | None:
    spec = fit.design.spec.shaped({name: Shape("powers", MOST_DEGREE)})
    sample = fit.design.sample(MOST_ROWS)
    design = replace(sample, spec=spec).relearned(sample.rows)
    if not (validator := Validator.of(design, fit.problem.data)):
        return None
    powers = next(term.names for term in design.encoder.terms if term.names[0] == name)
    errors = []
    for degree in range(1, len(powers) + 1):
        waiting.report(degree / len(powers))
        errors.append(validator.errors(scaling, np.array([fit.problem.ridge]), powers[degree:]))
    return ErrorCurve(np.arange(1.0, len(powers) + 1), *np.hstack(errors))
