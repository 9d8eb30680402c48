"""The runs behind the α slider. They do not depend on the α that is chosen."""

from dataclasses import dataclass

import numpy as np

from linreg_core import Run, ladder, rates
from linreg_core.sweep import sweep
from linreg_lab.experiment.trial import Trial, batches_of

NEAR_THE_LIMIT = (0.85, 0.9, 0.94, 0.97, 0.985, 0.995, 1.02)


@dataclass(frozen=True, eq=False)
class Option:
    run: Run
    grade: rates.Grade


def options(trial: Trial, points: int = 90) -> list[Option]:
    """In order of α. They crowd at the limit, where a small change matters most."""
    problem, method, forecast = trial.problem, trial.run.method, trial.forecast
    usual = method.default_alpha(problem, trial.start, bool(trial.run.batch_size))
    alphas = set(ladder.between(usual / 200, forecast.limit * 2 if forecast else usual * 20))
    if forecast:
        alphas |= {float(f"{share * forecast.limit:.3g}") for share in NEAR_THE_LIMIT}
    batches = batches_of(trial.design, problem, trial.run.batch_size)
    stop = trial.settings.descent.stop
    runs = sweep(problem, method, sorted(alphas), stop, trial.start, batches, points)
    if not (forecast and trial.fastest):
        return list(map(Option, runs, _grades_by_trial(runs)))
    fewest = trial.fastest.iterations
    return [
        Option(run, rates.grade(forecast, run.alpha, run.iterations_to_converge, fewest))
        for run in runs
    ]


def _grades_by_trial(runs: list[Run]) -> list[rates.Grade]:
    """With no forecast, by the mean distance from the minimum on a logarithmic scale."""
    end = max(run.iterations for run in runs)
    k = np.linspace(0, end, 50)
    depths = np.array(
        [
            np.interp(
                k, run.steps, np.log(np.maximum(run.excess / (run.excess[0] or 1), 1e-9))
            ).mean()
            for run in runs
        ]
    )
    left = np.array([0 if run.status == "converged" else run.excess[-1] for run in runs])
    is_good = (depths <= max(0.8 * depths.min(), depths.min())) & (left <= 10 * left.min())
    best = int(np.lexsort([depths, left])[0])

    def grade(i: int) -> rates.Grade:
        if runs[i].status == "diverged":
            return "too large"
        if is_good[i] or i == best:
            return "good"
        return "too small" if i < best else "zig-zagging"

    return list(map(grade, range(len(runs))))
