"""Mini-batch descent: real steps on a few rows at a time, so J can go up as well as down."""

from collections.abc import Callable, Iterator
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, Ints
from linreg_core.errors import DataError
from linreg_core.model import gradient
from linreg_core.problem import Problem, iteration_count, positive
from linreg_core.progress import Progress, unwatched
from linreg_core.run import BLOW_UP, Ending, Run, Status

MOST_STEPS = 20_000
MOST_CELLS = 100_000_000  # read over a whole run, as steps × batch size × parameters
OPEN_ENDED_STEPS = 1_000  # "until converged": with a fixed α, the noise seldom lets it

Rows = Callable[[Ints], tuple[Floats, Floats]]


def descend_in_batches(
    problem: Problem,
    rows: Rows,
    batch_size: int,
    alpha: float | None = None,
    iterations: int | None = None,
    *,
    start: ArrayLike | None = None,
    epsilon: float | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Run:
    """Like `Problem.descend`, but each step sees only `batch_size` rows.

    `rows(indices)` gives those rows' unscaled X and y. J is still measured on all the rows, and the
    verdict is the distance from the minimum, since batch descent's limit does not apply.
    """
    if not isinstance(batch_size, Integral) or batch_size < 1:
        raise DataError("The batch size must be a whole number, 1 or more.")
    alpha = problem.default_alpha if alpha is None else positive(alpha, "α")
    least = None if epsilon is None else positive(epsilon, "ε")
    size = min(batch_size, problem.data.m)
    wanted = OPEN_ENDED_STEPS if iterations is None else iteration_count(iterations)
    theta = problem.trajectory(start).start
    allowed = min(wanted, MOST_STEPS, max(1, MOST_CELLS // ((size + len(theta)) * len(theta))))

    ending: Ending = "iterations" if allowed == iterations else "work cap"
    thetas, gradients, excess = [theta], [], [float(problem.excess(theta))]
    scale = max(problem.best_cost + excess[0], problem.tolerance)
    with np.errstate(all="ignore"):
        for X, y in _batches(problem, rows, size, allowed, seed, progress):
            gradients.append(gradient(theta, X, y))
            theta = theta - alpha * gradients[-1]
            thetas.append(theta)
            excess.append(float(problem.excess(theta)))
            if not excess[-1] <= BLOW_UP * scale:
                break
            if least is not None and excess[-2] - excess[-1] < least:
                ending = "small fall"
                break
            if iterations is None and least is None and excess[-1] <= problem.tolerance:
                ending = "converged"
                break
    status: Status = "converged" if excess[-1] <= problem.tolerance else "descending"
    steps, unused = np.arange(len(thetas)), np.zeros_like(theta)
    history = steps, np.array(thetas), np.array(excess), np.array([*gradients, unused])
    return Run(alpha, status, ending, None, problem.best_cost, *history).cut_at_blow_up(scale)


def is_noisy(run: Run) -> bool:
    """Whether, in the run's second half, J often rises and has stopped trending down."""
    late = run.excess[len(run.excess) // 2 :]
    if np.count_nonzero(np.diff(late) > 0) * 4 <= len(late):
        return False
    earlier, later = np.array_split(late, 2)
    return bool(earlier.mean() < 4 * later.mean())


def _batches(
    problem: Problem,
    rows: Rows,
    size: int,
    count: int,
    seed: int,
    progress: Progress,
) -> Iterator[tuple[Floats, Floats]]:
    """Scaled batches, dealt from one shuffle of the rows after another."""
    rng, m = np.random.default_rng(seed), problem.data.m
    deck = np.empty(0, dtype=np.int64)
    together = max(1, 8192 // size)  # batches fetched in one call
    for done in range(0, count, together):
        progress(done / count)
        needed = size * min(together, count - done)
        shuffles = range(-((len(deck) - needed) // m))
        deck = np.concatenate([deck, *(rng.permutation(m) for _ in shuffles)]) if shuffles else deck
        X, y = rows(deck[:needed])
        X, y, deck = problem.scaling.apply(X), problem.scaling.apply_to_target(y), deck[needed:]
        for first in range(0, needed, size):
            yield X[first : first + size], y[first : first + size]
