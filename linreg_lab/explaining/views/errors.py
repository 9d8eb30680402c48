"""The Model page: its verdict, what Improve bought, the errors and the models compared."""

from dataclasses import replace

import numpy as np

from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.comparison import Comparison, Tried, as_model
from linreg_lab.explaining.overfitting import ErrorCurve
from linreg_lab.explaining.quality import Quality
from linreg_lab.model.automatic.improving import Gain
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.validation import Validation
from linreg_lab.player.scene import ACCENT, CONTRAST, Chart, Json, Scene, axis, dots, guide, padded
from linreg_lab.text.formats import line, number, rounded
from linreg_lab.text.i18n import _, sentences
from linreg_lab.text.markup import Grid
from linreg_lab.text.years import date_of
from linreg_lab.training.progress import MOST_HOUSES
from linreg_lab.training.views.differences import differences
from linreg_lab.training.views.scenes import against_prices, sampled_title


def verdict(fit: FittedModel, validation: Validation, quality: Quality) -> str:
    training, held_out, guessing = validation.scores
    said = _(
        "On a house that it has not seen, expect an error of about {error}. Guessing the mean "
        "price would be off by {guess}.",
        error=rounded(held_out.mae, 3),
        guess=rounded(guessing.mae, 3),
    )
    if fit.split_scores:
        error = rounded(fit.split_scores[1].mae, 3)
        said = sentences(said, _("A second check, on the test set, gives {error}.", error=error))
    elif fit.later:
        error = rounded(fit.later.scores.mae, 3)
        said = sentences(said, _("For a sale in the future, expect {error}.", error=error))
    worst = line(fit.design.table.lines[validation.rows[validation.worst(1)[0]]])
    why = {
        "sound": "",
        "useless": _("These columns say next to nothing about the target."),
        "overfits": _(
            "It overfits: on its own rows it is off by only {error}.",
            error=rounded(training.mae, 3),
        ),
        "one line": _(
            "Line {line} alone makes {share:.0%} of the squared error.",
            line=worst,
            share=validation.worst_share,
        ),
    }
    return sentences(said, why[quality])


def bought(gain: Gain) -> str:
    """What a kind of term does to the held-out error."""
    size = f"{abs(gain.share):.1%}"
    if size == "0.0%":
        return _("makes no difference")
    said = _("lowers the error by {size}", size=size)
    said = said if gain.share > 0 else _("raises the error by {size}", size=size)
    return said if abs(gain.certainty) > 2 else _("{said}, which may be chance", said=said)


def name_of(tried: Tried) -> str:
    if tried.origin == "yours":
        return _("Yours {n}", n=tried.number)
    if tried.origin == "start":
        return _("Starting model")
    return _("Improved") + (f" {tried.number}" if tried.number > 1 else "")


def standings(found: Comparison, trial: Trial) -> Grid:
    """A row for each model, in the order in which they were tried."""
    header = [_("Model"), _("Against the current one"), _("Cross-validation error")]
    header += [] if found.has_same_rows else [_("On the {n:,} shared houses", n=found.rows)]
    has_later = all(each.later_error is not None for each in found.standings)
    header += [_("On later sales")] if has_later else []
    rows, current, described = [], as_model(trial.settings), dict[str, Tried]()
    for each in found.standings:
        model = as_model(each.tried.settings)
        if not (model.model.ridge and current.model.ridge):
            model = model.changed(descent=current.descent)
        said = " · ".join(differences(model, current)) or _("this model")
        twin, described[said] = described.get(said), each.tried
        if twin:  # they differ only in what a list cuts short
            rest = " · ".join(differences(as_model(each.tried.settings), as_model(twin.settings)))
            said = _("{name}, but {differences}", name=name_of(twin), differences=rest)
        errors = [each.error] if found.has_same_rows else [each.error, each.shared_error]
        errors += [each.later_error or 0] if has_later else []
        rank = (
            _("best") if each.is_best else _("a tie with the best") if each.is_tie else _("worse")
        )
        rows.append([name_of(each.tried), said, *(rounded(e, 3) for e in errors), rank])
    return Grid([*header, _("Standing")], rows)


def about_cross_validation(validation: Validation) -> str:
    return _(
        "Each of {n:,} houses was priced by a model that was fitted without it. That is called "
        "cross-validation.",
        n=len(validation.rows),
    )


def which_houses(fit: FittedModel, validation: Validation) -> str:
    """Say which houses the model's `tested_prices` are of."""
    if fit.design.test and not fit.later:
        return _(
            "The test set has {n:,} houses, priced by a model of the others.", n=fit.design.test.m
        )
    if not fit.later:
        return about_cross_validation(validation)
    return _(
        "The {n:,} latest sales, from {date} on, were priced by a model of the earlier ones.",
        n=len(fit.later.actual),
        date=date_of(fit.later.since),
    )


def estimates_chart(fit: FittedModel, validation: Validation) -> Chart:
    """Plot estimates against prices, for houses that the model had not seen."""
    estimates, prices = fit.tested_prices(validation)
    order = np.lexsort([estimates, prices])
    shown = order[np.linspace(0, len(order) - 1, min(len(order), MOST_HOUSES)).astype(int)]
    chart = against_prices(prices[shown], fit.design.target.name, fit.design.spec.log_target)
    houses = dots(prices[shown], estimates[shown], ACCENT, "%{x:,.8~g}, %{y:,.4~r}")
    title = sampled_title(_("Estimates against prices"), len(shown), len(order))
    return replace(chart, title=title, data=[*chart.data, houses], height=340)


def residuals_scene(trial: Trial, validation: Validation) -> Scene:
    some = np.random.default_rng(0).permutation(len(validation.rows))[:MOST_HOUSES]
    shown = np.union1d(some, validation.worst(8))
    predicted, lines = (
        validation.out_of_fold[shown],
        trial.design.table.lines[validation.rows[shown]],
    )
    across = padded(predicted.min(), predicted.max())
    hover = _("Line") + " %{customdata:d}<br>%{x:,.6~g}, %{y:+,.6~g}"
    chart = Chart(
        "residuals",
        sampled_title(_("Residuals against predictions"), len(shown), trial.design.m),
        _(
            "A residual is a house's price minus its estimate. A good model leaves no "
            "pattern in them."
        ),
        {
            "xaxis": axis(_("predicted"), range=across, nticks=5),
            "yaxis": axis(_("actual − predicted")),
        },
        [
            guide(across, [0, 0]),
            dots(predicted, validation.actual[shown] - predicted, ACCENT, hover, customdata=lines),
        ],
        height=320,
    )
    return Scene([chart])


def error_scene(curve: ErrorCurve, title: str, across: str, current: float) -> Scene:
    """The values stand evenly spaced, since λ runs from 0 up the ladder."""
    at, best = np.arange(len(curve.at)), int(np.argmax(curve.at == curve.best))
    top = min(curve.held_out.max(), 3 * curve.held_out[best]) or 1.0
    data: list[Json] = [
        {
            "mode": "lines+markers",
            "name": name,
            "meta": role,
            "x": at,
            "y": np.minimum(errors, 100 * top),
            "line": {"color": colour},
            "hovertemplate": "%{y:,.4~g}<extra></extra>",
        }
        for name, errors, colour, role in (
            (_("training"), curve.training, ACCENT, "question"),
            (_("held out"), curve.held_out, CONTRAST, "answer"),
        )
    ]
    ticks = at[:: 1 + len(at) // 14] if curve.at[0] else np.append(0, at[3::4])
    layout = {
        "xaxis": axis(across, tickvals=ticks, ticktext=[number(curve.at[j]) for j in ticks]),
        "yaxis": axis(_("mean error"), range=padded(min(curve.training.min(), top), top)),
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.1},
        "annotations": [
            {
                "name": "answer",
                "x": best,
                "y": curve.held_out[best],
                "text": _("best"),
                "ax": 0,
                "ay": 32 if curve.held_out[best] > 0.9 * top else -32,
                "arrowhead": 2,
                "arrowcolor": "ink",
            }
        ],
        "shapes": [
            {
                "type": "line",
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "x0": j,
                "x1": j,
                "line": {"color": "floor", "dash": "dot", "width": 1.5},
                "label": {
                    "text": _("now"),
                    "textposition": "end",
                    "textangle": 0,
                    "xanchor": "left",
                    "yanchor": "top",
                },
            }
            for j in np.flatnonzero(curve.at == current)
        ],
    }
    return Scene(
        [Chart("errors", title, f"{title}: {_('best')} {number(curve.best)}", layout, data)]
    )
