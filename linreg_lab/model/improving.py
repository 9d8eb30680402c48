"""The search for a better model that is still linear in θ. Its result is an ordinary spec."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from linreg_core import ladder
from linreg_core.arrays import Floats, Ints
from linreg_core.subsets import gain
from linreg_lab import waiting
from linreg_lab.model import looks
from linreg_lab.model.design import Design
from linreg_lab.model.encoder import Encoder
from linreg_lab.model.evidence import Evidence, help_alone, unit_range
from linreg_lab.model.folds import FEWEST_ROWS, IMPROVING, fold_positions, shared_sample
from linreg_lab.model.logarithms import LOG
from linreg_lab.model.parts import Part, parts_of
from linreg_lab.model.selection import FEW_LEVELS
from linreg_lab.model.spec import ModelSpec, Place, Shape
from linreg_lab.model.starting import FEWEST_TO_POOL
from linreg_lab.model.steps import Kind, Step, tidied

MOST_ROWS = 25_000
MOST_CANDIDATES = 80  # columns to bend, or to add
MOST_PLACES = 300
FACTORS = 7  # of which products are tried
FEWEST_PER_LEVEL = 3
MOST_COLUMNS = 900  # folds may have a few more
LEAST_GAIN, LEAST_CERTAINTY = 0.005, 0.5  # of the whole search: a share, and standard errors
LEAST_STEP = 0.001  # of one step
TIE = 0.002  # between two values of λ
UNLESS_WORSE = -2.0  # standard errors
RIDGES = [*map(ladder.rung, range(-4, 5))]  # 0.01 to 100


def improve(design: Design, addable: list[str]) -> list[Step]:
    """Making each step gives the improved model. No steps: nothing clearly helps."""
    sample = shared_sample(design, MOST_ROWS)
    if sample.m - sample.copies < 2 * FEWEST_ROWS or not (
        folds := fold_positions(design.table, sample.rows, sample.originals, IMPROVING)
    ):
        return []
    search = _Search(design, sample, folds)
    first = search.errors
    # A straight line in ln(price) can run away, so the logarithm gets a second chance once bent.
    stages = [search.logarithm, search.ridge, search.bends, search.logarithm, search.bends]
    stages += [lambda: search.columns(addable), search.products, search.slopes, search.location]
    for done, stage in enumerate(stages):
        waiting.report(done / len(stages))
        stage()
    share, certainty = gain(first, search.errors)
    return tidied(search.steps) if share > LEAST_GAIN and certainty > LEAST_CERTAINTY else []


class _Search:
    """Every candidate is judged by its mean error in money, on the same rows and folds.

    A step that is one of many alike must gain by some standard errors, or chance would pick it.
    A whole family under ridge is taken unless it is clearly worse: the starting columns were chosen
    on these same rows, which flatters them.
    """

    def __init__(self, design: Design, sample: Design, folds: list[Ints]) -> None:
        self.table, self.spec, self.steps = design.table, design.spec, list[Step]()
        self.rows, self.folds = sample.rows, folds
        self.prices = design.target.values[sample.rows]
        self.can_log = bool(design.target.values[design.rows].min() > 0)
        self.pieces = Shape("pieces", int(np.clip(np.log2(sample.m) - 6, 2, 8)))
        self.quantities = self._by_help(n for n in self.spec.features or () if self._is_quantity(n))
        self._blocks: dict[Part, Floats] = {}
        self._bent_under: set[bool] = set()
        self._prepare(self.spec.shaped({n: s}) for n in self.quantities for s in self._shapes(n))
        self.errors = self._errors(self.spec)

    def logarithm(self) -> None:
        if self.can_log and not self.spec.log_target:
            self._try(
                "logarithm",
                (),
                [replace(self.spec, log_target=True)],
                certainty=UNLESS_WORSE if self._bent_under else 0,
            )

    def ridge(self) -> None:
        self._try("ridge", (), [self.spec], tunes_ridge=True)

    def bends(self) -> None:
        if self.spec.log_target in self._bent_under:
            return
        self._bent_under.add(self.spec.log_target)
        for name in self._unbent():
            shaped = [self.spec.shaped({name: shape}) for shape in self._shapes(name)]
            self._try("bend", (name,), shaped, certainty=0 if name in self.spec.shapes else 1)

    def columns(self, addable: list[str]) -> None:
        names = self._by_help(name for name in addable if name not in self.spec.inputs)
        if straight := self._unbent():
            bent = self.spec.shaped(dict.fromkeys(straight, self.pieces))
            self._try("bend", tuple(straight), [bent], UNLESS_WORSE, tunes_ridge=True)
        pooled = replace(self.spec, fewest_per_level=FEWEST_PER_LEVEL)
        if len(self.rows) >= FEWEST_TO_POOL and self._prepare([pooled]):
            self._try("levels", (), [pooled], tunes_ridge=True)
        self._prepare([self._having(names)])
        small = [name for name in names if len(self.table[name].levels) <= FEW_LEVELS]
        for name in (name for name in names if name not in small):
            self._try("columns", (name,), [self._having([name])], certainty=0, tunes_ridge=True)
        if small and not self._try(
            "columns", tuple(small), [self._having(small)], UNLESS_WORSE, tunes_ridge=True
        ):
            for name in small:
                self._try("columns", (name,), [self._having([name])], certainty=2)

    def products(self) -> None:
        shaped = [name for name in self.quantities if name in self.spec.shapes][:FACTORS]
        position = set(looks.position(self.table) or ())
        pairs = [p for p in combinations(shaped, 2) if set(p) != position]
        if pairs := [pair for pair in pairs if pair not in self.spec.products]:
            spec = replace(self.spec, products=(*self.spec.products, *pairs))
            self._prepare([spec])
            self._try("product", tuple(shaped), [spec], certainty=1)

    def slopes(self) -> None:
        few = (n for n in self.spec.features or () if 0 < len(self.table[n].levels) <= FEW_LEVELS)
        shaped = [name for name in self.quantities if name in self.spec.shapes][:2]
        pairs = [(c, q) for c in self._by_help(few)[:3] for q in shaped]
        pairs = [pair for pair in pairs if pair not in self.spec.products]
        self._prepare([replace(self.spec, products=(*self.spec.products, *pairs))])
        for pair in pairs:
            spec = replace(self.spec, products=(*self.spec.products, pair))
            self._try("product", pair, [spec], certainty=2)

    def location(self) -> None:
        position = looks.position(self.table)
        if position and not self.spec.location and set(position) <= set(self.spec.inputs):
            place = Place(*position, int(min(len(self.rows) / 6, MOST_PLACES)))
            spec = replace(self.spec, location=place, ridge=self.spec.ridge or 0.1)
            self._prepare([spec])
            self._try("location", position, [spec], UNLESS_WORSE, tunes_ridge=True)

    def _try(
        self,
        kind: Kind,
        columns: tuple[str, ...],
        specs: list[ModelSpec],
        certainty: float = 0,
        tunes_ridge: bool = False,
    ) -> bool:
        """Take the best of `specs`, if it gains by more than `certainty` standard errors."""
        fitting = [spec for spec in specs if self._width(spec) <= MOST_COLUMNS]
        tried = [
            self._tuned(spec) if tunes_ridge else (spec, self._errors(spec)) for spec in fitting
        ]
        spec, errors = min(tried, key=lambda pair: pair[1].mean(), default=(self.spec, self.errors))
        share, found = gain(self.errors, errors)
        if is_taken := found > certainty and (share > LEAST_STEP or certainty < 0):
            self.steps.append(Step(kind, columns, self.spec, spec, share))
            self.spec, self.errors = spec, errors
        return is_taken

    def _tuned(self, spec: ModelSpec) -> tuple[ModelSpec, Floats]:
        """Along the ladder from its own λ, for as long as that helps. A near tie goes to more."""
        start = min(int(np.searchsorted(RIDGES, spec.ridge or 0.1)), len(RIDGES) - 1)
        best = replace(spec, ridge=RIDGES[start])
        errors = self._errors(best)
        for rungs in (RIDGES[start + 1 :], RIDGES[:start][::-1]):
            for ridge in rungs:
                tried = self._errors(other := replace(spec, ridge=ridge))
                if tried.mean() > errors.mean() * (1 + TIE if ridge > best.ridge else 1 - TIE):
                    break
                best, errors = other, tried
            if best.ridge != RIDGES[start]:
                break
        return best, errors

    def _prepare(self, candidates: Iterable[ModelSpec]) -> bool:
        """Make ready to try any mixture of the current model and these. False if none is new."""
        parts = dict.fromkeys(
            p for spec in [self.spec, *candidates] for p in parts_of(self.table, spec)
        )
        if not (new := [part for part in parts if part not in self._blocks]):
            return False
        for part in new:
            encoder = Encoder((part.learn(self.table, self.rows),))
            self._blocks[part] = unit_range(encoder.encode(encoder.houses(self.table, self.rows)))
        self._blocks = {part: self._blocks[part] for part in parts}
        self._evidence = Evidence(self._blocks, self.prices, self.folds)
        return True

    def _errors(self, spec: ModelSpec) -> Floats:
        return self._evidence.errors(parts_of(self.table, spec), spec.log_target, spec.ridge)

    def _width(self, spec: ModelSpec) -> int:
        return sum(self._blocks[part].shape[1] for part in parts_of(self.table, spec))

    def _having(self, added: list[str]) -> ModelSpec:
        spec, quantities = self.spec, list(filter(self._is_quantity, added))
        filled = (*spec.filled, *(name for name in quantities if self.table[name].gaps))
        spec = replace(spec, features=(*(spec.features or ()), *added), filled=filled)
        return spec.shaped(dict.fromkeys(quantities, self.pieces))

    def _unbent(self) -> list[str]:
        """Pieces may do better than the logarithm that a column started with."""
        bent = {name for name, shape in self.spec.shapes.items() if shape != LOG}
        bent |= {name for step in self.steps if step.kind == "bend" for name in step.columns}
        return [name for name in self.quantities if name not in bent]

    def _is_quantity(self, name: str) -> bool:
        return self.table.kind(name) != "category"

    def _by_help(self, names: Iterable[str]) -> list[str]:
        some = slice(None, None, 1 + len(self.rows) // 5_000)
        y, rows = np.arcsinh(self.prices[some]), self.rows[some]
        return sorted(names, key=lambda name: -help_alone(self.table[name], y, rows))[
            :MOST_CANDIDATES
        ]

    def _shapes(self, name: str) -> list[Shape]:
        low, high = self.table[name].extent or (0, 0)
        return [self.pieces, LOG] if 0 < low < high / 3 else [self.pieces]
