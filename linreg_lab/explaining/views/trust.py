"""Whether a model can be trusted: the ratio study in plain words, its weak spots, and the
market."""

import numpy as np

from linreg_core import ratios
from linreg_core.arrays import Floats
from linreg_core.ratios import Study
from linreg_core.validation import Scores
from linreg_lab.explaining.trust import Segment
from linreg_lab.formats import number, percent, rounded, short
from linreg_lab.i18n import _, sentences
from linreg_lab.markup import Grid
from linreg_lab.player.scene import ACCENT, Chart, Scene, axis
from linreg_lab.years import date_of

MOST_SEGMENTS = 8


def accuracy(estimates: Floats, prices: Floats) -> str:
    error = rounded(Scores.of(estimates, prices).mae, 3)
    if not (study := Study.of(estimates, prices)):
        return _("The estimates are off by {error} on average.", error=error)
    said = _(
        "The estimates are off by {error} on average, or {share}.",
        error=error,
        share=percent(study.mean_share),
    )
    shares = {"ten": percent(study.within_10), "twenty": percent(study.within_20)}
    return sentences(
        said, _("{ten} are within 10% of the price, and {twenty} within 20%.", **shares)
    )


def ratio_study(study: Study) -> Grid:
    def row(
        name: str, value: float, ends: tuple[float, float], meanings: list[str], digits: int
    ) -> list[str]:
        value = round(value, digits)
        side = int(value >= ends[0]) + int(value > ends[1])
        low, high = map(number, ends)
        standard = (
            _("{low} to {high}", low=low, high=high) if ends[0] else _("at most {high}", high=high)
        )
        outcome = _("met") if side == 1 else _("missed")
        return [name, meanings[side], f"{value:.{digits}f}".replace("-", "−"), standard, outcome]

    fair, dear_low, dear_high = (
        _("Dear and cheap houses are valued about alike."),
        _("Dear houses are valued low, against cheap ones."),
        _("Dear houses are valued high, against cheap ones."),
    )
    middle = _("The middle estimate is {share} of its price.", share=percent(study.median_ratio))
    scatter = _(
        "Ratios stray from that by {share} of it, on average.", share=percent(study.cod / 100)
    )
    doubling = _(
        "When the value doubles, the ratio moves by {share}.",
        share=f"{study.prb:+.1%}".replace("-", "−"),
    )
    rows = [
        row(_("Median ratio"), study.median_ratio, ratios.LEVEL, [middle] * 3, 2),
        row("COD", study.cod, (0, ratios.MOST_COD), [scatter] * 3, 1),
        row("PRD", study.prd, ratios.PRD, [dear_high, fair, dear_low], 3),
        row("PRB", study.prb, ratios.PRB, [doubling] * 3, 3),
    ]
    return Grid(
        [_("Measure"), _("In plain words"), _("Found"), _("The IAAO's standard"), ""],
        rows,
        labels=2,
    )


def segment_label(segment: Segment) -> str:
    if isinstance(segment.label, str):
        return segment.label
    return "\u00a0–\u00a0".join(rounded(end, 3) for end in segment.label)


def segments(found: list[Segment], heading: str) -> Grid:
    rows = [
        [
            short(segment_label(each)),
            f"{each.houses:,}",
            rounded(each.mae, 3),
            "" if each.median_ratio is None else f"{each.median_ratio:.2f}",
            "" if each.covered is None else f"{each.covered:.0%}",
        ]
        for each in found[:MOST_SEGMENTS]
    ]
    return Grid(
        [heading, _("Houses"), _("Mean error"), _("Median ratio"), _("In the 90% range")], rows
    )


def market_scene(dates: Floats, levels: Floats) -> Scene:
    title = _("The market: like houses, against the latest period")
    line = {
        "mode": "lines+markers",
        "x": [date_of(date).isoformat() for date in dates],
        "y": levels,
        "line": {"color": ACCENT},
        "hovertemplate": "%{x}: %{y:+.1%}<extra></extra>",
    }
    digits = 0 if np.ptp(levels) > 0.06 else 1
    layout = {
        "xaxis": axis("", nticks=6),
        "yaxis": axis("", tickformat=f"+.{digits}%", zeroline=True),
    }
    return Scene([Chart("market", title, title, layout, [line], 220)])
