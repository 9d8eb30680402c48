"""The grid of scalings against learning rates, and why its best scaling wins."""

from collections.abc import Sequence

from linreg_core.forecast import HORIZON
from linreg_core.rates import PRACTICALLY_NEVER
from linreg_lab.comparing.grid import Scaled, columns
from linreg_lab.player.scene import Axes, Button, Press, Row, RunTable, Scene, style
from linreg_lab.text.formats import count, number, rounded, shortest
from linreg_lab.text.i18n import Message, _, sentences
from linreg_lab.text.labels import GRADES, SCALINGS
from linreg_lab.training.views import curves
from linreg_lab.training.views.verdicts import valley_cause

COLOUR_KEY = Message(
    "Green is good. In blue α is too small, in amber it zig-zags, and in red it is too large. Grey "
    "is slow at any α. The condition number is the square of how much longer than wide J's bowl is."
)


def _mode(row: Scaled) -> str:
    return row.at_best.problem.scaling.mode


def _fewest(row: Scaled) -> int:
    return HORIZON if row.best.iterations is None else row.best.iterations


def grid_scene(rows: list[Scaled], raced: Sequence[float]) -> Scene:
    """Give the grid, and below it each scaling's curve at its best α."""
    alphas, standard = columns(rows, raced), min(map(_fewest, rows))
    lines, table = [], []
    for index, row in enumerate(rows):
        name, own = str(SCALINGS[_mode(row)]), [*alphas, row.best.alpha]
        label = f"{name}, α = {shortest(row.best.alpha)}"
        lines.append(curves.curve(row.at_best.run, 200, label=label, **style(index)))
        cells, classes, links = [name], [""], list[Button | None]([None])
        for alpha, showing in zip(own, row.showings(own), strict=True):
            grade = showing.grade(standard)
            cells.append(_cell(showing.iterations) if showing.is_stable else _("diverges"))
            classes.append(f"number graded {grade.replace(' ', '-')}")
            said = f"{name}, α = {shortest(alpha)}: {GRADES[grade]}"
            links.append(Button(said, Press("scale", f"{_mode(row)} {alpha}")))
        cells += [shortest(row.best.alpha), rounded(row.at_best.problem.condition_number, 2)]
        table.append(
            Row(cells, **style(index), classes=[*classes, "", ""], links=[*links, None, None])
        )
    header = [_("Scaling"), *(f"α\u00a0=\u00a0{shortest(alpha)}" for alpha in alphas), _("Fewest")]
    header += [_("at α"), _("Condition number")]
    problem = min((row.at_best.problem for row in rows), key=lambda each: each.best_cost)
    title = _("Each scaling at its best α")
    return Scene(
        [curves.cost_chart(title, lines, problem.best_cost, problem.tolerance, height=320)],
        steps=curves.frames(lines),
        axes=Axes("excess", True),
        table=RunTable(_("Iterations to converge, by plain descent"), header, table),
        is_table_first=True,
    )


def _cell(iterations: int | None) -> str:
    if iterations is None:
        return "> 1e15"
    return (
        count(iterations)
        if iterations < 10**6
        else f"{iterations:.1e}".replace("e+0", "e").replace("e+", "e")
    )


def why_it_wins(rows: list[Scaled]) -> str:
    apart = _("With ridge, each scaling has its own minimum, so the fastest need not fit best.")
    return sentences(_why_fastest(rows), apart if rows[0].at_best.problem.ridge else "")


def _why_fastest(rows: list[Scaled]) -> str:
    """Explain the best scaling by the shape of its bowl, beside the worst one's."""
    best, worst = min(rows, key=_fewest), max(rows, key=_fewest)
    if _fewest(best) >= PRACTICALLY_NEVER:
        cause = valley_cause(best.at_best)
        return _("No scaling helps here, because {cause}.", cause=cause)
    if _fewest(worst) <= 2 * _fewest(best):
        return _("The scaling hardly matters here: each needs about as many iterations.")
    ours, theirs = (row.at_best.problem.condition_number**0.5 for row in (best, worst))
    names = {"best": SCALINGS[_mode(best)], "worst": SCALINGS[_mode(worst)]}
    if ours >= theirs:
        return _("“{best}” wins because its run starts near the floor of the valley.", **names)
    rounder = _(
        "“{best}” wins because it makes the bowl of J rounder: {ours} times longer than wide, "
        "against {theirs} with “{worst}”.",
        ours=number(float(f"{ours:.2g}")),
        theirs=rounded(theirs, 2),
        **names,
    )
    cause = valley_cause(worst.at_best)
    return sentences(rounder, _("“{worst}” is slow because {cause}.", cause=cause, **names))
