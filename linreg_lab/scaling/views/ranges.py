"""Each feature's range before and after scaling, judged by the course's rule of thumb."""

from collections.abc import Iterable

import numpy as np

from linreg_core import MODES, Scaling
from linreg_core.scaling import judge_range
from linreg_lab.experiment.trial import Trial
from linreg_lab.model.design import Design
from linreg_lab.text.formats import number, span
from linreg_lab.text.i18n import _, sentences
from linreg_lab.text.labels import RANGES, SCALINGS
from linreg_lab.text.markup import Grid

MOST_ROWS = 30
_RULES = {
    "none": "x",
    "max": "x / max|x|",
    "minmax": "(x − min) / (max − min)",
    "mean": "(x − μ) / (max − min)",
    "zscore": "(x − μ) / s,  s² = Σ(x − μ)² / (m − 1)",
    "zscore-pop": "(x − μ) / σ,  σ² = Σ(x − μ)² / m",
}


def rule_of_thumb(design: Design) -> str:
    rule = _(
        "The course's rule of thumb: scale a feature that goes beyond ±3, or stays within ±1/3."
    )
    if len(design.names) > MOST_ROWS:
        some = _("The table shows {n} of {all:,} features.", n=MOST_ROWS, all=len(design.names))
        rule = sentences(rule, some)
    if (sampled := len(design.picture_rows)) == design.m:
        return rule
    return sentences(rule, _("The ranges come from a sample of {n:,} rows.", n=sampled))


def _judged(trial: Trial, mode: str, columns: Iterable[int]) -> list[tuple[str, str, str]]:
    """Give each column's central range under a mode, with the verdict and any outliers."""
    data = trial.problem.data
    scaling = Scaling.learn(data, mode)
    central = scaling.apply(trial.basis.central_ranges)
    extremes = scaling.apply(np.array([data.minimum[:-1], data.maximum[:-1]]))
    judged = []
    for j in columns:
        ends, whole = central[:, j], extremes[:, j]
        said = str(RANGES[verdict := judge_range(*ends)])
        if mode != "none" and verdict != "fine":  # it has had its scaling
            said = _("wider than ±3") if verdict == "too wide" else _("narrow")
        if ends[0] == ends[1]:
            said = _("constant") if data.constant[j] else _("nearly constant")
        has_outliers = (
            judge_range(*whole) == "too wide" and np.abs(whole).max() > 1.5 * np.abs(ends).max()
        )
        is_told = has_outliers or (ends[0] == ends[1] and not data.constant[j])
        outliers = _("outliers reach {span}", span=span(whole, 3)) if is_told else ""
        judged.append((span(ends, 4 if mode == "none" else 3), said, outliers))
    return judged


def before_and_after(trial: Trial, mode: str) -> Grid:
    """Tabulate the model columns. If they are many, quantities go before levels."""
    terms = trial.design.names
    shown = sorted(sorted(range(len(terms)), key=lambda j: " = " in terms[j])[:MOST_ROWS])
    judged = (_judged(trial, each, shown) for each in ("none", mode))
    columns = zip((terms[j] for j in shown), *judged, strict=True)
    header = [_("Feature"), _("Before"), _("Verdict"), str(SCALINGS[mode]), _("Verdict"), ""]
    return Grid(header, [[name, *before[:2], *after] for name, before, after in columns], labels=6)


def formulas(trial: Trial, column: int) -> Grid:
    """Every mode's rule, and the same with one model column's numbers in it."""
    rows = []
    for mode in MODES:
        scaling = Scaling.learn(trial.problem.data, mode)
        shift, scale = scaling.shift[column], scaling.scale[column]
        moved = f"(x {'+' if shift < 0 else '−'} {number(abs(shift))})" if shift else "x"
        filled_in = moved if scale == 1 else f"{moved} / {number(scale)}"
        central, verdict, _outliers = _judged(trial, mode, [column])[0]
        rows.append([str(SCALINGS[mode]), _RULES[mode], filled_in, central, verdict])
    return Grid(
        [_("Scaling"), "x′", _("With this data"), _("Central 95%"), _("Verdict")], rows, labels=5
    )
