"""What houses like this one have: to fill its blanks, and to see which of its fields disagree.

It holds summaries of groups and no rows, so a saved model has it too.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_lab.model.terms.records import Json, JsonObject, require
from linreg_lab.model.terms.variables import Houses


class Filled(NamedTuple):
    houses: Houses
    doubts: dict[str, Floats]  # the share of a column's spread that is still unknown; 0 if given


@dataclass(frozen=True, eq=False)
class Guide:
    """A quantity's usual value at each level of one category."""

    category: str
    centres: Floats
    spread: float  # about them
    reaches: Floats  # from each centre, past which a position is another district's; 0 for no limit


@dataclass(frozen=True, eq=False)
class Usual:
    """What is usual for one quantity, in its logarithm if it `is_log`."""

    name: str
    is_log: bool
    step: float  # of which its values are multiples, as 0.25 for bathrooms
    ends: Floats  # of its training range, as it is
    centre: float
    spread: float
    guides: tuple[Guide, ...]  # the most telling first
    values: Floats  # in order, if it takes only a few, as a code or a count does; or else none

    def scaled(self, values: Floats) -> Floats:
        return np.log(np.maximum(values, self.ends[0] / 10)) if self.is_log else values

    def expected(self, houses: Houses) -> tuple[Floats, Floats]:
        """Give each house's centre and spread, by its most telling known level."""
        centres, spreads = np.full((len(houses[self.name]), 2), [self.centre, self.spread]).T
        for guide in reversed(self.guides):
            levels = houses[guide.category]
            known = ~np.isnan(levels)
            centres[known], spreads[known] = guide.centres[levels[known].astype(int)], guide.spread
        return centres, spreads

    def written(self, scaled: Floats) -> Floats:
        values = np.clip(np.exp(scaled) if self.is_log else scaled, *self.ends)
        if len(self.values):
            return np.asarray(self.values[np.abs(values[:, None] - self.values).argmin(axis=1)])
        rounded = np.round(values / self.step) * self.step
        return np.asarray(np.clip(rounded.round(int(3 - np.log10(self.step))), *self.ends))


@dataclass(frozen=True, eq=False)
class Nesting:
    """Each level of the `inner` category lies in one of the `outer`, as a street does in a town."""

    inner: str
    outer: str
    homes: Floats  # −1 for a level that is in several, or too rare to tell

    def home_of(self, houses: Houses) -> Floats:
        homes = np.append(self.homes, -1)[np.nan_to_num(houses[self.inner], nan=-1).astype(int)]
        return np.where(homes < 0, np.nan, homes)


@dataclass(frozen=True, eq=False)
class Imputer:
    usuals: tuple[Usual, ...]
    correlation: Floats  # of the first few, about their centres
    nestings: tuple[Nesting, ...]

    def fill(self, houses: Houses) -> Filled:
        """A blank quantity is its level's usual one, moved as far as the known ones suggest."""
        houses, doubts = dict(houses), dict[str, Floats]()

        def put(name: str, values: Floats, doubt: Floats | float) -> None:
            is_new = np.isnan(houses[name]) & ~np.isnan(values)
            houses[name] = np.where(is_new, values, houses[name])
            doubts[name] = np.where(is_new, doubt, doubts.get(name, 0.0))

        for name in self._districts():
            if np.isnan(houses[name]).any():
                put(name, self._nearest(name, houses), 0.5)
        for nesting in self.nestings:
            put(nesting.outer, nesting.home_of(houses), 0.0)
        if not any(np.isnan(houses[usual.name]).any() for usual in self.usuals):
            return Filled(houses, doubts)
        centres, spreads = np.transpose([u.expected(houses) for u in self.usuals], (1, 0, 2))
        with np.errstate(all="ignore"):
            z = (np.array([u.scaled(houses[u.name]) for u in self.usuals]) - centres) / spreads
        shifts, left = self._conditional(z.clip(-4, 4))
        for j, usual in enumerate(self.usuals):
            values = usual.written(centres[j] + spreads[j] * shifts[j])
            put(usual.name, values, np.minimum(left[j] * spreads[j] / usual.spread, 1))
        return Filled(houses, doubts)

    def _conditional(self, z: Floats) -> tuple[Floats, Floats]:
        """The mean and the deviation of each unknown z, were they jointly normal."""
        shifts, left, r, n = (
            np.zeros_like(z),
            np.ones_like(z),
            self.correlation,
            len(self.correlation),
        )
        keys = 2 ** np.arange(n) @ np.isnan(z[:n])
        order = np.argsort(keys, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            blank = np.isnan(z[:n, rows[0]])
            if blank.any() and not blank.all():
                across = r[np.ix_(~blank, blank)]
                slopes = np.linalg.lstsq(r[np.ix_(~blank, ~blank)], across, 1e-3)[0]
                at = np.ix_(np.flatnonzero(blank), rows)
                shifts[at] = slopes.T @ z[np.ix_(np.flatnonzero(~blank), rows)]
                left[at] = np.sqrt(np.maximum(1 - (slopes * across).sum(axis=0), 0))[:, None]
        return shifts, left

    def _districts(self) -> dict[str, list[tuple[Usual, Guide]]]:
        found: dict[str, list[tuple[Usual, Guide]]] = {}
        for usual in self.usuals:
            for guide in (guide for guide in usual.guides if guide.reaches.any()):
                found.setdefault(guide.category, []).append((usual, guide))
        return found

    def _nearest(self, district: str, houses: Houses) -> Floats:
        """The level whose centre is nearest to each position, if it is within reach."""
        axes, count = self._districts()[district], len(houses[district])
        found, least = np.full(count, np.nan), np.full(count, np.inf)
        for level in np.flatnonzero(axes[0][1].reaches) if len(axes) == 2 else ():
            gaps = np.abs([houses[usual.name] - guide.centres[level] for usual, guide in axes])
            is_near = (gaps <= [[guide.reaches[level]] for _usual, guide in axes]).all(axis=0)
            is_near &= (distance := np.hypot(*gaps)) < least
            found[is_near], least[is_near] = level, distance[is_near]
        return found

    def contradictions(self, houses: Houses) -> dict[str, Mask]:
        """Find, for each column, the houses in which it cannot go with another."""
        found: dict[str, Mask] = {}

        def note(names: tuple[str, str], applies: Mask) -> None:
            found.update({name: applies | found.get(name, False) for name in names})

        for nesting in self.nestings:
            is_other = np.abs(nesting.home_of(houses) - houses[nesting.outer]) > 0
            note((nesting.inner, nesting.outer), is_other)
        for district, axes in self._districts().items():
            known = ~np.isnan(houses[district])
            levels = np.where(known, houses[district], 0).astype(int)
            for usual, guide in axes:
                gap, reach = (
                    np.abs(houses[usual.name] - guide.centres[levels]),
                    guide.reaches[levels],
                )
                note((district, usual.name), known & (reach > 0) & (gap > reach))
        return {name: applies for name, applies in found.items() if applies.any()}

    def saved(self) -> Json:
        def guide(g: Guide) -> Json:
            return {
                "category": g.category,
                "centres": g.centres,
                "spread": g.spread,
                "reaches": g.reaches,
            }

        def usual(u: Usual) -> Json:
            flags = {"name": u.name, "is_log": u.is_log, "step": u.step, "ends": u.ends}
            return flags | {
                "values": u.values,
                "centre": u.centre,
                "spread": u.spread,
                "guides": [*map(guide, u.guides)],
            }

        return {
            "usuals": [*map(usual, self.usuals)],
            "correlation": self.correlation.ravel(),
            "nestings": [
                {"inner": n.inner, "outer": n.outer, "homes": n.homes} for n in self.nestings
            ],
        }

    @classmethod
    def opened(cls, record: JsonObject, levels: Mapping[str, int]) -> "Imputer":
        """`levels` has the number of each category's labels."""

        def by_level(each: JsonObject, key: str, category: str) -> Floats:
            values = each.array(key)
            require(len(values) == levels[each.get(category, str)])
            return values

        def guide(g: JsonObject) -> Guide:
            centres, reaches = (by_level(g, key, "category") for key in ("centres", "reaches"))
            return Guide(g.get("category", str), centres, g.number("spread"), reaches)

        def usual(u: JsonObject) -> Usual:
            ends = u.array("ends")
            require(len(ends) == 2 and min(u.number("spread"), u.number("step")) > 0)
            flags = u.get("name", str), u.get("is_log", bool), u.number("step")
            guides = tuple(map(guide, u.records("guides")))
            values = u.array("values") if u.has("values") else np.empty(0)
            return Usual(*flags, ends, u.number("centre"), u.number("spread"), guides, values)

        def nesting(n: JsonObject) -> Nesting:
            homes: Ints = by_level(n, "homes", "inner").astype(int)
            require(homes.max() < levels[n.get("outer", str)])
            return Nesting(n.get("inner", str), n.get("outer", str), homes.astype(float))

        correlation = record.array("correlation")
        side = round(len(correlation) ** 0.5)
        usuals, nestings = (
            map(usual, record.records("usuals")),
            map(nesting, record.records("nestings")),
        )
        return cls(tuple(usuals), correlation.reshape(side, side), tuple(nestings))
