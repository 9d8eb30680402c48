"""The Compare page: races, and the course's search."""

from dataclasses import replace

import numpy as np

from linreg_lab.comparing.race import MOST_PINS, Entry, Race, Search
from linreg_lab.experiment.settings import MOST_RATES
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Axes, Button, Curve, Press, Row, RunTable, Scene, style
from linreg_lab.text.formats import needed, number, short, shortest
from linreg_lab.text.i18n import _, sentences
from linreg_lab.text.labels import GRADES, STATUSES, TRIALS
from linreg_lab.training.views import curves
from linreg_lab.training.views.differences import differences
from linreg_lab.training.views.verdicts import verdict

LONGEST_ON_CHART = 44  # characters; the table has room for a longer label


def keep_colours(rates: tuple[float, ...], before: dict[float, int]) -> dict[float, int]:
    """A series for each rate: the one that it had, unless another rate has taken it since."""
    series = dict(before)
    for rate in rates:
        if rate not in series:
            in_use = {series[other] for other in rates if other in series}
            free = min(set(range(MOST_RATES)) - in_use)
            series = {other: i for other, i in series.items() if i != free} | {rate: free}
    return series


def label(race: Race, entry: Entry) -> str:
    """α, and then each way in which the entry differs from the race."""
    settings = entry.settings.under_names(race.base.reading.names)
    said = [f"α = {shortest(entry.run.alpha)}", *differences(settings, race.base)]
    if len({each.file_name for each in (*race.entries, *race.pins)}) > 1:
        said.append(entry.file_name)
    return " · ".join(short(each, 40) for each in said)


def race_scene(
    race: Race, series: dict[float, int], in_panels: bool = False, hides_grades: bool = False
) -> Scene:
    """`series` has the colour of each raced α."""
    entrants = []
    for entry in race.entries:
        alpha, button = entry.run.alpha, Button(_("Train"), Press("train", str(entry.run.alpha)))
        entrants.append(_entrant(entry, f"α = {shortest(alpha)}", series[alpha], button))
    free = (index for index in range(MOST_RATES + MOST_PINS) if index not in series.values())
    for pin, index in zip(race.pins, free, strict=False):
        n = pin.number
        said, button = (
            _("pin {n}: {label}", n=n, label=label(race, pin)),
            Button(_("Unpin"), Press("unpin", pin.id)),
        )
        line, row = _entrant(pin, said, index, button)
        on_chart = said if len(said) <= LONGEST_ON_CHART else _("pin {n}", n=n)
        entrants.append((replace(line, label=on_chart), row))

    lines = [line for line, _row in entrants]
    steps = curves.frames(lines)
    title = _("Cost J(θ) for each α") if series else _apart_title(race.pins[0])
    charts = [curves.cost_chart(title, lines, race.floor, height=330)]
    if in_panels:
        charts = [
            curves.cost_chart(
                line.label if hides_grades else f"{line.label}: {row.cells[1]}",
                [line if line.diverges else replace(line, label="")],
                race.floor,
                lines,
                height=190,
            )
            for line, row in entrants
        ]
    if any(not np.isclose(pin.run.best_cost, race.floor) for pin in race.pins):
        whose = _("J* of the raced model = {cost}") if series else _("the lowest J* = {cost}")
        said = whose.format(cost=number(race.floor, 4))
        charts = [
            replace(c, cost=replace(c.cost, floor_label=said))
            if c.cost and c.cost.floor_label
            else c
            for c in charts
        ]
    is_steep = any(
        curves.starts_steeply(line, int(steps[-1])) for line in lines if not line.diverges
    )
    header = [_("Run"), _("Verdict"), _("Iterations to converge"), _("Final J"), "RMSE"]
    table = RunTable(_("How each run did"), header, [row for _line, row in entrants], labels=2)
    return Scene(
        charts, "panels" if in_panels else "single", steps, Axes(log_time=is_steep), table=table
    )


def _entrant(entry: Entry, said: str, index: int, button: Button) -> tuple[Curve, Row]:
    run = entry.run
    if entry.grade is None:
        outcome = [
            str(STATUSES[run.status]),
            f"{run.iterations:,}" if run.ending == "converged" else "–",
        ]
    else:
        takes = _("never") if entry.grade == "too large" else needed(run.iterations_to_converge)
        outcome = [str(GRADES[entry.grade]), takes]
    cells = [said, *outcome, number(run.cost, 5), number(entry.rmse, 5)]
    row = Row(cells, **style(index), is_marked=entry.grade == "good", button=button)
    return curves.curve(run, label=said, **style(index)), row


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


def search_scene(search: Search) -> Scene:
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
        button = Button(_("Train"), Press("train", str(best))) if rate.alpha == best else None
        cells = [said, str(TRIALS[outcome]), move, takes]
        rows.append(Row(cells, **style(turn), is_marked=bool(button), button=button))
    header = [_("Try"), _("What happens"), _("Next"), _("Iterations to converge")]
    title, floor = _("The course's search, one α at a time"), search.best.problem.best_cost
    return Scene(
        [curves.cost_chart(title, lines, floor)],
        steps=np.arange(len(rows) + 1),
        axes=Axes(log_time=True),
        seconds=min(1.2 * len(rows), 12),
        is_in_turns=True,
        table=RunTable(_("Up by about 3× while that helps, down while J rises"), header, rows, 3),
    )


def search_result(search: Search) -> str:
    best = _("The best rung is α = {alpha}.", alpha=shortest(search.best.run.alpha))
    return sentences(best, verdict(search.best))
