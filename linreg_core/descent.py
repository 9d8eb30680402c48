"""Gradient descent: one loop and one stop rule, for every method and source of gradients."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, Ints
from linreg_core.bowl import Bowl
from linreg_core.errors import iteration_count, positive
from linreg_core.forecast import HORIZON, Forecast, Test
from linreg_core.methods import Alpha, Memory, Method
from linreg_core.minibatch import Batches
from linreg_core.run import BLOW_UP, Ending, Run, Status, spread


def steps(
    method: Method, alpha: Alpha, theta: Floats, gradient_at: Callable[[Floats], Floats]
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield θ at iterations 0, 1, 2, …, each with its gradient and the move that follows."""
    memory: Memory = ()
    while True:
        gradient = gradient_at(theta)
        move, memory = method.step(alpha, gradient, memory)  # in plain descent, α × gradient
        yield theta, gradient, move
        theta = theta - move  # every θⱼ at once, all from the old θ


MOST_STEPPED = 1_000  # a longer run comes from the closed form, if there is one
MOST_KEPT = 20_000  # a longer history is thinned; and with no closed form, the run ends here
MOST_CELLS = 500_000_000  # of A, read over a whole run with no closed form
STAYS_FOR = 60  # steps within the tolerance, after which a run with no forecast has converged
BOUNCING_ITERATIONS = 200  # shown of a run that neither settles nor blows up


@dataclass(frozen=True)
class Stop:
    """A run stops after `iterations`, or when J falls by less than `epsilon`; with neither, once
    converged.
    """

    iterations: int | None = None
    epsilon: float | None = None

    def tests(self, bowl: Bowl, scale: float) -> dict[Ending, Test]:
        """Give the tests that end a run.

        `scale` is J at the start. A run whose J blows up ends under any rule.
        """
        ceiling = BLOW_UP * scale - bowl.best_cost
        tests: dict[Ending, Test] = {"blow-up": lambda k, excess, fall: ~(excess <= ceiling)}
        if self.epsilon is not None:
            least = positive(self.epsilon, "ε")
            tests["small fall"] = lambda k, excess, fall: (k > 0) & ~(fall >= least)
        elif self.iterations is None:
            tests["converged"] = lambda k, excess, fall: excess <= bowl.tolerance
        return tests


def descend(
    bowl: Bowl,
    method: Method,
    alpha: float | None,
    stop: Stop,
    start: ArrayLike | None = None,
    batches: Batches | None = None,
    most_kept: int = MOST_KEPT,
) -> Run:
    """Run descent.

    It starts from zeros and takes the method's own α, unless it is told otherwise. A run with a
    forecast keeps at most `most_kept` states, and computes no others.
    """
    theta = bowl.checked_start(start)
    if alpha is None:
        alpha = method.default_alpha(bowl, theta, is_noisy=batches is not None)
    alpha = positive(alpha, "α")
    with np.errstate(all="ignore"):  # a diverging run may overflow, and is then cut short
        if batches or not (forecast := method.forecast(bowl, theta)):
            return stepped(bowl, method, [alpha], stop, theta, batches, MOST_KEPT)[0]
        wanted = None if stop.iterations is None else iteration_count(stop.iterations)
        scale = scale_of(bowl, theta)
        run = _foreseen(forecast, method, alpha, wanted, stop.tests(bowl, scale), most_kept)
        return run if forecast.is_stable(alpha) else run.cut_at_blow_up(scale)


def scale_of(bowl: Bowl, start: Floats) -> float:
    """J at the start, against which a blow-up is measured."""
    return max(bowl.best_cost + float(bowl.excess(start)), bowl.tolerance)


def _foreseen_end(
    forecast: Forecast,
    alpha: float,
    needed: int | None,
    wanted: int | None,
    tests: dict[Ending, Test],
) -> tuple[int, Ending, Status]:
    """The forecast says where a run ends, and whether it converges, before a step is taken."""
    is_stable = forecast.is_stable(alpha)
    ends: dict[Ending, int | None] = {
        ending: needed if ending == "converged" else forecast.first(alpha, test)
        for ending, test in tests.items()
        if ending != "blow-up" or forecast.blows_up(alpha)
    }
    reached = {ending: k for ending, k in [*ends.items(), ("iterations", wanted)] if k is not None}
    reached = reached or {"horizon": HORIZON if is_stable else BOUNCING_ITERATIONS}
    ending, last = min(reached.items(), key=lambda end: end[1])
    if needed is not None and last >= needed:
        return last, ending, "converged"
    return last, ending, "descending" if is_stable else "diverged"


def _foreseen(
    forecast: Forecast,
    method: Method,
    alpha: float,
    wanted: int | None,
    tests: dict[Ending, Test],
    most: int,
) -> Run:
    bowl, (needed,) = forecast.bowl, forecast.needed([alpha])
    last, ending, status = _foreseen_end(forecast, alpha, needed, wanted, tests)
    if last <= min(MOST_STEPPED, most) and last * bowl.A.size <= 10**7:
        taken = islice(steps(method, alpha, forecast.start, bowl.gradient), last + 1)
        thetas, _gradients, moves = map(np.array, zip(*taken, strict=True))
        kept, excess = np.arange(last + 1), bowl.excess(thetas)
    else:
        kept = _iterations_to_keep(forecast, alpha, last, last == wanted, most)
        (thetas, moves), excess = forecast.states(alpha, kept), forecast.excess(alpha, kept)
    return Run(method, alpha, status, ending, needed, bowl.best_cost, kept, thetas, moves, excess)


def _iterations_to_keep(
    forecast: Forecast, alpha: float, last: int, is_asked: bool, most: int
) -> Ints:
    """Choose the iterations to record.

    Each costs n numbers and n² products, and a length that was asked for is worth the products.
    """
    n = len(forecast.start)
    quick = min(most, 100_000_000 // n**2)
    whole = min(most, 2_000_000 // n) if is_asked else quick
    kept = spread(last, whole + 1 if last <= whole else int(np.clip(quick, 60, 3_000)))
    if forecast.is_stable(alpha):
        return kept
    first_rise = forecast.first(alpha, lambda k, excess, fall: (k > 0) & ~(fall > 0))
    return np.union1d(kept, [min((first_rise or 1) - 1, last)])


def stepped(
    bowl: Bowl,
    method: Method,
    alphas: Sequence[float],
    stop: Stop,
    start: Floats,
    batches: Batches | None,
    most: int,
) -> list[Run]:
    """Take the steps of several runs side by side.

    With no forecast, the work is capped and J itself gives the verdict.
    """
    wanted = None if stop.iterations is None else iteration_count(stop.iterations)
    cap = min(most, MOST_CELLS // (bowl.A.size * len(alphas)))
    if batches:
        cap = min(cap, batches.most_steps(is_open_ended=wanted is None))
    last, scale = cap if wanted is None else min(wanted, cap), scale_of(bowl, start)
    gradient_at = batches.gradients(last) if batches else bowl.gradient
    states = steps(method, np.array(alphas)[:, None], np.tile(start, (len(alphas), 1)), gradient_at)
    tests, proof = stop.tests(bowl, scale), 0 if batches else STAYS_FOR

    history = np.empty((3, len(alphas), 0, len(start)))
    ends: list[dict[Ending, int]] = [{}]
    while not all(ends) and (done := history.shape[2]) <= last:
        more = np.stack(list(islice(states, min(max(done, 256), last + 1 - done))), axis=2)
        history = np.concatenate([history, more], axis=2)
        ends = [_met(tests, excess, proof) for excess in bowl.excess(history[0])]

    runs = []
    for alpha, met, (thetas, gradients, moves) in zip(
        alphas, ends, history.swapaxes(0, 1), strict=True
    ):
        met["iterations" if last == wanted else "work cap"] = last
        (ending, end), excess = min(met.items(), key=lambda item: item[1]), bowl.excess(thetas)
        status: Status = "converged" if excess[end] <= bowl.tolerance else "descending"
        record = np.arange(len(thetas)), thetas, moves, excess
        in_batches = (batches.size, gradients) if batches else (None, None)
        run = Run(method, alpha, status, ending, None, bowl.best_cost, *record, *in_batches)
        runs.append(run.at(slice(end + 1)).cut_at_blow_up(scale))
    return runs


def _met(tests: dict[Ending, Test], excess: Floats, proof: int) -> dict[Ending, int]:
    """Find where each test first passes. Convergence must then last for `proof` more steps."""
    k, fall, met = np.arange(len(excess)), -np.diff(excess, prepend=np.inf), {}
    for ending, test in tests.items():
        passing, span = np.flatnonzero(test(k, excess, fall)), proof if ending == "converged" else 0
        firsts = passing[: max(len(passing) - span, 0)]
        lasting = firsts[passing[span:] - firsts == span]
        if len(lasting):
            met[ending] = int(lasting[0])
    return met
