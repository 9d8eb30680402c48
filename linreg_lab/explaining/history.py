"""The models that were tried on one file, each with its held-out errors once they are asked for."""

from contextlib import suppress

from linreg_core import DataError
from linreg_lab.caches import Memo
from linreg_lab.explaining.comparison import Comparison, as_model, compare
from linreg_lab.model.design import Design
from linreg_lab.model.settings import Settings
from linreg_lab.model.validation import Assessment, assess
from linreg_lab.training.trial import Basis, Trial

MOST_MODELS = 8


class History:
    def __init__(self) -> None:
        self.models: list[Settings] = []
        self._assessments: Memo[Settings, Assessment | None] = Memo(MOST_MODELS + 2)

    def add(self, trial: Trial) -> None:
        """The first stays, as the one to measure the rest against."""
        model = as_model(trial.settings)
        alike = [m for m in self.models if _is_comparable(m, model)]
        alike += [] if model in alike else [model]
        self.models = alike[:1] + alike[1:][1 - MOST_MODELS :]

    def assessment(self, trial: Trial, model: Settings | None = None) -> Assessment | None:
        """At the model's minimum, however far the trial's own descent got."""
        asked = model or as_model(trial.settings)

        def measure() -> Assessment | None:
            with suppress(DataError):
                basis = trial.basis
                if (asked.reading, asked.design) != (trial.settings.reading, trial.settings.design):
                    basis = Basis(
                        Design.build(trial.design.table.retyped(asked.reading), asked.design)
                    )
                return assess(Trial.of(basis, asked.changed(iterations=0)).at_minimum)
            return None

        return self._assessments.get(asked, measure)

    def comparison(self, trial: Trial) -> Comparison | None:
        assessed = [(m, found) for m in self.models if (found := self.assessment(trial, m))]
        return compare(assessed, trial.settings) if assessed else None


def _is_comparable(one: Settings, other: Settings) -> bool:
    """The same prices, in the same rows of the same table."""
    target = one.model.target or ""
    told = [(s.model.target, s.reading.layout, s.reading.about(target)[:3]) for s in (one, other)]
    return told[0] == told[1]
