"""The Compare page: races, and the course's search."""

from dataclasses import replace

import numpy as np

from linreg_core.caches import cached
from linreg_lab.comparing.race import Entry, Race, Search
from linreg_lab.experiment.settings import MOST_RATES
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.descents import Dial, DrawnRate
from linreg_lab.player.scene import Axes, Button, Json, Press, Row, Runs, RunTable, Scene, style
from linreg_lab.text import i18n
from linreg_lab.text.formats import count, needed, number, rounded, short, shortest
from linreg_lab.text.i18n import _, sentences
from linreg_lab.text.labels import GRADES, STATUSES, TRIALS
from linreg_lab.training.views import curves
from linreg_lab.training.views.dial import dial_of, modes_of
from linreg_lab.training.views.differences import caption_of, differences
from linreg_lab.training.views.verdicts import verdict

RACED_POINTS = 200  # of a curve that has to be sent
LONGEST_ON_CHART = 44  # characters; the table has room for a longer label


def keep_colours(rates: tuple[float, ...], before: dict[float, int]) -> dict[float, int]:
    """Give each rate the series that it had, or else the first free one, as the player does."""
    series = {rate: before[rate] for rate in rates if rate in before}
    for rate in rates:
        if rate not in series:
            series[rate] = min(set(range(MOST_RATES)) - set(series.values()))
    return series


def label(race: Race, entry: Entry) -> str:
    """α, and then each way in which the entry differs from the race."""
    settings = entry.settings.under_names(race.base.reading.names)
    said = [f"α = {shortest(entry.run.alpha)}", *differences(settings, race.base)]
    if len({each.file_name for each in (*race.entries, *race.pins)}) > 1:
        said.append(entry.file_name)
    return " · ".join(short(each, 40) for each in said)


def race_scene(race: Race, base: Trial | None, is_the_courses: bool = False) -> Scene:
    """Give the frame of a race, which is the same for any rates. Pins alone have no `base`.

    Only J − J* on a logarithmic axis keeps the runs apart to their ends.
    """
    title = _("Cost J(θ) for each α") if base else _apart_title(race.pins[0])
    chart = curves.cost_chart(title, [], race.floor, race.tolerance, height=330)
    if chart.cost and any(not np.isclose(pin.run.best_cost, race.floor) for pin in race.pins):
        whose = _("J* of the raced model = {cost}") if base else _("the lowest J* = {cost}")
        said = whose.format(cost=number(race.floor, 4))
        chart = replace(chart, cost=replace(chart.cost, floor_label=said))
    return Scene(
        [chart],
        axes=Axes("linear" if is_the_courses else "excess"),
        modes=modes_of(base) if base else None,
        caption=caption_of(base) if base else "",
        dial=_dial(base, i18n.language.get()) if base else None,
    )


@cached()
def _dial(base: Trial, _language: str) -> Dial:
    return dial_of(base, adds=True)


def race_runs(
    race: Race, series: dict[float, int], in_panels: bool = False, hides_grades: bool = False
) -> Runs:
    """Give the runs of a race, and their table. `series` has the colour of each raced α."""
    everyone = [*race.entries, *race.pins]
    has_ends = any(each.run.status == "descending" for each in everyone)
    rates, lines, rows = [], [], []
    for entry in race.entries:
        alpha, look = entry.run.alpha, style(series[entry.run.alpha])
        said = f"α = {shortest(alpha)}"
        if entry.showing and entry.settings.descent.method == "plain":
            rates.append(DrawnRate(alpha, **look))
        else:
            lines.append(curves.curve(entry.run, RACED_POINTS, label=said, **look))
        buttons = [
            Button(_("Train"), Press("train", str(alpha))),
            Button(_("Remove"), Press("remove", str(alpha))),
        ]
        rows.append(_row(race, entry, said, has_ends, buttons, look))
    for pin in race.pins:
        look = style(MOST_RATES + pin.number - 1)
        said = _("pin {n}: {label}", n=pin.number, label=label(race, pin))
        on_chart = said if len(said) <= LONGEST_ON_CHART else _("pin {n}", n=pin.number)
        lines.append(curves.curve(pin.run, RACED_POINTS, label=on_chart, **look))
        buttons = [Button(_("Unpin"), Press("unpin", pin.id))]
        rows.append(_row(race, pin, said, has_ends, buttons, look))

    header = [
        _("Run"),
        _("Verdict"),
        _("Iterations to converge"),
        _("Iterations to within 1% of the best error"),
    ]
    caption = _("How each run did")
    if race.entries:
        best = rounded(race.entries[0].progress.best_error, 3)
        caption = _("How each run did. At the minimum, the mean error is about {error}", error=best)
    if has_ends:
        header += [_("Final J"), _("Final mean error")]
    titles = [row.cells[0] if hides_grades else ": ".join(row.cells[:2]) for row in rows]
    table = RunTable(caption, header, rows, labels=2)
    return Runs(rates, lines, panels=titles if in_panels else [], table=table)


def _row(
    race: Race, entry: Entry, said: str, has_ends: bool, buttons: list[Button], look: Json
) -> Row:
    run, grade, near_by = entry.run, race.grade(entry), entry.progress.near_by
    if grade is None:
        takes = f"{run.iterations:,}" if run.ending == "converged" else "–"
    else:
        takes = _("never") if grade == "too large" else needed(run.iterations_to_converge)
    verdict = str(GRADES[grade] if grade else STATUSES[run.status])
    cells = [said, verdict, takes, "–" if near_by is None else count(near_by)]
    if has_ends:
        ends = [number(run.cost, 5), rounded(entry.progress.error, 3)]
        cells += ["–", "–"] if run.status == "diverged" else ends
    return Row(cells, **look, is_marked=grade == "good", buttons=buttons)


def _apart_title(pin: Entry) -> str:
    target = pin.settings.model.target
    return _(
        "Pinned: “{target}” in {n:,} rows of {file}", target=target, n=pin.rows, file=pin.file_name
    )


def why_apart(pin: Entry, trial: Trial) -> str:
    if pin.units.targets_digest == trial.units.targets_digest:
        return _("These pins stand apart: their J is in other units.")
    if pin.rows == trial.design.m:
        return _("These pins stand apart: their J is measured on other prices.")
    return _(
        "These pins stand apart: their J is from {theirs:,} rows, and the race's from {ours:,}.",
        theirs=pin.rows,
        ours=trial.design.m,
    )


def search_scene(search: Search, is_the_courses: bool = False) -> Scene:
    lines, rows, best = [], [], search.best.run.alpha
    for turn, (rate, outcome) in enumerate(search.tries):
        said, later = f"α = {shortest(rate.alpha)}", search.tries[turn + 1 :]
        if run := search.runs.get(rate.alpha):
            on_chart = said if run.status != "diverged" or len(later) < 3 else ""
            lines.append(curves.curve(run, label=on_chart, turn=turn, **style(turn)))
        if later:
            move = _("go up") if later[0][0].alpha > rate.alpha else _("go down")
        else:
            move = _("stop, and keep α = {alpha}", alpha=shortest(best))
        takes = _("never") if outcome == "rises" else needed(rate.iterations)
        buttons = [Button(_("Train"), Press("train", str(best)))] if rate.alpha == best else []
        cells = [said, str(TRIALS[outcome]), move, takes]
        rows.append(Row(cells, **style(turn), is_marked=bool(buttons), buttons=buttons))
    header = [_("Try"), _("What happens"), _("Next"), _("Iterations to converge")]
    title, floor = _("The course's search, one α at a time"), search.best.problem.best_cost
    return Scene(
        [curves.cost_chart(title, lines, floor)],
        steps=np.arange(len(rows) + 1),
        axes=Axes("linear" if is_the_courses else "excess", True),
        seconds=min(1.2 * len(rows), 12),
        is_in_turns=True,
        caption=caption_of(search.best),
        table=RunTable(
            _("The course's rule: triple α while that helps, and lower it if J rises"),
            header,
            rows,
            3,
        ),
    )


def search_result(search: Search) -> str:
    best = _("The best of these is α = {alpha}.", alpha=shortest(search.best.run.alpha))
    return sentences(best, verdict(search.best))
