"""Each feature's range before and after scaling, judged by the course's rule of thumb."""

from collections.abc import Iterable

import numpy as np

from linreg_app.fitting.design import Design
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.modes import Mode, central_ranges
from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _, quoted
from linreg_app.wording.labels import RANGES, SCALINGS
from linreg_app.wording.numbers import money, number, span
from linreg_app.wording.results import Grid
from linreg_core import MODES, Scaling
from linreg_core.contours import Slice
from linreg_core.scaling import judge_range

_RULES = {
    "none": "x",
    "max": "x / max|x|",
    "minmax": "(x − min) / (max − min)",
    "mean": "(x − μ) / (max − min)",
    "zscore": "(x − μ) / s,  s² = Σ(x − μ)² / (m − 1)",
    "zscore-pop": "(x − μ) / σ,  σ² = Σ(x − μ)² / m",
}


def shape(plane: Slice) -> str:
    if plane.elongation is None:
        return _("a valley with no end")
    if plane.elongation < 1.1:
        return _("a round bowl")
    return _("{times}× longer than wide", times=money(plane.elongation, 2))


def shapes(modes: list[Mode], pair: tuple[int, int]) -> str:
    described = (shape(Slice.through_minimum(mode.problem, pair)) for mode in modes)
    return " · ".join(
        f"{SCALINGS[mode.name]}: {said}, α = {exact(mode.steady.alpha)}"
        for mode, said in zip(modes, described, strict=True)
    )


def held_fixed(names: list[str], pair: tuple[int, int]) -> str:
    others = [name for j, name in enumerate(names) if j not in pair]
    equal = _("Both axes have the same scale, so the shapes are true.")
    if not others:
        return equal
    held = _(
        "The contours hold {names} at the minimum's values. The path is descent in all the "
        "parameters, seen from above, so it need not cross them at right angles.",
        names=quoted(others, 4),
    )
    return f"{equal} {held}"


def rule_of_thumb(design: Design) -> str:
    rule = _(
        "The course's rule of thumb: a feature is fine within about ±3, and not far inside ±1/3."
    )
    if len(design.sample_rows) == design.m:
        return rule
    return (
        rule
        + " "
        + _("The central 95% comes from a sample of {n:,} rows.", n=len(design.sample_rows))
    )


def _judged(
    experiment: Experiment, mode: str, columns: Iterable[int]
) -> list[tuple[str, str, str]]:
    """For each of `columns` under a mode: its central range, the verdict, and any outliers."""
    data = experiment.problem.data
    scaling = Scaling.learn(data, mode)
    central = scaling.apply(central_ranges(experiment))
    extremes = scaling.apply(np.array([data.minimum[:-1], data.maximum[:-1]]))
    judged = []
    for j in columns:
        ends, whole = central[:, j], extremes[:, j]
        verdict = judge_range(*(ends if ends[0] < ends[1] else whole))
        if mode.startswith("zscore"):
            verdict = "fine"  # its spread is 1; a long tail is for the outliers to tell
        has_outliers = judge_range(*whole) != verdict
        outliers = _("outliers reach {span}", span=span(whole, 3)) if has_outliers else ""
        said = _("constant") if data.constant[j] else str(RANGES[verdict])
        judged.append(
            (span(ends, 4 if mode == "none" else 3), said, outliers * (not data.constant[j]))
        )
    return judged


def before_and_after(experiment: Experiment, mode: str) -> Grid:
    terms = experiment.design.terms
    judged = (_judged(experiment, each, range(len(terms))) for each in ("none", mode))
    columns = zip(terms, *judged, strict=True)
    header = [_("Feature"), _("Before"), _("Verdict"), str(SCALINGS[mode]), _("Verdict"), ""]
    return Grid(header, [[name, *before[:2], *after] for name, before, after in columns], labels=6)


def formulas(experiment: Experiment, column: int) -> Grid:
    """Every mode's rule, and the same with one model column's numbers in it."""
    rows = []
    for mode in MODES:
        scaling = Scaling.learn(experiment.problem.data, mode)
        shift, scale = scaling.shift[column], scaling.scale[column]
        moved = f"(x {'+' if shift < 0 else '−'} {number(abs(shift))})" if shift else "x"
        filled_in = moved if scale == 1 else f"{moved} / {number(scale)}"
        central, verdict, _outliers = _judged(experiment, mode, [column])[0]
        rows.append([str(SCALINGS[mode]), _RULES[mode], filled_in, central, verdict])
    return Grid(
        [_("Scaling"), "x′", _("With this data"), _("Central 95%"), _("Verdict")], rows, labels=5
    )
