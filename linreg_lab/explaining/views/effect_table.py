"""What drives the price, as one table: a round step in each column, and what it adds."""

import numpy as np

from linreg_lab.explaining import drivers
from linreg_lab.explaining.drivers import Contrast, Explained, WordEffects
from linreg_lab.explaining.overlaps import Overlap, overlaps
from linreg_lab.explaining.places import Places
from linreg_lab.model.design import in_money
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.changes import Change
from linreg_lab.model.pricing.from_fit import typical_of
from linreg_lab.model.pricing.typical import as_houses
from linreg_lab.model.terms.variables import Category, Quantity, Vocabulary
from linreg_lab.text.formats import amount, are_years, listed, number, rounded, short, signed
from linreg_lab.text.i18n import _, quoted, sentences
from linreg_lab.text.markup import Grid
from linreg_lab.text.years import date_of

MOST_DESCRIBED = 6  # columns of the typical house


def label(driver: drivers.Driver) -> str:
    return _("location") if isinstance(driver, Places) else driver.name


def effect_table(fit: FittedModel, most: int = drivers.MOST_LISTED) -> Grid:
    """Tabulate the most important columns first."""
    partners = overlaps(fit)
    rows = [
        [short(label(each)), *_cells(drivers.explained(fit, each), partners.get(each.name))]
        for each in drivers.drivers(fit)[:most]
    ]
    header = [_("Column"), _("Change"), _("Effect"), _("95% interval"), _("Note")]
    classes = [["word", "word change", "number", "number", "word remark"]] * len(rows)
    if not any(row[-1] for row in rows):
        return Grid(header[:-1], [row[:-1] for row in rows], 2)
    return Grid(header, rows, 2, classes)


def _cells(driver: Explained, overlap: Overlap | None) -> list[str]:
    if isinstance(driver, WordEffects):
        return [_("its words"), "", "", _about_words(driver)]
    if isinstance(driver, Places):
        parts = _("{names} together.", names=quoted(driver.columns))
        return [_("a cheap area → an expensive one"), *_money(driver.headline), parts]
    found = driver.headline
    if found is None:
        return ["", "", "", _("It has one value only.")]
    if found.is_confounded:
        return [_step(driver.variable, found), "", "", _("Other columns determine it.")]
    return [_step(driver.variable, found), *_money(found.money), _note(found.money, overlap)]


def _step(variable: Quantity | Category, found: Contrast) -> str:
    ends = f"{value_text(variable, found.start)} → {value_text(variable, found.end)}"
    if isinstance(variable, Category) or (variable.low, variable.high) == (0, 1):
        return ends
    size = found.end - found.start
    if variable.source.kind == "date":
        if np.isclose(size, 1):
            return _("a year later ({ends})", ends=ends)
        return _("a month later ({ends})", ends=ends) if np.isclose(size, 1 / 12) else ends
    if not np.isclose(size, float(f"{size:.1g}")):
        return ends
    step = f"{rounded(size, 1)} {variable.source.unit}".strip()
    return _("{step} more ({ends})", step=step, ends=ends)


def _money(money: Change) -> list[str]:
    change, low, high = money
    if np.isnan(low):
        return [signed(change, 2), ""]
    digits = 3 if high - low < abs(change) / 5 else 2  # so that the ends differ
    interval = _("{low} to {high}", low=signed(low, digits), high=signed(high, digits))
    return [signed(change, digits), interval]


def _note(money: Change, overlap: Overlap | None) -> str:
    unclear = _("It may be chance.") if money.low < 0 < money.high else ""
    if not overlap:
        return unclear
    partner = short(overlap.partner)
    said = _("“{name}” could stand in for most of it.", name=partner)
    if overlap.turns_sign and money.change < 0:
        said = _("It is negative because “{name}” is held fixed.", name=partner)
    elif overlap.turns_sign:
        said = _("It is positive because “{name}” is held fixed.", name=partner)
    r = overlap.correlation
    together = "" if r is None else _("They correlate at {r}.", r=f"{r:.2f}".replace("-", "−"))
    return sentences(said, together, unclear)


def _about_words(found: WordEffects) -> str:
    dear = [word for word, size in found.words.items() if size > 0]
    cheap = [word for word, size in reversed(found.words.items()) if size < 0]
    return sentences(
        _("Words that add most: {words}.", words=quoted(dear[:3])) if dear else "",
        _("Words that take off most: {words}.", words=quoted(cheap[:3])) if cheap else "",
    ) or _("No single word has a clear effect.")


def value_text(variable: Quantity | Category, value: float) -> str:
    if np.isnan(value):
        return _("blank")
    if isinstance(variable, Category):
        return short(variable.labels[int(value)], 22)
    if variable.source.kind == "date":
        return date_of(value).isoformat()
    return amount(value) if are_years(variable.low or value, variable.high) else number(value)


def about_typical_house(fit: FittedModel) -> str:
    """Describe the house that each change is made to."""
    typical, variables = typical_of(fit), fit.design.encoder.variables
    values = (
        f"{short(name)} {value_text(variable, float(typical[name]))}"
        for name in fit.by_influence
        if not isinstance(variable := variables[name], Vocabulary)
    )
    X = fit.design.encoder.encode(as_houses(typical))
    price = in_money(fit.model.predict(X), fit.design.spec.log_target)[0]
    house = _(
        "Each change is made to a typical house, with the other columns held fixed. It has "
        "{values}, and an estimate of {price}.",
        values=listed(values, MOST_DESCRIBED),
        price=rounded(price, 3),
    )
    return sentences(house, _("These are patterns in the file, and need not be causes."))
