"""A run in the player's terms: how far θ has come along each of some directions."""

import numpy as np

from linreg_core import Run
from linreg_core.arrays import Floats
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.descents import Frames, Projection
from linreg_lab.training.views.dial import has_modes


def column_sizes(trial: Trial) -> Floats:
    sizes = np.linalg.norm(trial.problem.A, axis=0)
    return np.where(sizes > 0, sizes, 1.0)


def _projected(trial: Trial, rows: Floats) -> Floats:
    """Give what a unit amount in each direction adds to `rows` · θ."""
    if not has_modes(trial):
        return rows / column_sizes(trial)
    spectrum = trial.problem.spectrum
    return np.asarray(rows @ spectrum.Vt.T / spectrum.sigma)


def of_parameters(trial: Trial, positions: list[int]) -> Projection:
    picks = np.equal.outer(positions, np.arange(len(trial.start))).astype(float)
    return Projection(trial.start[positions], _projected(trial, picks))


def of_estimates(trial: Trial, X: Floats) -> Projection:
    """Project the estimates for some rows. Seven digits are enough to draw them."""
    scaling = trial.problem.scaling
    rows = np.column_stack([np.ones(len(X)), (X - scaling.shift) / scaling.scale])
    start = scaling.target_shift + scaling.target_scale * (rows @ trial.start)
    ways: np.ndarray = _projected(trial, rows).clip(-1e30, 1e30).astype(np.float32)
    return Projection(start, ways, scaling.target_scale)


def frames_of(trial: Trial, run: Run, positions: list[int]) -> Frames:
    with np.errstate(all="ignore"):
        gradients = run.batch_gradients
        if gradients is None:
            gradients = trial.problem.gradient(run.thetas)
        amounts = (run.thetas - trial.start) * column_sizes(trial)
    return Frames(amounts, gradients[:, positions], run.moves[:, positions])
