"""Whether a loop accounts for a paste: every value of every series, each at its own iteration."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_core.slips import Loop
from linreg_lab.checking.pasted import Pasted
from linreg_lab.checking.schedules import Schedule, schedules
from linreg_lab.checking.series import COST, Layout, Passage, Series

ARITHMETIC = 1e-9  # two right programs may differ by this share
PROBED = 2  # values at each end of a series, on which most placements fail at little cost
AT_ONCE = 5_000  # iterations
MOST_SOUGHT = 200_000  # iterations × parameters, in seeking values anywhere on the right run
MOST_STATES_SOUGHT = 200
CHANCE = 1e-3  # that numbers from another loop would be found there


@dataclass(frozen=True, eq=False)
class Placement:
    """A placement is one way to set a series beside a run."""

    series: Series
    layout: Layout
    schedule: Schedule
    is_unscaled: bool  # whether θ is in the file's units

    @property
    def iterations(self) -> Ints:
        return np.repeat(self.schedule.iterations, len(self.layout))

    @property
    def quantities(self) -> Ints:
        return np.tile(self.layout, len(self.schedule.iterations))


class Lineup(NamedTuple):
    """Pasted values, each with what it is taken for: J or an entry of θ, at an iteration."""

    positions: Ints
    iterations: Ints
    quantities: Ints
    is_unscaled: Mask

    @classmethod
    def of(cls, placements: list[Placement]) -> "Lineup":
        parts = [
            [
                each.series.positions,
                each.iterations,
                each.quantities,
                np.full(len(each.series.positions), each.is_unscaled),
            ]
            for each in placements
        ]
        positions, iterations, quantities, is_unscaled = np.hstack([np.empty((4, 0), int), *parts])
        return cls(positions, iterations, quantities, is_unscaled.astype(bool))

    def only(self, some: Ints | Mask | slice) -> "Lineup":
        positions, iterations, quantities, is_unscaled = self
        return Lineup(positions[some], iterations[some], quantities[some], is_unscaled[some])


def states(loop: Loop, iterations: Ints) -> Floats:
    """Give θ and then J at each iteration: once with θ scaled, and once in the file's units."""
    thetas = loop.thetas(iterations)
    costs = loop.costs(thetas)[:, None]
    unscaled = loop.problem.scaling.unscale(thetas)
    return np.array([np.hstack([thetas, costs]), np.hstack([unscaled, costs])])


def expected(loop: Loop, lineup: Lineup) -> tuple[Floats, Floats]:
    """Give the loop's own value for each entry, and the size that its rounding error goes by."""
    distinct, which = np.unique(lineup.iterations, return_inverse=True)
    values, sizes = np.empty((2, len(which)))
    for first in range(0, len(distinct), AT_ONCE):
        found = states(loop, distinct[first : first + AT_ONCE])
        at = np.flatnonzero((first <= which) & (which < first + AT_ONCE))
        scales, rows = lineup.is_unscaled[at].astype(int), which[at] - first
        values[at] = found[scales, rows, lineup.quantities[at]]
        sizes[at] = np.abs(found[..., :-1]).max(axis=-1)[scales, rows]
    return values, np.where(lineup.quantities == COST, np.abs(values), sizes)


def agrees(pasted: Pasted, loop: Loop, lineup: Lineup) -> Mask:
    """Say of each entry whether the loop gives it, to its last digit. An overflow gives nan."""
    ours, sizes = expected(loop, lineup)
    theirs = pasted.values[lineup.positions]
    largest = np.abs(pasted.values[np.isfinite(pasted.values)]).max(initial=0)
    slack = (ARITHMETIC + 1e-15 * lineup.iterations) * np.fmin(sizes, largest)
    is_near = np.abs(ours - theirs) <= pasted.tolerances[lineup.positions] + slack
    return np.where(np.isfinite(theirs), is_near, ~(sizes < 1e300))


class Matcher:
    """Sets one paste beside any number of loops."""

    def __init__(
        self, pasted: Pasted, passages: list[Passage], right: Loop, lengths: list[int]
    ) -> None:
        self.pasted, self.passages, self._right, self._lengths = pasted, passages, right, lengths
        self._candidates: dict[Series, tuple[list[Placement], Lineup]] = {}

    def account(self, loop: Loop, may_seek: bool = False) -> list[Placement] | None:
        """Find placements under which the loop gives all the paste, or None if there are none."""
        found = []
        for passage in self.passages:
            if not (placements := self.account_for(passage, loop, may_seek)):
                return None
            found += placements
        return found

    def account_for(self, passage: Passage, loop: Loop, may_seek: bool) -> list[Placement]:
        for reading in passage:
            placements = []
            for series in reading.series:
                if placement := self._place(series, loop, may_seek):
                    placements.append(placement)
                elif not reading.is_unnamed_table:
                    break
            has_cost = any(each.layout == (COST,) for each in placements)
            if len(placements) == len(reading.series) or (reading.is_unnamed_table and has_cost):
                return placements
        return []

    def placements(self, series: Series) -> list[Placement]:
        """List the likely ones, the plainest first."""
        return [
            Placement(series, layout, schedule, is_unscaled)
            for layout in _fitting_layouts(series)
            for schedule in schedules(series, layout, self.ellipsis(series, layout), self._lengths)
            for is_unscaled in _scales(layout)
        ]

    def ellipsis(self, series: Series, layout: Layout) -> int:
        """Count the states before a "...", or give 0 if there is none."""
        starts = series.positions[:: len(layout)]
        firsts = np.array(sorted(self.pasted.after_ellipsis), dtype=int)
        inside = firsts[(starts[0] < firsts) & (firsts <= starts[-1])]
        return int(starts.searchsorted(inside[0])) if len(inside) else 0

    def _place(self, series: Series, loop: Loop, may_seek: bool) -> Placement | None:
        if series not in self._candidates:
            candidates = self.placements(series)
            self._candidates[series] = candidates, _probes(candidates)
        candidates, probes = self._candidates[series]
        passes = agrees(self.pasted, loop, probes).reshape(-1, 2 * PROBED).all(axis=1)
        likely = [candidates[j] for j in np.flatnonzero(passes)]
        for placement in likely:
            if agrees(self.pasted, loop, Lineup.of([placement])).all():
                return placement
        for placement in self._sought(series) if may_seek else ():
            if agrees(self.pasted, loop, Lineup.of([placement])).all():
                return placement
        return None

    @once
    def whole_run(self) -> Floats:
        """The right run's `states`, as far as values are sought on it."""
        return states(self._right, np.arange(MOST_SOUGHT // (self._right.problem.data.n + 1)))

    def _sought(self, series: Series) -> Iterator[Placement]:
        """Find each state on the right run, where its digits are too many for that to be chance.

        Stated iterations are respected: only a lone state is sought in spite of them.
        """
        for layout in _fitting_layouts(series):
            at = series.positions.reshape(-1, len(layout))
            likely = schedules(series, layout, 0, self._lengths)
            if len(at) > 1 and (not likely or likely[0].basis == "stated"):
                continue
            for is_unscaled in _scales(layout):
                run = self.whole_run[int(is_unscaled)][:, layout]
                found = self._nearest(run, at[:MOST_STATES_SOUGHT])
                if len(found) < len(at) and len(found):
                    found = found[0] + (found[1] - found[0]) * np.arange(len(at))
                if len(found) and (np.diff(found) > 0).all():
                    yield Placement(series, layout, Schedule(found, "sought"), is_unscaled)

    def _nearest(self, run: Floats, at: Ints) -> Ints:
        found, chance = [], 1.0
        for values, tolerances in zip(
            self.pasted.values[at], self.pasted.tolerances[at], strict=True
        ):
            misses = (np.abs(run - values) / tolerances).max(axis=1)
            k = int(np.nan_to_num(misses, nan=np.inf).argmin())
            found.append(k)
            step = np.abs(run[min(k + 1, len(run) - 1)] - run[k])
            if k:  # every loop has the same start
                chance *= min(float(np.nan_to_num(2 * tolerances / step, nan=1).min()), 1)
        return np.array(found if chance < CHANCE else [], dtype=np.int64)


def _fitting_layouts(series: Series) -> list[Layout]:
    return [layout for layout in series.layouts if len(series.positions) % len(layout) == 0]


def _scales(layout: Layout) -> tuple[bool, ...]:
    return (False,) if layout == (COST,) else (False, True)


def _probes(candidates: list[Placement]) -> Lineup:
    """The first and the last few values of each candidate, end to end."""
    entries = []
    for each in candidates:
        last = len(each.series.positions) - 1
        for j in np.clip([*range(PROBED), *range(last, last - PROBED, -1)], 0, last).tolist():
            state, place = divmod(j, len(each.layout))
            iteration, quantity = each.schedule.iterations[state], each.layout[place]
            entries.append((each.series.positions[j], iteration, quantity, each.is_unscaled))
    positions, iterations, quantities, is_unscaled = np.array(entries, int).reshape(-1, 4).T
    return Lineup(positions, iterations, quantities, is_unscaled.astype(bool))
