"""The verdict on a model, as `diagnosis` is on a run."""

from typing import Literal

from linreg_app.study.assessment import Assessment

Quality = Literal["useless", "one line", "overfits", "sound"]


def judge(assessment: Assessment) -> Quality:
    training, held_out, guessing = assessment.scores
    if held_out.mae > 1.3 * training.mae and held_out.mae > 1e-6 * guessing.mae:
        return "overfits"
    if held_out.mae > 0.97 * guessing.mae:
        return "useless"
    return "one line" if assessment.worst_share > 0.25 and len(assessment.rows) >= 40 else "sound"
