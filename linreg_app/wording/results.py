"""The fit as tables and a formula."""

from dataclasses import dataclass

import numpy as np

from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.held_out import Assessment
from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _
from linreg_app.wording.labels import SCALINGS
from linreg_app.wording.numbers import count, number, theta
from linreg_core import Problem
from linreg_core.arrays import Floats


@dataclass(frozen=True)
class Grid:
    """A small table of text. The first `labels` columns are words and the rest are numbers."""

    header: list[str]
    rows: list[list[str]]
    labels: int = 1


def without_dust(values: Floats, problem: Problem) -> Floats:
    """Zero each θⱼ whose effect on the predictions is rounding error, such as 8e-17."""
    effect = np.abs(values) * np.linalg.norm(problem.A, axis=0)
    return np.where(effect < 1e-13 * effect.max(axis=-1, keepdims=True), 0.0, values)


def parameter_names(experiment: Experiment) -> list[str]:
    return [
        f"{theta(j)} {name}" for j, name in enumerate([_("intercept"), *experiment.design.terms])
    ]


def settings(experiment: Experiment) -> Grid:
    chosen, run = experiment.settings, experiment.run
    scaling = str(SCALINGS[chosen.scaling])
    rows = [
        [_("Target"), experiment.design.target_name],
        [_("Features"), ", ".join(experiment.design.terms)],
        [_("Scaling"), _("{mode}, target too", mode=scaling) if chosen.scale_target else scaling],
        [_("Learning rate α"), exact(run.alpha)],
        [_("Iterations"), count(run.iterations)],
        [
            _("Batch size"),
            count(min(chosen.batch_size or experiment.design.m, experiment.design.m)),
        ],
        [_("Starting θ"), "; ".join(number(value) for value in experiment.start)],
    ]
    return Grid(["", ""], rows, labels=2)


def coefficients(experiment: Experiment) -> Grid:
    problem, run = experiment.problem, experiment.run
    columns = without_dust(run.theta, problem), experiment.model.theta, problem.exact.theta
    rows = [
        [name, number(seen, 9), number(fitted, 7), number(best, 7)]
        for name, seen, fitted, best in zip(parameter_names(experiment), *columns, strict=True)
    ]
    costs = run.cost, problem.best_cost
    of_log = _(" of the logarithm") if experiment.design.log_target else ""
    rows.append(["RMSE" + of_log, "", *(number(problem.rmse(cost)) for cost in costs)])
    rows.append(["R²" + of_log, "", *(number(problem.r_squared(cost), 4) for cost in costs)])
    return Grid(["", _("As descent saw it"), _("In the file's units"), _("Normal equation")], rows)


def formula(experiment: Experiment) -> str:
    model, design = experiment.model, experiment.design
    text = f"{design.target_name} = {number(model.intercept)}"
    for term, value in zip(design.terms, model.coefficients, strict=True):
        factor = f"[{term}]" if " = " in term else term  # 1 for that level, else 0
        text += f" {'−' if value < 0 else '+'} {number(abs(value))} × {factor}"
    return text


def scores(assessment: Assessment) -> Grid:
    names = _("Training rows"), _("Held out (5 folds)"), _("Guessing the mean")
    rows = [
        [name, number(found.rmse, 5), number(found.mae, 5), number(round(found.r_squared, 3), 3)]
        for name, found in zip(names, assessment.scores, strict=True)
    ]
    return Grid(["", "RMSE", "MAE", "R²"], rows)


def worst_rows(experiment: Experiment, assessment: Assessment, most: int = 8) -> Grid:
    design = experiment.design
    rows = [
        [
            str(design.table.lines[design.rows[i]]),
            number(assessment.actual[i], 5),
            number(assessment.fitted[i], 5),
            number(assessment.actual[i] - assessment.fitted[i], 5),
        ]
        for i in assessment.worst(most)
    ]
    return Grid([_("Line"), _("Actual"), _("Predicted"), _("Residual")], rows)
