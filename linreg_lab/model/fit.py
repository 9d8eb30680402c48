"""The fitted model: a table, a spec and their minimum. It knows nothing of α."""

import numpy as np

from linreg_core import DataError, Model, Problem, Reduction, Scaling
from linreg_core.arrays import Floats
from linreg_core.bands import Bands
from linreg_core.caches import cached, once
from linreg_core.exact import ExactFit
from linreg_core.support import Support
from linreg_core.validation import Scores
from linreg_lab.model.columns.outliers import is_count
from linreg_lab.model.design import Design
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.single import Shaped
from linreg_lab.model.timing import Later, Relearn
from linreg_lab.model.validation import Validation, Validator


class Basis:
    """What the fits and runs of one design share, whatever their scaling and λ."""

    def __init__(
        self, design: Design, data: Reduction | None = None, relearn: Relearn = Design.relearned
    ) -> None:
        """With `data`, the design's rows are only a sample of those that were reduced.

        `relearn` makes the model again for the test on later sales.
        """
        self.design, self.data, self.relearn = design, data or design.reduction, relearn
        self.data.check_fittable()
        self.exact = ExactFit.under(self.data, design.penalties)

    @cached(2)
    def problem(self, scaling: str, scale_target: bool, ridge: float) -> Problem:
        learned = Scaling.learn(self.data, scaling, scale_target)
        return Problem.of(self.data, self.exact, learned, ridge, self.design.penalties)

    def fit(self, scaling: str, ridge: float) -> "FittedModel":
        """Find the minimum. Only under ridge, or where many θ tie, does the scaling move it.

        Otherwise every scaling gets the z-score's fit, and so the same held-out errors.
        """
        return self._fit(scaling if ridge or self.exact.dependences else "zscore", ridge)

    @cached(2)
    def _fit(self, scaling: str, ridge: float) -> "FittedModel":
        return FittedModel(self, self.problem(scaling, False, ridge))

    @once
    def validator(self) -> Validator | None:
        return Validator.of(self.design, self.data)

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
    """The minimum of one problem, with its held-out errors and its uncertainty."""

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
        """The test on the latest sales, which are taken from the test set if there is one."""
        if self.design.spec.test_share:
            return Later.in_test_set(self.design, self.model)
        validator, validation = self.basis.validator, self.validation
        if not (validator and validation) or validation.is_spoiled:
            return None
        return Later.of(validator.design, self.problem, self.basis.relearn)

    @once
    def split_scores(self) -> tuple[Scores, Scores] | None:
        """The errors in money on all the training rows, and on the test set."""
        if not self.design.test:
            return None
        training, test = (
            Scores.of(part.estimates(self.model), part.target.values[part.rows])
            for part in (self.design, self.design.test)
        )
        return training, test

    def validate(self) -> Scores:
        """The errors to expect on new houses."""
        if not self.validation:
            raise DataError(
                "The error on new houses cannot be measured: there are too few rows, or too "
                "few different prices."
            )
        return self.validation.scores[1]

    @once
    def support(self) -> Support:
        share = 1 if self.design.tuning else 1 - self.design.copies / self.design.m
        return Support.learn(self.problem, round(share * self.problem.data.m))

    @once
    def bands(self) -> Bands | None:
        """The confidence bands, or None if no row is to spare."""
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

    def tested_prices(self, validation: Validation) -> tuple[Floats, Floats]:
        """Give the estimates and prices to lead with.

        They are those of the latest sales, or else of the test set, or else of cross-validation.
        """
        if later := self.later:
            return later.estimates, later.actual
        if test := self.design.test:
            return test.estimates(self.model), test.target.values[test.rows]
        return validation.out_of_fold, validation.actual
