"""The fitted model: a table, a spec and their minimum. It knows nothing of α."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linreg_core import DataError, Model, Momentum, Problem, Reduction, Scaling, rates
from linreg_core.arrays import Floats, Ints
from linreg_core.bands import Bands
from linreg_core.caches import Memo, once
from linreg_core.exact import ExactFit
from linreg_core.forecast import Forecast
from linreg_core.methods import Method
from linreg_core.ratios import Study
from linreg_core.support import Support
from linreg_core.sweep import best_momentum
from linreg_core.validation import Scores
from linreg_lab.model.columns.outliers import are_prices, is_count
from linreg_lab.model.design import Design, in_money
from linreg_lab.model.filters import by_column
from linreg_lab.model.pricing import geography
from linreg_lab.model.pricing.exposure import exposed_rows
from linreg_lab.model.pricing.imputer import Imputer
from linreg_lab.model.pricing.imputer_learning import learn_imputer
from linreg_lab.model.pricing.predictor import Predictor, Tested
from linreg_lab.model.pricing.typical import House, as_houses, typical_house
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.single import Shaped
from linreg_lab.model.terms.variables import Houses, Source
from linreg_lab.model.timing import Later
from linreg_lab.model.validation import Validation, Validator


class Change(NamedTuple):
    """In money, with its 95% band. The ends are NaN where there is none."""

    change: float
    low: float
    high: float


class Basis:
    """What the fits and runs of one design share, whatever their scaling and λ."""

    def __init__(self, design: Design, data: Reduction | None = None) -> None:
        """With `data`, the design's rows are only a sample of those that were reduced."""
        self.design, self.data = design, data or design.reduction
        self.data.check_fittable()
        self._penalties = design.penalties
        self._exact = ExactFit.under(self.data, self._penalties)
        self._problems: Memo[tuple[str, bool, float], Problem] = Memo(2)
        self._fits: Memo[tuple[str, float], FittedModel] = Memo(2)
        self._momenta: Memo[tuple[Problem, bytes], tuple[Momentum, rates.Rate]] = Memo(2)
        self._fastest: Memo[tuple[Problem, Method, bytes], rates.Rate] = Memo(3)

    def problem(self, scaling: str, scale_target: bool, ridge: float) -> Problem:
        def pose() -> Problem:
            learned = Scaling.learn(self.data, scaling, scale_target)
            return Problem.of(self.data, self._exact, learned, ridge, self._penalties)

        return self._problems.get((scaling, scale_target, ridge), pose)

    def fit(self, scaling: str, ridge: float) -> "FittedModel":
        """The scaling moves the minimum only under ridge, or where many θ tie."""
        key = scaling if ridge or self._exact.dependences else "", ridge
        return self._fits.get(key, lambda: FittedModel(self, self.problem(scaling, False, ridge)))

    @once
    def validator(self) -> Validator | None:
        return Validator.of(self.design, self.data)

    def fastest(self, problem: Problem, method: Method, forecast: Forecast) -> rates.Rate:
        asked = problem, method, forecast.start.tobytes()
        return self._fastest.get(asked, lambda: rates.fastest(forecast))

    def best_momentum(self, problem: Problem, start: Floats) -> tuple[Momentum, rates.Rate]:
        return self._momenta.get((problem, start.tobytes()), lambda: best_momentum(problem, start))

    @once
    def lead(self) -> str | None:
        """The quantity that by itself says most of the target, to draw the houses against."""
        encoder, r = self.design.encoder, np.abs(self.data.correlation[-1])
        own = {
            term.of.source.name: r[span].max()
            for term, span in zip(encoder.terms[::-1], encoder.spans[::-1], strict=True)
            if isinstance(term, Shaped) and term.of.source.kind == "number"
        }
        steps = [is_count(*(self.design.table[n].extent or (0, 0))) for n in own]
        scores = np.array([*own.values()]) * np.where(steps, 0.7, 1)  # a count draws stripes
        return [*own][int(scores.argmax())] if scores.any() else None

    def along(self, name: str, values: Floats) -> Floats:
        """The average house's model columns, as one quantity goes through these values."""
        encoder, X = self.design.encoder, np.tile(self.data.mean[:-1], (len(values), 1))
        for term, span in zip(encoder.terms, encoder.spans, strict=True):
            if {each.source.name for each in term.variables} == {name}:
                X[:, span] = Encoder((term,)).encode({name: values})
        return X

    @once
    def central_ranges(self) -> Floats:
        """The two ends of each model column's central 95%."""
        return np.quantile(self.design.matrix(self.design.picture_rows)[0], (0.025, 0.975), axis=0)


class FittedModel:
    def __init__(self, basis: Basis, problem: Problem) -> None:
        self.basis, self.design, self.problem = basis, basis.design, problem

    @once
    def model(self) -> Model:
        """The minimum, in the file's units."""
        return self.problem.exact

    @once
    def validation(self) -> Validation | None:
        return self.basis.validator.validate(self.problem) if self.basis.validator else None

    @once
    def later(self) -> Later | None:
        validator, validation = self.basis.validator, self.validation
        if not (validator and validation) or validation.is_spoiled:
            return None
        return Later.of(validator.design, self.problem)

    def validate(self) -> Scores:
        """The errors to expect on new houses."""
        if not self.validation:
            raise DataError("There are too few rows, or too few different prices, to hold any out.")
        return self.validation.scores[1]

    @once
    def support(self) -> Support:
        share = 1 if self.design.tuning else 1 - self.design.copies / self.design.m
        return Support.learn(self.problem, round(share * self.problem.data.m))

    @once
    def bands(self) -> Bands | None:
        """None if no row is to spare."""
        validator, tuning = self.basis.validator, self.design.tuning
        design = validator.design if validator else self.design
        if not tuning:
            rows = *design.matrix(design.rows), design.originals
            return Bands.learn(self.problem, self.support, *rows)
        X, y = self.design.matrix(self.design.picture_rows)
        spare = (houses := tuning.shares[self.design.rows].sum()) - 1 - tuning.evidence.freedom
        noise = np.square(y - self.model.predict(X)).mean() * houses / max(spare, 1)
        return Bands.posterior(self.support, float(np.sqrt(noise)), spare) if spare >= 1 else None

    @once
    def by_influence(self) -> tuple[str, ...]:
        return tuple(self.design.encoder.ranked(self.model, self.problem.data))

    @once
    def predictor(self) -> Predictor:
        design, table, spec = self.design, self.design.table, self.design.spec
        filtered = (name for name in by_column(spec.filters) if name != design.target.name)
        return Predictor(
            target=Source.of(design.target),
            log_target=spec.log_target,
            is_never_negative=are_prices(design.target.values[design.picture_rows]),
            encoder=design.encoder,
            model=self.model,
            has_converged=True,
            by_influence=self.by_influence,
            support=self.support,
            range=self.validation.range if self.validation else None,
            filters=spec.filters,
            filtered=tuple(Source.of(table[name]) for name in filtered),
            file_columns=dict(zip(table.names, table.file_names, strict=True)),
            encoding=table.how.encoding,
            decimal=table.options.decimal,
            typical=self.typical_house,
            imputer=self.imputer,
            place=tuple(self.place),
            tested=self._tested(),
        )

    @once
    def typical_house(self) -> House:
        return typical_house(self.design, self.support, self.imputer, self.place)

    @once
    def imputer(self) -> Imputer:
        return learn_imputer(self.design, [*self.by_influence], self.place)

    @once
    def place(self) -> list[str]:
        return geography.place_columns(self.design)

    def tested_prices(self, validation: Validation) -> tuple[Floats, Floats]:
        """The estimates and prices to lead with: the latest sales', or else those held out."""
        if later := self.later:
            return later.estimates, later.actual
        return validation.out_of_fold, validation.actual

    def _tested(self) -> Tested | None:
        if not (found := self.validation):
            return None
        later = self.later
        estimates, actual = self.tested_prices(found)
        study, mae = Study.of(estimates, actual), Scores.of(estimates, actual).mae
        return Tested(
            len(actual), mae, study.median_share if study else None, later.since if later else None
        )

    def typical_with(self, changed: Houses) -> Floats:
        """The model columns of houses that are typical but for these values."""
        count = len(next(iter(changed.values())))
        houses = {
            name: np.repeat(values, count) for name, values in as_houses(self.typical_house).items()
        }
        return self.design.encoder.encode(houses | changed)

    def change(self, name: str, start: float | str, end: float | str) -> Change:
        """Of the typical house's estimate. A category's values are positions among its labels."""
        return self.change_of({name: np.array([start, end])})

    def change_of(self, pair: Houses) -> Change:
        """As the typical house goes from the first of these values to the second."""
        X = self.typical_with(pair)
        difference = X[1] - X[0]
        has_band = self.bands and not self.support.is_endless(difference)
        margin = self.bands.margin(difference) if self.bands and has_band else np.nan
        ends = difference @ self.model.coefficients + np.array([0, -margin, margin])
        if self.design.spec.log_target:
            ends = in_money(self.model.predict(X), True)[0] * (in_money(ends, True) - 1)
        return Change(*ends.tolist())

    @once
    def exposed(self) -> Ints:
        """The rows that this model would give away, if it were saved as it is."""
        return exposed_rows(self.design, self.problem)

    @once
    def shareable(self) -> Predictor:
        """The model to save. Exposed rows say nothing of any other house, so it is fitted without
        them, and keeps this fit's ranges."""
        fit = self
        while len(fit.exposed):
            rows = np.setdiff1d(fit.design.rows, fit.exposed)
            if len(rows) < self.design.m / 2:
                raise DataError(
                    "This model fits most of its sales exactly, so a saved file would give them "
                    "away. Use fewer features, or more houses."
                )
            basis = Basis(fit.design.relearned(rows))
            fit = basis.fit(self.problem.scaling.mode, self.problem.ridge)
        return replace(fit.predictor, range=self.predictor.range, tested=self.predictor.tested)
