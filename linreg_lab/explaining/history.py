"""The models that were tried on one file, each with its held-out errors once they are asked for."""

from collections import Counter
from dataclasses import replace

from linreg_core import DataError
from linreg_core.caches import cached
from linreg_lab.experiment.experiment import DataFile, Experiment
from linreg_lab.experiment.settings import Settings
from linreg_lab.explaining.comparison import Comparison, Origin, Tried, as_model, compare
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.timing import Later
from linreg_lab.model.validation import Validation

MOST_MODELS = 8

Tests = tuple[Validation | None, Later | None]


class History:
    """The first model stays, as the one to measure the rest against."""

    def __init__(self) -> None:
        self.models: list[Tried] = []
        self._counts: Counter[Origin] = Counter()

    def note(self, settings: Settings, is_choosing: bool = False) -> None:
        """Remember a model. While the user `is_choosing`, each click only replaces the last."""
        names = settings.reading.names
        kept = [replace(m, settings=m.settings.under_names(names)) for m in self.models]
        if kept and not _is_comparable(kept[0].settings, settings):
            kept, self._counts = [], Counter()
        if kept and kept[-1].is_draft:
            self._counts[kept.pop().origin] -= 1
        for position, tried in enumerate(kept):
            if as_model(tried.settings) == as_model(settings):
                kept[position] = replace(tried, settings=settings)
                self.models = kept
                return
        origin: Origin = "yours" if kept else "start"
        if kept and settings.model.evidence and not kept[-1].settings.model.evidence:
            origin = "improved"
        self._counts[origin] += 1
        new = Tried(origin, self._counts[origin], settings, is_choosing and bool(kept))
        self.models = [*kept[:1], *kept[1:][2 - MOST_MODELS :], new]

    def comparison(self, experiment: Experiment) -> Comparison | None:
        found = [
            (tried, *_tests(experiment.file, as_model(tried.settings))) for tried in self.models
        ]
        validated = [(tried, validation) for tried, validation, _later in found if validation]
        later = [later for _tried, validation, later in found if validation]
        return compare(validated, later, experiment.settings) if validated else None


def measured(experiment: Experiment, fit: FittedModel) -> Validation | None:
    """Measure the errors of the experiment's `fit`, and keep them for the comparison of models."""
    _tests(experiment.file, as_model(experiment.settings))
    fit.later  # noqa: B018  # the verdict leads with it
    return fit.validation


@cached(MOST_MODELS + 2)
def _tests(file: DataFile, model: Settings) -> Tests:
    try:
        fit = Experiment(file, model).fit()
    except DataError:
        return None, None
    return fit.validation, fit.later


def _is_comparable(one: Settings, other: Settings) -> bool:
    """Whether two models are of the same prices, in the same rows of the same table."""
    target = one.model.target or ""
    told = [(s.model.target, s.reading.layout, s.reading.about(target)[:3]) for s in (one, other)]
    return told[0] == told[1]
