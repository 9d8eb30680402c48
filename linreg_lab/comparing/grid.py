"""Every scaling against several learning rates, under plain descent."""

from collections.abc import Sequence
from dataclasses import dataclass

from linreg_core import MODES, rates
from linreg_core.caches import cached
from linreg_core.forecast import Forecast
from linreg_lab.experiment.trial import UNTIL_CONVERGED, Trial
from linreg_lab.jobs import waiting


@dataclass(frozen=True, eq=False)
class Scaled:
    """A row of the grid: one scaling, at its usual α and at its best α of two digits."""

    usual_alpha: float
    forecast: Forecast
    best: rates.Rate
    at_best: Trial

    def showings(self, alphas: Sequence[float]) -> list[rates.Showing]:
        counts = self.forecast.needed(alphas)
        return [
            rates.Showing.of(self.forecast, *rate, self.best)
            for rate in zip(alphas, counts, strict=True)
        ]


def under_scaling(trial: Trial, mode: str) -> Trial:
    """Run plain descent at its usual α until it converges, from one line, with J in one unit."""
    start = None if trial.settings.descent.starts_at_zero else trial.unscaled_start
    plain = {"method": "plain", "alpha": None, "is_slowed": False, "batch_size": None, "seed": None}
    return trial.varied(scaling=mode, scale_target=False, start=start, **plain, **UNTIL_CONVERGED)


@cached()
def of_scalings(trial: Trial) -> list[Scaled]:
    def row(mode: str) -> Scaled:
        usual = under_scaling(trial, mode)
        forecast = usual.problem.forecast(usual.start)
        best = rates.fastest(forecast, digits=2)
        return Scaled(usual.run.alpha, forecast, best, usual.varied(alpha=best.alpha))

    return waiting.side_by_side(row, MODES)


def columns(rows: list[Scaled], raced: Sequence[float]) -> list[float]:
    """Take the raced rates, and for a scaling under which all of them diverge, its usual one."""
    alphas = set(raced)
    for row in sorted(rows, key=lambda row: -row.usual_alpha):
        if not any(map(row.forecast.is_stable, alphas)):
            alphas.add(row.usual_alpha)
    return sorted(alphas)
