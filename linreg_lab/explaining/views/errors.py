"""The Model page: its verdict, the steps of an improvement, the errors and the models compared."""

import numpy as np

from linreg_lab.comparing.views.differences import differences
from linreg_lab.explaining.comparison import Standing, as_model
from linreg_lab.explaining.overfitting import ErrorCurve
from linreg_lab.explaining.quality import Quality
from linreg_lab.formats import line, number, rounded, shortest
from linreg_lab.i18n import _, quoted, sentences
from linreg_lab.model.steps import Step
from linreg_lab.model.validation import Validation
from linreg_lab.player.scene import ACCENT, CONTRAST, Chart, Json, Scene, axis, dots, guide, padded
from linreg_lab.training.trial import Trial
from linreg_lab.training.views.scenes import MOST_POINTS, sampled_title


def verdict(trial: Trial, validation: Validation, quality: Quality) -> str:
    training, held_out, guessing = validation.scores
    said = _(
        "On houses that it has not seen, this model is off by {error} on average; guessing "
        "would be off by {guess}.",
        error=rounded(held_out.mae, 3),
        guess=rounded(guessing.mae, 3),
    )
    worst = line(trial.design.table.lines[validation.rows[validation.worst(1)[0]]])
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


def step_name(step: Step) -> str:
    names, spec, n = quoted(step.columns, 3), step.after, len(step.columns)
    are_named = n <= 3
    if step.kind == "bend" and n == 1:
        is_log = spec.shapes[step.columns[0]].kind == "log"
        return (
            _("The logarithm of {names}", names=names)
            if is_log
            else _("A bend in {names}", names=names)
        )
    return {
        "logarithm": _("The logarithm of {names}", names=quoted([spec.target or ""])),
        "ridge": _("Ridge, with λ = {value}", value=shortest(spec.ridge)),
        "bend": _("Bends in {names}", names=names)
        if are_named
        else _("Bends in {n} more columns", n=n),
        "columns": _("Adding {names}", names=names)
        if are_named
        else _("Adding {n} more columns", n=n),
        "levels": _("A price for each level seen {n} times", n=spec.fewest_per_level),
        "product": _("Products of {names}", names=names)
        if are_named
        else _("Products of {n} columns", n=n),
        "location": _("A price for each part of the map"),
    }[step.kind]


def bought(step: Step) -> str:
    if step.kind == "ridge" and step.gain < 0.005:
        return _("keeps θ small, with mean normalisation")
    return f"−{step.gain:.0%}" if step.gain >= 0.005 else _("under 1%")


def step_line(step: Step) -> str:
    return f"{step_name(step)}: {bought(step)}"


def standing(found: Standing, trial: Trial) -> list[str]:
    """What differs, its error, and how it stands."""
    current = as_model(trial.settings)
    said = differences(found.settings.changed(descent=current.descent), current)
    if found.settings.model.ridge and current.model.ridge:
        said = differences(found.settings, current)
    rank = _("best") if found.is_best else _("a tie with the best") if found.is_tie else _("worse")
    return [" · ".join(said) or _("this model"), rounded(found.error, 4), rank]


def residuals_scene(trial: Trial, validation: Validation) -> Scene:
    some = np.random.default_rng(0).permutation(len(validation.rows))[:MOST_POINTS]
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
        _("Each house's actual price less its prediction. A good model leaves no pattern."),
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
            "x": at,
            "y": np.minimum(errors, 100 * top),
            "line": {"color": colour},
            "hovertemplate": "%{y:,.4~g}<extra></extra>",
        }
        for name, errors, colour in (
            (_("training"), curve.training, ACCENT),
            (_("held out"), curve.held_out, CONTRAST),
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
