"""The report: a page for a colleague, and then the experiment. It is made of the pages' views."""

from dataclasses import dataclass, field, replace
from html import escape
from urllib.parse import urlencode

from linreg_lab.comparing import grid, race
from linreg_lab.comparing.views import scenes as race_scenes
from linreg_lab.comparing.views.grid import COLOUR_KEY, grid_scene, why_it_wins
from linreg_lab.experiment import parameters
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import View
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining import drivers
from linreg_lab.explaining.quality import judge
from linreg_lab.explaining.views import effect_table, effects, errors, remarks, trust
from linreg_lab.exploring.views import notes
from linreg_lab.exports import code, offline
from linreg_lab.player import assets
from linreg_lab.player.scene import Axes, Chart, Report, RunTable, Scene, style
from linreg_lab.text import markup
from linreg_lab.text.formats import short, shortest, unmarked
from linreg_lab.text.i18n import _, sentences
from linreg_lab.training.views import curves, scenes, tables, verdicts

LOCAL_ADDRESS = "http://localhost:8501/"
MOST_EFFECTS, MOST_NOTES, LONGEST_NOTE = 8, 6, 230  # so that the first page is one page


@dataclass
class _Pages:
    """The report as it is being written. Its script draws each figure from a scene."""

    parts: list[str] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)

    def heading(self, text: str, kind: str = "") -> None:
        self.parts.append(f'<h2 class="{kind}">{escape(text)}</h2>')

    def say(self, text: str, kind: str = "") -> None:
        self.parts.append(markup.paragraph(unmarked(text), kind))

    def table(self, found: markup.Grid | None, caption: str) -> None:
        if found:
            self.parts.append(markup.table(found, caption))

    def figures(self, *charts: Chart, axes: Axes | None = None) -> None:
        """Put some charts side by side."""
        self.scenes += [Scene([chart], axes=axes or Axes()) for chart in charts]
        images = "".join(f'<img alt="{escape(chart.alt)}">' for chart in charts)
        waiting = escape(_("Drawing the charts. Print when they appear."))
        self.parts.append(f'<figure data-waiting="{waiting}">{images}</figure>')


def report(
    trial: Trial,
    experiment: Experiment,
    rates: tuple[float, ...] | None = None,
    address: str = LOCAL_ADDRESS,
    is_upload: bool = True,
) -> bytes:
    """Write the report on a trial, with a race of these `rates`, or else of the usual ones.

    Its link is to the app at `address`. That holds the settings and the rates, and nothing else
    that the pages show, such as a house that is being valued.
    """
    pages = _Pages()
    title = _("“{target}” in {file}", target=trial.design.target.name, file=experiment.name)
    pages.parts.append(f"<h1>{escape(short(title, 100))}</h1>")
    _summary(pages, trial, experiment)
    _descent(pages, trial, rates)
    pages.heading(_("To reproduce this"))
    pages.say(_("Open this link and upload the file, or run the command beside the file."), "aside")
    pages.say(f"{address}?{_query(trial, experiment, rates, is_upload)}", "formula")
    pages.say(code.command(trial), "formula")
    body = f'<main class="linreg-player">{"".join(pages.parts)}</main>'
    styles = assets.styles("page", "player", "report")
    return offline.page(
        title, body, styles, "report", Report(pages.scenes, offline.plotly_source())
    )


def _query(
    trial: Trial, experiment: Experiment, rates: tuple[float, ...] | None, is_upload: bool
) -> str:
    view = View(rates=rates, dropped=experiment.checksum_of(trial.settings.model.dropped_lines))
    texts = ({"data": ["own"]} if is_upload else {}) | parameters.to_texts(trial.settings, view)
    return urlencode(parameters.fitting_a_url(texts), doseq=True)


def _summary(pages: _Pages, trial: Trial, experiment: Experiment) -> None:
    fit, design = trial.fit, trial.design
    size = _("A model of {m:,} houses. Columns used: {n:,}.", m=design.m, n=len(design.columns) - 1)
    pages.say(size, "aside")
    pages.heading(_("How far to trust it"))
    charts = [effects.importance_chart(drivers.drivers(fit), design.spec.log_target)]
    if validation := fit.validation:
        quality = judge(validation, bool(design.tuning))
        pages.say(errors.verdict(fit, validation, quality), "lead")
        accuracy = trust.accuracy(*fit.tested_prices(validation))
        pages.say(sentences(errors.which_houses(fit, validation), accuracy))
        charts.insert(0, errors.estimates_chart(fit, validation))
    else:
        pages.say(_("Its error on new houses could not be measured."))
    pages.figures(*charts)
    caption = _("What drives the price, the most important first")
    pages.table(effect_table.effect_table(fit, MOST_EFFECTS), caption)
    pages.say(effect_table.about_typical_house(fit), "aside")

    pages.heading(_("How the file was cleaned"))
    found = notes.about_cleaning(design, trial.settings, experiment.start)
    found = found or [_("The file was used as it is.")]
    found += remarks.about_copies(design)
    found += notes.about_unused(design, experiment.start, 4)
    shown = [short(unmarked(note), LONGEST_NOTE) for note in found[:MOST_NOTES]]
    if len(found) > MOST_NOTES:
        shown[-1] = _("The Data page has {n} more notes.", n=len(found) - MOST_NOTES + 1)
    pages.parts.append(markup.bullets(shown))
    pages.say(
        _(
            "This report holds no rows of the file: only the prices it plots and the "
            "values it quotes."
        ),
        "aside",
    )


def _descent(pages: _Pages, trial: Trial, chosen: tuple[float, ...] | None) -> None:
    problem, base = trial.problem, race.on_all_rows(trial)
    pages.heading(_("The experiment"), "new-page")
    pages.say(notes.size_line(trial.design), "aside")
    pages.table(tables.settings(trial), _("Settings"))
    pages.say(verdicts.verdict(trial, in_money=True), "lead")
    unseen = scenes.unseen_curves(trial)
    label = _("training rows") if unseen else f"α = {shortest(trial.run.alpha)}"
    own = curves.curve(trial.run, label=label)
    lines = [own, *unseen]
    cost = curves.cost_chart(_("Cost J(θ)"), lines, problem.best_cost, problem.tolerance, True)
    axis = "log" if len(lines) > 1 or own.diverges else curves.axis_for(problem, trial.start)
    pages.figures(replace(cost, height=270), axes=Axes(axis))

    rates = chosen or race.ladder_for(base)
    raced = race.of_rates(base, rates, [])[0]
    lines = [
        curves.curve(entry.run, label=f"α = {shortest(entry.run.alpha)}", **style(index))
        for index, entry in enumerate(raced.entries)
    ]
    (chart,) = race_scenes.race_scene(raced, base).charts
    pages.figures(replace(chart, curves=lines, height=270), axes=Axes("excess"))
    _run_table(pages, race_scenes.race_runs(raced, race_scenes.keep_colours(rates, {})).table)

    scalings = grid.of_scalings(base)
    scene = grid_scene(scalings, rates)
    pages.heading(_("Scalings against learning rates"))
    pages.say(why_it_wins(scalings))
    _run_table(pages, scene.table)
    pages.say(str(COLOUR_KEY), "aside")
    pages.figures(replace(scene.charts[0], height=270), axes=scene.axes)

    pages.table(tables.coefficients(trial), _("Descent beside the normal equation"))
    pages.say(tables.about_the_difference(trial), "aside")
    if found := tables.scores(trial.fit):
        pages.table(found, _("Errors at the minimum"))
        pages.say(str(tables.ABOUT_SCORES), "aside")


def _run_table(pages: _Pages, table: RunTable | None) -> None:
    if table:
        pages.table(table.as_grid(), table.caption)
