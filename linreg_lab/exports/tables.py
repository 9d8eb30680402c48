"""A run's numbers as tables to download."""

import io

import numpy as np
import pandas as pd

from linreg_core import inference
from linreg_lab.experiment.trial import Trial
from linreg_lab.text.i18n import _
from linreg_lab.text.spreadsheets import to_csv


def history(trial: Trial) -> pd.DataFrame:
    run = trial.whole_run
    thetas = {f"theta_{j}": column for j, column in enumerate(run.thetas.T)}
    return pd.DataFrame(
        {"iteration": run.steps, "J": run.costs, "J_minus_best": run.excess, **thetas}
    )


def coefficients(trial: Trial) -> pd.DataFrame:
    """Tabulate what descent reached, as `coefficient`, beside the normal equation's answer."""
    problem = trial.problem
    columns = {
        "term": [_("intercept"), *trial.design.names],
        "coefficient": trial.reached.theta,
        "normal_equation": problem.exact.theta,
        "difference": trial.reached.theta - problem.exact.theta,
        "scaled_theta": trial.run.theta,
        "shift": np.append(0, problem.scaling.shift),
        "scale": np.append(1, problem.scaling.scale),
    }
    if (errors := inference.standard_errors(problem)) is not None:
        columns["standard_error"] = errors
    return pd.DataFrame(columns)


def prepared_table(trial: Trial) -> bytes:
    """The model columns the target and any weights, unscaled, for the rows that were used."""
    design, out = trial.design, io.BytesIO()
    names = [*design.names, design.target_name, *(["weight"] if design.tuning else [])]
    out.write(to_csv(pd.DataFrame(columns=names)))
    for block in design.blocks():
        pd.DataFrame(np.column_stack(block)).to_csv(
            out, index=False, header=False, lineterminator="\r\n"
        )
    return out.getvalue()
