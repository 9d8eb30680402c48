"""Estimates as a table, each with its cautions in words."""

import numpy as np
import pandas as pd

from linreg_core.validation import FEWEST_FOR_RANGE, Scores
from linreg_lab.explaining.views import trust
from linreg_lab.exploring.views import notes
from linreg_lab.model.pricing.predictor import Caution, Concern, Estimates, Predictor
from linreg_lab.model.pricing.to_price import PricedRows
from linreg_lab.reading.body import BROKEN
from linreg_lab.reading.categories import OTHER
from linreg_lab.reading.table import unique_names
from linreg_lab.reading.typed import typed_cells
from linreg_lab.text.formats import amount, number, rounded
from linreg_lab.text.i18n import Message, _, quoted, sentences
from linreg_lab.text.years import date_of

SOLD_ABOVE = "price_above_estimate"  # the column of (price − estimate) / estimate

_CONCERNS: dict[Concern, Message] = {
    "no model": Message("Descent diverged, so there is no model."),
    "no values": Message("Not priced: none of the model's columns has a usable value."),
    "negative": Message(
        "Not priced: the estimate is zero or below. Fit logarithms, which keep every "
        "estimate positive."
    ),
    "cut short": Message(
        "Not priced: descent stopped where the estimate is zero or below. Let it converge."
    ),
    "absurd": Message(
        "Not priced: the estimate is far from any price in training. Check this house's values, "
        "or fit a simpler model."
    ),
    "currency": Message("Not priced: the model knows prices in another currency; see {names}."),
    "slip": Message("The value of {names} is too far from any in training, so it counts as a gap."),
    "unread": Message(
        "No usable value for {names}: the cell cannot be read, so it counts as a gap."
    ),
    "too late": Message(
        "No range: {names} is over a year after the latest sale, and the market may have moved."
    ),
    "unsupported": Message("Unreliable: the training rows have too few houses like it in {names}."),
    "outside": Message("Outside the training range in {names}."),
    "extreme": Message(
        "Few houses are so extreme in {names}, so going further no longer changes the estimate."
    ),
    "filtered": Message("The model was fitted without such houses: see the filter on {names}."),
    "filled": Message("No usable value for {names}, so the median is used."),
    "unseen": Message(
        "This level of {names} is blank, or too rare in training, so it counts as average."
    ),
    "likened": Message(
        "No usable value for {names}, so it is imputed: filled in from similar houses."
    ),
    "contradiction": Message("Unreliable: {names} do not go together in any sale like it."),
    "no text": Message("There is no text in {names}, so it counts as average."),
    "pooled": Message("This level of {names} is too rare in training, so it is priced as {other}."),
}


def sentence(caution: Caution) -> str:
    if caution.extent:
        low, high = map(amount, caution.extent)
        return _(
            "“{name}” is outside the training range, {low} to {high}.",
            name=caution.columns[0],
            low=low,
            high=high,
        )
    names = quoted(caution.columns, 3)
    return str(_CONCERNS[caution.concern]).format(names=names, other=OTHER)


def cautions(estimates: Estimates) -> np.ndarray:
    """Write each house's cautions as one text. Houses with the same cautions share one string."""
    texts = [sentences(*map(sentence, combination)) for combination in estimates.cautions]
    return np.array(texts, dtype=object)[estimates.caution_of]


def results(priced: PricedRows, order: int = 0) -> pd.DataFrame:
    """Tabulate the estimates for every row.

    A run that was stopped short has the minimum's too. A file with prices has the share by which
    each is over its estimate; an `order` of 1 sorts by that, and −1 in reverse.
    """
    estimates, texts = priced.estimates, cautions(priced.estimates)
    for row, why in priced.table.faults.items():
        if why in BROKEN:
            texts[row] = _("Not priced: {reason}.", reason=why)
    minimum = {"minimum": estimates.minimum.price} if estimates.minimum else {}
    if priced.scored and priced.prices is not None:
        with np.errstate(all="ignore"):
            over = (priced.prices - estimates.price) / np.abs(estimates.price)
        minimum[SOLD_ABOVE] = np.where(np.isfinite(over), over, np.nan)
    found = pd.DataFrame(
        {
            "line": priced.table.lines[priced.rows],
            "estimate": estimates.price,
            "low": estimates.low,
            "high": estimates.high,
            **minimum,
            "note": pd.Series(texts, dtype=object),
        }
    )
    if not (order and priced.scored):
        return found
    return found.sort_values(SOLD_ABOVE, ascending=order > 0, kind="stable")


def decimals(estimates: Estimates) -> int:
    """Enough to give the cheapest estimate four digits, and no more."""
    least = np.fmin.reduce(np.abs(estimates.price), initial=np.inf)
    return int(np.clip(3 - np.floor(np.log10(least)), 0, 12)) if least else 4


def with_inputs(
    priced: PricedRows, first: pd.DataFrame | None = None, typed: bool = False
) -> pd.DataFrame:
    """The rounded results, or some of them `first`, and then the file's cells: as they were
    written,
    or `typed`."""
    found = results(priced) if first is None else first
    table, rows = priced.table, priced.rows[found.index]
    places = dict.fromkeys(found.columns, decimals(priced.estimates)) | {SOLD_ABOVE: 4}
    found = found.round(places).reset_index(drop=True)
    cells = [
        pd.Series(typed_cells(table[name])[rows], dtype=object)
        if typed
        else table.texts[name].cells.take(rows).to_pandas()
        for name in priced.names
    ]
    joined = pd.concat([found, *cells], axis=1)
    joined.columns = pd.Index(unique_names([*found.columns, *priced.names]))
    return joined


def about_prices(predictor: Predictor) -> list[str]:
    """What holds for every estimate that this model gives."""
    if predictor.model is None:
        return [_("Descent diverged, so there is no model to price with.")]
    said = []
    if not predictor.has_converged:
        said.append(_("Descent has not converged, so these are not the best model's estimates."))
    if (predictor.minimum or predictor).range is None:
        said.append(
            _(
                "There are too few rows for a range: it takes {n} with varied prices.",
                n=FEWEST_FOR_RANGE,
            )
        )
    return said


def about_medians(predictor: Predictor) -> list[str]:
    if not predictor.log_target:
        return []
    return [_("An estimate is a median: about half of such houses cost more, and half less.")]


def about_later(predictor: Predictor, found: Estimates) -> list[str]:
    """Write one note for all the houses that are dated after the latest sale."""
    if not (found.later and predictor.sold):
        return []
    values = {"date": date_of(predictor.typical[predictor.sold]), "n": found.later}
    said = _("The date is after the latest sale, {date}.", **values)
    if len(found.price) > 1:
        said = _("Houses dated after the latest sale, {date}: {n:,}.", **values)
    ends = (date := predictor.typical[predictor.sold], date + 1)
    houses = {name: np.full(2, value) for name, value in predictor.typical.items()}
    prices = (
        predictor.prices(houses | {predictor.sold: np.array(ends)}) if predictor.model else ends
    )
    if np.isclose(*prices):
        return [
            sentences(
                said, _("The model has seen no later sales, and assumes that prices stayed level.")
            )
        ]
    return [
        sentences(said, _("The model has seen no later sales, and assumes that the trend went on."))
    ]


def about_given(priced: PricedRows) -> str:
    if not (scored := priced.scored):
        return ""
    said = _("Houses that have both a price and an estimate: {n:,}.", n=len(scored[0]))
    found = Scores.of(*scored)
    more = _("RMSE is {rmse}.", rmse=rounded(found.rmse, 3))
    if not np.isnan(found.r_squared):
        r_squared = number(round(found.r_squared, 3), 3)
        more = _("RMSE is {rmse}, and R² {r}.", rmse=rounded(found.rmse, 3), r=r_squared)
    return sentences(said, trust.accuracy(*scored), more)


def about_priced(priced: PricedRows) -> list[str]:
    said = [*map(str, priced.assumptions), *notes.about_units(priced.columns)]
    said += [str(column.assumption) for column in priced.columns if column.assumption]
    said += [
        _(
            "“{name}” is in {unit} here. The training file gave no unit, so it is assumed"
            " to be the same.",
            name=column.name,
            unit=column.unit,
        )
        for column in priced.new_units
    ]
    return said + notes.about_formulas(priced.table) if priced.columns else []
