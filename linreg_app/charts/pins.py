"""Runs pinned from the Train page, labelled by what sets them apart."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from linreg_app.charts import costs
from linreg_app.charts.scene import Curve
from linreg_app.fitting.experiment import CostUnits, Experiment
from linreg_app.fitting.parameters import exact
from linreg_app.fitting.settings import Settings
from linreg_app.i18n import _
from linreg_app.wording.labels import SCALINGS
from linreg_app.wording.numbers import number, short
from linreg_core import forecast
from linreg_core.run import Status

MOST_PINS = 6


@dataclass(frozen=True, eq=False)
class Pin:
    """All that is shown of a run. It holds no rows, so it outlives its file."""

    settings: Settings
    file_name: str
    units: CostUnits
    curve: Curve
    alpha: float
    status: Status
    grade: forecast.Grade | None  # mini-batch runs have none
    needed: int | None
    best_cost: float
    rmse: float
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, experiment: Experiment) -> "Pin":
        run, problem = experiment.run, experiment.problem
        return cls(
            experiment.settings,
            experiment.design.table.name,
            experiment.cost_units,
            costs.curve(run),
            run.alpha,
            run.status,
            None if experiment.in_batches else experiment.grade,
            run.iterations_to_converge,
            problem.best_cost,
            problem.rmse(run.cost),
        )

    def is_of(self, experiment: Experiment) -> bool:
        mine, theirs = (replace(s, rates=None) for s in (self.settings, experiment.settings))
        return mine == theirs and self.units == experiment.cost_units


def label(pin: Pin, among: list[Settings]) -> str:
    """α, and then each setting on which the runs in the chart differ."""
    shared = set.intersection(*(set(settings.features or ()) for settings in among))
    every = {name for settings in among for name in settings.features or ()}

    def features(settings: Settings) -> str:
        own = [name for name in settings.features or () if name not in shared]
        lacking = sorted(every - set(settings.features or ()))
        if own and len(own) <= len(lacking):
            return short(_("with {names}", names=", ".join(own)), 36)
        return (
            short(_("without {names}", names=", ".join(lacking)), 36)
            if lacking
            else _("all features")
        )

    traits: list[Callable[[Settings], str]] = [
        lambda s: str(SCALINGS[s.scaling]),
        features,
        lambda s: _("degree {n}", n=s.degree),
        lambda s: _("gaps filled") if s.fill_gaps else "",
        lambda s: _("batches of {n:,}", n=s.batch_size) if s.batch_size else "",
        _start,
        lambda s: f"N = {s.iterations:,}" if s.iterations is not None else "",
        lambda s: f"ε = {exact(s.epsilon)}" if s.epsilon else "",
    ]
    differing = [trait(pin.settings) for trait in traits if len(set(map(trait, among))) > 1]
    return " · ".join([f"α = {exact(pin.alpha)}", *filter(None, differing)])


def _start(settings: Settings) -> str:
    if settings.start is not None:
        return short(_("from ({theta})", theta="; ".join(number(v, 3) for v in settings.start)), 36)
    return _("from zeros") if settings.seed is None else _("random start {n}", n=settings.seed)
