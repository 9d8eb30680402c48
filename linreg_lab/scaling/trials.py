"""The runs that the Scaling page sets side by side."""

from linreg_core import MODES, rates
from linreg_core.caches import cached
from linreg_lab.comparing.race import Entry, Race
from linreg_lab.experiment.trial import Trial
from linreg_lab.jobs import waiting


@cached()
def unscaled_and_scaled(trial: Trial) -> list[Trial]:
    mode = trial.settings.descent.scaling
    return [under_scaling(trial, each) for each in ("none", "zscore" if mode == "none" else mode)]


def under_scaling(trial: Trial, mode: str) -> Trial:
    """Plain descent at its default α, until converged, from one hypothesis, with J in one unit."""
    start = None if trial.settings.descent.starts_at_zero else trial.unscaled_start
    afresh = {"alpha": None, "iterations": None, "epsilon": None, "batch_size": None, "seed": None}
    return trial.varied(
        scaling=mode, method="plain", scale_target=False, is_slowed=False, start=start, **afresh
    )


@cached()
def of_scalings(trial: Trial) -> Race:
    """Every mode at its own best two-digit α."""

    def entry(mode: str) -> Entry:
        steady = under_scaling(trial, mode)
        best = rates.fastest(steady.forecast, digits=2).alpha if steady.forecast else None
        return Entry.of(steady.varied(alpha=best), is_graded=False)

    entries = waiting.side_by_side(entry, MODES)
    return Race(trial.settings, entries, [], entries[0].run.best_cost, 0)
