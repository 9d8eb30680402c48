"""One valuation in words and tables, for the page and for the sheet."""

import numpy as np

from linreg_lab.experiment import sample
from linreg_lab.model import timing
from linreg_lab.model.automatic.screening import is_homework_table
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.terms.variables import Category, Quantity, Source, Variable
from linreg_lab.text.formats import amount, are_years, line, number, percent, rounded, short, signed
from linreg_lab.text.i18n import _, quoted, sentences
from linreg_lab.text.markup import Bar, Grid
from linreg_lab.text.years import date_of
from linreg_lab.valuing.valuation import Valuation
from linreg_lab.valuing.views import estimates

MOST_BARS = 10
COMPARED = 4  # columns, in the table of comparables


def with_unit(name: str, source: Source) -> str:
    return f"{name} ({source.unit})" if source.unit else name


def shown(variable: Variable, value: float | str) -> str:
    if isinstance(value, str):
        return value or _("average")
    if np.isnan(value):
        return shown(variable, variable.median if isinstance(variable, Quantity) else "")
    if isinstance(variable, Category):
        return variable.labels[int(value)]
    if variable.source.kind == "date":
        return date_of(value).isoformat()
    is_year = isinstance(variable, Quantity) and are_years(variable.low or value, variable.high)
    return amount(value, 7) if is_year else number(value, 7)


def heading(valuation: Valuation) -> str:
    target, sold = valuation.predictor.target, valuation.predictor.sold
    said = with_unit(_("Estimated {target}", target=target.name), target)
    if not sold:
        return said
    date = shown(valuation.predictor.encoder.variables[sold], valuation.house[sold])
    return _("{estimated}, as of {date}", estimated=said, date=date)


def price_range(valuation: Valuation) -> str:
    low, high = valuation.estimates.low[0], valuation.estimates.high[0]
    if np.isnan(low):
        return ""
    said = _("90% range: {low} to {high}", low=rounded(low, 3), high=rounded(high, 3))
    is_wider = any(
        each.concern == "likened"
        for each in valuation.estimates.cautions[valuation.estimates.caution_of[0]]
    )
    return _("{range}, allowing for the imputed values", range=said) if is_wider else said


def warnings(valuation: Valuation) -> str:
    """A field that is filled in says so itself."""
    found = valuation.estimates
    cautions = (
        c for c in found.cautions[found.caution_of[0]] if c.concern not in ("likened", "no text")
    )
    return sentences(
        *map(estimates.sentence, cautions), *estimates.about_later(valuation.predictor, found)
    )


def tested(predictor: Predictor) -> str:
    if not (found := predictor.tested) or not predictor.has_converged:
        return ""
    values = {"n": found.houses, "error": rounded(found.mae, 3)}
    said = _(
        "Tested on {n:,} houses that it had not seen, the model was off by {error} on average.",
        **values,
    )
    if found.since is not None:
        said = _(
            "On the {n:,} latest sales, from {date} on, a model of the earlier ones was "
            "off by {error} on average.",
            date=date_of(found.since),
            **values,
        )
    if found.median_share is None:
        return said
    return sentences(said, _("Half were within {share}.", share=percent(found.median_share)))


def _rounded(valuation: Valuation, money: float) -> float:
    """Round to the last digit that the price shows, so that sums of these are exact.

    That digit is about a hundredth of the price's range, or its third if it has none. Homework is
    checked against an answer, so it keeps at least five.
    """
    size = int(np.floor(np.log10(abs(valuation.price) or 1)))
    finest, width = min(size - 4, 0), valuation.estimates.high[0] - valuation.estimates.low[0]
    table = valuation.design.table if valuation.design else None
    if table and is_homework_table(table) and table.name != sample.NAME:
        return round(float(money), -finest)
    place = size - 2 if np.isnan(width) else np.floor(np.log10(max(width, 1e-300) / 100))
    return round(float(money), -int(np.clip(place, finest, size - 1)))


def price_text(valuation: Valuation, money: float | None = None) -> str:
    """Write the estimate, or another price, to the digits that the estimate's range supports."""
    return number(_rounded(valuation, valuation.price if money is None else money), 12)


def _difference(money: float) -> str:
    return f"+{number(money, 10)}" if money > 0 else number(money, 10)


def what_if(before: Valuation, now: Valuation, name: str) -> str:
    """Describe the effect of the last field that was changed."""
    if np.isnan(before.price + now.price) or not (
        variable := now.predictor.encoder.variables.get(name)
    ):
        return ""
    was, new = (shown(variable, each.house[name]) for each in (before, now))
    change = _rounded(now, now.price) - _rounded(now, before.price)  # as the prices are shown
    said = _(
        "Changing “{name}” from {was} to {new} moved the estimate by {change}, from {price}.",
        name=name,
        was=short(was),
        new=short(new),
        price=price_text(now, before.price),
        change=_difference(change) if change else signed(now.price - before.price, 1),
    )
    moved = [n for n in now.house if n != name and str(now.house[n]) != str(before.house[n])]
    followed = _("{names} moved with it.", names=quoted(moved, 4)) if moved else ""
    return sentences(said, followed) if was != new else ""


def waterfall(valuation: Valuation) -> list[Bar]:
    """The figures are rounded so that they still add up."""
    (base, parts), predictor = valuation.reasons, valuation.predictor
    variables, place = predictor.encoder.variables, predictor.place
    bars = [
        (f"{short(name, 24)}: {short(shown(variables[name], valuation.house[name]), 18)}", size)
        for name, size in parts.items()
        if name not in place
    ]
    bars.append((_("location"), sum(parts[name] for name in place)))
    bars = sorted(
        (bar for bar in bars if abs(bar[1]) > 1e-9 * abs(base)), key=lambda bar: -abs(bar[1])
    )
    if (rest := len(bars) - MOST_BARS) > 1:
        bars[MOST_BARS:] = [
            (_("all {n:,} others", n=rest), sum(size for _n, size in bars[MOST_BARS:]))
        ]
    totals = [_rounded(valuation, sum_) for sum_ in np.cumsum([base, *(size for _n, size in bars)])]
    steps = [Bar(_("The typical house"), number(totals[0], 12), totals[0])]
    for (name, _size), start, end in zip(bars, totals, totals[1:], strict=False):
        if end != start:
            steps.append(Bar(name, _difference(end - start), end, start))
    return [*steps, Bar(_("This house"), number(totals[-1], 12), totals[-1])]


def comparables(valuation: Valuation) -> Grid | None:
    """Tabulate the comparable sales beside this house, by the most important columns."""
    found, design, predictor = valuation.comparables, valuation.design, valuation.predictor
    if not (found and design and len(found.rows)):
        return None
    sold, variables = timing.sold_in(design), predictor.encoder.variables
    ranked = (n for n in predictor.by_influence if n not in (*predictor.place[:2], sold))
    names = [n for n in ranked if isinstance(variables[n], Quantity | Category)][:COMPARED]
    houses, prices = design.houses(found.rows), design.target.values[found.rows]

    def cell(name: str, j: int) -> str:
        each, theirs, ours = variables[name], houses[name][j], valuation.house[name]
        if design.table[name].is_gap[found.rows[j]]:
            return "–"
        if isinstance(each, Category):
            return short(design.table[name].text(found.rows[j]), 22)
        differs = abs(theirs - ours) > 0 and each.source.kind == "number"
        return shown(each, theirs) + (f" ({signed(theirs - ours, 4)})" if differs else "")

    columns = {_("Line"): [_("This house"), *map(line, design.table.lines[found.rows])]}
    if found.kilometres is not None:
        columns[_("Distance")] = ["", *(f"{number(km, 2)} km" for km in found.kilometres.round(2))]
    if sold:
        dates = design.table[sold].values[found.rows]
        columns[_("Sold")] = ["", *("–" if np.isnan(d) else date_of(d).isoformat() for d in dates)]
    table = [[header, *cells] for header, cells in columns.items()]
    for name in names:
        own = short(shown(variables[name], valuation.house[name]), 22)
        table.append([short(name, 20), own, *(cell(name, j) for j in range(len(found.rows)))])
    table.append([_("Price"), "", *(number(price, 5) for price in prices)])
    table.append([_("Adjusted to this house"), "", *(rounded(each, 4) for each in found.adjusted)])
    header, *rows = map(list, zip(*table, strict=True))
    return Grid(header, rows)


def about_comparables(valuation: Valuation) -> str:
    if not valuation.design:
        return _("A saved model holds no sales, so it has no comparables. Open the file for those.")
    found = valuation.comparables
    if not found or np.isnan(found.adjusted).all():
        return ""
    return _(
        "Each price is adjusted for how that house differs from this one. The median "
        "adjusted price is {price}.",
        price=rounded(float(np.nanmedian(found.adjusted)), 3),
    )


def about_sale(valuation: Valuation) -> str:
    """Describe the house's own sale, if the house began as a row of the file."""
    design = valuation.design
    if not design or not valuation.line or (row := design.table.row_at(valuation.line)) is None:
        return ""
    price = design.target.values[row]
    if np.isnan(price):
        return ""
    return _(
        "It began as line {line}, whose price was {price}.",
        line=line(valuation.line),
        price=number(price, 5),
    )
