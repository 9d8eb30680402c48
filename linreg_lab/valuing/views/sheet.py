"""The valuation sheet: one page to print, with no script and nothing to fetch."""

import datetime
from html import escape

import numpy as np

from linreg_lab.player import assets
from linreg_lab.text import markup
from linreg_lab.text.formats import short, unmarked
from linreg_lab.text.i18n import _, language, sentences
from linreg_lab.text.markup import Grid
from linreg_lab.valuing.valuation import Valuation
from linreg_lab.valuing.views import estimates, house

MOST_FIELDS = 24


def sheets(valuations: list[Valuation]) -> bytes:
    """A page for each house."""
    return f"""<!doctype html>
<html lang="{language.get()}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(_("Valuation"))}</title>
<style>{assets.styles("page", "sheet")}</style>
{"".join(f"<main>{_sheet(each)}</main>" for each in valuations)}
</html>
""".encode()


def _sheet(valuation: Valuation) -> str:
    predictor, design, is_priced = (
        valuation.predictor,
        valuation.design,
        not np.isnan(valuation.price),
    )
    made = _("Made on {date} with linreg-lab.", date=datetime.date.today())
    source = (
        _("From {n:,} sales in “{file}”.", n=design.m, file=design.table.name) if design else ""
    )
    parts = [
        f"<h1>{escape(_('Valuation'))}</h1>",
        markup.paragraph(sentences(made, source), "aside"),
    ]
    if is_priced:
        parts += [
            markup.paragraph(house.heading(valuation), "lead"),
            markup.paragraph(house.price_text(valuation), "figure"),
            markup.paragraph(house.price_range(valuation), "lead"),
        ]
    said = (house.warnings(valuation), *estimates.about_prices(predictor))
    parts += [markup.paragraph(warning, "notice warning") for warning in said if warning]
    parts.append(_fields(valuation))
    if is_priced:
        parts.append(markup.waterfall(house.waterfall(valuation), _("Why this price")))
    if grid := house.comparables(valuation):
        rows = [[*map(unmarked, row)] for row in grid.rows]
        parts.append(markup.table(Grid(grid.header, rows), _("Comparable sales")))
    notes = [
        house.about_comparables(valuation),
        house.tested(predictor),
        *estimates.about_medians(predictor),
        _("It rests on these fields alone, and on no inspection of the house."),
    ]
    return "".join([*parts, markup.bullets([*filter(None, notes)])])


def _fields(valuation: Valuation) -> str:
    """List the fields that were given, and then the most important of the rest."""
    predictor = valuation.predictor
    names = sorted(
        (n for n in predictor.by_influence if n != predictor.sold), key=valuation.is_filled
    )
    cells = []
    for name in names[:MOST_FIELDS]:
        each = predictor.encoder.variables[name]
        value = short(house.shown(each, valuation.house[name]), 60) + " *" * bool(
            valuation.is_filled(name)
        )
        label = house.with_unit(name, each.source)
        cells.append(f"<div><dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>")
    is_any_filled, more = any(map(valuation.is_filled, names[:MOST_FIELDS])), names[MOST_FIELDS:]
    notes = sentences(
        _("* Not given, and filled in from the sales.") if is_any_filled else "",
        _("Lesser columns not shown: {n:,}.", n=len(more)) if more else "",
    )
    heading = f"<h2>{escape(_('The house'))}</h2>"
    return f"{heading}<dl>{''.join(cells)}</dl>{markup.paragraph(notes, 'aside')}"
