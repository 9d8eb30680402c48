"""The runs that the Scaling page sets side by side."""

from linreg_core.caches import cached
from linreg_lab.comparing.grid import under_scaling
from linreg_lab.experiment.trial import Trial


@cached()
def unscaled_and_scaled(trial: Trial) -> list[Trial]:
    mode = trial.settings.descent.scaling
    return [under_scaling(trial, each) for each in ("none", "zscore" if mode == "none" else mode)]
