"""The models that were tried on one file, each with its held-out errors once they are asked for."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from linreg_core import DataError
from linreg_core.caches import Memo
from linreg_lab.experiment.settings import Settings
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.comparison import Comparison, Origin, Tried, as_model, compare
from linreg_lab.model.design import Design
from linreg_lab.model.fit import Basis
from linreg_lab.model.timing import Later
from linreg_lab.model.validation import Validation

MOST_MODELS = 8

Tests = tuple[Validation | None, Later | None]


class History:
    def __init__(self) -> None:
        self.models: list[Tried] = []
        self.unimproved: Tried | None = None  # the latest without the evidence's penalties
        self._latest: Tried | None = None
        self._counts: Counter[Origin] = Counter()
        self._validations: Memo[Settings, Tests] = Memo(MOST_MODELS + 2)

    def add(self, settings: Settings) -> None:
        """The first stays, as the one to measure the rest against."""
        if self.models and not _is_comparable(self.models[0].settings, settings):
            self.models, self.unimproved, self._latest, self._counts = [], None, None, Counter()
        model = as_model(settings)
        if not (tried := next((m for m in self.models if as_model(m.settings) == model), None)):
            origin: Origin = "yours" if self.models else "start"
            if settings.model.evidence and self._latest is self.unimproved:
                origin = "improved"
            self._counts[origin] += 1
            tried = Tried(origin, self._counts[origin], settings)
            self.models = [*self.models[:1], *self.models[1:][2 - MOST_MODELS :], tried]
        tried.settings, self._latest = settings, tried
        self.unimproved = self.unimproved if settings.model.evidence else tried

    def rename(self, old: str, new: str, names: dict[str, str]) -> None:
        for tried in {*self.models, self.unimproved}:
            if tried:
                renamed = tried.settings.renamed(lambda name: new if name == old else name)
                tried.settings = replace(renamed, reading=replace(renamed.reading, names=names))

    def validation(self, trial: Trial) -> Validation | None:
        trial.fit.later  # noqa: B018  # the verdict leads with it
        return self._tests(trial, trial.settings)[0]

    def _tests(self, trial: Trial, model: Settings) -> Tests:
        asked = as_model(model)

        def measure() -> Tests:
            with suppress(DataError):
                basis = trial.basis
                if (asked.reading, asked.design) != (trial.settings.reading, trial.settings.design):
                    table = trial.design.table.retyped(asked.reading)
                    basis = Basis(Design.build(table, asked.design))
                fit = basis.fit(asked.descent.scaling, asked.model.ridge)
                return fit.validation, fit.later
            return None, None

        return self._validations.get(asked, measure)

    def comparison(self, trial: Trial) -> Comparison | None:
        found = [(tried, *self._tests(trial, tried.settings)) for tried in self.models]
        validated = [(tried, validation) for tried, validation, _later in found if validation]
        later = [later for _tried, validation, later in found if validation]
        return compare(validated, later, trial.settings) if validated else None


def _is_comparable(one: Settings, other: Settings) -> bool:
    """The same prices, in the same rows of the same table."""
    target = one.model.target or ""
    told = [(s.model.target, s.reading.layout, s.reading.about(target)[:3]) for s in (one, other)]
    return told[0] == told[1]
