"""One step of an improvement, which can be taken back and made again whatever else has changed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from linreg_lab.model.spec import ModelSpec

Kind = Literal["logarithm", "ridge", "bend", "columns", "levels", "product", "location"]

NOTEWORTHY = 0.01  # bends that gain less are listed together
_SWITCHED = {
    "logarithm": "log_target",
    "ridge": "ridge",
    "levels": "fewest_per_level",
    "location": "location",
}


@dataclass(frozen=True)
class Step:
    kind: Kind
    columns: tuple[str, ...]
    before: ModelSpec
    after: ModelSpec
    gain: float  # the share of the held-out error that it removed

    def is_in(self, spec: ModelSpec) -> bool:
        return self.made(spec) == spec

    def made(self, spec: ModelSpec) -> ModelSpec:
        if name := _SWITCHED.get(self.kind):
            return replace(spec, **{name: getattr(self.after, name)})
        if self.kind == "product":
            return replace(spec, products=tuple(dict.fromkeys([*spec.products, *self._pairs])))
        spec = spec.shaped(
            {n: self.after.shapes[n] for n in self.columns if n in self.after.shapes}
        )
        features = dict.fromkeys([*(spec.features or ()), *self.columns])
        filled = dict.fromkeys([*spec.filled, *(n for n in self.columns if n in self.after.filled)])
        return replace(spec, features=tuple(features), filled=tuple(filled))

    def taken_back(self, spec: ModelSpec) -> ModelSpec:
        if name := _SWITCHED.get(self.kind):
            return replace(spec, **{name: getattr(self.before, name)})
        if self.kind == "product":
            return replace(spec, products=tuple(p for p in spec.products if p not in self._pairs))
        if self.kind == "bend":
            others = {n: s for n, s in spec.shapes.items() if n not in self.columns}
            earlier = {n: s for n, s in self.before.shapes.items() if n in self.columns}
            return replace(spec, shapes=others | earlier)
        return spec.without(self.columns)

    def renamed(self, new_name: Callable[[str], str]) -> "Step":
        before, after = self.before.renamed(new_name), self.after.renamed(new_name)
        return Step(self.kind, tuple(map(new_name, self.columns)), before, after, self.gain)

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in self.after.products if pair not in self.before.products]


def tidied(steps: list[Step]) -> list[Step]:
    """The small bends as one step, and last of all λ, as it came to be."""
    if not steps:
        return []
    first, last = steps[0].before, steps[-1].after
    small = [step for step in steps if step.kind == "bend" and step.gain < NOTEWORTHY]
    kept = [step for step in steps if step.kind != "ridge" and step not in small]
    if small:
        columns = tuple(name for step in small for name in step.columns)
        kept.append(Step("bend", columns, first, last, sum(step.gain for step in small)))
    if last.ridge != first.ridge:
        kept.append(Step("ridge", (), first, last, sum(s.gain for s in steps if s.kind == "ridge")))
    return kept
