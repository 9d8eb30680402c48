"""The iterations at which a series may have been printed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from linreg_core.arrays import Ints
from linreg_lab.checking.labels import Count
from linreg_lab.checking.series import COST, Layout, Series

STRIDES = (2, 5, 10, 20, 25, 50, 100, 150, 200, 250, 500, 1_000, 10_000)


class Schedule(NamedTuple):
    """An iteration for each state. `basis` says why these: the paste states them, they are a loop's
    usual ones, they skip by a round number, or the values were sought on the right run."""

    iterations: Ints
    basis: Literal["stated", "usual", "skipping", "sought"]


def schedules(series: Series, layout: Layout, ellipsis: int, lengths: list[int]) -> list[Schedule]:
    """List them, the plainest first. In each, every state has a later iteration than the last.

    `ellipsis` is the number of states before a "...", or 0. `lengths` are those that the run may
    have had.
    """
    counts = series.counts[:: len(layout)]
    lags = (0, 1) if layout == (COST,) else (0,)  # J may be computed before the step
    if stated := _stated(counts):
        shifts = [-lag for lag in lags] if _is_one_total(counts) else [0, 1, -1]
        found = [Schedule(np.array(stated) + shift, "stated") for shift in shifts]
    else:
        lengths = [*{count.value for count in counts if count and count.kind != "bare"}, *lengths]
        ends = [length - lag for length in lengths for lag in lags]
        found = list(_unstated(series, len(counts), ellipsis, ends))
    return [each for each in found if (np.diff(each.iterations, prepend=-1) > 0).all()]


def _is_one_total(counts: list[Count | None]) -> bool:
    return len(counts) == 1 and counts[0] is not None and counts[0].kind == "total"


def _stated(counts: list[Count | None]) -> list[int]:
    """One count for many states is the run's length, and not their iteration."""
    values = [count.value for count in counts if count]
    return [] if len(values) < len(counts) or len(set(values)) == 1 < len(values) else values


def _unstated(series: Series, states: int, ellipsis: int, ends: list[int]) -> Iterator[Schedule]:
    when, steps = series.label.when, np.arange(states)
    if states == 1 and when == "start":
        yield from (Schedule(steps + first, "stated") for first in (0, 1))
        return
    if states == 1:
        yield from (Schedule(steps + end, "usual") for end in ends)
        if series.may_be_start and not when:
            yield Schedule(steps, "usual")
        return
    if ellipsis:
        for end in ends:
            tail = end - steps[: states - ellipsis][::-1]
            yield from (
                Schedule(np.r_[first + steps[:ellipsis], tail], "usual") for first in (0, 1)
            )
        return
    if when != "end":
        yield from (Schedule(steps + first, "usual") for first in (0, 1))
    if when != "start":
        yield from (Schedule(end - steps[::-1], "usual") for end in ends)
    if states == 2:
        yield from (Schedule(np.array([first, end]), "usual") for first in (0, 1) for end in ends)
    for stride in dict.fromkeys([*STRIDES, max(ends[0] // 10, 2)]):
        for first in (0, 1, stride - 1, stride):
            skipping = first + stride * steps
            yield Schedule(skipping, "skipping")
            for end in (end for end in ends if end < skipping[-1]):  # the last step is printed too
                yield Schedule(np.r_[skipping[:-1], end], "skipping")
