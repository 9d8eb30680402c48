"""What a model is made of."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from linreg_lab.model.filters import Filter

MOST_DEGREE = 13
MOST_PLACES = 500
EVIDENCE = ("lines", "bends", "pairs", "weights")

Pair = tuple[str, str]


@dataclass(frozen=True)
class Shape:
    """How a quantity enters: one of the `forms` of a term, with its number if it takes one."""

    kind: str
    n: int = 0


@dataclass(frozen=True)
class Place:
    east: str
    north: str
    centres: int


@dataclass(frozen=True)
class ModelSpec:
    """A target or features of None are left to the starting model."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    filters: tuple[Filter, ...] = ()
    dropped_lines: tuple[int, ...] = ()
    test_share: float = 0.0  # of the rows, which are set aside
    fill_gaps: bool = False  # in every feature
    filled: tuple[str, ...] = ()  # or in these; any other feature's gap costs its row
    fewest_per_level: int = 1  # rarer levels are pooled
    degree: int = 1
    log_target: bool = False
    shapes: Mapping[str, Shape] = field(default_factory=dict)  # of features; they overrule `degree`
    products: tuple[Pair, ...] = ()
    ratios: tuple[Pair, ...] = ()
    location: Place | None = None
    words: tuple[str, ...] = ()  # columns of free text
    evidence: tuple[str, ...] = ()  # of EVIDENCE; with any, each term gets a penalty of its own
    ridge: float = 0.0
    is_automatic: bool = False  # the terms were chosen by looking at these very rows

    @property
    def terms(self) -> "ModelSpec":
        """Keep only what says which model columns there are, and of which target."""
        return replace(
            self,
            filters=(),
            dropped_lines=(),
            test_share=0.0,
            fill_gaps=False,
            filled=(),
            ridge=0.0,
            is_automatic=False,
        )

    @property
    def inputs(self) -> list[str]:
        """The columns that an estimate is made from."""
        place = [(self.location.east, self.location.north)] if self.location else []
        paired = chain(*self.products, *self.ratios, *place, self.words)
        return list(dict.fromkeys([*(self.features or ()), *paired]))

    def shape_of(self, name: str) -> Shape:
        return self.shapes.get(name, Shape("powers", self.degree))

    def shaped(self, shapes: Mapping[str, Shape]) -> "ModelSpec":
        return replace(self, shapes={**self.shapes, **shapes})

    @property
    def columns(self) -> list[str]:
        """Every column that it names."""
        names = (
            self.target,
            *self.inputs,
            *self.shapes,
            *self.filled,
            *(f.column for f in self.filters),
        )
        return [name for name in dict.fromkeys(names) if name is not None]

    def fills(self, name: str) -> bool:
        return self.fill_gaps or name in self.filled

    def without(self, names: Collection[str]) -> "ModelSpec":
        """Remove these features and their terms. Filters on them stay."""
        rest = self.renamed(lambda name: None if name in names else name)
        features = self.features and tuple(name for name in self.features if name not in names)
        return replace(rest, target=self.target, features=features, filters=self.filters)

    def renamed(self, new_name: Callable[[str], str | None]) -> "ModelSpec":
        """A column whose new name is None is forgotten."""

        def each(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(filter(None, map(new_name, names)))

        def pairs(given: Iterable[Pair]) -> tuple[Pair, ...]:
            return tuple((new[0], new[1]) for new in map(each, given) if len(new) == 2)

        at = self.location
        places = [Place(*new, at.centres) for new in pairs([(at.east, at.north)])] if at else []
        return replace(
            self,
            shapes={new: shape for name, shape in self.shapes.items() if (new := new_name(name))},
            products=pairs(self.products),
            ratios=pairs(self.ratios),
            location=places[0] if places else None,
            target=self.target and new_name(self.target),
            features=self.features and (each(self.features) or None),
            filled=each(self.filled),
            words=each(self.words),
            filters=tuple(
                replace(f, column=name) for f in self.filters if (name := new_name(f.column))
            ),
        )
