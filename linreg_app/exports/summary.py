"""An experiment as the command prints it: plain data for JSON, or text."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from linreg_app.fitting.defaults import Defaults
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.held_out import Assessment, assess
from linreg_app.fitting.listings import Listings
from linreg_app.wording import notes, results, verdict
from linreg_app.wording.numbers import number
from linreg_app.wording.results import Grid
from linreg_core import Model


def as_data(
    experiment: Experiment, defaults: Defaults, listings: Listings | None
) -> dict[str, Any]:
    design, problem, run = experiment.design, experiment.problem, experiment.run
    is_batch = not experiment.in_batches

    def formula(model: Model) -> dict[str, Any]:
        coefficients = dict(zip(design.terms, model.coefficients.tolist(), strict=True))
        return {"intercept": model.intercept, "coefficients": coefficients}

    data = {
        "target": design.target.name,
        "features": [feature.column.name for feature in design.features],
        "rows_used": design.m,
        "scaling": problem.scaling.mode,
        "alpha": run.alpha,
        "alpha_limit": problem.alpha_limit if is_batch else None,
        "alpha_fastest": experiment.fastest.alpha if is_batch else None,
        "condition_number": problem.condition_number,
        "iterations": run.iterations,
        "iterations_to_converge": run.iterations_to_converge,
        "status": run.status,
        "verdict": verdict.verdict(experiment).sentence,
        "theta": run.theta.tolist(),
        "cost": run.cost,
        "best_cost": problem.best_cost,
        "model": formula(experiment.model),
        "exact": formula(problem.exact),
        "notes": _notes(experiment, defaults, listings),
    }
    if listings:
        rows = listings.results.astype(object)
        data["predictions"] = rows.where(rows.notna() & rows.ne(""), None).to_dict("records")
    if scored := _scored(experiment, listings):
        data["scores"] = dict(
            zip(("training", "held_out", "baseline"), map(asdict, scored.scores), strict=True)
        )
    return data


def as_text(experiment: Experiment, defaults: Defaults, listings: Listings | None) -> str:
    said = verdict.verdict(experiment)
    parts = [
        f"{experiment.design.table.name}: {notes.size_line(experiment.design)}\n"
        f"{verdict.forecast_line(experiment)}\n"
        f"{said.sentence}{f' [{said.cure.label}]' if said.cure else ''}",
        _aligned(results.coefficients(experiment)),
    ]
    if experiment.run.status != "diverged":
        parts.append(results.formula(experiment))
    if scored := _scored(experiment, listings):
        parts.append(_aligned(results.scores(scored)))
    if listings:
        rows = [
            [str(line), *("" if pd.isna(value) else number(value) for value in prices), note]
            for line, *prices, note in listings.results.itertuples(index=False)
        ]
        parts.append(_aligned(Grid(["line", "estimate", "low", "high", ""], rows), notes_last=True))
    parts.append("\n".join(f"- {note}" for note in _notes(experiment, defaults, listings)))
    return "\n\n".join(filter(None, parts))


def _scored(experiment: Experiment, listings: Listings | None) -> Assessment | None:
    """Held-out errors take more passes over the rows, so they come only with prices."""
    return assess(experiment) if listings else None


def _notes(experiment: Experiment, defaults: Defaults, listings: Listings | None) -> list[str]:
    found = notes.all_notes(experiment, defaults)
    if listings:
        found += [*listings.assumptions, *notes.about_prices(experiment)]
    return found


def _aligned(grid: Grid, notes_last: bool = False) -> str:
    table = [grid.header, *grid.rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    left = {*range(grid.labels), *[len(widths) - 1] * notes_last}
    return "\n".join(
        "  ".join(
            cell.ljust(widths[j]) if j in left else cell.rjust(widths[j])
            for j, cell in enumerate(row)
        ).rstrip()
        for row in table
    )
