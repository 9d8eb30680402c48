"""Generated data, timing, and one line of results."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats


@dataclass(frozen=True)
class Line:
    work: str
    ours: str
    beside: str
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    @classmethod
    def of(
        cls,
        work: str,
        unit: Callable[[float], str],
        ours: float,
        theirs: float,
        label: str = "",
        at_most: float | None = None,
    ) -> "Line":
        """Our cost as a multiple of another, which `label` names."""
        beside = f"{label}: {unit(theirs)}" if label else unit(theirs)
        return cls(work, unit(ours), beside, ours / theirs, at_most=at_most)

    @property
    def is_met(self) -> bool:
        return self.ratio is None or (self.at_least or 0) <= self.ratio <= (self.at_most or np.inf)

    def __str__(self) -> str:
        ratio = "" if self.ratio is None else f"{self.ratio:,.{0 if self.ratio > 30 else 2}f}×"
        goal = (
            f"≥ {self.at_least:,}×"
            if self.at_least
            else f"≤ {self.at_most:.2g}×"
            if self.at_most
            else ""
        )
        goal += "" if self.is_met else " MISSED"
        return f"| {self.work} | {self.ours} | {self.beside} | {ratio} | {goal} |"


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 1 else f"{value:.3g} s"


def megabytes(value: float) -> str:
    return f"{value / 1e6:,.0f} MB" if value >= 1e6 else f"{value / 1e3:.0f} kB"


def houses(m: int, n: int = 20, seed: int = 0) -> tuple[Floats, Floats]:
    """Correlated features on scales from 1 to 1,000, away from zero, and a noisy price."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((m, n))
    X += 0.2 * rng.standard_normal((m, 1))
    y = 500_000 + X @ np.linspace(-10_000, 20_000, n) + rng.normal(0, 30_000, m)
    X += 5
    X *= np.geomspace(1, 1000, n)
    return X, y


def house_table(m: int, n: int = 20, seed: int = 0) -> pd.DataFrame:
    X, y = houses(m, n, seed)
    return pd.DataFrame(X, columns=[f"x{j}" for j in range(1, n + 1)]).assign(price=y).round(2)


def timed(*works: Callable[[], object], rounds: int = 7) -> list[float]:
    """Median seconds. The works take turns, so that a busy moment slows all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, spent in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            spent.append(time.perf_counter() - start)
    return [statistics.median(spent) for spent in times]


_WATCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
out = subprocess.check_output(sys.argv[1:], text=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
unit = 1 if sys.platform == "darwin" else 1024
print(json.dumps([time.perf_counter() - start, peak * unit, out]))
"""


def in_processes(*commands: list[str], rounds: int = 3) -> list[tuple[float, float, str]]:
    """Median seconds, median peak memory and the output of each Python command, taking turns.

    A small process starts each one, since a child's peak counts what its parent held.
    """
    watched = [[sys.executable, "-c", _WATCHER, sys.executable, *command] for command in commands]
    runs = [
        [json.loads(subprocess.check_output(command)) for command in watched] for _ in range(rounds)
    ]
    return [
        (statistics.median(r[0] for r in each), statistics.median(r[1] for r in each), each[0][2])
        for each in zip(*runs, strict=True)
    ]
