"""The models that were tried on one file, each with its held-out errors once they are asked for."""

from contextlib import suppress

from linreg_core import DataError
from linreg_lab.caches import Memo
from linreg_lab.explaining.comparison import Comparison, as_model, compare
from linreg_lab.model.design import Design
from linreg_lab.model.fit import Basis
from linreg_lab.model.settings import Settings
from linreg_lab.model.validation import Validation
from linreg_lab.training.trial import Trial

MOST_MODELS = 8


class History:
    def __init__(self) -> None:
        self.models: list[Settings] = []
        self._validations: Memo[Settings, Validation | None] = Memo(MOST_MODELS + 2)

    def add(self, trial: Trial) -> None:
        """The first stays, as the one to measure the rest against."""
        model = as_model(trial.settings)
        alike = [m for m in self.models if _is_comparable(m, model)]
        alike += [] if model in alike else [model]
        self.models = alike[:1] + alike[1:][1 - MOST_MODELS :]

    def validation(self, trial: Trial, model: Settings | None = None) -> Validation | None:
        asked = model or as_model(trial.settings)

        def measure() -> Validation | None:
            with suppress(DataError):
                basis = trial.basis
                if (asked.reading, asked.design) != (trial.settings.reading, trial.settings.design):
                    table = trial.design.table.retyped(asked.reading)
                    basis = Basis(Design.build(table, asked.design))
                return basis.fit(asked.descent.scaling, asked.model.ridge).validation
            return None

        return self._validations.get(asked, measure)

    def comparison(self, trial: Trial) -> Comparison | None:
        validated = [(m, found) for m in self.models if (found := self.validation(trial, m))]
        return compare(validated, trial.settings) if validated else None


def _is_comparable(one: Settings, other: Settings) -> bool:
    """The same prices, in the same rows of the same table."""
    target = one.model.target or ""
    told = [(s.model.target, s.reading.layout, s.reading.about(target)[:3]) for s in (one, other)]
    return told[0] == told[1]
