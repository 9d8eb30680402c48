"""The verdict on a model, as `diagnosis` is on a run."""

from typing import Literal

from linreg_lab.model.validation import Validation

Quality = Literal["useless", "one line", "overfits", "sound"]


def judge(validation: Validation) -> Quality:
    training, held_out, guessing = validation.scores
    has_one_line = validation.worst_share > 0.25 and len(validation.rows) >= 40
    if has_one_line and training.mae > guessing.mae:  # a runaway estimate, as from a logarithm
        return "one line"
    if held_out.mae > 1.3 * training.mae and held_out.mae > 1e-6 * guessing.mae:
        return "overfits"
    if held_out.mae > 0.97 * guessing.mae:
        return "useless"
    return "one line" if has_one_line else "sound"
