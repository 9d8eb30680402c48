"""The verdict on a model, as `diagnosis` is on a run."""

from typing import Literal

from linreg_lab.model.validation import Validation

Quality = Literal["useless", "one line", "overfits", "sound"]

ONE_LINE, FEWEST_FOR_ONE_LINE = 0.25, 40  # the share of the squared error that one row makes
OVERFITS = 1.3  # the held-out error over the training error
EXACT = 1e-6  # of the error of guessing: less is rounding
USELESS = 0.97  # the held-out error over that of guessing


def judge(validation: Validation, is_tuned: bool = False) -> Quality:
    """Judge a model by its held-out error.

    If the evidence has tuned the penalties, a closer fit to its own rows is no fault.
    """
    training, held_out, guessing = validation.scores
    has_one_line = validation.worst_share > ONE_LINE and len(validation.rows) >= FEWEST_FOR_ONE_LINE
    if has_one_line and training.mae > guessing.mae:  # a runaway estimate, as from a logarithm
        return "one line"
    if (
        not is_tuned
        and held_out.mae > OVERFITS * training.mae
        and held_out.mae > EXACT * guessing.mae
    ):
        return "overfits"
    if held_out.mae > USELESS * guessing.mae:
        return "useless"
    return "one line" if has_one_line else "sound"
