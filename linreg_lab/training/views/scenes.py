"""The Train page's scene: J falling, with the fit and θ moving in step."""

from dataclasses import replace

import numpy as np

from linreg_core import effects
from linreg_core.caches import cached
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.descents import DrawnRate, Readout
from linreg_lab.player.scene import (
    ACCENT,
    CONTRAST,
    Axes,
    Chart,
    Curve,
    Predictions,
    Runs,
    Scene,
    axis,
    dots,
    guide,
    log_scale,
    padded,
)
from linreg_lab.text import i18n
from linreg_lab.text.formats import short
from linreg_lab.text.i18n import _
from linreg_lab.training.held_out import costs_on_test_set, held_out_costs
from linreg_lab.training.progress import line_feature, pictured
from linreg_lab.training.views import curves, directions
from linreg_lab.training.views.dial import dial_of, has_modes, modes_of
from linreg_lab.training.views.differences import caption_of
from linreg_lab.training.views.methods import WORDINGS
from linreg_lab.training.views.paths import contour_chart, with_jump
from linreg_lab.training.views.tables import parameter_names

MOST_FRAMES = 1_600  # so that the course's 1,500 iterations can be stepped through one by one
MOST_NUMBERS = 30_000  # in the frames of a run
MOST_PARAMETERS = 6  # shown live
LINE_POINTS, HELD_OUT_POINTS = 48, 120


def training_scene(
    trial: Trial,
    pair: tuple[int, int] = (0, 1),
    lesson: Lesson | None = None,
    is_the_courses: bool = False,
    has_held_out: bool = False,
) -> Scene:
    """Give the scene, which is the same for every α. The course's own picture has a plain J."""
    needs_j = has_held_out or bool(trial.run.batch_size or trial.design.test)
    is_plain = is_the_courses or bool(lesson)
    return _scene(trial.usual, pair, lesson, is_plain, needs_j, i18n.language.get())


@cached(2)
def _scene(
    usual: Trial,
    pair: tuple[int, int],
    lesson: Lesson | None,
    is_plain: bool,
    needs_j: bool,
    _language: str,
) -> Scene:
    problem = usual.problem
    cost = curves.cost_chart(_("Cost J(θ)"), [], problem.best_cost, problem.tolerance, True)
    contours = contour_chart(problem, usual.run, pair, parameter_names(usual), _("The path of θ"))
    axes = Axes("linear" if is_plain else curves.axis_for(problem, usual.start))
    if needs_j:
        axes = Axes("log", False if usual.run.batch_size else None)
    if lesson:  # they share a linear iteration axis, so that their slopes can be compared
        axes = Axes(
            "log" if lesson.log_cost else "linear", False if lesson.page == "train" else None
        )
        contours = with_jump(contours) if lesson.shows_jump else contours
    return Scene(
        [cost, replace(contours, paths=[])],
        "screen",
        axes=axes,
        modes=modes_of(usual),
        readout=_readout(usual, pair),
        dial=dial_of(usual),
        fit_chart=_fit_chart(usual),
        shows_fit=lesson.shows_fit if lesson else True,
        caption=caption_of(usual),
    )


def training_runs(trial: Trial, shows_held_out: bool = False) -> Runs:
    """Give what the scene needs to play this trial."""
    alpha, is_auto = trial.run.alpha, trial.settings.descent.alpha is None
    others = unseen_curves(trial, shows_held_out)
    if has_modes(trial):
        return Runs([DrawnRate(alpha, ACCENT)], others, None, alpha, is_auto)
    most = int(np.clip(MOST_NUMBERS // len(trial.start), 150, MOST_FRAMES))
    run = (trial.whole_run if trial.run.iterations < most else trial.run).thinned(most)
    frames = directions.frames_of(trial, run, shown_parameters(trial))
    return Runs([], [*others, curves.curve(run, most)], frames, alpha, is_auto)


def unseen_curves(trial: Trial, shows_held_out: bool = False) -> list[Curve]:
    """Draw J on rows that descent does not see: any test set, and if asked the folds."""
    run = trial.run.thinned(HELD_OUT_POINTS)
    folds = held_out_costs(trial, tuple(run.steps)) if shows_held_out else None
    found = [
        (costs_on_test_set(trial, run), _("test set"), CONTRAST),
        (folds, _("held out"), "series-2"),
    ]
    return [
        Curve(run.steps, costs, np.maximum(costs - run.best_cost, 0), label, colour)
        for costs, label, colour in found
        if costs is not None
    ]


def shown_parameters(trial: Trial) -> list[int]:
    """Choose the θ to show, in their order: θ₀, and the largest one of each main column."""
    problem, encoder = trial.problem, trial.design.encoder
    if problem.data.n < MOST_PARAMETERS:
        return list(range(problem.data.n + 1))
    weights = np.abs(effects.per_deviation(problem.exact, problem.data))
    groups = (encoder.groups[name] for name in encoder.ranked(problem.exact, problem.data))
    leaders = [int(at[weights[at].argmax()]) for at in groups if len(at)]
    chosen = [*dict.fromkeys([*leaders, *np.argsort(-weights).tolist()])][: MOST_PARAMETERS - 1]
    return [0, *sorted(j + 1 for j in chosen)]


def _readout(trial: Trial, pair: tuple[int, int]) -> Readout:
    names, wording = parameter_names(trial), WORDINGS[trial.run.method.name]
    shown, houses, units = shown_parameters(trial), pictured(trial.basis), trial.units
    hidden, steered = len(names) - len(shown), [wording.direction] if wording.direction else []
    move = f"{{alpha}} × {wording.direction or _('gradient')}"
    return Readout(
        [names[j] for j in shown],
        _("and {n:,} more", n=hidden) if hidden else "",
        directions.of_parameters(trial, [*shown, *pair]),
        directions.column_sizes(trial)[shown],
        directions.of_estimates(trial, houses.X),
        houses.prices,
        trial.design.table.lines[houses.rows],
        houses.is_log,
        _("mean error"),
        str(wording.rule),
        ["", _("old θ"), _("gradient"), *steered, move, _("new θ")],
        f"{units.targets_digest[:16]} {units.is_log}",
        units.scale,
    )


def sampled_title(title: str, shown: int, rows: int) -> str:
    if shown == rows:
        return title
    return _("{title} ({shown:,} of {rows:,})", title=title, shown=shown, rows=rows)


def _price_range(prices: np.ndarray) -> list[float]:
    """Take zero in, where a run starts, unless the prices lie far from it."""
    low, high = padded(prices.min(), prices.max(), 0.1)
    return [min(low, -0.04 * high), high] if low < high / 2 and high > 0 else [low, high]


def _fit_chart(trial: Trial) -> Chart:
    name = line_feature(trial.basis)
    chart = _line_chart(trial, name) if name else _estimates_chart(trial)
    shown = len(pictured(trial.basis).rows)
    return replace(chart, title=sampled_title(chart.title, shown, trial.design.m))


def _line_chart(trial: Trial, name: str) -> Chart:
    design, houses = trial.design, pictured(trial.basis)
    values, target = design.table[name].values[houses.rows], short(design.target.name)
    is_known = ~np.isnan(values)
    ends = (values[is_known].min(), values[is_known].max()) if is_known.any() else (0, 1)
    x = np.linspace(ends[0], ends[1], LINE_POINTS)
    lines = design.table.lines[houses.rows][is_known]
    hover = "%{x:,.6~g}, %{y:,.8~g}"
    has_others = len(design.encoder.variables) > 1
    return Chart(
        "fit",
        _("The line, for a house otherwise average") if has_others else _("The fitted line"),
        _("The fitted line through {target} against {name}.", target=target, name=name),
        {
            "xaxis": axis(short(name), range=padded(*ends), nticks=5),
            "yaxis": axis(target, range=_price_range(houses.prices)),
        },
        [dots(values[is_known], houses.prices[is_known], "floor", hover, customdata=lines)],
        fit=Predictions(x, directions.of_estimates(trial, trial.basis.along(name, x))),
    )


def _estimates_chart(trial: Trial) -> Chart:
    houses = pictured(trial.basis)
    chart = against_prices(houses.prices, trial.design.target.name, houses.is_log)
    return replace(chart, fit=Predictions(houses.prices, None))


def against_prices(prices: np.ndarray, target: str, is_log: bool) -> Chart:
    """Make the frame for estimates against prices: the axes, and the diagonal."""
    ends = _price_range(prices)
    scale: dict[str, object] = {"range": ends, "nticks": 5}
    if is_log:
        logs = padded(np.log10(prices.min()), np.log10(prices.max()), 0.08)
        ends, scale = [10**each for each in logs], log_scale(logs)
    return Chart(
        "fit",
        _("Estimates against prices"),
        _(
            "Each house's estimated {target} against its actual one; a perfect fit lies on the "
            "diagonal.",
            target=target,
        ),
        {
            "xaxis": axis(_("actual {target}", target=short(target)), **scale),
            "yaxis": axis(_("estimate"), **scale),
        },
        [guide(ends, ends)],
    )
