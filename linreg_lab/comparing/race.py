"""Trials side by side. Rates, methods and pins are all races."""

import uuid
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from linreg_core import Reduction, Run, ladder, rates
from linreg_core.best_settings import best_alpha
from linreg_core.caches import cached
from linreg_core.methods import METHODS
from linreg_lab.experiment.settings import MOST_RATES, Changes, DescentSpec, Settings
from linreg_lab.experiment.trial import CURVE_POINTS, UNTIL_CONVERGED, CostUnits, Trial
from linreg_lab.training.diagnosis import Diagnosis, attainable, diagnose
from linreg_lab.training.progress import Progress, progress

MOST_PINS = 6


@dataclass(frozen=True, eq=False)
class Entry:
    """All that is shown of a trial. It holds no rows, so as a pin it outlives its file."""

    settings: Settings
    file_name: str
    rows: int
    checksum: int  # of the numbers that it was fitted to
    units: CostUnits
    run: Run
    showing: rates.Showing | None  # None where there is no forecast
    attainable: int | None  # the fewest iterations for its model
    progress: Progress
    number: int = 0  # of a pin
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, trial: Trial) -> "Entry":
        return cls(
            trial.settings,
            trial.design.table.name,
            trial.design.m,
            checksum_of(trial.problem.data),
            trial.units,
            trial.run.thinned(CURVE_POINTS).curve(),
            trial.showing,
            attainable(trial),
            progress(trial),
        )

    def is_of(self, trial: Trial) -> bool:
        """Whether this is that very run: the same settings, on the same numbers."""
        settings = self.settings.under_names(trial.settings.reading.names)
        return (settings, self.checksum) == (trial.settings, checksum_of(trial.problem.data))


@cached()
def checksum_of(data: Reduction) -> int:
    return zlib.crc32(data.factor.tobytes() + data.mean.tobytes())


@dataclass(frozen=True, eq=False)
class Race:
    """Entries whose J is in the same units. Each is known by how it differs from `base`."""

    base: Settings
    entries: list[Entry]
    pins: list[Entry]
    floor: float
    tolerance: float  # of J − J*; 0 if it is not known

    def grade(self, entry: Entry) -> rates.Grade | None:
        """Grade an entry by the standard of the best in the race."""
        counts = [each.attainable for each in (*self.entries, *self.pins)]
        standard = min((k for k in counts if k is not None), default=None)
        return entry.showing.grade(standard) if entry.showing else None

    @property
    def is_hopeless(self) -> bool:
        """Whether no raced α comes near to suiting the data."""
        grades = {e.showing and e.showing.grade(e.showing.fewest) for e in self.entries}
        return bool(grades) and grades <= {"too large", "too small"}


def on_all_rows(trial: Trial) -> Trial:
    """Races take all the rows at each step, whatever the batch size and Train's α."""
    return trial.varied(batch_size=None, alpha=None)


def ladder_for(trial: Trial) -> tuple[float, ...]:
    usual = trial.run.method.default_alpha(trial.problem, trial.start)
    if trial.forecast:
        return ladder.around(usual)
    return tuple(ladder.rung(ladder.index_below(usual) + i) for i in range(-3, 4))


@cached()
def of_methods(trial: Trial) -> list[Trial]:
    """Run each method at its best settings, until it converges."""
    base = trial.varied(iterations=None, epsilon=None, batch_size=None)
    momentum, rate = base.best_momentum
    tuned = {momentum.name: {"alpha": rate.alpha, "beta": momentum.beta}}

    def best(name: str) -> Changes:
        usual = DescentSpec(method=name)
        return {"alpha": best_alpha(base.problem, usual.optimiser, base.start), "beta": usual.beta}

    return [base.varied(method=name, **(tuned.get(name) or best(name))) for name in METHODS]


@cached(MOST_RATES + 4)
def entry_at(base: Trial, alpha: float) -> Entry:
    return Entry.of(base.varied(alpha=alpha))


def of_rates(
    trial: Trial, alphas: Sequence[float], pins: Sequence[Entry]
) -> tuple[Race, list[Race]]:
    """The race, with the pins that can join it; and the other pins, in comparable groups."""
    base = on_all_rows(trial)
    entries = [entry_at(base, alpha) for alpha in alphas]
    groups: dict[CostUnits, list[Entry]] = {}
    for pin in pins:
        groups.setdefault(pin.units, []).append(pin)
    race = Race(
        base.settings,
        entries,
        groups.pop(base.units, []),
        base.problem.best_cost,
        base.problem.tolerance,
    )
    return race, [
        Race(base.settings, [], group, min(pin.run.best_cost for pin in group), 0)
        for group in groups.values()
    ]


@dataclass(frozen=True, eq=False)
class Search:
    """The course's search for α, and how its best rung then does under the current stop rule."""

    tries: list[tuple[rates.Rate, rates.Outcome]]
    runs: dict[float, Run]  # of the last tries
    best: Trial
    diagnosis: Diagnosis


@cached()
def search(trial: Trial) -> Search | None:
    """Search for α as the course does. That takes a forecast, which Adam lacks."""
    base = on_all_rows(trial)
    if not base.forecast:
        return None
    tries = rates.search(base.forecast)
    runs = {
        rate.alpha: base.varied(alpha=rate.alpha, **UNTIL_CONVERGED).run.thinned(200).curve()
        for rate, _outcome in tries[-24:]
    }
    best = base.varied(alpha=min(rate for rate, _outcome in tries).alpha)
    return Search(tries, runs, best, diagnose(best))


@cached()
def valley(trial: Trial, lowest: float) -> list[rates.Rate]:
    """Try many rates, from `lowest` up to the limit."""
    return rates.valley(trial.forecast, lowest) if trial.forecast else []
