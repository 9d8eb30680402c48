"""An experiment: a table and settings, carried through to a run."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

import numpy as np

from linreg_app.fitting.design import Design
from linreg_app.fitting.settings import Settings
from linreg_app.reading.table import Table
from linreg_core import DataError, Model, Problem, Run, forecast
from linreg_core.arrays import Floats
from linreg_core.minibatch import descend_in_batches
from linreg_core.progress import Progress, unwatched

T = TypeVar("T")


class CostUnits(NamedTuple):
    """Two values of J can be compared only when these are equal."""

    table_id: str
    target: str
    scale: float


@dataclass(frozen=True, eq=False)
class Experiment:
    settings: Settings
    design: Design
    problem: Problem
    run: Run
    _derived: dict[str, tuple[object, object]] = field(default_factory=dict)

    @classmethod
    def prepare(
        cls,
        table: Table,
        settings: Settings,
        previous: "Experiment | None" = None,
        progress: Progress = unwatched,
    ) -> "Experiment":
        """Given the previous experiment, the rows are read again only if the columns changed."""
        scaling = settings.scaling, settings.scale_target
        if (
            previous
            and previous.design.table is table
            and previous.settings.model_columns == settings.model_columns
        ):
            if replace(previous.settings, rates=settings.rates) == settings:
                return (
                    previous
                    if previous.settings == settings
                    else replace(previous, settings=settings)
                )
            design, problem, derived = previous.design, previous.problem, previous._derived
            if (previous.settings.scaling, previous.settings.scale_target) != scaling:
                problem = problem.with_scaling(*scaling)
        else:
            design, derived = Design.build(table, settings), {}
            problem = Problem.from_reduction(design.reduce(progress), *scaling)
        run = descend(design, problem, settings, start_of(problem, settings), progress)
        return cls(settings, design, problem, run, derived)

    @property
    def start(self) -> Floats:
        start: Floats = self.run.thetas[0]
        return start

    @property
    def unscaled_start(self) -> Floats:
        """In the file's units, so it is the same hypothesis under any scaling."""
        return self.problem.scaling.unscale(self.start)

    @property
    def in_batches(self) -> bool:
        return self.run.batch_gradients is not None

    @cached_property
    def model(self) -> Model:
        return self.problem.model(self.run.theta)

    @property
    def fastest(self) -> forecast.Rate:
        asked = self.problem, self.start.tobytes()
        return self.derive("fastest", asked, lambda: forecast.fastest(self.problem, self.start))

    def derive(self, name: str, depends_on: object, compute: Callable[[], T]) -> T:
        """Compute once, and keep it for as long as the design and `depends_on` stay the same."""
        kept = self._derived.get(name)
        if kept is None or kept[0] != depends_on:
            kept = self._derived[name] = depends_on, compute()
        return cast("T", kept[1])

    def forget(self, name: str) -> None:
        self._derived.pop(name, None)

    @property
    def grade(self) -> forecast.Grade:
        needed = self.run.iterations_to_converge
        return forecast.grade(self.problem, self.run.alpha, needed, self.fastest.iterations)

    @property
    def cost_units(self) -> CostUnits:
        return CostUnits(
            self.design.table.id, self.design.target_name, self.problem.scaling.target_scale
        )


class BadStart(DataError):
    """The chosen starting θ does not suit this model."""


def start_of(problem: Problem, settings: Settings) -> Floats | None:
    if settings.start is None:
        return None if settings.seed is None else problem.random_start(settings.seed)
    if len(settings.start) != problem.data.n + 1:
        raise BadStart(
            "The starting θ has {given} numbers, but this model has {needed}.",
            given=len(settings.start),
            needed=problem.data.n + 1,
        )
    with np.errstate(all="ignore"):
        start = problem.scaling.rescale(np.array(settings.start))
    if not problem.excess(start) < 1e30 * (
        problem.best_cost + problem.excess(0 * problem.best_theta)
    ):
        raise BadStart("The starting θ is too large, or is not made of numbers.")
    return start


def descend(
    design: Design,
    problem: Problem,
    settings: Settings,
    start: Floats | None,
    progress: Progress = unwatched,
) -> Run:
    alpha, iterations, epsilon = settings.alpha, settings.iterations, settings.epsilon
    if settings.batch_size is None or settings.batch_size >= design.m:
        return problem.descend(alpha, iterations, start=start, epsilon=epsilon)
    return descend_in_batches(
        problem,
        lambda rows: design.matrix(design.rows[rows]),
        settings.batch_size,
        alpha,
        iterations,
        start=start,
        epsilon=epsilon,
        progress=progress,
    )
