"""The fit as tables and a formula."""

from collections.abc import Iterable

import numpy as np

from linreg_core import Model, Problem, effects, inference
from linreg_core.arrays import Floats
from linreg_core.validation import Scores
from linreg_lab.experiment.trial import Trial
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.validation import Validation
from linreg_lab.text.formats import (
    count,
    line,
    listed,
    number,
    rounded,
    short,
    shortest,
    signed,
    subscript,
)
from linreg_lab.text.i18n import Message, _, ngettext, sentences
from linreg_lab.text.labels import SCALINGS
from linreg_lab.text.markup import Grid
from linreg_lab.training.views.differences import start_label
from linreg_lab.training.views.methods import method_label

MOST_WRITTEN = 30  # model columns; the downloads have them all


def without_dust(values: Floats, problem: Problem) -> Floats:
    """Zero each θⱼ whose effect on the predictions is rounding error, such as 8e-17."""
    effect = np.abs(values) * np.linalg.norm(problem.A, axis=0)
    return np.where(effect < 1e-13 * effect.max(axis=-1, keepdims=True), 0.0, values)


def parameter_names(trial: Trial) -> list[str]:
    return [
        f"θ{subscript(j)} {name}" for j, name in enumerate([_("intercept"), *trial.design.names])
    ]


def settings(trial: Trial) -> Grid:
    chosen, run = trial.settings.descent, trial.run
    scaling = str(SCALINGS[chosen.scaling])
    rows = [
        [_("Target"), trial.design.target_name],
        [_("Features"), listed(map(short, trial.design.encoder.variables), 30)],
        [_("Scaling"), _("{mode}, target too", mode=scaling) if chosen.scale_target else scaling],
        [
            _("Ridge λ"),
            _("one for each group") if trial.design.tuning else shortest(trial.problem.ridge),
        ],
        [_("Method"), method_label(chosen)],
        [_("Learning rate α"), shortest(run.alpha)],
        [_("Iterations"), count(run.iterations)],
        [
            _("Batch size"),
            count(run.batch_size or trial.design.m),
        ],
        [_("Starting θ"), start_label(chosen)],
    ]
    return Grid(["", ""], rows, labels=2)


def _shown_terms(trial: Trial | FittedModel) -> tuple[list[int], list[tuple[str, int]]]:
    """The model columns that are written out; and for each larger group, its name and size."""
    encoder = trial.design.encoder
    if len(encoder.names) <= MOST_WRITTEN:
        return list(range(len(encoder.names))), []
    written: list[int] = []
    folded: dict[str, int] = {}
    sizes = np.abs(effects.per_deviation(trial.problem.exact, trial.problem.data))
    for term, span in sorted(
        zip(encoder.terms, encoder.spans, strict=True), key=lambda pair: -sizes[pair[1]].sum()
    ):
        name = ", ".join(variable.source.name for variable in term.variables)
        if len(written) + len(folded) >= MOST_WRITTEN // 2:
            name = _("the other columns")
        elif len(term.names) == 1:
            written.append(span.start)
            continue
        folded[name] = folded.get(name, 0) + len(term.names)
    return sorted(written), list(folded.items())


def coefficients(trial: Trial) -> Grid:
    """Set descent's last θ beside the normal equation's, in the file's units."""
    problem, run, (written, folded) = trial.problem, trial.run, _shown_terms(trial)
    reached, exact = (without_dust_in_units(each, trial) for each in (trial.reached, problem.exact))
    scaled, names = without_dust(run.theta, problem), parameter_names(trial)
    header = ["", _("Descent, scaled θ"), _("Descent"), _("Normal equation"), _("Difference")]
    errors, is_exact = inference.standard_errors(problem), problem.tolerance * 1e-16
    if errors is not None:
        header.append(_("Standard error"))

    def row(j: int) -> list[str]:
        cells = [names[j], number(scaled[j], 9), number(reached[j], 7), number(exact[j], 7)]
        cells.append(_difference(reached[j], exact[j]))
        if errors is not None:
            cells.append(rounded(errors[j], 2) if problem.best_cost > is_exact else "0")
        return cells

    table = [row(j) for j in (0, *(j + 1 for j in written))]
    table += ([name, ngettext("{n:,} term", "{n:,} terms", n)] for name, n in folded)
    costs = problem.plain_cost(run.theta), problem.plain_cost(problem.best_theta)
    labels = ["RMSE", "R²"]
    if trial.design.spec.log_target:
        labels = [_("RMSE of the logarithm"), _("R² of the logarithm")]
    if trial.design.tuning:
        labels = [_("{score}, weighted", score=each) for each in labels]
    rmses = [problem.rmse(cost) if cost > is_exact else 0 for cost in costs]
    table.append([labels[0], "", *map(number, rmses), _difference(*rmses)])
    table.append([labels[1], "", *(number(problem.r_squared(cost), 4) for cost in costs)])
    return Grid(header, [cells + [""] * (len(header) - len(cells)) for cells in table])


def _difference(reached: float, exact: float) -> str:
    return "0" if np.isclose(reached, exact, rtol=1e-13, atol=0) else signed(reached - exact, 2)


def about_the_difference(trial: Trial) -> str:
    said = _(
        "The normal equation gives the minimum in one step. Only the first column of "
        "figures is on the scale that descent sees; the others are in the file's "
        "units."
    )
    stops = _(
        "Descent stops just short of it, when further steps would barely change any "
        "estimate. Prices use the exact minimum."
    )
    return sentences(said, stops if trial.run.status == "converged" else "")


def without_dust_in_units(model: Model, trial: Trial | FittedModel) -> Floats:
    data = trial.problem.data
    effect = np.abs(model.theta) * np.append(1, np.hypot(data.mean, data.deviation)[:-1])
    return np.where(effect < 1e-13 * effect.max(), 0.0, model.theta)


def formula(trial: Trial | FittedModel) -> str:
    """Write the model as a formula. With many model columns, f(…) stands for each group of them."""
    design, theta, (written, folded) = (
        trial.design,
        without_dust_in_units(trial.model, trial),
        _shown_terms(trial),
    )
    text = f"{design.target_name} = {number(theta[0])}"
    for name, value in ((design.names[j], theta[j + 1]) for j in written):
        factor = f"[{name}]" if " = " in name else name  # 1 for that level, else 0
        text += f" {'−' if value < 0 else '+'} {number(abs(value))} × {factor}"
    return text + "".join(f" + f({name})" for name, _n in folded)


def scores_grid(named: Iterable[tuple[str, Scores]]) -> Grid:
    rows = [
        [name, number(found.rmse, 5), number(found.mae, 5), number(round(found.r_squared, 3), 3)]
        for name, found in named
    ]
    return Grid(["", "RMSE", "MAE", "R²"], rows)


def split_scores(fit: FittedModel) -> Grid | None:
    """Tabulate the minimum's errors on the training rows and on the test set."""
    if not (fit.split_scores and fit.design.test):
        return None
    names = _("Training rows ({n:,})", n=fit.design.m), _("Test set ({n:,})", n=fit.design.test.m)
    return scores_grid(zip(names, fit.split_scores, strict=True))


def scores(fit: FittedModel) -> Grid | None:
    """Tabulate every test of the minimum that the file allows."""
    if not fit.validation:
        return split_scores(fit)
    training, held_out, guessing = fit.validation.scores
    named = [
        (_("Training rows"), fit.split_scores[0] if fit.split_scores else training),
        (_("Cross-validation"), held_out),
    ]
    if fit.split_scores:
        named.append((_("Test set"), fit.split_scores[1]))
    elif fit.later:
        named.append((_("Latest sales"), fit.later.scores))
    return scores_grid([*named, (_("Guessing the mean"), guessing)])


ABOUT_SCORES = Message(
    "MAE is the mean error. RMSE weighs large errors more. R² is the share of the prices' variance "
    "that the model explains."
)


def worst_rows(trial: Trial, validation: Validation, most: int = 8) -> Grid:
    design = trial.design
    rows = [
        [
            line(design.table.lines[validation.rows[i]]),
            number(validation.actual[i], 5),
            number(validation.out_of_fold[i], 5),
            number(validation.actual[i] - validation.out_of_fold[i], 5),
        ]
        for i in validation.worst(most)
    ]
    return Grid([_("Line"), _("Actual"), _("Predicted"), _("Residual")], rows)
