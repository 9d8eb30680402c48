"""What a fitted model teaches about new houses: the typical one, their blanks, and their errors."""

from linreg_core.caches import cached
from linreg_core.ratios import Study
from linreg_core.validation import Scores
from linreg_lab.model.columns.outliers import are_prices
from linreg_lab.model.filters import by_column
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing import geography
from linreg_lab.model.pricing.imputer import Imputer
from linreg_lab.model.pricing.imputer_learning import learn_imputer
from linreg_lab.model.pricing.predictor import Predictor, Tested
from linreg_lab.model.pricing.spots import Spots, learn_spots
from linreg_lab.model.pricing.typical import House, medians, typical_house
from linreg_lab.model.terms.variables import Source


@cached()
def predictor_of(fit: FittedModel) -> Predictor:
    """Gather all that it takes to price a house with a fit."""
    design, table, spec = fit.design, fit.design.table, fit.design.spec
    filtered = (name for name in by_column(spec.filters) if name != design.target.name)
    return Predictor(
        target=Source.of(design.target),
        log_target=spec.log_target,
        is_never_negative=are_prices(design.target.values[design.picture_rows]),
        encoder=design.encoder,
        model=fit.model,
        has_converged=True,
        by_influence=fit.by_influence,
        support=fit.support,
        range=fit.validation.range if fit.validation else None,
        filters=spec.filters,
        filtered=tuple(Source.of(table[name]) for name in filtered),
        file_columns=dict(zip(table.names, table.file_names, strict=True)),
        encoding=table.how.encoding,
        decimal=table.options.decimal,
        typical=typical_of(fit),
        imputer=_imputer(fit),
        place=tuple(geography.place_columns(design)),
        tested=_tested(fit),
        spots=_spots(fit),
    )


@cached()
def typical_of(fit: FittedModel) -> House:
    """Give the fit's typical house, which needs none of its held-out errors."""
    place = geography.place_columns(fit.design)
    return typical_house(fit.design, fit.support, _imputer(fit), place, _spots(fit))


@cached()
def _spots(fit: FittedModel) -> Spots:
    house = medians(fit.design.encoder.variables, None, ())
    return learn_spots(fit, house, geography.place_columns(fit.design))


@cached()
def _imputer(fit: FittedModel) -> Imputer:
    return learn_imputer(fit.design, [*fit.by_influence], geography.place_columns(fit.design))


def _tested(fit: FittedModel) -> Tested | None:
    if not fit.validation:
        return None
    estimates, actual = fit.tested_prices(fit.validation)
    study = Study.of(estimates, actual)
    return Tested(
        houses=len(actual),
        mae=Scores.of(estimates, actual).mae,
        median_share=study.median_share if study else None,
        since=fit.later.since if fit.later else None,
    )
