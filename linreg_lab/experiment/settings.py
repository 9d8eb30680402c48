"""Everything that describes an experiment. Pages, links and the command all build these records."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from linreg_core.descent import Stop
from linreg_core.methods import Method, named
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.options import ReadOptions

T = TypeVar("T")
MOST_RATES = 12
SECTIONS = ("drivers", "errors", "overfitting", "models")

Posing = tuple[str, bool, float]  # the scaling, whether the target is scaled, and λ
Changes = dict[str, Any]  # new values, by the name of their field in any of the records


@dataclass(frozen=True)
class DescentSpec:
    """An α of None follows the data."""

    scaling: str = "zscore"
    scale_target: bool = False
    method: str = "plain"
    alpha: float | None = None
    is_slowed: bool = False  # an α that follows the data must then leave some steps to watch
    beta: float = 0.9
    iterations: int | None = None
    epsilon: float | None = None
    batch_size: int | None = None
    seed: int | None = None  # of a random start
    start: tuple[float, ...] | None = None  # in the file's units, so it holds under any scaling

    @property
    def stop(self) -> Stop:
        return Stop(self.iterations, self.epsilon)

    @property
    def optimiser(self) -> Method:
        return named(self.method, self.beta)

    @property
    def starts_at_zero(self) -> bool:
        return self.start is None and self.seed is None


@dataclass(frozen=True)
class Settings:
    reading: ReadOptions = field(default_factory=ReadOptions)
    model: ModelSpec = field(default_factory=ModelSpec)
    descent: DescentSpec = field(default_factory=DescentSpec)

    def changed(self, **changes: Any) -> "Settings":
        def apply(record: Any) -> Any:
            own = [part.name for part in fields(record) if part.name in changes]
            return replace(record, **{name: changes.pop(name) for name in own})

        reading, model, descent = map(apply, (self.reading, self.model, self.descent))
        return replace(Settings(reading, model, descent), **changes)

    def renamed(self, new_name: Callable[[str], str | None]) -> "Settings":
        """A column whose new name is None is forgotten."""

        def keyed(said: Mapping[str, T]) -> dict[str, T]:
            return {new: value for name, value in said.items() if (new := new_name(name))}

        told, model = self.reading, self.model.renamed(new_name)
        return self.changed(
            model=model, types=keyed(told.types), units=keyed(told.units), gaps=keyed(told.gaps)
        )

    def under_names(self, names: Mapping[str, str]) -> "Settings":
        """Give the same settings, with `names` in place of their own renamings of the file."""

        def new_name(name: str) -> str:
            (in_file,) = self.as_in_file([name])
            return names.get(in_file, in_file)

        return self.renamed(new_name).changed(names=names)

    def as_in_file(self, names: list[str]) -> list[str]:
        """What these columns were called before any renaming."""
        before = {new: old for old, new in self.reading.names.items()}
        return list(dict.fromkeys(before.get(name, name) for name in names))

    @property
    def design(self) -> ModelSpec:
        """The model less λ, which needs no new pass over the rows."""
        return replace(self.model, ridge=0.0)

    @property
    def posing(self) -> Posing:
        """What turns a model's rows into the problem that descent solves."""
        return self.descent.scaling, self.descent.scale_target, self.model.ridge

    def values(self) -> Changes:
        return {**vars(self.reading), **vars(self.model), **vars(self.descent)}

    def differences(self, base: "Settings") -> Changes:
        """The changes that turn `base` into these."""
        theirs = base.values()
        return {name: value for name, value in self.values().items() if value != theirs[name]}


@dataclass(frozen=True)
class View:
    """What a link holds of the pages' own choices. None follows the data."""

    rates: tuple[float, ...] | None = None  # raced on the Compare page
    panels: bool = False
    held_out: bool = False
    across: int | None = None  # the two parameters of the contours
    up: int | None = None
    column: str | None = None  # plotted on the Data and Model pages
    map: str | None = None  # what the map there is coloured by, if it is shown
    section: str | None = None  # of the Model page
    race: str = "rates"  # or "grid" or "methods", on the Compare page
    house: Mapping[str, str] = field(default_factory=dict)  # as typed on the Predict page
    rest: Mapping[str, str] = field(default_factory=dict)  # its other fields, as they were shown
    sale: int | None = None  # the line that it began as
    against: str | None = None  # on the Data page, in place of the target
    dropped: str | None = None  # a checksum of the lines that are left out; only ever in a link
