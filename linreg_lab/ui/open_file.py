"""A file and all that the pages remember of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from linreg_core import Run
from linreg_core.caches import Memo
from linreg_lab.checking.check import Check
from linreg_lab.comparing.race import Race
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import View
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.drivers import Driver, Explained
from linreg_lab.explaining.history import History
from linreg_lab.explaining.overfitting import ErrorCurve
from linreg_lab.explaining.trust import Trust
from linreg_lab.model.automatic.improving import Gain
from linreg_lab.model.design import Design
from linreg_lab.model.fit import Basis, FittedModel
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import PricedRows
from linreg_lab.player.scene import Scene
from linreg_lab.training.views.scenes import Ghost
from linreg_lab.valuing.form import Form, edited
from linreg_lab.valuing.valuation import Valuation


@dataclass(eq=False)
class OpenFile:
    dataset: Experiment
    view: View = field(default_factory=View)  # which links hold too

    iterations: int = 400  # what each stop rule had when it was last chosen
    epsilon: float = 0.001
    colours: dict[float, int] = field(default_factory=dict)  # of the raced rates
    searches: int = 0
    formula_column: str | None = None
    last_change: tuple[str, Form] | None = None  # a field, and the house before it
    order: int = 0  # of the priced rows
    more_columns: int = 0
    first_line: int = 1  # of the table's preview
    history: History = field(default_factory=History)
    shaped: str | None = None
    combined: list[str | None] = field(default_factory=lambda: [None, None])
    example: int = 1
    feature: int = 1

    track_id: Memo[tuple[object, ...], str] = field(default_factory=Memo)
    checks: Memo[tuple[Trial, str], Check] = field(default_factory=Memo)
    races: Memo[tuple[object, ...], tuple[Race, list[Race]]] = field(default_factory=Memo)
    valleys: Memo[tuple[object, ...], Scene | None] = field(default_factory=Memo)
    methods: Memo[Trial, list[Trial]] = field(default_factory=Memo)
    contours: Memo[Trial, list[Trial]] = field(default_factory=Memo)
    scalings: Memo[Trial, Race] = field(default_factory=Memo)
    blank_rows: Memo[tuple[object, ...], PricedRows] = field(default_factory=Memo)
    drivers: Memo[FittedModel, tuple[list[Driver], list[str]]] = field(default_factory=Memo)
    explained: Memo[Driver, Explained] = field(default_factory=Memo)
    valuations: Memo[tuple[object, ...], Valuation] = field(default_factory=lambda: Memo(2))
    trust: Memo[FittedModel, Trust] = field(default_factory=Memo)
    gains: Memo[FittedModel, dict[str, Gain]] = field(default_factory=Memo)
    ridge_curve: Memo[tuple[Basis, str], ErrorCurve | None] = field(default_factory=Memo)
    degree_curve: Memo[tuple[FittedModel, str, str], ErrorCurve | None] = field(
        default_factory=Memo
    )
    _names: list[str] = field(default_factory=list)  # of the model columns
    _shown: tuple[Run, Ghost, Ghost | None] | None = None

    def rename(self, old: str, typed: str) -> str:
        """In all that is remembered, too."""
        new = self.dataset.rename(old, typed)
        self.history.rename(old, new, dict(self.dataset.chosen.reading.names))
        house, rest = (
            {new if name == old else name: text for name, text in fields.items()}
            for fields in self.form
        )
        self.view, self.last_change = replace(self.view, column=new, house=house, rest=rest), None
        self._names = []
        return new

    def keep_pair(self, names: list[str]) -> None:
        """The contours keep their two parameters when others come or go."""

        def moved(j: int | None) -> int | None:
            if not j or j > len(self._names):
                return j
            return names.index(name) + 1 if (name := self._names[j - 1]) in names else None

        if names != self._names:
            self.view = replace(self.view, across=moved(self.view.across), up=moved(self.view.up))
            self._names = names

    @property
    def form(self) -> Form:
        return Form(self.view.house, self.view.rest)

    def valuation(self, predictor: Predictor, design: Design | None, form: Form) -> Valuation:
        asked = predictor, design, form.typed, self.view.sale, form.rest
        return self.valuations.get(asked, partial(Valuation.of, *asked))

    def begin_house(self, house: Mapping[str, str], sale: int | None) -> None:
        """Its blank fields are filled from like houses."""
        self.view, self.last_change = replace(self.view, house=house, rest={}, sale=sale), None

    def enter(self, predictor: Predictor, design: Design | None, texts: Mapping[str, str]) -> None:
        """Further changes to one field are all set against the same first price."""
        before, name = self.form, next(iter(texts))
        if not self.last_change or self.last_change[0] != name:
            self.last_change = name, before
        typed, rest = edited(before, self.valuation(predictor, design, before), texts)
        self.view = replace(self.view, house=typed, rest=rest)

    def ghost_for(self, trial: Trial) -> Ghost | None:
        """The run that the Train page showed before this one."""
        if self._shown is None or self._shown[0] is not trial.run:
            self._shown = trial.run, Ghost.of(trial), self._shown and self._shown[1]
        return self._shown[2]
