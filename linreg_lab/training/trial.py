"""A trial: one model, descended one way. Trials of one model share a basis."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from linreg_core import DataError, Model, Problem, Run, rates
from linreg_core.arrays import Floats
from linreg_core.descent import Stop, descend
from linreg_core.forecast import Forecast
from linreg_core.methods import Method, Momentum, Plain
from linreg_core.minibatch import Batches
from linreg_core.support import Support
from linreg_core.sweep import best_momentum
from linreg_lab import waiting
from linreg_lab.caches import Memo, once
from linreg_lab.model.design import Design
from linreg_lab.model.folds import Folds
from linreg_lab.model.settings import Changes, DescentSpec, Settings

UNTIL_CONVERGED: Changes = {"iterations": None, "epsilon": None}


class BadStart(DataError):
    """The chosen starting θ does not suit this model."""


class CostUnits(NamedTuple):
    """Two values of J can be compared only when these are equal."""

    targets_digest: str
    is_log: bool
    scale: float


class Basis:
    """A design, and whatever has been computed from it."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._unscaled = Problem.from_reduction(design.reduction, "none")
        self._problems: Memo[tuple[str, bool, float], Problem] = Memo(8)
        self._fold_problems: Memo[Problem, list[Problem]] = Memo()
        self._supports: Memo[Problem | None, Support] = Memo()
        self._momenta: Memo[tuple[Problem, bytes], tuple[Momentum, rates.Rate]] = Memo(2)
        self._fastest: Memo[tuple[Problem, Method, bytes], rates.Rate] = Memo(8)

    def problem(self, scaling: str, scale_target: bool, ridge: float) -> Problem:
        return self._problems.get(
            (scaling, scale_target, ridge),
            lambda: self._unscaled.with_scaling(scaling, scale_target).with_ridge(ridge),
        )

    @once
    def folds(self) -> Folds | None:
        return Folds.of(self.design)

    def fold_problems(self, like: Problem) -> list[Problem]:
        """Each fold learns its own scaling."""
        parts, scaling = self.folds.parts if self.folds else [], like.scaling
        how = scaling.mode, scaling.scales_target
        return self._fold_problems.get(
            like, lambda: [f.problem.with_scaling(*how).with_ridge(like.ridge) for f in parts]
        )

    def fastest(self, problem: Problem, method: Method, forecast: Forecast) -> rates.Rate:
        asked = problem, method, forecast.start.tobytes()
        return self._fastest.get(asked, lambda: rates.fastest(forecast))

    def best_momentum(self, problem: Problem, start: Floats) -> tuple[Momentum, rates.Rate]:
        return self._momenta.get((problem, start.tobytes()), lambda: best_momentum(problem, start))

    def support(self, problem: Problem) -> Support:
        distinct = self.design.m - self.design.copies
        return self._supports.get(
            problem if problem.ridge else None, lambda: Support.learn(problem, distinct)
        )

    @once
    def central_ranges(self) -> Floats:
        """The two ends of each model column's central 95%."""
        return np.quantile(self.design.matrix(self.design.picture_rows)[0], (0.025, 0.975), axis=0)


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    basis: Basis
    problem: Problem
    run: Run

    @classmethod
    def of(cls, basis: Basis, settings: Settings) -> "Trial":
        how = settings.descent
        problem = basis.problem(how.scaling, how.scale_target, settings.model.ridge)
        batches = batches_of(basis.design, problem, how.batch_size)
        run = descend(problem, how.optimiser, how.alpha, how.stop, _start(problem, how), batches)
        return cls(settings, basis, problem, run)

    def varied(self, **changes: Any) -> "Trial":
        """The rows are read again only if the model changes."""
        settings = self.settings.changed(**changes)
        if settings == self.settings:
            return self
        if settings.design == self.settings.design:
            return Trial.of(self.basis, settings)
        return Trial.of(Basis(Design.build(self.design.table, settings.design)), settings)

    @once
    def usual_run(self) -> Run:
        """At the method's own α, until it converges."""
        return self.varied(alpha=None, **UNTIL_CONVERGED).run

    @once
    def at_minimum(self) -> "Trial":
        """For questions about the model, to which it does not matter how far descent got."""
        if self.run.status == "converged":
            return replace(self)
        run = descend(self.problem, Plain(), None, Stop(0), self.problem.best_theta)
        return replace(self, run=replace(run, status="converged"))

    @property
    def design(self) -> Design:
        return self.basis.design

    @property
    def start(self) -> Floats:
        start: Floats = self.run.thetas[0]
        return start

    @property
    def unscaled_start(self) -> tuple[float, ...]:
        """In the file's units, so it is the same hypothesis under any scaling."""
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
        return self.basis.fastest(self.problem, self.run.method, self.forecast)

    @property
    def limit(self) -> float | None:
        return self.forecast.limit if self.forecast else None

    @property
    def grade(self) -> rates.Grade | None:
        if not (self.forecast and self.fastest):
            return None
        needed, fewest = self.run.iterations_to_converge, self.fastest.iterations
        return rates.grade(self.forecast, self.run.alpha, needed, fewest)

    @property
    def units(self) -> CostUnits:
        design, scale = self.design, self.problem.scaling.target_scale
        return CostUnits(design.targets_digest, design.spec.log_target, scale)


def batches_of(design: Design, problem: Problem, size: int | None) -> Batches | None:
    if size is None or size >= design.m:
        return None
    return Batches(
        lambda rows: design.matrix(design.rows[rows]),
        design.m,
        size,
        problem.scaling,
        problem.ridge,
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
