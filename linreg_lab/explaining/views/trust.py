"""Whether a model can be trusted: the ratio study in plain words, its weak spots, and the
market."""

import numpy as np

from linreg_core import ratios
from linreg_core.arrays import Floats
from linreg_core.ratios import Study
from linreg_core.validation import Scores
from linreg_lab.explaining.trust import Segment, Segments
from linreg_lab.player.scene import ACCENT, Chart, Scene, axis
from linreg_lab.text.formats import number, percent, rounded, short
from linreg_lab.text.i18n import Message, _, sentences
from linreg_lab.text.markup import Grid
from linreg_lab.text.years import date_of

MOST_SEGMENTS = 8
ABOUT_RATIOS = Message(
    "Tax assessors judge a model by the ratios of its estimates to the prices. The standards are "
    "those of the IAAO, the International Association of Assessing Officers."
)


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
        said, _("Of those, {ten} are within 10% of the price, and {twenty} within 20%.", **shares)
    )


def ratio_study(estimates: Floats, prices: Floats) -> Grid | None:
    """A standard is met or missed only if the whole interval says so."""
    if not (study := Study.of(estimates, prices)):
        return None
    intervals = ratios.intervals(estimates, prices)

    def row(name: str, measure: str, meanings: list[str], digits: int) -> list[str]:
        """`meanings` are for a measure below the standard, within it, above it, and in doubt."""
        (least, most), (low, high) = ratios.STANDARDS[measure], intervals[measure]
        if high < least or low > most:
            meaning, outcome = meanings[0 if high < least else 2], _("missed")
        elif least <= low and high <= most:
            meaning, outcome = meanings[1], _("met")
        else:
            meaning, outcome = meanings[3], _("too close to call")
        value, *ends = (
            f"{each:.{digits}f}".replace("-", "−") for each in (getattr(study, measure), low, high)
        )
        interval = _("{low} to {high}", low=ends[0], high=ends[1])
        standard = _("{low} to {high}", low=number(least), high=number(most))
        return [name, meaning, value, interval, standard, outcome]

    fair, dear_low, dear_high = (
        _("Expensive and cheap houses are valued about alike."),
        _("Expensive houses are undervalued, compared with cheap ones."),
        _("Expensive houses are overvalued, compared with cheap ones."),
    )
    middle = _("The middle estimate is {share} of its price.", share=percent(study.median_ratio))
    scatter = _(
        "A typical ratio differs from the median ratio by {share}.", share=percent(study.cod / 100)
    )
    doubling = _(
        "For a house worth twice as much, the ratio changes by {share}.",
        share=f"{study.prb:+.1%}".replace("-", "−"),
    )
    too_even = _("So little scatter is rare in real sales: does a column give the price away?")
    unsure = _("These sales cannot show whether expensive and cheap houses are valued alike.")
    rows = [
        row(_("Median ratio"), "median_ratio", [middle] * 4, 2),
        row(
            _("COD, the coefficient of dispersion"),
            "cod",
            [sentences(scatter, too_even), scatter, scatter, scatter],
            1,
        ),
        row(
            _("PRD, the price-related differential"), "prd", [dear_high, fair, dear_low, unsure], 3
        ),
        row(_("PRB, the price-related bias"), "prb", [doubling] * 4, 3),
    ]
    header = [_("Measure"), _("In plain words"), _("Found"), _("95% interval")]
    return Grid([*header, _("The IAAO's standard"), ""], rows, labels=2)


def segment_label(segment: Segment) -> str:
    if isinstance(segment.label, str):
        return segment.label
    return "\u00a0–\u00a0".join(rounded(end, 3) for end in segment.label)


def segment_tables(found: Segments) -> dict[str, Grid]:
    """Give each table under its caption."""
    tables = {}
    if found.districts:
        caption = _("By “{name}”, the least often in range first", name=found.district)
        tables[caption] = _segments(found.districts, short(found.district or ""))
    if found.bands:
        tables[_("By price band, the least often in range first")] = _segments(
            found.bands, _("Estimate")
        )
    return tables


def _segments(found: list[Segment], heading: str) -> Grid:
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
    title = _("Prices of similar houses over time, compared with the latest")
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
