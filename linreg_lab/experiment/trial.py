"""A trial: one fit's problem, descended one way."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from linreg_core import DataError, Model, Momentum, Problem, Run, ladder, rates
from linreg_core.arrays import Floats
from linreg_core.best_settings import best_momentum
from linreg_core.caches import cached, once
from linreg_core.descent import MOST_KEPT, descend
from linreg_core.forecast import Forecast
from linreg_core.methods import Method
from linreg_core.minibatch import Batches
from linreg_lab.experiment.settings import Changes, DescentSpec, Settings
from linreg_lab.jobs import waiting
from linreg_lab.model.design import Design
from linreg_lab.model.fit import Basis, FittedModel
from linreg_lab.model.pricing.from_fit import predictor_of
from linreg_lab.model.pricing.predictor import Predictor

CURVE_POINTS = 300

FEWEST_STEPS = 8  # of a run that is worth watching
SLOW = 10_000  # iterations
BETAS = (0.9, 0.95, 0.98, 0.99, 0.995, 0.998)
UNTIL_CONVERGED: Changes = {"iterations": None, "epsilon": None}


class BadStart(DataError):
    """The chosen starting θ does not suit this model."""


class CostUnits(NamedTuple):
    """Two values of J can be compared only when these are equal."""

    targets_digest: str
    is_log: bool
    scale: float


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    basis: Basis
    problem: Problem
    run: Run

    @classmethod
    def of(cls, basis: Basis, settings: Settings, problem: Problem | None = None) -> "Trial":
        """Descend. Pass the `problem` if it is at hand, since it keeps its SVD."""
        problem = problem or basis.problem(*settings.posing)
        if settings.descent.alpha is None:
            return _at_usual_alpha(problem, basis, settings)
        return cls(settings, basis, problem, _run(problem, basis, settings.descent))

    @property
    def usual(self) -> "Trial":
        """The trial at the α that follows the data. All values of α share it, and its caches."""
        return self.varied(alpha=None)

    @once
    def whole_run(self) -> Run:
        """The run with every iteration that can be kept. `run` has only enough to draw."""
        if len(self.run.steps) > self.run.iterations or not self.forecast:
            return self.run
        how = replace(self.settings.descent, alpha=self.run.alpha)
        return _run(self.problem, self.basis, how, MOST_KEPT)

    @property
    def is_over_at_once(self) -> bool:
        """Whether an α that follows the data leaves nothing to watch, as with one feature."""
        needed = self.run.iterations_to_converge
        return self.settings.descent.alpha is None and needed is not None and needed < FEWEST_STEPS

    def varied(self, **changes: Any) -> "Trial":
        """The rows are read again only if the model changes."""
        settings = self.settings.changed(**changes)
        if settings == self.settings:
            return self
        if settings.design != self.settings.design:
            return Trial.of(Basis(Design.build(self.design.table, settings.design)), settings)
        is_same_problem = settings.posing == self.settings.posing
        return Trial.of(self.basis, settings, self.problem if is_same_problem else None)

    @once
    def usual_run(self) -> Run:
        """The run at the method's own α, until it converges."""
        return self.varied(alpha=None, **UNTIL_CONVERGED).run

    @property
    def fit(self) -> FittedModel:
        """What the run descends towards."""
        return self.basis.fit(self.problem.scaling.mode, self.problem.ridge)

    @once
    def predictor(self) -> Predictor:
        """A run that was stopped short prices with its last θ, as homework needs."""
        if self.run.status == "converged":
            return predictor_of(self.fit)
        return predictor_of(self.fit).stopped_at(
            None if self.run.status == "diverged" else self.reached
        )

    @property
    def design(self) -> Design:
        return self.basis.design

    @property
    def start(self) -> Floats:
        start: Floats = self.run.thetas[0]
        return start

    @property
    def unscaled_start(self) -> tuple[float, ...]:
        """The starting θ in the file's units, so it is the same hypothesis under any scaling."""
        return tuple(self.problem.scaling.unscale(self.start).tolist())

    @once
    def reached(self) -> Model:
        """Descent's last θ."""
        return self.problem.model(self.run.theta)

    @once
    def model(self) -> Model:
        """The minimum itself once descent has converged: its last θ may lack a few digits yet."""
        return self.problem.exact if self.run.status == "converged" else self.reached

    @once
    def forecast(self) -> Forecast | None:
        return None if self.run.batch_size else self.run.method.forecast(self.problem, self.start)

    @property
    def fastest(self) -> rates.Rate | None:
        if not self.forecast:
            return None
        return _fastest(self.problem, self.run.method, tuple(self.start))

    @property
    def best_momentum(self) -> tuple[Momentum, rates.Rate]:
        return _best_momentum(self.problem, tuple(self.start))

    @property
    def limit(self) -> float | None:
        return self.forecast.limit if self.forecast else None

    @property
    def showing(self) -> rates.Showing | None:
        if not (self.forecast and self.fastest):
            return None
        run = self.run
        return rates.Showing.of(self.forecast, run.alpha, run.iterations_to_converge, self.fastest)

    @property
    def units(self) -> CostUnits:
        design, scale = self.design, self.problem.scaling.target_scale
        return CostUnits(design.targets_digest, design.spec.log_target, scale)


def _run(problem: Problem, basis: Basis, how: DescentSpec, most_kept: int = CURVE_POINTS) -> Run:
    waiting.check()
    batches, start = batches_of(basis.design, problem, how.batch_size), _start(problem, how)
    return descend(problem, how.optimiser, how.alpha, how.stop, start, batches, most_kept)


@cached(3)
def _at_usual_alpha(problem: Problem, basis: Basis, settings: Settings) -> Trial:
    trial = Trial(settings, basis, problem, _run(problem, basis, settings.descent))
    if settings.descent.is_slowed and trial.is_over_at_once:
        slower = replace(settings.descent, alpha=ladder.at_or_below(trial.run.alpha / 2))
        return replace(trial, run=_run(problem, basis, slower))
    return trial


@cached(3)
def _fastest(problem: Problem, method: Method, start: tuple[float, ...]) -> rates.Rate | None:
    forecast = method.forecast(problem, np.array(start))
    return rates.fastest(forecast) if forecast else None


@cached(2)
def _best_momentum(problem: Problem, start: tuple[float, ...]) -> tuple[Momentum, rates.Rate]:
    return best_momentum(problem, np.array(start))


def batches_of(design: Design, problem: Problem, size: int | None) -> Batches | None:
    if size is None or size >= design.m:
        return None
    return Batches(
        lambda rows: design.block(design.rows[rows]),
        design.m,
        size,
        problem.scaling,
        problem.lambdas,
        0,
        waiting.report,
    )


def _start(problem: Problem, how: DescentSpec) -> Floats | None:
    if how.start is None:
        return None if how.seed is None else problem.random_start(how.seed)
    if len(how.start) != problem.data.n + 1:
        raise BadStart(
            "The starting θ has {given} numbers, but this model has {needed}.",
            given=len(how.start),
            needed=problem.data.n + 1,
        )
    with np.errstate(all="ignore"):
        start = problem.scaling.rescale(np.array(how.start))
    if not problem.excess(start) < 1e30 * (problem.best_cost + problem.b @ problem.b):
        raise BadStart("The starting θ is too large, or is not made of numbers.")
    return start


def brisk_descent(basis: Basis, scaling: str) -> DescentSpec:
    """Plain descent if that converges soon, and otherwise momentum."""
    problem = basis.problem(scaling, False, 0)
    if (problem.iterations_needed([problem.default_alpha])[0] or SLOW) < SLOW:
        return DescentSpec(scaling)
    start = problem.checked_start(None)

    def needed(beta: float) -> float:
        method = Momentum(beta)
        alpha = method.default_alpha(problem, start)
        return method.forecast(problem, start).needed([alpha])[0] or np.inf

    return DescentSpec(scaling, method=Momentum.name, beta=min(BETAS, key=needed))
