"""The Predict page's forms: one house, and many."""

from functools import partial

import numpy as np
import streamlit as st

from linreg_app.charts import markup
from linreg_app.exports import spreadsheets
from linreg_app.fitting.design import Undecided
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.features import Category, Feature
from linreg_app.fitting.listings import Listings, price_blank_rows, price_file
from linreg_app.fitting.pricing import by_influence, price, typical_house
from linreg_app.i18n import _, explain, language
from linreg_app.reading.options import ReadOptions
from linreg_app.ui import banner, takeaway, text, upload
from linreg_app.ui.binding import bound, later
from linreg_app.ui.workspace import Workspace
from linreg_app.wording.numbers import money, short, span
from linreg_core import DataError

PREVIEW_ROWS = 1_000
FIELDS_IN_VIEW = 8


def house_form(workspace: Workspace, experiment: Experiment) -> list[float]:
    """A value for each feature. What the visitor typed is kept for as long as the file is."""
    design = experiment.design
    typed: dict[str, float | str] = workspace.view.setdefault(f"house {design.table.id}", {})
    usual, n = typical_house(experiment), len(design.features)
    house = [_value(*pair, typed) for pair in zip(design.features, usual, strict=True)]
    order = by_influence(experiment) if n > FIELDS_IN_VIEW else list(range(n))

    def fields(positions: list[int]) -> None:
        with st.container(horizontal=True):
            for j in positions:
                _field(j, design.features[j], house[j], typed)

    fields(order[:FIELDS_IN_VIEW])
    if n > FIELDS_IN_VIEW:
        label = _("Features that matter less ({n:,})", n=n - FIELDS_IN_VIEW)
        with (rest := st.expander(label, key="lesser", on_change="rerun")):
            fields(order[FIELDS_IN_VIEW:] if rest.open else [])
    if typed:
        st.button(_("Back to a typical house"), on_click=later(typed.clear))
    return house


def _value(feature: Feature, usual: float, typed: dict[str, float | str]) -> float:
    entered = typed.get(feature.column.name)
    if isinstance(feature, Category):
        return float(feature.labels.index(entered)) if entered in feature.labels else usual
    return usual if entered is None else float(entered)


def _field(position: int, feature: Feature, value: float, typed: dict[str, float | str]) -> None:
    column = feature.column
    label = text.literal(short(column.name, 40) + f" ({column.unit})" * bool(column.unit))
    keep = partial(typed.__setitem__, column.name)
    if isinstance(feature, Category):
        level = feature.labels[int(value)]
        st.selectbox(label, feature.labels, width=180, **bound(f"level-{position}", level, keep))
        return
    tenth = np.floor(np.log10((feature.high - feature.low) or 1)) - 1
    st.number_input(
        label,
        step=float(10 ** max(tenth, -2 if value % 1 else 0)),
        format="%.10g",
        width=180,
        help=_("The training rows run from {span}.", span=span((feature.low, feature.high))),
        **bound(f"amount-{position}", value, keep),
    )


def estimate(experiment: Experiment, house: list[float]) -> bool:
    """Whether there was one to show."""
    prices, target = (
        price(experiment, [np.array([value]) for value in house]),
        experiment.design.target,
    )
    is_priced = not np.isnan(prices.estimate[0])
    with st.container(gap="xsmall", key="estimate"):
        if is_priced:
            text.aside(
                _("Estimated {target}", target=target.name)
                + f" ({target.unit})" * bool(target.unit)
            )
            st.html(markup.paragraph(money(prices.estimate[0]), "figure"))
        if not np.isnan(prices.low[0]):
            text.notice(
                _(
                    "90% range: {low} to {high}",
                    low=money(prices.low[0], 3),
                    high=money(prices.high[0], 3),
                )
            )
        if prices.notes[0]:
            text.notice(prices.notes[0], "warning")
    return is_priced


def many_houses(workspace: Workspace, experiment: Experiment) -> None:
    view = workspace.view

    def remove() -> None:
        view.pop("listings", None)
        experiment.forget("priced")

    upload.uploader(
        _("A file of houses to price, with the same column names"),
        "listings",
        lambda name, data: view.update(listings=(name, data, ReadOptions())),
    )
    if view.get("listings"):
        name, data, options = view["listings"]
        upload.remove_button(name, remove, "remove-listings")
        try:
            _results(_priced(experiment, name, data, options))
        except Undecided as error:
            banner.ask(error, options, lambda answer: view.update(listings=(name, data, answer)))
        except DataError as error:
            text.notice(
                _("“{name}” was not loaded. {reason}", name=name, reason=explain(error)), "error"
            )
    elif blank := experiment.design.target.gaps:
        text.aside(_("Rows of your file whose target is blank: {n:,}.", n=blank))
        asked = experiment.run, language.get()
        _results(experiment.derive("blank rows", asked, lambda: price_blank_rows(experiment)))


def _priced(experiment: Experiment, name: str, data: bytes, options: ReadOptions) -> Listings:
    asked = experiment.run, data, options, language.get()
    with text.working(_("Reading the file…")) as progress:
        return experiment.derive(
            "priced", asked, lambda: price_file(experiment, data, name, options, progress)
        )


def _results(listings: Listings) -> None:
    for assumption in listings.assumptions:
        text.notice(assumption, "warning")
    results = listings.results
    summary = _(
        "Priced: {priced:,} of {rows:,}.", priced=results["estimate"].count(), rows=len(results)
    )
    if len(results) > PREVIEW_ROWS:
        summary += " " + _("The first {n:,} rows are shown.", n=PREVIEW_ROWS)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(summary)
        takeaway.download(
            _("Predictions"), "predictions.csv", partial(spreadsheets.predictions, listings)
        )
    shown = listings.with_inputs(PREVIEW_ROWS)
    places = 0 if results["estimate"].abs().median() > 1000 else 4
    amount = st.column_config.NumberColumn(format=f"%,.{places}f")
    note = st.column_config.TextColumn(width=min(60 + 7 * int(shown["note"].str.len().max()), 620))
    st.dataframe(
        shown,
        hide_index=True,
        placeholder="",
        column_config={**dict.fromkeys(["estimate", "low", "high"], amount), "note": note},
        alt=summary,
    )
