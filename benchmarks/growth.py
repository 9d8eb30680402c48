"""What ten times the rows or the iterations cost, and 100 million rows in flat memory."""

import random
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.harness import Line, house_table, in_processes, megabytes, seconds, timed
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from linreg_lab.player.scene import to_json
from linreg_lab.training.views.scenes import training_runs, training_scene

_STREAM = """
import sys, numpy as np
from linreg_core import Problem, Reduction

def blocks(rows):
    rng, slopes = np.random.default_rng(0), np.arange(1.0, 21)
    for _ in range(rows // 100_000):
        X = rng.random((100_000, 20))
        yield X, 7 + X @ slopes + rng.random(100_000) - 0.5

problem = Problem.from_reduction(Reduction.from_blocks(blocks(int(sys.argv[1]))))
np.testing.assert_allclose(problem.model(problem.descend().theta).theta, [7, *range(1, 21)], 0.01)
"""


def file_to_scene(data: bytes) -> str:
    return training_scene(Experiment.open("houses.csv", data, Settings()).trial()).to_json()


def run_to_scene(experiment: Experiment, iterations: int) -> str:
    """Each call takes a new α, so that no run comes from the cache."""
    changed = experiment.changed(alpha=random.uniform(1e-3, 2e-3), iterations=iterations)
    return to_json(training_runs(changed.trial()))


def tenfold(what: str, small: Callable[[], str], large: Callable[[], str]) -> Iterator[Line]:
    peaks, sent = [], []
    for work in (small, large):
        tracemalloc.start()
        sent.append(len(work()))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    times = timed(small, large, rounds=3)
    yield Line.of(what, seconds, times[1], times[0], "a tenth", at_most=12)
    yield Line.of("its peak allocation", megabytes, peaks[1], peaks[0], at_most=12)
    ratio = sent[1] / sent[0]  # the figures are text, so their length varies a little
    yield Line(
        "sent to the browser",
        f"{sent[1] / 1e3:.3g} kB",
        f"{sent[0] / 1e3:.3g} kB",
        ratio,
        at_most=1.1,
    )


def measure() -> Iterator[Line]:
    small, large = (house_table(m).to_csv(index=False).encode() for m in (100_000, 1_000_000))
    yield from tenfold(
        "1,000,000 rows, from bytes to chart",
        *(partial(file_to_scene, data) for data in (small, large)),
    )
    experiment = Experiment.open("houses.csv", small, Settings())
    run_to_scene(experiment, 1)
    for count in (20_000, 10**9):
        yield from tenfold(
            f"{count:,} iterations",
            *(partial(run_to_scene, experiment, k) for k in (count // 10, count)),
        )

    few, many = in_processes(*(["-c", _STREAM, str(rows)] for rows in (10**6, 10**8)), rounds=1)
    ours = f"{megabytes(many[1])} in {seconds(many[0])}"
    yield Line(
        "100 million generated rows × 20, in blocks",
        ours,
        f"1 million: {megabytes(few[1])}",
        many[1] / few[1],
    )
