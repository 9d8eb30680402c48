"""One experiment under several scaling modes."""

from dataclasses import dataclass

import numpy as np

from linreg_app.fitting.experiment import Experiment
from linreg_core import MODES, Problem, Run, forecast
from linreg_core.arrays import Floats
from linreg_core.contours import Slice

CENTRAL = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class Mode:
    name: str
    problem: Problem
    run: Run  # at the best two-digit α
    steady: Run  # at the default α, which does not overshoot

    @classmethod
    def of(cls, experiment: Experiment, name: str) -> "Mode":
        """Every mode starts from the same hypothesis: zero, or the experiment's own start."""
        settings, problem = experiment.settings, experiment.problem.with_scaling(name)
        start = None
        if settings.seed is not None or settings.start is not None:
            start = problem.scaling.rescale(experiment.unscaled_start)
        alpha = forecast.fastest(problem, start, digits=2).alpha
        return cls(name, problem, problem.descend(alpha, start=start), problem.descend(start=start))

    def start_at(self, pair: tuple[int, int], point: tuple[float, float]) -> tuple[float, ...]:
        """A point on this mode's contours, as a starting θ in the file's units."""
        theta = Slice.through_minimum(self.problem, pair).theta_at(point)
        return tuple(self.problem.model(theta).theta.tolist())


def all_modes(experiment: Experiment) -> dict[str, Mode]:
    start = experiment.unscaled_start.tobytes()
    asked = start, experiment.settings.seed, experiment.settings.start
    return experiment.derive(
        "modes", asked, lambda: {name: Mode.of(experiment, name) for name in MODES}
    )


def scaled_mode(experiment: Experiment) -> str:
    """The mode to set beside no scaling."""
    return "zscore" if experiment.settings.scaling == "none" else experiment.settings.scaling


def default_pair(experiment: Experiment) -> tuple[int, int]:
    """The two parameters whose features differ most in spread."""
    data = experiment.problem.data
    varying = np.flatnonzero(data.deviation[:-1] > 0)
    if len(varying) < 2:
        return 0, 1
    order = varying[np.argsort(data.deviation[varying], kind="stable")]
    return int(order[-1]) + 1, int(order[0]) + 1


def central_ranges(experiment: Experiment) -> Floats:
    """The two ends of each model column's central 95%."""
    X = experiment.design.sample[0]
    return experiment.derive("central", None, lambda: np.quantile(X, CENTRAL, axis=0))
