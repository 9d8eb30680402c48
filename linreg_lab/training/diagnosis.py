"""How a run went and why, and a change that is checked to cure it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core import DataError, Run
from linreg_core.caches import cached
from linreg_core.forecast import HORIZON
from linreg_core.rates import GOOD_WITHIN, PRACTICALLY_NEVER
from linreg_lab.experiment.settings import Changes
from linreg_lab.experiment.trial import SLOW, UNTIL_CONVERGED, Trial
from linreg_lab.text.markup import Tone

LONG = 1_000  # plain steps at the usual α, from which a run is explained as slow
WORTH_A_CLICK = 3  # times fewer iterations

Finding = Literal[
    "converged", "at once", "thin valley", "too small", "zig-zagging",
    "stopped early", "out of iterations", "capped", "never", "noisy", "left",
    "overflow", "at the limit", "diverged", "will diverge", "blew up",
]  # fmt: skip

WELL = ("converged", "at once")
SCALE: Changes = {"scaling": "zscore", "alpha": None}


@dataclass(frozen=True)
class Diagnosis:
    finding: Finding
    tone: Tone
    cure: Changes | None = None


@cached()
def diagnose(trial: Trial) -> Diagnosis:
    found = finding(trial)
    return Diagnosis(found, tone(trial, found), None if found in WELL else _cure(trial))


def tone(trial: Trial, found: Finding) -> Tone:
    if trial.run.status == "diverged":
        return "error"
    return "good" if found in WELL else "warning"


def converged_at(trial: Trial) -> int:
    """Find the iteration from which a converged run's J has stayed at its minimum."""
    run = trial.run
    if run.iterations_to_converge is not None:
        return run.iterations_to_converge
    outside = np.flatnonzero(run.excess > trial.problem.tolerance)
    return int(run.steps[outside[-1]]) + 1 if len(outside) else 0


def is_slow(trial: Trial) -> bool:
    """Say whether plain descent takes long at an α that suits the data."""
    if trial.run.method.name != "plain" or trial.run.status == "diverged" or not trial.fastest:
        return False
    needed = trial.usual.run.iterations_to_converge
    return needed is None or needed >= LONG


@cached()
def speedup(trial: Trial) -> tuple[Changes, int] | None:
    """Find the change that shortens a slow run the most, with the iterations that it then needs."""
    if not is_slow(trial):
        return None
    method, rate = trial.best_momentum
    momentum = {"method": method.name, "alpha": rate.alpha, "beta": method.beta}
    options: list[tuple[Changes, int | None]] = [(momentum, rate.iterations)]
    if can_be_scaled(trial):
        options.append((SCALE, trial.varied(**SCALE).run.iterations_to_converge))
    counted = [(changes | UNTIL_CONVERGED, k) for changes, k in options if k is not None]
    best = min(counted, key=lambda option: option[1], default=None)
    now = trial.run.iterations_to_converge or HORIZON
    return best if best and best[1] < min(now / WORTH_A_CLICK, PRACTICALLY_NEVER) else None


def attainable(trial: Trial) -> int | None:
    """Give the fewest iterations that α could bring, once the features are scaled if need be."""
    best = trial.varied(**SCALE).fastest if needs_scaling(trial) else trial.fastest
    return best.iterations if best else None


@cached()
def finding(trial: Trial) -> Finding:
    run, forecast = trial.run, trial.forecast
    if run.status == "diverged":
        if not forecast:
            return "blew up"
        if run.ending == "overflow":
            return "overflow"
        if not forecast.blows_up(run.alpha):
            return "at the limit"
        return "diverged" if run.has_risen else "will diverge"
    if run.status == "descending":
        if run.ending == "small fall":
            return "stopped early"
        if run.batch_size and _is_noisy(run):
            return "noisy"
        if not forecast and run.excess.min() <= trial.problem.tolerance:
            return "left"
        if run.ending == "horizon":
            return "never"
        return "capped" if run.ending == "work cap" else "out of iterations"
    if converged_at(trial) == 0:
        return "at once"
    if needs_scaling(trial):
        return "thin valley"
    if trial.settings.descent.alpha is not None and trial.showing:
        grade = trial.showing.grade(trial.showing.fewest)
        if grade in ("too small", "zig-zagging"):
            return "too small" if grade == "too small" else "zig-zagging"
    if not (forecast or run.batch_size):
        usual = trial.usual_run
        if usual.status == "converged" and converged_at(trial) > GOOD_WITHIN * usual.iterations:
            return "too small" if run.alpha < usual.alpha else "zig-zagging"
    return "converged"


def can_be_scaled(trial: Trial) -> bool:
    """Say whether scaling may be offered as a cure.

    With ridge the minimum depends on the scaling, so a chosen one is part of the model.
    """
    mode = trial.problem.scaling.mode
    return mode == "none" or not (mode.startswith("zscore") or trial.problem.ridge)


def needs_scaling(trial: Trial) -> bool:
    fewest = trial.fastest.iterations if trial.fastest else trial.run.iterations
    if not can_be_scaled(trial) or (fewest is not None and fewest < SLOW):
        return False
    scaled = trial.basis.problem("zscore", trial.settings.descent.scale_target, trial.problem.ridge)
    return scaled.condition_number * 10 < trial.problem.condition_number


def _is_noisy(run: Run) -> bool:
    """Whether, in the run's second half, J often rises and has stopped trending down."""
    late = run.excess[len(run.excess) // 2 :]
    if np.count_nonzero(np.diff(late) > 0) * 4 <= len(late):
        return False
    earlier, later = np.array_split(late, 2)
    return bool(earlier.mean() < 4 * later.mean())


def _cure(trial: Trial) -> Changes | None:
    """The least change after which the run converges, under the stop rule that it then has."""
    base: Changes = {"batch_size": None} if trial.run.batch_size else {}
    whole, how = trial.varied(**base), trial.settings.descent
    stops: list[Changes] = [{}] if how.iterations is how.epsilon is None else [{}, UNTIL_CONVERGED]
    for stop in stops:
        for remedy in _remedies(whole):
            changes = base | remedy | stop
            try:
                cured = whole.varied(**changes)
            except DataError:
                continue
            # Letting a run finish is a cure even if it then proves slow; that is the next verdict.
            is_patience = stop and not remedy and not needs_scaling(cured)
            is_well = is_patience or finding(cured) in WELL
            if cured.run.status == "converged" and is_well:
                return changes
    return None


def _remedies(trial: Trial) -> Iterator[Changes]:
    yield {}
    if not needs_scaling(trial):
        yield {"alpha": trial.run.method.default_alpha(trial.problem, trial.start)}
        if trial.fastest:
            yield {"alpha": trial.fastest.alpha}
    if can_be_scaled(trial):
        yield SCALE
    if trial.fastest and trial.fastest.iterations is None:
        for degree in range(trial.settings.model.degree - 1, 0, -1):
            yield SCALE | {"degree": degree, "start": None}
